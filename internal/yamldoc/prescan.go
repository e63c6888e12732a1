package yamldoc

import (
	"bytes"
	"fmt"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// maxKeys bounds one mapping, since the parser's time grows with the square of its size.
const maxKeys = 2000

// prescan refuses, from the text between start and end alone, what would stall or mislead the parser.
func prescan(f *textfile.File, start, end int) error {
	text := f.Text[start:end]
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return &jsondoc.SyntaxError{Pos: f.At(start + at), Message: jsondoc.NULMessage}
	}
	if at := runawayNesting(text); at >= 0 {
		return tooDeep(f.At(start + at))
	}
	keys := map[int]int{} // by indentation, in the mappings that are open
	lines, previous := 0, 0
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " -")
		if indent := len(line) - len(content); bytes.IndexByte(content, ':') >= 0 {
			if indent > previous || bytes.IndexByte(line[:indent], '-') >= 0 {
				keys[indent] = 0
			}
			if keys[indent]++; keys[indent] > maxKeys {
				return tooLarge(f.At(start), maxKeys, "keys in one mapping")
			}
			previous = indent
		}
		if lines++; lines > maxNodes {
			return tooLarge(f.At(start), maxNodes, "lines")
		}
		start += len(line)
	}
	return nil
}

func tooDeep(pos textfile.Pos) error {
	return &jsondoc.SyntaxError{Pos: pos, Message: jsondoc.ErrTooDeep.Error(), Err: jsondoc.ErrTooDeep}
}

func tooLarge(pos textfile.Pos, limit int, what string) error {
	return &jsondoc.SyntaxError{Pos: pos, Message: fmt.Sprintf("it holds more than the limit of %d %s", limit, what), Err: textfile.ErrTooLarge}
}

// runawayNesting returns where text nests so deeply that the parser must not
// see it, or -1. It knows nothing of quoting, so it leaves a wide margin; the
// exact limit is checked on the tree.
func runawayNesting(text []byte) int {
	const margin = 10 * jsondoc.MaxDepth
	brackets, entries := 0, 0
	for i, b := range text {
		switch {
		case b == '[' || b == '{':
			brackets++
		case b == ']' || b == '}':
			brackets = max(brackets-1, 0)
		case b == '\n':
			entries = 0
		case (b == '-' || b == '?') && i+1 < len(text) && text[i+1] == ' ':
			entries++
		}
		if brackets > margin || entries > margin {
			return i
		}
	}
	return -1
}

// unixLines spares the parser CRLF, with which it miscounts lines.
func unixLines(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

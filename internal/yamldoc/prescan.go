package yamldoc

import (
	"bytes"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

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

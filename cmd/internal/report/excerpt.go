package report

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

const ellipsis = "..."

// An excerpt is the part of a source line around a finding, ready for a terminal.
type excerpt struct {
	text         string
	indent, span int // the columns before the offending text, and its own
}

// excerptAt cuts the line at pos to a width in columns. Its cost depends on the
// width alone, since a minified file is one line with every finding on it.
func excerptAt(pos textfile.Pos, end, width int) excerpt {
	text, line := pos.File.Text, pos.Line()
	lineEnd := max(pos.Offset, len(bytes.TrimRight(text[:pos.File.LineStart(line+1)], "\r\n")))
	before := bytes.TrimLeft(text[pos.File.LineStart(line):pos.Offset], " \t")
	after := text[pos.Offset:lineEnd]

	// What follows the place matters more than what leads up to it.
	right, _ := head(after, width)
	left := tail(before, max(width/4, width-runewidth.StringWidth(right)-1))
	indent := runewidth.StringWidth(left)
	right, shown := head(after, width-indent)
	marked, _ := head(after[:min(max(end-pos.Offset, 0), shown)], width)
	return excerpt{left + right, indent, max(runewidth.StringWidth(marked), 1)}
}

// nearCredential reports whether an excerpt at pos could show a credential. No
// rule reports one in a personal file, or in a file that does not parse.
func nearCredential(pos textfile.Pos, width int) bool {
	const longestCredential = 256
	reach, line := width+longestCredential, pos.Line()
	start, end := max(pos.Offset-reach, pos.File.LineStart(line)), min(pos.Offset+reach, pos.File.LineStart(line+1))
	return len(secret.Find(string(pos.File.Text[start:end]))) > 0
}

// head returns the start of text that fits the width, and how many bytes of text that shows.
func head(text []byte, width int) (string, int) {
	var out strings.Builder
	cut, cutAt, used := 0, 0, 0
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		r = printable(r)
		if used += max(runewidth.RuneWidth(r), 1); used > width {
			return out.String()[:cut] + ellipsis, cutAt
		}
		out.WriteRune(r)
		if at += size; used <= width-len(ellipsis) {
			cut, cutAt = out.Len(), at
		}
	}
	return out.String(), len(text)
}

// tail returns the end of text that fits the width.
func tail(text []byte, width int) string {
	start, cut := len(text), len(text)
	for used := 0; start > 0; {
		r, size := utf8.DecodeLastRune(text[:start])
		if used += max(runewidth.RuneWidth(printable(r)), 1); used > width {
			shown, _ := head(text[cut:], width)
			return ellipsis + shown
		}
		if start -= size; used <= width-len(ellipsis) {
			cut = start
		}
	}
	shown, _ := head(text, width)
	return shown
}

// printable gives a tab one column, as a finding's column does, and keeps a
// file's control characters from acting on the terminal.
func printable(r rune) rune {
	switch {
	case r == '\t':
		return ' '
	case !unicode.IsGraphic(r):
		return utf8.RuneError
	}
	return r
}

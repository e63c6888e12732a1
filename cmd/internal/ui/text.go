package ui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Safe returns text as one line that a terminal displays without interpreting it.
// Control characters, invisible ones and those that reorder text are escaped, as in \x1b.
func Safe(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func unsafe(r rune) bool {
	const joiner = '\u200d' // holds emoji together
	return r < ' ' || r >= 0x7f && r != joiner && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// narrow reports whether each character of safe text takes one column. This
// avoids runewidth, which builds a 2 MB table at the first ✓ and slows a run by a tenth.
func narrow(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && !strings.ContainsRune("✓✗…│→", r) })
}

// Width returns how many columns text takes when printed.
func Width(text string) int {
	if text = Safe(text); narrow(text) {
		return utf8.RuneCountInString(text)
	}
	return runewidth.StringWidth(text)
}

// Pad fills text with spaces up to width columns.
func Pad(text string, width int) string {
	return Safe(text) + strings.Repeat(" ", max(width-Width(text), 0))
}

// Truncate cuts text to width columns, and marks the cut.
func Truncate(text string, width int) string {
	switch text, width = Safe(text), max(width, 1); {
	case !narrow(text):
		return runewidth.Truncate(text, width, "…")
	case Width(text) > width:
		return fmt.Sprintf("%.*s…", width-1, text)
	default:
		return text
	}
}

// Wrap breaks text into lines of width columns, at spaces. A longer word, such
// as a path, stays whole on a line of its own, so that it can be copied.
func Wrap(text string, width int) []string {
	var lines []string
	var line strings.Builder
	used := 0
	for i, word := range strings.Split(Safe(text), " ") {
		size := Width(word)
		if used > 0 && used+1+size > width {
			lines, used = append(lines, strings.TrimRight(line.String(), " ")), 0
			line.Reset()
		} else if i > 0 {
			line.WriteByte(' ')
			used++
		}
		line.WriteString(word)
		used += size
	}
	return append(lines, line.String())
}

// Count returns "1 hook" or "3 hooks".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

package ui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Safe returns text as one line that a terminal shows and does not obey.
// Control characters, invisible ones and those that reorder text are spelt out, as in \x1b.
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

// Width returns how many columns text takes when printed.
func Width(text string) int { return runewidth.StringWidth(Safe(text)) }

// Pad fills text with spaces up to width columns.
func Pad(text string, width int) string { return runewidth.FillRight(Safe(text), width) }

// Truncate cuts text to width columns, and marks the cut.
func Truncate(text string, width int) string {
	return runewidth.Truncate(Safe(text), max(width, 1), "…")
}

// Wrap breaks text into lines of width columns, at spaces. A longer word, such
// as a path, stays whole on a line of its own, so that it can be copied.
func Wrap(text string, width int) []string {
	var lines []string
	var line strings.Builder
	used := 0
	for i, word := range strings.Split(Safe(text), " ") {
		size := runewidth.StringWidth(word)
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

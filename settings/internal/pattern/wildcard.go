// Package pattern matches the patterns of Claude Code: wildcards, command rules,
// path rules and .gitignore lines. A handler's `if`, permission rules and the
// paths of instruction files are all built from these.
//
// Names in comments such as "if-bash-wildcards" are recorded cases.
package pattern

import "strings"

// Command reports whether the content of a command rule matches the text of one
// simple command: as a literal prefix if it ends in :*, or else as a [Wildcard].
func Command(rule, text string) bool {
	if prefix, ok := strings.CutSuffix(rule, ":*"); ok && prefix != "" {
		prefix, text = squeezeBlanks(prefix), squeezeBlanks(text)
		return text == prefix || strings.HasPrefix(text, prefix+" ")
	}
	return Wildcard(squeezeBlanks(rule), squeezeBlanks(text))
}

func squeezeBlanks(text string) string { return squeeze(strings.ReplaceAll(text, "\t", " "), ' ') }

// squeeze turns each run of one character into a single one.
func squeeze(text string, char rune) string {
	var out strings.Builder
	inRun := false
	for _, r := range text {
		if r != char || !inRun {
			out.WriteRune(r)
		}
		inRun = r == char
	}
	return out.String()
}

// Wildcard reports whether all of text matches a pattern in which * is any text.
// A final " *" may match nothing if it is the only star (if-bash-wildcards), and
// /**/ also matches a single slash (if-bash-globstar).
func Wildcard(pattern, text string) bool {
	pieces := splitAtStars(strings.TrimSpace(pattern))
	first, last := pieces[0].text, pieces[len(pieces)-1].text
	if len(pieces) == 1 {
		return text == first
	}
	if len(pieces) == 2 && last == "" && text+" " == first {
		return true
	}
	for i, piece := range pieces[:len(pieces)-1] {
		at := strings.Index(text, piece.text)
		if at < 0 || i == 0 && at > 0 {
			return false
		}
		text = text[at+len(piece.text)-piece.overlap:]
	}
	return strings.HasSuffix(text, last)
}

// A piece is literal text before or after a star.
type piece struct {
	text    string
	overlap int // how many of its last bytes may also start the next piece
}

// splitAtStars returns the literal text around each star that is not escaped.
func splitAtStars(pattern string) []piece {
	var (
		pieces []piece
		text   []byte
	)
	for i := 0; i < len(pattern); i++ {
		switch rest := pattern[i:]; {
		case strings.HasPrefix(rest, `\*`), strings.HasPrefix(rest, `\\`):
			i++
			text = append(text, pattern[i])
		case strings.HasPrefix(rest, "/**/"):
			i += len("**")
			pieces, text = append(pieces, piece{string(text) + "/", 1}), text[:0]
		case pattern[i] == '*':
			pieces, text = append(pieces, piece{string(text), 0}), text[:0]
		default:
			text = append(text, pattern[i])
		}
	}
	return append(pieces, piece{string(text), 0})
}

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
// A final " *" may match nothing if it is the only star (if-bash-wildcards).
func Wildcard(pattern, text string) bool {
	pieces := splitAtStars(strings.TrimSpace(pattern))
	first, last := pieces[0], pieces[len(pieces)-1]
	if len(pieces) == 1 {
		return text == first
	}
	if len(pieces) == 2 && last == "" && text+" " == first {
		return true
	}
	text, ok := strings.CutPrefix(text, first)
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, text, ok = strings.Cut(text, piece)
		}
	}
	return ok && strings.HasSuffix(text, last)
}

// splitAtStars returns the literal text around each star that is not escaped.
func splitAtStars(pattern string) []string {
	var (
		pieces []string
		piece  []byte
	)
	for i := 0; i < len(pattern); i++ {
		switch rest := pattern[i:]; {
		case strings.HasPrefix(rest, `\*`), strings.HasPrefix(rest, `\\`):
			i++
			piece = append(piece, pattern[i])
		case pattern[i] == '*':
			pieces, piece = append(pieces, string(piece)), piece[:0]
		default:
			piece = append(piece, pattern[i])
		}
	}
	return append(pieces, string(piece))
}

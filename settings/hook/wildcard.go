package hook

import "strings"

// matchCommand reports whether a Bash rule fits the text of one simple
// command. Of all wrappers, the client looks through xargs alone.
func matchCommand(rule, text string) bool {
	if wrapped, ok := strings.CutPrefix(text, "xargs "); ok && matchText(rule, wrapped) {
		return true
	}
	return matchText(rule, text)
}

func matchText(rule, text string) bool {
	if prefix, ok := strings.CutSuffix(rule, ":*"); ok && prefix != "" {
		return text == prefix || strings.HasPrefix(text, prefix+" ")
	}
	return matchWildcard(squeeze(rule), squeeze(text))
}

// squeeze turns each run of blanks into one space.
func squeeze(text string) string {
	var out strings.Builder
	blank := false
	for _, r := range strings.ReplaceAll(text, "\t", " ") {
		if r != ' ' || !blank {
			out.WriteRune(r)
		}
		blank = r == ' '
	}
	return out.String()
}

// matchName reports whether a Bash rule may fit a command of which only the
// name is known: it does unless it is a rule on a name, and that name differs.
func matchName(rule, name string) bool {
	for _, end := range []string{" *", ":*", "*"} {
		stem, ok := strings.CutSuffix(rule, end)
		if ok && stem != "" && !strings.ContainsAny(stem, " \t\n*?[") {
			return name == stem || end == "*" && strings.HasPrefix(name, stem)
		}
	}
	return true
}

// matchWildcard matches all of text against a pattern in which * is any text.
// A final " *" may match nothing if it is the only star (if-bash-wildcards).
func matchWildcard(pattern, text string) bool {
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

// Package secret tells whether a value or a text holds a credential, and hides
// it. Placeholders and references to variables are not credentials.
package secret

import "strings"

// A Match is a credential in a text.
type Match struct {
	Start, End int    // byte offsets
	Kind       string // with its article, such as "a GitHub token"
}

// Find returns the credentials in a text, such as a command or a URL, in order.
func Find(text string) []Match {
	var found []Match
	for i := 0; i < len(text); {
		if !isWordByte(text[i]) {
			i++
			continue
		}
		end := i + prefixLen(text[i:], isWordByte)
		if m, ok := matchWord(text, i, end); ok {
			found = append(found, m)
			end = m.End
		}
		i = end
	}
	return found
}

// FindIn is Find for the value of a variable, header, option or setting. The
// key's name may mark the whole value as a credential.
func FindIn(key, value string) []Match {
	if found := Find(value); len(found) > 0 {
		return found
	}
	if m, ok := matchValue(key, value, 0, len(value)); ok {
		return []Match{m}
	}
	return nil
}

// Hidden returns the parts of a value that [Mask] hides.
func Hidden(key, value string) (parts []string) {
	for _, m := range toHide(key, value) {
		parts = append(parts, value[m.Start:m.End])
	}
	return parts
}

// toHide needs less evidence than FindIn, since hiding too much does little harm.
func toHide(key, value string) []Match {
	found := FindIn(key, value)
	if found == nil && mayBeCredential(key, value) {
		found = []Match{{End: len(value)}}
	}
	return found
}

// Mask returns the value with its credentials hidden. The key may be empty.
func Mask(key, value string) string {
	found := toHide(key, value)
	var out strings.Builder
	next := 0
	for _, m := range found {
		out.WriteString(value[next:m.Start])
		// The start of a long credential says which kind it is, and gives little away.
		if m.End-m.Start >= 24 && prefixLen(value[m.Start:], isWordByte) >= 4 {
			out.WriteString(value[m.Start : m.Start+4])
		}
		out.WriteString("********")
		next = m.End
	}
	return out.String() + value[next:]
}

// matchWord returns the credential that is text[start:end], or that this word introduces.
func matchWord(text string, start, end int) (Match, bool) {
	for _, match := range []func(string, int, int) (Match, bool){
		matchKnownFormat, matchPrivateKey, matchURL, matchAuthorization, matchAssignment,
	} {
		if m, ok := match(text, start, end); ok {
			return m, true
		}
	}
	return Match{}, false
}

// matchAssignment matches NAME=value, "name": "value", Name: value and --name value.
func matchAssignment(text string, start, end int) (Match, bool) {
	name := text[start:end]
	i := end + prefixLen(text[end:], isQuote)
	switch {
	case i < len(text) && (text[i] == '=' || text[i] == ':'):
		i++
	case !strings.HasPrefix(name, "--") || i == len(text) || text[i] != ' ':
		return Match{}, false
	}
	if kindOfName(name) == ordinary {
		return Match{}, false
	}
	i += prefixLen(text[i:], isBlank)
	quotes := prefixLen(text[i:], isQuote)
	i += quotes
	stop := i + prefixLen(text[i:], isValueByte)
	if quotes == 0 && isCode(text[i:stop], text[stop:]) {
		return Match{}, false
	}
	return matchValue(name, text, i, stop)
}

// matchValue reports whether text[start:end] is a credential, given the name that it is assigned to.
func matchValue(name, text string, start, end int) (Match, bool) {
	value := text[start:end]
	if m, ok := matchKnownFormat(text, start, start+prefixLen(value, isWordByte)); ok {
		return m, true
	}
	switch kind := kindOfName(name); {
	case kind == ordinary, isPlaceholder(value), isSetting(value):
		return Match{}, false
	case kind == password:
		return Match{start, end, "a password"}, len(value) >= 6
	default:
		return Match{start, end, "a credential"}, looksRandom(value)
	}
}

// matchAuthorization matches what follows the scheme in an Authorization header.
func matchAuthorization(text string, start, end int) (Match, bool) {
	scheme := text[start:end]
	bearer := strings.EqualFold(scheme, "bearer")
	if !bearer && !strings.EqualFold(scheme, "basic") && !strings.EqualFold(scheme, "token") {
		return Match{}, false
	}
	before := strings.TrimRight(text[:start], ` "'\:=`)
	if !bearer && before != "" && !hasSuffixFold(before, "authorization") {
		return Match{}, false // the other two are common words
	}
	i := end + prefixLen(text[end:], isBlank)
	if i == end {
		return Match{}, false
	}
	return matchValue("authorization", text, i, i+prefixLen(text[i:], isValueByte))
}

// isCode reports whether an unquoted value is an expression of a program, such as env.TOKEN_2 or read(f).
func isCode(value, rest string) bool {
	if strings.HasPrefix(rest, "(") || strings.Contains(value, "[") {
		return true
	}
	object, _, dotted := strings.Cut(value, ".")
	return dotted && prefixLen(object, isLetter) == len(object)
}

// prefixLen returns the length of the longest prefix of s whose bytes all pass.
func prefixLen(s string, pass func(byte) bool) int {
	for i := range len(s) {
		if !pass(s[i]) {
			return i
		}
	}
	return len(s)
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return isUpper(c) || isLower(c) }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '\\' }

// isValueByte reports whether c can be part of a value written inside a longer text.
func isValueByte(c byte) bool {
	return c > ' ' && !isQuote(c) && !strings.ContainsRune("`;&|,()", rune(c))
}

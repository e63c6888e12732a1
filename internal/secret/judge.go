package secret

import (
	"slices"
	"strings"
)

// A nameKind is what a name says of its value.
type nameKind int

const (
	ordinary nameKind = iota
	token             // made by a machine, so it looks random
	password          // chosen by a person, so it may look like anything
)

// nameOf goes by the last word of a name: API_KEY holds a credential, and
// apiKeyHelper, TOKEN_FILE and MAX_OUTPUT_TOKENS do not.
func nameOf(name string) nameKind {
	parts := words(strings.TrimRight(name, "0123456789"))
	if len(parts) == 0 || slices.Contains(parts, "public") || slices.Contains(parts, "publishable") {
		return ordinary
	}
	switch last := parts[len(parts)-1]; {
	case strings.HasSuffix(last, "password"), last == "passwd", last == "passphrase", last == "pass" && len(parts) > 1:
		return password
	case last == "key":
		if len(parts) > 1 && slices.Contains([]string{"cache", "sort", "primary", "project", "issue", "signing", "idempotency"}, parts[len(parts)-2]) {
			return ordinary
		}
		return token
	case strings.HasSuffix(last, "token"), strings.HasSuffix(last, "secret"),
		slices.Contains([]string{"apikey", "auth", "authorization", "cookie", "credential", "credentials", "pat"}, last):
		return token
	}
	return ordinary
}

// suspect reports whether a value may be a credential, although it looks like a placeholder or plain words.
func suspect(name, value string) bool {
	switch from, _ := issuerOf(value); {
	case len(value) < len("secret") || refersToVariable(value):
		return false
	case nameOf(name) != ordinary:
		return !strings.ContainsAny(value[:1], "/~")
	case span(value, isWordByte) == len(value) && len(value) >= 16 && from != nil:
		return true
	}
	named := slices.ContainsFunc(words(name), func(word string) bool { return nameOf(word) != ordinary })
	return named && !isSetting(value) && !strings.Contains(value, ".") && looksRandom(value)
}

// words splits a text at signs and where camel case starts a word, and lowers the parts.
func words(text string) []string {
	var parts []string
	start := 0
	for i := range len(text) + 1 {
		sign := i == len(text) || !isLetter(text[i]) && !isDigit(text[i])
		if !sign && (i == 0 || !isUpper(text[i]) || !isLower(text[i-1])) {
			continue
		}
		if i > start {
			parts = append(parts, strings.ToLower(text[start:i]))
		}
		if start = i; sign {
			start++
		}
	}
	return parts
}

// isStandIn reports whether a value is a placeholder, or refers to a credential that is kept elsewhere.
func isStandIn(value string) bool {
	if value == "" || strings.ContainsRune("$%<[{`@", rune(value[0])) || refersToVariable(value) {
		return true
	}
	lower := strings.ToLower(value)
	for _, mark := range []string{"xxxx", "***", "...", "…", "{{", "your", "example", "placeholder", "changeme", "redacted", "dummy", "00000000"} {
		if strings.Contains(lower, mark) {
			return true
		}
	}
	parts := strings.FieldsFunc(lower, func(r rune) bool { return strings.ContainsRune("-_ ", r) })
	if slices.ContainsFunc(parts, func(part string) bool {
		return slices.Contains([]string{"here", "replace", "change", "insert", "todo", "fake", "sample"}, part)
	}) {
		return true
	}
	return slices.Contains([]string{"pass", "pwd", "passwd", "password", "secret", "token", "x-oauth-basic"}, lower) ||
		strings.Trim(value, value[:1]) == ""
}

// refersToVariable reports whether a value holds ${NAME}, $(command) or $NAME.
func refersToVariable(value string) bool {
	_, after, ok := strings.Cut(value, "$")
	return ok && after != "" && (after[0] == '{' || after[0] == '(' || span(after, isUpper) >= 3)
}

// isSetting reports whether a value says how or where, and is not the credential itself.
func isSetting(value string) bool {
	lower := strings.ToLower(value)
	return slices.Contains([]string{"false", "disabled", "enabled", "required", "optional", "prompt", "string"}, lower) ||
		strings.Contains(value, "://") || strings.Contains(value, `:\`) || strings.Contains(value, " ") ||
		strings.HasPrefix(value, "-") || strings.HasPrefix(value, "~") || strings.HasPrefix(value, ".") ||
		strings.Contains(value, "/") && isPhrase(value) ||
		strings.Contains(value, "_") && value == strings.ToUpper(value) && isPhrase(value) // a variable's name
}

// looksRandom reports whether a machine may have made the value.
func looksRandom(value string) bool {
	if len(value) < 8 || span(value, func(c byte) bool { return !isLetter(c) }) == len(value) {
		return false
	}
	return !isPhrase(value) || len(value) >= 12 && strings.ContainsAny(value, "0123456789")
}

// isPhrase reports whether a value is made of words, as in "learn-the-basics-v2".
func isPhrase(value string) bool {
	parts := words(value)
	short := 0
	for _, part := range parts {
		letters := strings.TrimRight(part, "0123456789")
		if len(part) > 15 || len(part)-len(letters) > 4 || strings.ContainsAny(letters, "0123456789") {
			return false
		}
		if len(letters) <= 2 {
			short++
		}
	}
	return short < 3 || short*2 < len(parts)
}

package secret

import (
	"slices"
	"strings"
)

// A nameKind is the kind of value that a variable or key is named for.
type nameKind int

const (
	ordinary nameKind = iota
	token             // generated, so it looks random
	password          // chosen by a person, so it may look like anything
)

// kindOfName classifies a name by its last word: API_KEY holds a credential, and
// apiKeyHelper, TOKEN_FILE and MAX_OUTPUT_TOKENS do not.
func kindOfName(name string) nameKind {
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

// mayBeCredential reports whether a value may be a credential, although it looks like a placeholder or plain words.
func mayBeCredential(name, value string) bool {
	switch from, _ := issuerOf(value); {
	case len(value) < len("secret") || refersToVariable(value):
		return false
	case kindOfName(name) != ordinary:
		return !strings.ContainsAny(value[:1], "/~")
	case prefixLen(value, isWordByte) == len(value) && len(value) >= 16 && from != nil:
		return true
	}
	named := slices.ContainsFunc(words(name), func(word string) bool { return kindOfName(word) != ordinary })
	return named && !isSetting(value) && !strings.Contains(value, ".") && looksRandom(value)
}

// words splits a text at punctuation and where camel case starts a word, and returns the parts in lower case.
func words(text string) []string {
	var parts []string
	start := 0
	for i := range len(text) + 1 {
		separator := i == len(text) || !isLetter(text[i]) && !isDigit(text[i])
		if !separator && (i == 0 || !isUpper(text[i]) || !isLower(text[i-1])) {
			continue
		}
		if i > start {
			parts = append(parts, strings.ToLower(text[start:i]))
		}
		if start = i; separator {
			start++
		}
	}
	return parts
}

// isPlaceholder reports whether a value is a placeholder, or refers to a credential that is kept elsewhere.
func isPlaceholder(value string) bool {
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
	return ok && after != "" && (after[0] == '{' || after[0] == '(' || prefixLen(after, isUpper) >= 3)
}

// isSetting reports whether a value is a switch, a path or an address, and not the credential itself.
func isSetting(value string) bool {
	lower := strings.ToLower(value)
	return slices.Contains([]string{"false", "disabled", "enabled", "required", "optional", "prompt", "string"}, lower) ||
		strings.Contains(value, "://") || strings.Contains(value, `:\`) || strings.Contains(value, " ") ||
		strings.HasPrefix(value, "-") || strings.HasPrefix(value, "~") || strings.HasPrefix(value, ".") ||
		strings.Contains(value, "/") && isPhrase(value) ||
		strings.Contains(value, "_") && value == strings.ToUpper(value) && isPhrase(value) // a variable's name
}

// looksRandom reports whether the value may have been generated.
func looksRandom(value string) bool {
	if len(value) < 8 || prefixLen(value, func(c byte) bool { return !isLetter(c) }) == len(value) {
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

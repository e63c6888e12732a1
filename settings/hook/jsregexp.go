package hook

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

const matchLimit = 100 * time.Millisecond

// errSlowMatcher is the error of a regular expression that backtracks without end.
var errSlowMatcher = errors.New("it takes more than 100 ms to match one name")

// shortenCheckPeriod makes regexp2 notice the limit soon: by default it looks only every 100 ms.
var shortenCheckPeriod = sync.OnceFunc(func() { regexp2.SetTimeoutCheckPeriod(matchLimit / 10) })

// A jsRegexp is a regular expression as JavaScript reads one without flags.
type jsRegexp struct{ re *regexp2.Regexp }

func compileJS(pattern string) (*jsRegexp, error) {
	translated, err := translateJS(pattern)
	if err != nil {
		return nil, err
	}
	re, err := regexp2.Compile(translated, regexp2.ECMAScript)
	if parse, ok := errors.AsType[*syntax.Error](err); ok {
		// The library's own message would quote the translation.
		return nil, fmt.Errorf(string(parse.Code), parse.Args...)
	} else if err != nil {
		return nil, err
	}
	shortenCheckPeriod()
	re.MatchTimeout = matchLimit
	return &jsRegexp{re}, nil
}

func (r *jsRegexp) match(text string) (bool, error) {
	matched, err := r.re.MatchString(text)
	if err != nil {
		return false, errSlowMatcher
	}
	return matched, nil
}

// translateJS closes the gap between JavaScript and regexp2, which even in its
// ECMAScript mode knows groups, escapes and classes that only .NET has
// (matcher-js-regex, matcher-invalid-regex).
func translateJS(pattern string) (string, error) {
	var out strings.Builder
	inClass, repeatable := false, false
	for rest := pattern; rest != ""; {
		token := rest[:1]
		text := token
		switch {
		case token == `\` && len(rest) > 1:
			token = rest[:2]
			text = translateEscape(rest)
		case inClass:
			inClass = token != "]"
			if token == "[" {
				text = `\[`
			}
		case token == "[":
			token, text, inClass = openClass(rest)
		case token == "(":
			if token = groupOpener(rest); token == "" {
				return "", fmt.Errorf("JavaScript has no group that starts with %.4s", rest)
			}
			text = token
		case !repeatable && strings.ContainsAny(token, "*+?"):
			return "", fmt.Errorf("%s has nothing to repeat", token)
		}
		repeatable = !strings.ContainsAny(token[:1], "(|^$") && token != `\b` && token != `\B`
		out.WriteString(text)
		rest = rest[len(token):]
	}
	return out.String(), nil
}

// translateEscape drops the backslash before a letter that means nothing to JavaScript, as in \A or \p.
func translateEscape(rest string) string {
	const meaningful = "bBcdDfknrsStuvwWx0123456789"
	if next := rest[1:2]; isName(next, "") && !strings.Contains(meaningful, next) {
		return next
	}
	return rest[:2]
}

// openClass reads the start of a class. In JavaScript a ] that comes first ends it.
func openClass(rest string) (token, text string, open bool) {
	switch {
	case strings.HasPrefix(rest, "[]"):
		return "[]", `[^\s\S]`, false
	case strings.HasPrefix(rest, "[^]"):
		return "[^]", `[\s\S]`, false
	}
	return "[", "[", true
}

// groupOpener returns the text that opens a group, or "" if JavaScript has no such group.
func groupOpener(rest string) string {
	kind, special := strings.CutPrefix(rest, "(?")
	if !special {
		return "("
	}
	for _, look := range []string{"=", "!", "<=", "<!"} {
		if strings.HasPrefix(kind, look) {
			return "(?" + look
		}
	}
	if name, _, ok := strings.Cut(kind, ">"); ok && len(name) > 1 && name[0] == '<' && isName(name[1:], "") {
		return "(?" + name + ">"
	}
	if flags, _, ok := strings.Cut(kind, ":"); ok && strings.Trim(flags, "ims-") == "" {
		return "(?" + flags + ":"
	}
	return ""
}

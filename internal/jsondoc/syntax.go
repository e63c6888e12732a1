package jsondoc

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A SyntaxError says where and why a text cannot be parsed.
type SyntaxError struct {
	Pos     textfile.Pos
	Message string
	Err     error // set where the text is past a limit, such as ErrTooDeep
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s: %s", e.Pos, e.Message) }
func (e *SyntaxError) Unwrap() error { return e.Err }

// explain rewrites hujson's error for a person. hujson has no error type, so the
// place and what it expected are read from its message.
func explain(f *textfile.File, err error) *SyntaxError {
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	at := f.At(f.LineStart(line) + column - 1).Offset
	_, report, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson:"), ": ")

	message := ""
	if strings.HasPrefix(report, `invalid literal: "`) {
		at, message = explainString(f.Text, at)
	} else if message = explainCharacter(f.Text[at:]); message == "" {
		at, message = explainGrammar(f.Text, at, report)
	}
	return &SyntaxError{Pos: f.At(at), Message: message}
}

// explainString finds the fault in the string that starts at start.
func explainString(text []byte, start int) (at int, message string) {
	for i := start + 1; i < len(text)-1; i++ {
		switch c := text[i]; {
		case c == '\n' || c == '\r':
			return i, `a string runs past the end of its line: close it with ", or write the line break as \n`
		case c < ' ':
			return i, fmt.Sprintf(`a string contains the control character %U: write it as \u%04x`, c, c)
		case c == '\\' && !validEscape(text[i+1:]):
			return i, `this backslash does not start a JSON escape: write \\ for a backslash`
		case c == '\\':
			i++
		}
	}
	return start, "this string is not valid JSON"
}

func validEscape(rest []byte) bool {
	if rest[0] == 'u' {
		return len(rest) > 4 && len(bytes.Trim(rest[1:5], "0123456789abcdefABCDEF")) == 0
	}
	return strings.IndexByte(`"\/bfnrt`, rest[0]) >= 0
}

// NULMessage is the message for a NUL byte, which no JSON or YAML file may contain.
const NULMessage = "the file contains a NUL byte, as UTF-16 without a byte order mark does: save it as UTF-8"

// explainCharacter recognises what word processors, merges and other formats leave behind.
func explainCharacter(rest []byte) string {
	switch r, _ := utf8.DecodeRune(rest); {
	case len(rest) == 0:
		return ""
	case bytes.HasPrefix(rest, []byte("<<<<<<<")):
		return "the file contains an unresolved merge conflict"
	case bytes.HasPrefix(rest, []byte("```")):
		return "the file contains a Markdown code fence: keep only the JSON inside it"
	case strings.ContainsRune("“”„‘’", r):
		return fmt.Sprintf(`%c is a typographic quote: write "`, r)
	case r == '\'':
		return "JSON strings take double quotes, not single ones"
	case r == '#':
		return Extra{Comment: true}.String()
	case r == 0:
		return NULMessage
	case r == '\ufeff':
		return "there is a byte order mark inside the text: delete it"
	case r != ' ' && unicode.Is(unicode.Zs, r) || !unicode.IsPrint(r) && !unicode.IsSpace(r):
		return fmt.Sprintf("the invisible character %U is not allowed here: delete it", r)
	}
	return ""
}

func explainGrammar(text []byte, at int, report string) (int, string) {
	afterPrevious := len(bytes.TrimRight(text[:at], " \t\r\n"))
	word, isWord := strings.CutPrefix(report, "invalid literal: ")
	switch {
	case isWord:
		return at, fmt.Sprintf("%.40s is not a JSON value: put keys and text in double quotes, and write true, false and null in lower case", word)
	case strings.Contains(report, "comment"):
		return at, Extra{Comment: true}.String()
	case strings.HasPrefix(report, "parsing string"):
		return afterPrevious, `the file ends inside a string: a " is missing`
	case at == len(text):
		return afterPrevious, "the file ends too early: a closing } or ] is missing"
	case strings.Contains(report, "after top-level value"):
		return at, "text follows the end of the JSON value: is there an extra } before it?"
	case strings.Contains(report, "after object name"):
		return afterPrevious, "a colon is missing after this key"
	case strings.Contains(report, "object name"):
		return at, "a key in double quotes is expected here"
	case !strings.Contains(report, "expecting ','"):
		r, _ := utf8.DecodeRune(text[at:])
		return at, fmt.Sprintf("%q is not expected here", r)
	case text[at] == ']' || text[at] == '}':
		return at, fmt.Sprintf("this %c does not match the bracket that is open", text[at])
	case text[at] == ':':
		return at, "there is a key inside a list: is a ] missing before it, or a { around it?"
	case at == afterPrevious && text[at-1] == '"':
		return at - 1, `this quote ends the string: inside a string, write \"`
	default:
		return afterPrevious, "a comma is missing here"
	}
}

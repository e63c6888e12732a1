// Package tokentree reads Python, JavaScript, TypeScript and jq filters far enough
// to tell code from comments and strings, and to see brackets, statements and
// functions. It knows no grammar beyond that, and gives up where it loses track.
package tokentree

import (
	"slices"
	"strings"
)

// maxDepth bounds the nesting of brackets and blocks.
const maxDepth = 200

// A Syntax is a family of languages with the same comments and strings.
type Syntax int

// The syntaxes. JSON is read as JQ.
const (
	Python Syntax = iota
	JavaScript
	JQ
)

// A Kind is the type of a token.
type Kind int

// The kinds of token.
const (
	None Kind = iota
	Name
	Number
	String
	Regexp
	Operator
	Group // what a pair of brackets holds
	Func
)

// Gap stands in a string for an interpolation.
const Gap = "\x01"

// A Token is a word of source, or a bracketed run of them.
type Token struct {
	Kind       Kind
	Text       string // a string's value, a group's opening bracket, or the token as written
	Start, End int
	Items      Tokens    // what a group holds, or a string interpolates
	Func       *Function // of a Func

	first  bool // on its line
	column int  // where it is first
}

type lexer struct {
	src       string
	syntax    Syntax
	at        int
	lineStart int
	fresh     bool // no token yet on this line
	depth     int
	lost      *Error
	holes     int    // how many interpolations are open
	guessed   bool   // something has been read that takes a grammar to tell
	pending   Tokens // of all the groups that are open, which share one buffer
}

// Lex returns the tokens of source, and false if its brackets or quotes do not pair up.
func Lex(src string, syntax Syntax) (Tokens, bool) {
	tokens, err := lex(src, syntax)
	return tokens, err == nil
}

func lex(src string, syntax Syntax) (Tokens, *Error) {
	l := lexer{src: src, syntax: syntax, fresh: true}
	// JSX has text between its tags, and a lone carriage return ends a line.
	l.guessed = syntax == JavaScript && (strings.Contains(src, "</") || strings.Contains(src, "/>") || strings.Contains(src, "<!--")) ||
		strings.Count(src, "\r") != strings.Count(src, "\r\n")
	if strings.HasPrefix(src, "#!") {
		l.skipLine()
	}
	tokens := l.until(0)
	return tokens, l.lost
}

// lose gives up, for the first reason that is found.
func (l *lexer) lose(at int, reason string) {
	if l.lost == nil {
		l.lost = &Error{Offset: at, Reason: reason, Certain: !l.guessed && (l.holes == 0 || l.syntax != Python)}
	}
}

// until reads tokens up to and past a closing bracket, or for 0 to the end.
func (l *lexer) until(closer byte) Tokens {
	l.depth++
	base, opener := len(l.pending), l.at-1
	if l.depth > maxDepth {
		l.guessed = true
		l.lose(opener, "too many brackets are open")
	}
	for l.lost == nil {
		l.skipSpace()
		if l.at >= len(l.src) {
			if closer != 0 {
				l.lose(opener, "this bracket is never closed")
			}
			break
		}
		if c := l.src[l.at]; c == ')' || c == ']' || c == '}' {
			if c != closer {
				l.lose(l.at, "this bracket matches none that is open")
			}
			l.at, l.fresh = l.at+1, false
			break
		}
		t := Token{Start: l.at, first: l.fresh, column: l.at - l.lineStart}
		l.fresh = false
		l.read(&t, l.pending[base:].At(len(l.pending)-base-1))
		t.End = min(l.at, len(l.src))
		l.pending = append(l.pending, t)
	}
	tokens := slices.Clone(l.pending[base:])
	l.pending, l.depth = l.pending[:base], l.depth-1
	return tokens
}

func (l *lexer) skipSpace() {
	for l.at < len(l.src) {
		switch rest := l.src[l.at:]; {
		case rest[0] == '\n':
			l.at++
			l.lineStart, l.fresh = l.at, true
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r' || rest[0] == '\f':
			l.at++
		case strings.HasPrefix(rest, "\\\n"), strings.HasPrefix(rest, "\\\r\n"):
			l.at += strings.IndexByte(rest, '\n') + 1
		case l.syntax != JavaScript && rest[0] == '#' && l.holes == 0, l.syntax == JavaScript && strings.HasPrefix(rest, "//"):
			l.skipLine()
		case l.syntax == JavaScript && strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[2:], "*/")
			l.at = len(l.src) - len(after)
		default:
			return
		}
	}
}

func (l *lexer) skipLine() {
	for l.at < len(l.src) && l.src[l.at] != '\n' {
		l.at++
	}
}

func (l *lexer) read(t *Token, previous Token) {
	c := l.src[l.at]
	if c == '/' && l.syntax == JavaScript {
		// Only after some tokens does a slash surely start a regular expression.
		l.guessed = l.guessed || !previous.Is("=", ",", ":", "&&", "||", "=>", "return") && previous.Kind != None
	}
	switch {
	case c == '(' || c == '[' || c == '{':
		l.at++
		t.Kind, t.Text = Group, l.src[t.Start:l.at]
		t.Items = l.until(")]}"[strings.IndexByte("([{", c)])
	case c == '"' || c == '\'' || c == '`':
		l.quoted(t, "")
	case isNameByte(c):
		l.name(t)
	case c == '/' && l.syntax == JavaScript && !previous.endsOperand():
		l.regexp(t)
	default:
		t.Kind, t.Text = Operator, operatorAt(l.src[l.at:])
		l.at += len(t.Text)
	}
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '_' || c == '$' || c >= 0x80 || c == Gap[0]
}

func (l *lexer) name(t *Token) {
	for l.at < len(l.src) && isNameByte(l.src[l.at]) {
		l.at++
	}
	t.Kind, t.Text = Name, l.src[t.Start:l.at]
	beforeQuote := l.at < len(l.src) && (l.src[l.at] == '"' || l.src[l.at] == '\'')
	switch {
	case '0' <= t.Text[0] && t.Text[0] <= '9':
		t.Kind = Number
	case l.syntax == Python && beforeQuote && len(t.Text) <= 2 && strings.Trim(t.Text, "rbfutRBFUT") == "":
		l.quoted(t, t.Text)
	}
}

func operatorAt(src string) string {
	for _, op := range [...]string{"===", "!==", "...", "==", "!=", "<=", ">=", "=>", "&&", "||", "??", "?.", "+=", "|=", ":=", "->", "**", "//", "++", "--"} {
		if src[0] == op[0] && strings.HasPrefix(src, op) {
			return op
		}
	}
	return src[:1]
}

// endsOperand reports whether a slash after the token divides, and a line may end a statement with it.
func (t Token) endsOperand() bool {
	switch t.Kind {
	case None:
		return false
	case Operator:
		return t.Text == "++" || t.Text == "--"
	}
	return !t.Is("return", "typeof", "case", "await", "else", "new", "in", "of")
}

func (l *lexer) regexp(t *Token) {
	inClass := false
	for l.at++; l.at < len(l.src) && l.src[l.at] != '\n'; l.at++ {
		switch c := l.src[l.at]; {
		case c == '\\':
			l.at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			for l.at++; l.at < len(l.src) && isNameByte(l.src[l.at]); {
				l.at++
			}
			t.Kind, t.Text = Regexp, l.src[t.Start:l.at]
			return
		}
	}
	t.Kind, t.Text, l.at = Operator, "/", t.Start+1
}

func (l *lexer) quoted(t *Token, prefix string) {
	quote := l.src[l.at : l.at+1]
	if triple := quote + quote + quote; l.syntax == Python && strings.HasPrefix(l.src[l.at:], triple) {
		quote = triple
	}
	multiline := len(quote) == 3 || quote == "`" || l.syntax == JQ
	formatted := strings.ContainsAny(prefix, "fFtT")
	var value strings.Builder
	for l.at += len(quote); l.lost == nil; {
		switch rest := l.src[l.at:]; {
		case rest == "" || rest[0] == '\n' && !multiline:
			l.guessed = l.guessed || t.Items != nil && l.syntax == Python
			l.lose(t.Start, "this string is never closed")
		case strings.HasPrefix(rest, quote):
			l.at += len(quote)
			t.Kind, t.Text = String, value.String()
			return
		case quote == "`" && strings.HasPrefix(rest, "${"):
			l.interpolation(t, &value, 2, '}')
		case l.syntax == JQ && strings.HasPrefix(rest, `\(`):
			l.interpolation(t, &value, 2, ')')
		case formatted && (strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}")):
			value.WriteByte(rest[0])
			l.at += 2
		case formatted && rest[0] == '{':
			l.interpolation(t, &value, 1, '}')
		case strings.HasPrefix(rest, "\\\r\n"):
			l.at += len("\\\r\n")
		case rest[0] == '\\' && len(rest) > 1 && (!formatted || rest[1] != '{'):
			value.WriteString(unescape(rest[:2]))
			l.at += 2
		default:
			value.WriteByte(rest[0])
			l.at++
		}
	}
}

func (l *lexer) interpolation(t *Token, value *strings.Builder, opener int, closer byte) {
	start := l.at
	l.at += opener
	l.holes++
	items := l.until(closer)
	l.holes--
	t.Items = append(t.Items, Token{Kind: Group, Text: "(", Start: start, End: l.at, Items: items})
	value.WriteString(Gap)
}

func unescape(escape string) string {
	switch escape[1] {
	case 'n':
		return "\n"
	case '"', '\'', '`', '\\':
		return escape[1:]
	}
	return escape
}

package match

import (
	"strings"

	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// A term is one alternative of a matcher.
type term struct {
	Text       string // without its anchors
	Offset     int    // of text in the matcher
	start, end bool   // it is anchored there
}

func (t term) String() string {
	text := t.Text
	if t.start {
		text = "^" + text
	}
	if t.end {
		text += "$"
	}
	return text
}

// leadingName returns the characters of a name that the term starts with.
func (t term) leadingName() string {
	return strings.TrimSuffix(t.Text, strings.TrimLeftFunc(t.Text, check.IsNameRune))
}

// alternatives splits a regular expression at its outermost bars, looking
// inside a group that spans it, as in ^(Edit|Write)$. It is never empty.
func alternatives(expr string) []term {
	return term{Text: expr}.split(0)
}

func (t term) split(depth int) []term {
	const deepest = 4
	var terms []term
	from := 0
	for _, to := range append(outermost(t.Text, '|'), len(t.Text)) {
		part := term{t.Text[from:to], t.Offset + from, t.start, t.end}.unanchored()
		if inner, ok := part.inside(); ok && depth < deepest {
			terms = append(terms, inner.split(depth+1)...)
		} else {
			terms = append(terms, part)
		}
		from = to + 1
	}
	return terms
}

func (t term) unanchored() term {
	if rest, ok := strings.CutPrefix(t.Text, "^"); ok {
		t.Text, t.Offset, t.start = rest, t.Offset+1, true
	}
	if rest, ok := strings.CutSuffix(t.Text, "$"); ok && !strings.HasSuffix(rest, `\`) {
		t.Text, t.end = rest, true
	}
	return t
}

// inside returns the content of the plain group that spans the whole term.
func (t term) inside() (term, bool) {
	closes := outermost(t.Text, ')')
	if !strings.HasPrefix(t.Text, "(") || len(closes) == 0 || closes[0] != len(t.Text)-1 {
		return t, false
	}
	inner := strings.TrimPrefix(t.Text[1:len(t.Text)-1], "?:")
	t.Text, t.Offset = inner, t.Offset+len(t.Text)-1-len(inner)
	return t, !strings.HasPrefix(inner, "?")
}

// outermost returns the offsets at which a sign stands outside all groups.
func outermost(expr string, sign byte) []int {
	var offsets []int
	depth := 0
	for _, i := range operators(expr) {
		switch expr[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if expr[i] == sign && depth == 0 {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

// operators returns the offsets of the bytes that are neither escaped nor in a class.
func operators(expr string) []int {
	var offsets []int
	inClass := false
	for i := 0; i < len(expr); i++ {
		switch c := expr[i]; {
		case c == '\\':
			i++
		case c == '[' || inClass:
			inClass = c != ']'
		default:
			offsets = append(offsets, i)
		}
	}
	return offsets
}

// required returns the literal characters that a name must hold to match an
// alternative: those outside groups, classes and counts that may not be left out.
func required(expr string) string {
	var chars []byte
	depth := 0
	for i := 0; i < len(expr); i++ {
		c, literal := expr[i], false
		switch {
		case c == '\\':
			i++
			c, literal = expr[min(i, len(expr)-1)], true
		case c == '[':
			i += max(strings.IndexByte(expr[i:], ']'), 0)
		case isCount(expr[i:]):
			i += max(strings.IndexByte(expr[i:], '}'), 0)
		case c == '(':
			depth++
		case c == ')':
			depth--
		default:
			literal = strings.IndexByte(".*+?^$|", c) < 0
		}
		rest := expr[min(i+1, len(expr)):]
		if optional := strings.HasPrefix(rest, "?") || strings.HasPrefix(rest, "*") || isCount(rest); literal && depth == 0 && !optional {
			chars = append(chars, c)
		}
	}
	return string(chars)
}

// isCount reports whether expr starts as {2,3} does. Any other brace stands for itself.
func isCount(expr string) bool {
	return len(expr) > 1 && expr[0] == '{' && '0' <= expr[1] && expr[1] <= '9'
}

// globStars returns the offsets of the stars that follow a character of a name.
func globStars(expr string) []int {
	var stars []int
	last := -2
	for _, i := range operators(expr) {
		if expr[i] == '*' && last == i-1 && check.IsNameRune(rune(expr[last])) {
			stars = append(stars, i)
		}
		last = i
	}
	return stars
}

// wholeNames writes the terms as an expression that matches only whole names.
func wholeNames(terms []term) string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		texts[i] = t.Text
	}
	if len(texts) == 1 {
		return "^" + texts[0] + "$"
	}
	return "^(" + strings.Join(texts, "|") + ")$"
}

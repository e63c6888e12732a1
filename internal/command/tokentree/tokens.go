package tokentree

import (
	"iter"
	"slices"
	"strings"
)

// Tokens is a run of tokens at one level of brackets.
type Tokens []Token

// Is reports whether the token is a name or an operator with one of these texts.
func (t Token) Is(texts ...string) bool {
	return (t.Kind == Name || t.Kind == Operator) && slices.Contains(texts, t.Text)
}

func (t Token) isDot() bool { return t.Kind == Operator && (t.Text == "." || t.Text == "?.") }

// Opens reports whether the token is a group in this kind of bracket.
func (t Token) Opens(bracket string) bool { return t.Kind == Group && t.Text == bracket }

// Literal returns the value of a string that interpolates nothing.
func (t Token) Literal() (string, bool) {
	return t.Text, t.Kind == String && !strings.Contains(t.Text, Gap)
}

// At returns token i, or a token of no kind where there is none.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{}
	}
	return ts[i]
}

// Index returns the place of the first token that Is one of texts, or -1.
func (ts Tokens) Index(texts ...string) int {
	for i := range ts {
		if ts[i].Is(texts...) {
			return i
		}
	}
	return -1
}

// Split returns the runs between the separators, without empty ones.
func (ts Tokens) Split(separators ...string) (parts []Tokens) {
	for len(ts) > 0 {
		i := ts.Index(separators...)
		if i < 0 {
			return append(parts, ts)
		}
		if i > 0 {
			parts = append(parts, ts[:i])
		}
		ts = ts[i+1:]
	}
	return parts
}

// Dotted returns the name such as sys.stdin.read that starts at token i, and the
// place after it. It is empty where none starts, as in the middle of one.
func (ts Tokens) Dotted(i int) (name string, next int) {
	if i >= len(ts) || ts[i].Kind != Name || i > 0 && ts[i-1].isDot() {
		return "", i + 1
	}
	const mostParts = 6
	name, next = ts[i].Text, i+1
	for ; next+1 < min(len(ts), i+2*mostParts) && ts[next].isDot() && ts[next+1].Kind == Name; next += 2 {
		name += "." + ts[next+1].Text
	}
	return name, next
}

// Places yields the run and index of every token, in groups and interpolations
// too, but not in functions. A token comes before those inside it.
func (ts Tokens) Places() iter.Seq2[Tokens, int] {
	return func(yield func(Tokens, int) bool) { ts.places(yield) }
}

func (ts Tokens) places(yield func(Tokens, int) bool) bool {
	for i := range ts {
		if !yield(ts, i) || !ts[i].Items.places(yield) {
			return false
		}
	}
	return true
}

// Has reports whether a token at any depth Is one of texts.
func (ts Tokens) Has(texts ...string) bool {
	for run, i := range ts.Places() {
		if run[i].Is(texts...) {
			return true
		}
	}
	return false
}

// Strings returns the values of the strings at any depth, joined by spaces.
func (ts Tokens) Strings() string {
	var texts []string
	for run, i := range ts.Places() {
		if run[i].Kind == String {
			texts = append(texts, run[i].Text)
		}
	}
	return strings.Join(texts, " ")
}

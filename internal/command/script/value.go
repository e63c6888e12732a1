package script

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// A Kind is the JSON type of a value.
type Kind int

// The kinds. A Computed value may be of any other.
const (
	Computed Kind = iota
	Null
	Bool
	Number
	String
	Object
)

// A Value is JSON as far as the source spells it out.
type Value struct {
	Span
	Kind    Kind
	Text    string // of a Bool, or of a String that is wholly known
	Members []Member
	Open    bool // the object may get more members, or something else may take its place
}

// A Member is a key, whose Span it has, with its value.
type Member struct {
	Span
	Key   string
	Value Value
}

// Get returns an object's member, or nil.
func (v Value) Get(key string) *Member {
	for i := range v.Members {
		if v.Members[i].Key == key {
			return &v.Members[i]
		}
	}
	return nil
}

// Object returns a member's value. Where there is none, that has no members.
func (v Value) Object(key string) Value {
	if m := v.Get(key); m != nil {
		return m.Value
	}
	return Value{}
}

// Says reports whether an object has a member with this text.
func (v Value) Says(key, text string) bool {
	m := v.Get(key)
	return m != nil && m.Value.Text == text
}

// A valueReader reads the literals of one syntax.
type valueReader struct {
	bareKeys bool // a name before a colon is the key itself, and not a variable
	offset   func(int) int
	resolve  func(tokentree.Tokens) Value // what a name or a call stands for; may be nil
}

func (r valueReader) span(t tokentree.Token) Span {
	if r.offset == nil {
		return Span{t.Start, t.End}
	}
	return Span{r.offset(t.Start), r.offset(t.End)}
}

func (r valueReader) value(expr tokentree.Tokens) Value {
	if len(expr) == 2 && expr[0].Is("dict") && r.resolve != nil {
		v := Value{Span: r.span(expr[1]), Kind: Object}
		r.bareKeys = true
		r.members(&v, expr[1].Items, "=")
		return v
	}
	if r.resolve != nil && expr.At(0).Kind == tokentree.Name {
		if v := r.resolve(expr); v.Kind != Computed {
			return v
		}
	}
	if len(expr) != 1 {
		return Value{}
	}
	t := expr[0]
	v := Value{Span: r.span(t)}
	switch {
	case t.Opens("{"):
		v.Kind = Object
		r.members(&v, t.Items, ":")
	case t.Kind == tokentree.String:
		v.Kind = String
		if text, known := t.Literal(); known {
			v.Text = text
		}
	case t.Kind == tokentree.Number:
		v.Kind = Number
	case t.Is("true", "false", "True", "False"):
		v.Kind, v.Text = Bool, strings.ToLower(t.Text)
	case t.Is("null", "None"):
		v.Kind = Null
	}
	return v
}

func (r valueReader) members(object *Value, items tokentree.Tokens, separator string) {
	for _, item := range items.Split(",") {
		key, known := item[0].Literal()
		known = known || r.bareKeys && item[0].Kind == tokentree.Name && !strings.Contains(key, tokentree.Gap)
		switch {
		case known && item.At(1).Is(separator):
			object.Members = append(object.Members, Member{r.span(item[0]), key, r.value(item[2:])})
		case known && len(item) == 1 && separator == ":" && item[0].Kind == tokentree.Name:
			object.Members = append(object.Members, Member{r.span(item[0]), strings.TrimPrefix(key, "$"), r.value(item)})
		default:
			object.Open = true
		}
	}
}

// objectIn returns the object that a shell word spells out.
func objectIn(text string, word shell.Word) []Value {
	tokens, ok := tokentree.Lex(text, tokentree.JQ)
	if !ok || len(tokens) != 1 || !tokens[0].Opens("{") {
		return nil
	}
	return []Value{valueReader{bareKeys: true, offset: word.Offset}.value(tokens)}
}

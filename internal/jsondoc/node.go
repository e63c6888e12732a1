// Package jsondoc parses JSON into a tree whose nodes know their place in the
// text, and edits that text without touching what an edit is not about.
package jsondoc

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A Kind is the type of a value.
type Kind uint8

// The types of JSON.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would: "a list".
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "an object"}[k]
}

// A Node is one value. Its methods that read take a nil Node as an absent value,
// so lookups can be chained.
type Node struct {
	Kind     Kind
	Text     string  // a string's value, or another scalar as written
	Children []*Node // an array's items, or an object's members as written, repeated keys included
	Parent   *Node
	Index    int    // among the parent's children
	Key      string // if the parent is an object

	File             *textfile.File
	Start, End       int // the value's bytes
	KeyStart, KeyEnd int // the key's bytes, with its quotes; both equal Start where there is no key
}

// Is reports whether the value is present and of this kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get returns an object's member, or nil. Of repeated keys the last counts, as in JavaScript.
func (n *Node) Get(key string) *Node {
	if n.Is(Object) {
		for _, child := range slices.Backward(n.Children) {
			if child.Key == key {
				return child
			}
		}
	}
	return nil
}

// Members returns an object's members as JavaScript holds them: a repeated key
// keeps its first place and its last value.
func (n *Node) Members() []*Node {
	if !n.Is(Object) {
		return nil
	}
	members := make([]*Node, 0, len(n.Children))
	places := make(map[string]int, len(n.Children))
	for _, child := range n.Children {
		if i, repeated := places[child.Key]; repeated {
			members[i] = child
			continue
		}
		places[child.Key] = len(members)
		members = append(members, child)
	}
	return members
}

// Items returns an array's items, and nil for any other value.
func (n *Node) Items() []*Node {
	if !n.Is(Array) {
		return nil
	}
	return n.Children
}

// Str returns a string's value, and "" for any other value.
func (n *Node) Str() string {
	if !n.Is(String) {
		return ""
	}
	return n.Text
}

// Strings returns the strings in an array. It is nil only if the value is no array.
func (n *Node) Strings() []string {
	if !n.Is(Array) {
		return nil
	}
	texts := make([]string, 0, len(n.Children))
	for _, item := range n.Children {
		if item.Kind == String {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// True reports whether the value is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// False reports whether the value is the boolean false.
func (n *Node) False() bool { return n.Is(Bool) && n.Text == "false" }

// Float returns a number's value, and 0 for any other value.
func (n *Node) Float() float64 {
	if !n.Is(Number) {
		return 0
	}
	f, _ := strconv.ParseFloat(n.Text, 64) // out of range, it is ±Inf, as in JavaScript
	return f
}

// Value returns the value as encoding/json would decode it, with json.Number for numbers.
func (n *Node) Value() any {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case Bool:
		return n.True()
	case Number:
		return json.Number(n.Text)
	case String:
		return n.Text
	case Array:
		items := make([]any, len(n.Children))
		for i, child := range n.Children {
			items[i] = child.Value()
		}
		return items
	case Object:
		members := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			members[child.Key] = child.Value()
		}
		return members
	default:
		return nil
	}
}

// Find follows keys and array indexes down from n, and returns nil where they lead nowhere.
func (n *Node) Find(path ...string) *Node {
	for _, step := range path {
		if !n.Is(Array) {
			n = n.Get(step)
			continue
		}
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(n.Children) {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

// Within reports whether n is outer, or lies inside it.
func (n *Node) Within(outer *Node) bool {
	for ; n != nil; n = n.Parent {
		if n == outer {
			return true
		}
	}
	return false
}

// Path returns the keys and indexes from the root, such as "hooks.Stop.0".
func (n *Node) Path() string {
	var steps []string
	for ; n.Parent != nil; n = n.Parent {
		if n.Parent.Kind == Array {
			steps = append(steps, strconv.Itoa(n.Index))
		} else {
			steps = append(steps, n.Key)
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, ".")
}

// Pos returns where the value starts.
func (n *Node) Pos() textfile.Pos { return n.File.At(n.Start) }

// KeyPos returns where a member's key starts, and for any other value where that starts.
func (n *Node) KeyPos() textfile.Pos { return n.File.At(n.KeyStart) }

// Raw returns the value as written.
func (n *Node) Raw() string { return string(n.File.Text[n.Start:n.End]) }

package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/suggest"
)

// describeFault says why a value does not have this shape. The validator finds
// the place; its own messages are not for users.
func (s *shape) describeFault(n *Node) *Fault {
	if n.Is(jsondoc.Object) && slices.Contains(s.Types, "object") {
		if fault := cmp.Or(s.missingKey(n), s.variant(n).missingKey(n), s.unknownKey(n)); fault != nil {
			return fault
		}
	}
	fault := &Fault{Node: n, Pos: n.Pos(), Message: fmt.Sprintf("%s must be %s, not %s", subject(n), s.expects(), describe(n))}
	switch fault.Meant, fault.Quoted = s.meant(n), s.takesUnquoted(n); {
	case fault.Meant != "":
		fault.Hint = "did you mean " + quote(fault.Meant) + "?"
	case fault.Quoted:
		fault.Hint = "write " + n.Text + " without quotes"
	default:
		fault.Hint = s.retype(n)
	}
	return fault
}

func (s *shape) missingKey(n *Node) *Fault {
	if s == nil {
		return nil
	}
	for _, key := range s.Required {
		if n.Get(key) != nil {
			continue
		}
		for _, member := range n.Members() {
			if s.Properties[member.Key] == nil && suggest.Closest(member.Key, []string{key}) != "" {
				return &Fault{
					Node: n, Pos: member.KeyPos(),
					Message: fmt.Sprintf("%s has %s, but needs %s", subject(n), quote(member.Key), quote(key)),
					Hint:    "did you mean " + quote(key) + "?",
				}
			}
		}
		fault := &Fault{Node: n, Pos: n.KeyPos(), Message: fmt.Sprintf("%s has no %s", subject(n), quote(key))}
		if value := s.Properties[key]; value != anything {
			fault.Hint = fmt.Sprintf("add %s: %s", quote(key), value.expects())
		}
		return fault
	}
	return nil
}

func (s *shape) unknownKey(n *Node) *Fault {
	known := slices.Sorted(maps.Keys(s.Properties))
	for _, member := range n.Members() {
		if !s.closed || s.Properties[member.Key] != nil {
			continue
		}
		fault := &Fault{
			Node: member, Pos: member.KeyPos(), Meant: suggest.Closest(member.Key, known),
			Message: fmt.Sprintf("%s is not a valid key here", quote(member.Key)),
			Hint:    "the valid keys are " + strings.Join(known, ", "),
		}
		if fault.Meant != "" {
			fault.Hint = "did you mean " + quote(fault.Meant) + "?"
		}
		return fault
	}
	return nil
}

// meant returns the word of an enumeration that a string is a near miss of.
func (s *shape) meant(n *Node) string {
	if !n.Is(jsondoc.String) {
		return ""
	}
	return suggest.Closest(n.Text, s.Enum)
}

// takesUnquoted reports whether a string holds a number or a boolean, where this shape asks for one.
func (s *shape) takesUnquoted(n *Node) bool {
	var value any
	if !n.Is(jsondoc.String) || n.Text != strings.TrimSpace(n.Text) || json.Unmarshal([]byte(n.Text), &value) != nil {
		return false
	}
	switch value.(type) {
	case bool:
		return slices.Contains(s.Types, "boolean")
	case float64:
		return slices.Contains(s.Types, "number") || slices.Contains(s.Types, "integer")
	}
	return false
}

// retype returns a hint for a value that only has the wrong type.
func (s *shape) retype(n *Node) string {
	allows := func(name string) bool { return slices.Contains(s.Types, name) }
	switch {
	case n.Kind == jsondoc.Null && n.Parent.Is(jsondoc.Object):
		return "give it a value, or leave the key out"
	case n.Kind == jsondoc.String && allows("array") && !allows("string"):
		return "write [" + quote(n.Text) + "]"
	case (n.Kind == jsondoc.Number || n.Kind == jsondoc.Bool) && allows("string") && s.Enum == nil:
		return "write " + quote(n.Text)
	case n.Kind == jsondoc.String && s.Pattern != "" && !strings.HasPrefix(n.Text, ".") && s.accepts("./"+n.Text):
		return "write " + quote("./"+n.Text)
	}
	return ""
}

// expects says what a value of this shape is: "a number above 0".
func (s *shape) expects() string {
	switch {
	case s.noun != "":
		return s.noun
	case s.Enum != nil:
		return choices(s.Enum)
	case len(s.Types) == 0:
		return "any value"
	case s.Items == text:
		return "a list of strings"
	}
	noun := map[string]string{
		"string": "a string", "boolean": "true or false", "number": "a number",
		"integer": "a whole number", "array": "a list", "object": "an object",
	}[s.Types[0]]
	if s.Minimum != nil {
		noun += fmt.Sprint(" from ", *s.Minimum)
	}
	if s.ExclusiveMinimum != nil {
		noun += fmt.Sprint(" above ", *s.ExclusiveMinimum)
	}
	if s.Maximum != nil {
		noun += fmt.Sprint(" up to ", *s.Maximum)
	}
	return noun
}

func choices(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	last := len(quoted) - 1
	if last == 0 {
		return quoted[0]
	}
	return strings.Join(quoted[:last], ", ") + " or " + quoted[last]
}

// subject names a value in a message.
func subject(n *Node) string {
	switch {
	case n.Parent == nil:
		return "the file"
	case n.Parent.Kind == jsondoc.Object:
		return quote(n.Key)
	case n.Parent.Key == "hooks" && n.Kind == jsondoc.Object:
		return "this handler"
	case n.Parent.Key != "":
		return "this item of " + quote(n.Parent.Key)
	default:
		return "this item"
	}
}

// describe names what a value is, as the end of "must be X, not ...".
func describe(n *Node) string {
	switch n.Kind {
	case jsondoc.String:
		return quote(n.Text)
	case jsondoc.Array, jsondoc.Object:
		return n.Kind.String()
	default:
		return fmt.Sprintf("%.40s", n.Text)
	}
}

// quote puts a user's text in a message: on one line, shortened, and without its credentials.
func quote(s string) string {
	const longest = 60
	s = secret.Mask("", s)
	if runes := []rune(s); len(runes) > longest {
		s = string(runes[:longest]) + "…"
	}
	return strconv.Quote(s)
}

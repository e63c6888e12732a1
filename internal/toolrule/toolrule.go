// Package toolrule parses Tool and Tool(content), the syntax that permission
// rules and a handler's `if` share. What the content means is up to the caller.
package toolrule

import "strings"

// A Form is the shape of a rule's text.
type Form int

// The forms of a rule.
const (
	Bare        Form = iota // Tool
	WithContent             // Tool(content), where the content may be empty
	Malformed               // it has parentheses, but is not Tool(content)
)

// A Rule is a parsed rule.
type Rule struct {
	Form    Form
	Name    string // as written; the whole text unless the form is WithContent
	Content string // with its escapes resolved
}

var unescaper = strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`)

// Parse splits a rule at its first opening and last closing parenthesis. One
// that follows a backslash does not count (if-escaped-parentheses).
func Parse(text string) Rule {
	open, end := -1, -1
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '(' && open < 0:
			open = i
		case c == ')':
			end = i
		}
	}
	switch {
	case open < 0 && end < 0:
		return Rule{Form: Bare, Name: text}
	case open <= 0 || end != len(text)-1:
		return Rule{Form: Malformed, Name: text}
	}
	return Rule{Form: WithContent, Name: text[:open], Content: unescaper.Replace(text[open+1 : end])}
}

// WholeTool reports whether the rule covers every call of the tool that it names.
func (r Rule) WholeTool() bool { return r.Content == "" || r.Content == "*" }

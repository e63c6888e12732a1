package hook

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// A Spec describes one occurrence of an event. It needs at least one of
// Event, Call and Payload; whatever it leaves out gets a realistic value.
type Spec struct {
	Event   string       // "Stop", or with the value that matchers see, "SessionStart(compact)"
	Call    string       // "Bash(git push)"; without an Event it means PreToolUse
	Payload *schema.Text // Claude Code's own JSON, whole or in part
	Agent   string       // the type of the subagent in which it happens
	Set     []Field      // applied last
}

// A Field is a value for one place in an event's input.
type Field struct {
	Path  []string
	Value any // a [Text], or whatever encoding/json takes
}

// Text is a value as typed on a command line. It is read as JSON if it is
// JSON, unless that would take the place of a string with something else.
type Text string

// An Occurrence is an event with the input that its hooks get.
type Occurrence struct {
	Event *schema.Event
	input *payload
	dirs  pattern.Bases
}

// ParseSpec reads one or two words: an event, a call, or an event and a call.
func ParseSpec(words []string) (Spec, error) {
	switch len(words) {
	case 0:
		return Spec{}, nil
	case 1:
		name, _ := splitCall(words[0])
		if schema.LookupEvent(name) != nil {
			return Spec{Event: words[0]}, nil
		}
		if words[0] == name && isName(name, "-") && !isTool(name) {
			hint := suggest.DidYouMean(name, append(schema.EventNames(), schema.ToolNames()...))
			return Spec{}, fmt.Errorf("no event or tool is named %q%s", name,
				cmp.Or(hint, fmt.Sprintf("; for a tool that hookpkg does not know, write '%s()'", name)))
		}
		return Spec{Call: words[0]}, nil
	case 2:
		return Spec{Event: words[0], Call: words[1]}, nil
	}
	return Spec{}, errors.New("expected an event, a call, or both; put a call in quotes, as in 'Bash(git push)'")
}

// splitCall splits a call or an event into its name and the text in its parentheses.
// That text is a literal value, not a rule, so a backslash in it escapes nothing.
func splitCall(text string) (name, value string) {
	name, rest, _ := strings.Cut(text, "(")
	if value, ok := strings.CutSuffix(rest, ")"); ok && name != "" {
		return name, value
	}
	return text, ""
}

func isTool(name string) bool {
	return schema.LookupTool(name) != nil || strings.HasPrefix(name, mcpPrefix)
}

// Occur makes the occurrence that a spec describes.
func (s *Session) Occur(spec Spec) (*Occurrence, error) {
	given, err := readPayload(spec.Payload)
	if err != nil {
		return nil, err
	}
	name, matchValue := splitCall(spec.Event)
	event, err := findEvent(cmp.Or(name, given.str("hook_event_name")), spec.Call != "" || given.str("tool_name") != "")
	if err != nil {
		return nil, err
	}
	if matchValue != "" {
		if event.MatchField == "" {
			return nil, fmt.Errorf("%s has no value for matchers to compare; write it without parentheses", event.Name)
		}
		spec.Set = append([]Field{{[]string{event.MatchField}, matchValue}}, spec.Set...)
	}
	o := &Occurrence{Event: event, input: given, dirs: pattern.Bases{Home: s.config.Paths.Home, Start: s.config.Paths.Start}}
	if err := s.fill(o, spec); err != nil {
		return nil, err
	}
	return o, o.check(spec.Set)
}

func findEvent(name string, hasCall bool) (*schema.Event, error) {
	switch {
	case name == "" && hasCall:
		name = "PreToolUse"
	case name == "":
		return nil, errors.New("name an event, such as Stop, or a call, such as 'Bash(git push)'")
	}
	event := schema.LookupEvent(name)
	if event == nil {
		return nil, fmt.Errorf("no event is named %q%s", name, suggest.DidYouMean(name, schema.EventNames()))
	}
	return event, nil
}

// check refuses a near miss of a field or a value, which would otherwise go unnoticed.
func (o *Occurrence) check(set []Field) error {
	known := slices.Concat(schema.CommonFields, o.Event.Fields)
	var inputs []string
	if tool := o.tool(); tool != nil {
		inputs = tool.Input
	}
	for _, field := range set {
		first, meant := field.Path[0], ""
		switch {
		case first == "tool_input" && len(field.Path) > 1 && !slices.Contains(inputs, field.Path[1]):
			if near := suggest.Nearest(field.Path[1], inputs); near != "" {
				meant = "tool_input." + near
			}
		case slices.Contains(known, first):
		case slices.Contains(inputs, first):
			meant = "tool_input." + first
		default:
			meant = suggest.Nearest(first, known)
		}
		if meant != "" {
			return fmt.Errorf("the input of %s has no field %q; did you mean %q?", o.Event.Name, strings.Join(field.Path, "."), meant)
		}
	}
	value := o.matchValue()
	if near := suggest.Nearest(value, o.Event.MatchValues); near != "" && !o.Event.MatchOpen && !slices.Contains(o.Event.MatchValues, value) {
		return fmt.Errorf("the %s of %s is never %q; did you mean %q?", o.Event.MatchField, o.Event.Name, value, near)
	}
	return nil
}

// Input returns the JSON that hooks get.
func (o *Occurrence) Input() string { return jsondoc.Compact(o.input.root) }

// String names the occurrence as [ParseSpec] would read it, without the quotes.
func (o *Occurrence) String() string {
	switch value := o.matchValue(); {
	case o.Event.Tool && o.subject() != "":
		return fmt.Sprintf("%s %s(%s)", o.Event.Name, value, o.shownSubject())
	case o.Event.Tool:
		return o.Event.Name + " " + value
	case value != "":
		return fmt.Sprintf("%s(%s)", o.Event.Name, value)
	}
	return o.Event.Name
}

// matchValue returns what matchers are compared with.
func (o *Occurrence) matchValue() string {
	value := o.input.str(o.Event.MatchField)
	switch {
	case o.Event.Watches:
		return filepath.Base(value)
	case o.Event.Undated:
		if i := strings.LastIndex(value, "-"); i >= 0 && len(value)-i == len("-20060102") && strings.Trim(value[i+1:], "0123456789") == "" {
			return value[:i]
		}
	}
	return value
}

// tool returns the built-in tool that is called, or nil.
func (o *Occurrence) tool() *schema.Tool { return schema.LookupTool(o.input.str("tool_name")) }

// subject returns the command, path or pattern that the call is about.
func (o *Occurrence) subject() string {
	if tool := o.tool(); tool != nil {
		return o.input.str("tool_input", tool.Subject)
	}
	return ""
}

// shownSubject is the subject, with a path below the current folder made short.
func (o *Occurrence) shownSubject() string {
	if rel, err := filepath.Rel(o.dirs.Current, o.subject()); o.tool().Rule == schema.PathRule && err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return o.subject()
}

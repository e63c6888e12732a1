package hook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/toolrule"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A ReasonKind is one way in which a handler can load and yet never fire.
type ReasonKind int

// The kinds of reason.
const (
	TypeNotRun       ReasonKind = iota + 1 // its event does not run handlers of its type
	NoServerYet                            // it calls an MCP tool, and matches only before servers connect
	InvalidMatcher                         // its matcher does not compile, or is too slow
	UnmatchedMatcher                       // its matcher matches no value of its event
	IfWithoutCall                          // it has an `if`, and its event has no tool call
	UnmatchedIf                            // its `if` matches no call
	IfOutsideMatcher                       // its `if` names a tool that its matcher leaves out
	PluginOnlyPath                         // it uses a plugin's folder outside a plugin
	OptionInShell                          // it uses a plugin's option in a shell command
	OptionNotSet                           // it uses a plugin's option that has no value
)

// A Reason says why a handler that loads can never fire.
type Reason struct {
	Kind ReasonKind
	// Placeholder is the NAME of the ${NAME} that keeps the handler from starting, if one does.
	Placeholder string

	text string
}

func reasonf(kind ReasonKind, format string, args ...any) *Reason {
	return &Reason{Kind: kind, text: fmt.Sprintf(format, args...)}
}

// String returns the reason as a phrase.
func (r *Reason) String() string { return r.text }

// NeverReasons returns every reason why a handler can never fire, whatever its
// status. m is the handler's matcher, for callers that have parsed it already, or nil.
func NeverReasons(h *settings.Hook, m *Matcher) []*Reason {
	event := schema.LookupEvent(h.Event)
	var reasons []*Reason
	if event != nil {
		if m == nil {
			m = ParseMatcher(event, h.Matcher)
		}
		reasons = eventReasons(h, m)
	}
	return slices.DeleteFunc(append(reasons, placeholderReason(h)), func(r *Reason) bool { return r == nil })
}

// eventReasons returns the reasons that depend on the handler's event, with nil for each that does not apply.
func eventReasons(h *settings.Hook, m *Matcher) []*Reason {
	event := m.event
	matcher, condition := m.reason(), ifReason(event, h.If)
	reasons := []*Reason{typeReason(event, h), matcher, condition}
	if tool := ParseIf(h.If).Tool; h.If != "" && matcher == nil && condition == nil && !m.Match(tool) {
		reasons = append(reasons, reasonf(IfOutsideMatcher, "its if names %s, which matcher %q does not match", tool, h.Matcher))
	}
	if matcher == nil && h.Type == schema.MCPTool && m.matchesOnly(event.NoServersAt) {
		reasons = append(reasons, noServerReason(event))
	}
	return reasons
}

// NeverFires returns the first of [NeverReasons] as a phrase, or "" if there is none.
func NeverFires(h *settings.Hook) string {
	if reasons := NeverReasons(h, nil); len(reasons) > 0 {
		return reasons[0].String()
	}
	return ""
}

func typeReason(event *schema.Event, h *settings.Hook) *Reason {
	if event.Runs(h.Type) {
		return nil
	}
	return reasonf(TypeNotRun, "type %s does not run on %s", h.Type, event.Name)
}

func noServerReason(event *schema.Event) *Reason {
	return reasonf(NoServerYet, "type mcp_tool does not run at %s: no server is connected yet", event.NoServersAt)
}

// matchesOnly reports whether value is the one value of the event that the matcher matches.
func (m *Matcher) matchesOnly(value string) bool {
	return value != "" && m.Match(value) &&
		!slices.ContainsFunc(m.event.MatchValues, func(other string) bool { return other != value && m.Match(other) })
}

// reason says why the matcher matches nothing, or returns nil.
func (m *Matcher) reason() *Reason {
	event := m.event
	if m.Kind == MatcherIgnored || m.Kind == MatcherAll {
		return nil
	}
	matchesNone := !event.MatchOpen && !slices.ContainsFunc(event.MatchValues, m.Match)
	couldBeTool := func(name string) bool { return toolNameProblem(name) == "" }
	switch {
	case errors.Is(m.err, errSlowMatcher):
		return reasonf(InvalidMatcher, "matcher %q is too slow: %v", m.text, m.err)
	case m.err != nil:
		return reasonf(InvalidMatcher, "matcher %q is an invalid regular expression: %v", m.text, m.err)
	case matchesNone:
		return reasonf(UnmatchedMatcher, "matcher %q matches no known %s of %s", m.text, event.MatchField, event.Name)
	case m.Kind == MatcherList && len(m.Names) == 0:
		return reasonf(UnmatchedMatcher, "matcher %q names nothing", m.text)
	case m.Kind == MatcherList && event.Tool && !slices.ContainsFunc(m.Names, couldBeTool):
		return reasonf(UnmatchedMatcher, "matcher %q matches no tool: %s", m.text, toolNameProblem(m.Names[0]))
	case m.Kind == MatcherRegexp && event.Tool && m.isRule():
		return reasonf(UnmatchedMatcher, `matcher %q matches no tool: a matcher sees only the tool's name, so the rule belongs in "if"`, m.text)
	}
	return nil
}

// isRule recognises a matcher such as Bash(rm *), unless it happens to match a tool (matcher-rule-syntax).
func (m *Matcher) isRule() bool {
	rule := toolrule.Parse(m.text)
	return rule.Content != "" && schema.LookupTool(rule.Name) != nil && !strings.Contains(m.text, mcpPrefix) &&
		!slices.ContainsFunc(schema.ToolNames(), m.Match)
}

func ifReason(event *schema.Event, text string) *Reason {
	if text == "" {
		return nil
	}
	if !event.Tool {
		return reasonf(IfWithoutCall, `a handler with "if" never runs on %s, which has no tool call`, event.Name)
	}
	if problem := ParseIf(text).Flaw(); problem != "" {
		return reasonf(UnmatchedIf, "if %q never matches: %s", text, problem)
	}
	return nil
}

// placeholderReason names a placeholder for which Claude Code refuses to start a
// command (splice-placeholder-refused, variables-user-config), or returns nil.
// A mistake in the handler comes before an option that only lacks a value.
func placeholderReason(h *settings.Hook) *Reason {
	if h.Type != schema.Command && h.Type != "" { // one without a type is meant as a command
		return nil
	}
	var found *Reason
	refuse := func(kind ReasonKind, name, why string) {
		if found == nil || kind < found.Kind {
			found = reasonf(kind, "Claude Code does not start it: ${%s} %s", name, why)
			found.Placeholder = name
		}
	}
	known := placeholders(h, "")
	replacePlaceholders(h.Text(), func(name string) (string, bool) {
		_, set := known[name]
		// Even in a plugin's skill, an option is ordinary text (frontmatter-skill-options).
		switch isOption := h.Source == settings.Plugin && strings.HasPrefix(name, command.Option); {
		case (name == command.PluginRoot || name == command.PluginData) && !set:
			refuse(PluginOnlyPath, name, "exists only for a plugin's own hooks")
		case isOption && h.Args == nil:
			refuse(OptionInShell, name, `works only in a handler that has "args"`)
		case isOption && !set:
			refuse(OptionNotSet, name, "is not set")
		}
		return "", false
	})
	return found
}

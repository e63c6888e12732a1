package hook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// NeverFires says in a phrase why a handler that loads can never fire, or returns "".
func NeverFires(h *settings.Hook) string {
	event := schema.LookupEvent(h.Event)
	if event == nil {
		return ""
	}
	m := ParseMatcher(event, h.Matcher)
	flaw := cmp.Or(typeFlaw(event, h), matcherFlaw(h.Matcher, m), ifFlaw(event, h.If), placeholderFlaw(h))
	if tool := ParseIf(h.If).Tool; flaw == "" && h.If != "" && !m.Match(tool) {
		return fmt.Sprintf("its if is about %s, which matcher %q does not fit", tool, h.Matcher)
	}
	return flaw
}

func typeFlaw(event *schema.Event, h *settings.Hook) string {
	if event.Runs(h.Type) {
		return ""
	}
	return fmt.Sprintf("type %s does not run on %s", h.Type, event.Name)
}

func matcherFlaw(text string, m *Matcher) string {
	event := m.event
	closed := m.Kind != MatcherIgnored && !event.MatchOpen
	fitsNone := closed && !slices.ContainsFunc(event.MatchValues, m.Match)
	couldBeTool := func(name string) bool { return toolNameFlaw(name) == "" }
	switch {
	case errors.Is(m.Err(), errSlowMatcher):
		return fmt.Sprintf("matcher %q is given up on: %v", text, m.Err())
	case m.Err() != nil:
		return fmt.Sprintf("matcher %q is an invalid regular expression: %v", text, m.Err())
	case fitsNone:
		return fmt.Sprintf("matcher %q fits no known %s of %s", text, event.MatchField, event.Name)
	case m.Kind == MatcherList && len(m.Names) == 0:
		return fmt.Sprintf("matcher %q names nothing", text)
	case m.Kind == MatcherList && event.Tool && !slices.ContainsFunc(m.Names, couldBeTool):
		return fmt.Sprintf("matcher %q fits no tool: %s", text, toolNameFlaw(m.Names[0]))
	case m.Kind == MatcherRegexp && event.Tool && isRuleSyntax(text, m):
		return fmt.Sprintf("matcher %q fits no tool: a matcher sees only the name, and the rule belongs in if", text)
	}
	return ""
}

// isRuleSyntax recognises a matcher such as Bash(rm *), unless it works by luck (matcher-rule-syntax).
func isRuleSyntax(text string, m *Matcher) bool {
	name, content := splitCall(text)
	return content != "" && schema.LookupTool(name) != nil && !strings.Contains(text, mcpPrefix) &&
		!slices.ContainsFunc(schema.ToolNames(), m.Match)
}

func ifFlaw(event *schema.Event, text string) string {
	if text == "" {
		return ""
	}
	if !event.Tool {
		return fmt.Sprintf("a handler with an if never runs on %s, which has no tool call", event.Name)
	}
	if flaw := ParseIf(text).Flaw(); flaw != "" {
		return fmt.Sprintf("if %q never holds: %s", text, flaw)
	}
	return ""
}

// placeholderFlaw names a placeholder for which the client refuses to start a
// command (splice-placeholder-refused, variables-user-config).
func placeholderFlaw(h *settings.Hook) string {
	if h.Type != schema.Command {
		return ""
	}
	var flaw string
	known := placeholders(h, "")
	replacePlaceholders(h.Text(), func(name string) (string, bool) {
		_, set := known[name]
		switch isOption := h.Plugin != nil && strings.HasPrefix(name, optionPrefix); {
		case (name == pluginRoot || name == pluginData) && !set:
			flaw = fmt.Sprintf("the client does not start it: ${%s} is for plugins' own hooks", name)
		case isOption && h.Args == nil:
			flaw = fmt.Sprintf("the client does not start it: ${%s} needs exec form, with args", name)
		case isOption && !set:
			flaw = fmt.Sprintf("the client does not start it: ${%s} is not set", name)
		}
		return "", false
	})
	return flaw
}

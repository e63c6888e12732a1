package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook/internal/bashview"
)

// A Choice says whether a handler fires for an occurrence, and why.
type Choice struct {
	Hook  *settings.Hook
	Fires bool
	Why   string
	// DuplicateOf is the copy that runs in its place, or nil.
	DuplicateOf *settings.Hook

	refused bool // it matches, and the client fails it without starting it
}

// Explain returns a choice for each handler on the occurrence's event, in the order of loading.
func (s *Session) Explain(o *Occurrence) []Choice {
	c := chooser{
		o:        o,
		matchers: map[string]*Matcher{},
		command:  sync.OnceValue(func() bashview.View { return bashview.Read(o.subject(), o.home) }),
	}
	var choices []Choice
	for _, h := range s.config.Hooks {
		if o.eventOf(h) == o.Event.Name {
			choices = append(choices, c.choose(h))
		}
	}
	dedupe(choices)
	return choices
}

// eventOf returns the event on which a handler runs: in its own subagent, Stop
// means SubagentStop (frontmatter-agent-user).
func (o *Occurrence) eventOf(h *settings.Hook) string {
	if o.inAgentOf(h) && o.input.str("agent_id") != "" {
		if event := schema.LookupEvent(h.Event); event != nil && event.InSubagent != "" {
			return event.InSubagent
		}
	}
	return h.Event
}

// inAgentOf reports whether the occurrence happens in the agent whose frontmatter holds a handler.
func (o *Occurrence) inAgentOf(h *settings.Hook) bool {
	starting := o.Event.MatchField == "agent_type" && !o.Event.Stops // its hooks are not registered yet
	return h.Source == settings.Agent && h.Part.Name == o.input.str("agent_type") && !starting
}

// A chooser holds what the handlers of one occurrence have in common.
type chooser struct {
	o        *Occurrence
	matchers map[string]*Matcher
	command  func() bashview.View
}

func (c chooser) choose(h *settings.Hook) Choice {
	event := c.o.Event
	switch {
	case h.Status == settings.Conditional && c.o.inAgentOf(h):
	case h.Status != settings.Active:
		return Choice{Hook: h, Why: fmt.Sprintf("%s: %s", h.Status, h.Reason)}
	}
	if flaw := typeFlaw(event, h); flaw != "" {
		return Choice{Hook: h, Why: flaw}
	}
	if h.Type == schema.MCPTool && event.NoServersAt != "" && event.NoServersAt == c.o.matchValue() {
		return Choice{Hook: h, Why: "type mcp_tool does not run at " + event.NoServersAt + ": no server is connected yet"}
	}
	fires, why := c.matcher(h.Matcher)
	if fires && h.If != "" {
		fires, why = c.condition(h.If)
	}
	if flaw := placeholderFlaw(h); fires && flaw != "" {
		return Choice{Hook: h, Why: flaw, refused: true}
	}
	return Choice{Hook: h, Fires: fires, Why: why}
}

func (c chooser) matcher(text string) (fits bool, why string) {
	m := c.matchers[text]
	if m == nil {
		m = ParseMatcher(c.o.Event, text)
		c.matchers[text] = m
	}
	value := c.o.matchValue()
	switch fits = m.Match(value); {
	case m.Kind == MatcherIgnored && text != "":
		return true, c.o.Event.Name + " ignores matchers"
	case text == "":
		return true, "it has no matcher"
	case fits:
		return true, fmt.Sprintf("matcher %q fits %q", text, value)
	}
	return false, cmp.Or(matcherFlaw(text, m), fmt.Sprintf("matcher %q does not fit %q", text, value))
}

func (c chooser) condition(text string) (holds bool, why string) {
	rule, name := ParseIf(text), c.o.input.str("tool_name")
	switch {
	case !c.o.Event.Tool:
	case rule.Tool == name && rule.Content == "":
		holds, why = true, "covers every call of "+name
	case rule.Tool == name:
		holds, why = c.content(rule.Content)
	default:
		why = fmt.Sprintf("is about %s alone, not %s", rule.Tool, name)
	}
	if flaw := ifFlaw(c.o.Event, text); !holds && flaw != "" {
		return false, flaw
	}
	return holds, fmt.Sprintf("if %q %s", text, why)
}

func (c chooser) content(rule string) (holds bool, why string) {
	kind := schema.NoRule
	if tool := c.o.tool(); tool != nil {
		kind = tool.Rule
	}
	switch kind {
	case schema.CommandRule:
		return matchView(rule, c.command())
	case schema.PathRule:
		holds = c.o.matchPath(rule, c.o.subject())
	case schema.PatternRule:
		holds = matchWildcard(rule, c.o.subject())
	default:
		return false, "has content, which this tool's calls never fit"
	}
	if holds {
		return true, fmt.Sprintf("fits %q", c.o.shownSubject())
	}
	return false, fmt.Sprintf("does not fit %q", c.o.shownSubject())
}

// matchView holds a Bash rule against what the client knows of a command.
func matchView(rule string, view bashview.View) (holds bool, why string) {
	if view.Class == bashview.Opaque {
		return true, "holds, as every Bash rule does: the client cannot analyse a command with " + view.Obstacle
	}
	match := matchCommand
	if view.Class == bashview.NamesOnly {
		match = matchName
	}
	i := slices.IndexFunc(view.Commands, func(text string) bool { return match(rule, text) })
	switch {
	case i >= 0 && view.Class == bashview.NamesOnly:
		return true, fmt.Sprintf("may fit: because of %s, the client knows only the name %s", view.Obstacle, showCommands(view.Commands[i:i+1]))
	case i >= 0:
		return true, "fits " + showCommands(view.Commands[i:i+1])
	case len(view.Commands) == 0:
		return false, "finds no command to fit"
	}
	return false, "does not fit " + showCommands(view.Commands)
}

func showCommands(commands []string) string {
	const most = 4
	var shown []string
	for _, text := range commands[:min(len(commands), most)] {
		shown = append(shown, fmt.Sprintf("%.200q", strings.ReplaceAll(text, shell.Hole, "…")))
	}
	if more := len(commands) - most; more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	return strings.Join(shown, " or ")
}

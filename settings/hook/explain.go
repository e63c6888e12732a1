package hook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/internal/bashview"
)

// A Choice says whether a handler fires for an occurrence, and why.
type Choice struct {
	Hook  *settings.Hook
	Fires bool
	Why   string
	// DuplicateOf is the copy that runs in its place, or nil.
	DuplicateOf *settings.Hook

	refused bool // it matches, and Claude Code fails it without starting it
}

// Explain returns a choice for each handler on the occurrence's event, in the order of loading.
func (s *Session) Explain(o *Occurrence) []Choice {
	c := chooser{
		o:        o,
		matchers: map[string]*Matcher{},
		command:  sync.OnceValue(func() bashview.View { return bashview.Read(o.subject(), o.dirs.Home) }),
		target:   sync.OnceValue(func() string { return linkTarget(s.config.Options.FS, o.dirs.Abs(o.subject())) }),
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
	target   func() string // where the call's path leads (if-file-symlink)
}

// linkTarget resolves the links in a path whose end need not exist.
func linkTarget(files schema.FS, path string) string {
	resolved, err := files.Resolve(path)
	if dir := filepath.Dir(path); err != nil && dir != path {
		return filepath.Join(linkTarget(files, dir), filepath.Base(path))
	}
	return cmp.Or(resolved, path)
}

// alsoTool returns the other tool whose hooks guard this call, or "" (monitor-*).
func (o *Occurrence) alsoTool() string {
	if tool := o.tool(); tool != nil && o.Event.Guard {
		return tool.GuardedAs
	}
	return ""
}

func (c chooser) choose(h *settings.Hook) Choice {
	event := c.o.Event
	switch {
	case h.Status == settings.Conditional && c.o.inAgentOf(h):
	case h.Status != settings.Active:
		return Choice{Hook: h, Why: fmt.Sprintf("%s: %s", h.Status, h.Reason)}
	}
	if reason := typeReason(event, h); reason != nil {
		return Choice{Hook: h, Why: reason.String()}
	}
	if h.Type == schema.MCPTool && event.NoServersAt != "" && event.NoServersAt == c.o.matchValue() {
		return Choice{Hook: h, Why: noServerReason(event).String()}
	}
	fires, why := c.matchMatcher(h.Matcher)
	if fires && h.If != "" {
		fires, why = c.matchIf(h.If)
	}
	if reason := placeholderReason(h); fires && reason != nil {
		return Choice{Hook: h, Why: reason.String(), refused: true}
	}
	return Choice{Hook: h, Fires: fires, Why: why}
}

// matchMatcher reports whether a group's matcher matches the occurrence, and why.
func (c chooser) matchMatcher(text string) (matched bool, why string) {
	m := c.matchers[text]
	if m == nil {
		m = ParseMatcher(c.o.Event, text)
		c.matchers[text] = m
	}
	value := c.o.matchValue()
	switch {
	case text == "":
		return true, "it has no matcher"
	case m.Kind == MatcherIgnored:
		return true, c.o.Event.Name + " ignores matchers"
	case m.Match(value):
		return true, fmt.Sprintf("matcher %q matches %q", text, value)
	case c.o.alsoTool() != "" && !m.negates() && m.Match(c.o.alsoTool()):
		return true, fmt.Sprintf("matcher %q matches %q, whose hooks also guard %s", text, c.o.alsoTool(), value)
	}
	if reason := m.reason(); reason != nil {
		return false, reason.String()
	}
	return false, fmt.Sprintf("matcher %q does not match %q", text, value)
}

package check

import (
	"slices"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// maxMatchers bounds the compiled matchers that a pass holds.
const maxMatchers = 64

// Matcher returns the matcher of a handler on a known event, compiled once for all that share it.
func (p *Pass) Matcher(h *Handler) *hook.Matcher {
	key := [2]string{h.Event, h.Matcher}
	if p.matchers[key] == nil {
		// A compiled expression is large, and the handlers that share one stand together.
		if p.matchers == nil || len(p.matchers) == maxMatchers {
			p.matchers = map[[2]string]*hook.Matcher{}
		}
		p.matchers[key] = hook.ParseMatcher(h.EventInfo, h.Matcher)
	}
	return p.matchers[key]
}

// NeverReason returns the reason of one of these kinds why a handler can never
// fire, or nil. Rules word these reasons, so that lint agrees with list and explain.
func (p *Pass) NeverReason(h *Handler, kinds ...hook.ReasonKind) *hook.Reason {
	var m *hook.Matcher
	if h.EventInfo != nil {
		m = p.Matcher(h)
	}
	for _, reason := range hook.NeverReasons(h.Hook, m) {
		if slices.Contains(kinds, reason.Kind) {
			return reason
		}
	}
	return nil
}

// KnownValues returns the values of an event's match field that Claude Code itself has.
func KnownValues(event *schema.Event) []string {
	if event.Tool {
		return schema.ToolNames()
	}
	return event.MatchValues
}

// MatchSubject names what an event's matcher is compared with.
func MatchSubject(event *schema.Event) string {
	if event.Tool {
		return "tool"
	}
	return event.MatchField + " of " + event.Name
}

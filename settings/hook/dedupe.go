package hook

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// dedupe leaves one of the firing handlers that Claude Code runs once (dedupe-*).
func dedupe(choices []Choice) {
	dropManagedCopies(choices)
	last := map[copyKey]*settings.Hook{}
	for i, choice := range slices.Backward(choices) {
		if !choice.Fires {
			continue
		}
		h := choice.Hook
		id := copyKey{h.Source == settings.Managed, h.Plugin, h.Part, Identity(h.Handler)}
		if kept := last[id]; kept != nil {
			choices[i].markDuplicate(kept, "the last copy is the one that runs")
		} else {
			last[id] = h
		}
	}
}

func (c *Choice) markDuplicate(kept *settings.Hook, rule string) {
	c.Fires, c.DuplicateOf = false, kept
	c.Why = fmt.Sprintf("duplicate of %s (%s): %s", kept.ID, kept.Source, rule)
}

// Identity returns what two handlers of one event must share to run once. The
// matcher, timeout, async and onFailure are not part of it.
func Identity(h *schema.Handler) string {
	return jsondoc.Compact([]any{
		h.Type, h.If, h.Command, h.Args, cmp.Or(h.Shell, "bash"), h.URL, h.Prompt, h.Server, h.Tool, h.Input,
	})
}

// A copyKey adds the scope within which copies run once: the managed
// settings, one plugin, one skill or agent, or all other settings together.
type copyKey struct {
	managed  bool
	plugin   *settings.Enabled
	part     *settings.Part
	identity string
}

// dropManagedCopies takes out each whole group of another settings file that equals a managed one.
func dropManagedCopies(choices []Choice) {
	if !slices.ContainsFunc(choices, func(c Choice) bool { return c.Hook.Source == settings.Managed }) {
		return
	}
	groups := map[*jsondoc.Node][]*Choice{}
	for i, choice := range choices {
		if h := choice.Hook; h.Layer != nil && h.Status != settings.Dropped {
			groups[h.Group] = append(groups[h.Group], &choices[i])
		}
	}
	managed := map[string][]*Choice{}
	for _, choice := range choices {
		if group := groups[choice.Hook.Group]; choice.Hook.Source == settings.Managed && group != nil && group[0].Hook == choice.Hook {
			managed[asWritten(group)] = group
		}
	}
	for _, group := range groups {
		if group[0].Hook.Source == settings.Managed {
			continue
		}
		for i, original := range managed[asWritten(group)] {
			if group[i].Fires {
				group[i].markDuplicate(original.Hook, "its whole group is the same as a managed one")
			}
		}
	}
}

// asWritten returns a group's matcher and known fields. An absent one differs from an empty one.
func asWritten(group []*Choice) string {
	values := []any{group[0].Hook.Group.Get("matcher").Value()}
	for _, choice := range group {
		for _, field := range choice.Hook.Type.Fields() {
			values = append(values, choice.Hook.Node.Get(field).Value())
		}
	}
	return jsondoc.Compact(values)
}

package transcript

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/permission"
)

// Fields returns the call's input, decoded.
func (c *Call) Fields() (input map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(c.Input))
	decoder.UseNumber()
	_ = decoder.Decode(&input) // only calls whose input is an object are read
	return input
}

// ForPolicy returns the call as a policy judges it, in the mode and folder that it was made in.
func (c *Call) ForPolicy() permission.Call {
	return permission.Call{Tool: c.Tool, Input: c.Fields(), Dir: c.Dir, Mode: permission.Mode(c.Mode)}
}

// A Difference is a logged call that two configurations treat differently.
type Difference struct {
	*Call             // the latest, if it was made several times
	Count         int // how often it was made
	Before, After permission.Result
	Lost, Gained  []*settings.Hook // the PreToolUse and PostToolUse hooks that fire in only one of the two
}

// Replay judges the logged calls under two configurations, and returns those
// whose permission or firing hooks differ. It runs no hook.
func Replay(ctx context.Context, calls []*Call, before, after *settings.Config) ([]*Difference, error) {
	old, err := newJudge(ctx, before)
	if err != nil {
		return nil, err
	}
	now, err := newJudge(ctx, after)
	if err != nil {
		return nil, err
	}
	var differences []*Difference
	seen := map[[3]string]*Difference{}
	for _, c := range calls {
		key := [...]string{c.Tool, string(c.Input), c.Dir}
		d := seen[key]
		if d == nil {
			d = &Difference{Before: old.decide(c, now), After: now.decide(c, old)}
			was, is := old.firing(c), now.firing(c)
			d.Lost, d.Gained, seen[key] = without(was, is), without(is, was), d
			if d.Before.Decision != d.After.Decision || len(d.Lost)+len(d.Gained) > 0 {
				differences = append(differences, d)
			}
		}
		d.Call, d.Count = c, d.Count+1
	}
	return differences, ctx.Err()
}

type judge struct {
	policy  *permission.Policy
	session *hook.Session
}

func newJudge(ctx context.Context, config *settings.Config) (judge, error) {
	policy, err := permission.Load(ctx, config, permission.Options{})
	return judge{policy, hook.NewSession(config, nil)}, err
}

func (j judge) decide(c *Call, other judge) permission.Result {
	call := c.ForPolicy()
	// A call in either configuration's own default mode would have been made in this one's.
	if call.Mode == j.policy.Mode || call.Mode == other.policy.Mode {
		call.Mode = j.policy.Mode
	}
	return j.policy.Decide(call)
}

func (j judge) firing(c *Call) (hooks []*settings.Hook) {
	for _, event := range []string{"PreToolUse", "PostToolUse"} {
		o, err := j.session.Occur(hook.Spec{Event: event, Payload: c.Payload()})
		if err != nil {
			continue // an input that Claude Code would refuse reaches no hook
		}
		for _, choice := range j.session.Explain(o) {
			if choice.Fires {
				hooks = append(hooks, choice.Hook)
			}
		}
	}
	return hooks
}

func without(hooks, others []*settings.Hook) []*settings.Hook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h *settings.Hook) bool {
		return slices.ContainsFunc(others, func(other *settings.Hook) bool { return other.Event == h.Event && other.Text() == h.Text() })
	})
}

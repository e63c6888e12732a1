package permission

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

// A Tidying is the removal of the needless rules of one settings file.
type Tidying struct {
	Rules []Verdict // to remove; each is covered by one that stays
	layer *settings.Layer
}

// PlanTidy finds the rules of a file that can be removed without changing a decision.
// It relies on that file alone, so the result holds for everyone who has it,
// whatever their other layers and their trust.
func (p *Policy) PlanTidy(target settings.Target) (*Tidying, error) {
	i := slices.IndexFunc(p.config.Layers, func(layer *settings.Layer) bool { return layer.Path == target.File })
	if i < 0 {
		return &Tidying{}, nil
	}
	t := &Tidying{layer: p.config.Layers[i]}
	if fault := t.layer.Dropped(); fault != nil {
		return nil, fmt.Errorf("%w, because Claude Code ignores this whole file: %w", settings.ErrRefused, fault)
	}
	// A bundle's rule may go away with the bundle, and verify would miss it if it were removed.
	bundled, err := target.Store.Settings()
	if err != nil {
		return nil, err
	}
	ids := map[string]bool{}
	for _, setting := range bundled {
		ids[setting.ID()] = true
	}
	isBundled := func(r *Rule) bool {
		return len(ids) > 0 && ids[plugin.Setting{Path: []string{"permissions", string(r.List)}, Item: true, Value: []byte(r.Node.Raw())}.ID()]
	}
	alone := p.WithRules(layerRules(t.layer, ""))
	covered := alone.findCovered(func(by, r *Rule) bool {
		return !isBundled(r) && !isBundled(by) && p.canReplace(by, r)
	})
	for _, r := range alone.Rules {
		if by := covered[r]; by != nil {
			t.Rules = append(t.Rules, Verdict{Rule: r, State: Redundant, Reason: whyRedundant(r, by), By: by})
		}
	}
	return t, nil
}

// canReplace reports whether a rule that covers another also has its side effects.
func (p *Policy) canReplace(by, r *Rule) bool {
	switch {
	case by.Content == r.Content:
		return true
	case r.Tool == "Bash" && by.Content == "":
		return r.List == Deny // only there does a bare Bash rule reach Monitor
	case r.Tool == "WebFetch" && by.Content == "":
		sandboxed, _ := p.config.Value("sandbox", "enabled")
		return sandboxed != true // the sandbox takes its list of hosts from these
	}
	return !p.usesSafetyCheck(p.Mode) || !by.SetAsideInAutoMode()
}

// Apply removes the rules. It refuses if their lists have changed since the plan was made.
func (t *Tidying) Apply(ctx context.Context, editor settings.Editor) error {
	_, err := editor.EditValue(ctx, settings.Key{"permissions"}, func(d *settings.Draft) ([]settings.Created, error) {
		for _, list := range []Decision{Deny, Ask, Allow} {
			key := settings.Key{"permissions", string(list)}
			if !slices.Equal(d.Value(key).Strings(), t.layer.Root.Find(key...).Strings()) {
				return nil, fmt.Errorf("%w: another program has changed the rules in %s; run the command again", settings.ErrRefused, t.layer.Path)
			}
			// The rules come from the loaded list, which lacks the malformed ones.
			indexOf := map[int]int{}
			for i, item := range t.layer.Root.Find(key...).Items() {
				indexOf[item.Start] = i
			}
			var indexes []int
			for _, v := range t.Rules {
				if v.List == list {
					indexes = append(indexes, indexOf[v.Node.Start])
				}
			}
			if err := d.DropItems(key, indexes...); err != nil {
				return nil, err
			}
		}
		return nil, nil
	})
	return err
}

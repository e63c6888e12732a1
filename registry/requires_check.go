package registry

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
)

// checkGraph refuses a requirement that the plan leaves unmet, a cycle, and a chain past the limit.
func (s *scopePlan) checkGraph() error {
	heights := map[string]int{}
	var visit func(chain []string) error
	visit = func(chain []string) error {
		lock := s.locks[chain[len(chain)-1]]
		if _, done := heights[lock.Name]; done {
			return nil
		}
		height := 0
		for _, r := range lock.Requires {
			next := append(slices.Clip(chain), r.Name)
			if slices.Contains(chain, r.Name) {
				return message.Refusef("the requirements form a cycle: %s", strings.Join(next, " → "))
			}
			if err := s.checkMet(lock, r); err != nil {
				return err
			}
			if s.locks[r.Name] != nil {
				if err := visit(next); err != nil {
					return err
				}
			}
			height = max(height, heights[r.Name]+1)
		}
		if heights[lock.Name] = height; height > maxRequirementDepth {
			return message.Refusef("the requirements of %s are nested more than %d levels deep", lock.Name, maxRequirementDepth)
		}
		return nil
	}
	for _, lock := range s.readable() {
		if err := visit([]string{lock.Name}); err != nil {
			return err
		}
	}
	return nil
}

// checkMet refuses only what the plan itself concerns, so that old drift does not stop other work.
func (s *scopePlan) checkMet(by *plugin.Lock, r plugin.Requirement) error {
	have := s.locks[r.Name]
	switch {
	case !s.planned(by.Name) && !s.planned(r.Name), have == nil && s.force:
		return nil
	case have == nil:
		return message.Refusef("%s requires %s; remove %[1]s too, or pass --force to remove %[2]s alone", by.Name, r.Name)
	case !s.meets(have, r):
		owner := "is installed from"
		if others := slices.DeleteFunc(s.needs()[r.Name], func(n need) bool { return n.by == by.Name }); len(others) > 0 {
			owner = "is also required by " + others[0].by + ", and comes from"
		}
		return message.Refusef("%s requires %s from %s, but it %s %s", by.Name, r.Name, addressOf(r.Pin), owner, strings.TrimSpace(addressOf(have.Pin)+" "+have.Version))
	}
	return nil
}

func addressOf(pin plugin.Pin) string { return strings.TrimSuffix(pin.Source+"@"+pin.Ref, "@") }

// checkSharedSettings refuses two bundles that want different values for one key.
func (s *scopePlan) checkSharedSettings() error {
	type wish struct{ by, value string }
	wishes := map[string]wish{}
	for _, lock := range s.readable() {
		for _, setting := range lock.Settings {
			if other, wished := wishes[setting.ID()]; wished && other.value != setting.Text() && (s.planned(lock.Name) || s.planned(other.by)) {
				return message.Refusef("%s sets %s to %s, and %s sets it to %s", other.by, strings.Join(setting.Path, "."), other.value, lock.Name, setting.Text())
			}
			wishes[setting.ID()] = wish{lock.Name, setting.Text()}
		}
	}
	return nil
}

func requiredOptions(needs []need) (map[string]string, error) {
	options, askedBy := map[string]string{}, map[string]string{}
	for _, n := range needs {
		for _, key := range slices.Sorted(maps.Keys(n.Options)) {
			if value, asked := options[key]; asked && value != n.Options[key] {
				return nil, message.Refusef("%s requires %s with %s=%q, and %s requires it with %[3]s=%[6]q", askedBy[key], n.Name, key, value, n.by, n.Options[key])
			}
			options[key], askedBy[key] = n.Options[key], n.by
		}
	}
	return options, nil
}

// noteNeeds brings a lock's record of who needs it, and with which options, up to date.
func (p *planner) noteNeeds(s *scopePlan, lock *plugin.Lock, needs []need) error {
	var names []string
	for _, n := range needs {
		names = append(names, n.by)
	}
	names = slices.Compact(names)
	options, err := requiredOptions(needs)
	if err != nil || slices.Equal(names, lock.RequiredBy) && maps.Equal(options, lock.RequiredOptions) {
		return err
	}
	if !s.planned(lock.Name) {
		to := *lock
		to.RequiredBy, to.RequiredOptions = names, options
		h, err := p.readBundle(s.Scope, lock.Name)
		if err != nil {
			return err
		}
		h.settingsOnly = true
		if _, err = p.transition(h, Configures, &to, nil); err != nil {
			return err
		}
		return p.checkRequiredOptions(&to, h.options())
	}
	st := s.steps[slices.IndexFunc(s.steps, func(st *step) bool { return st.name == lock.Name })]
	st.to.RequiredBy, st.to.RequiredOptions = names, options
	st.stageFiles()
	return p.checkRequiredOptions(st.to, st.options)
}

func (p *planner) checkRequiredOptions(lock *plugin.Lock, options []Option) error {
	by := strings.Join(lock.RequiredBy, " and ")
	if err := checkKeys(lock.Name, options, lock.RequiredOptions); err != nil {
		return message.Refusef("cannot install what %s requires: %v", by, err)
	}
	for _, o := range options {
		value, required := lock.RequiredOptions[o.Key]
		if own, set := lock.Options[o.Key]; !required {
			continue
		} else if set && own != value {
			p.warn("%s: the option %s keeps your value %q; %s asks for %q", lock.Name, o.Key, own, by, value)
		}
		if o.Sensitive {
			return message.Refusef("%s cannot set the sensitive option %s of %s", by, o.Key, lock.Name)
		} else if err := o.Check(value); err != nil {
			return message.Refusef("%s cannot set the option %s of %s: %w", by, o.Key, lock.Name, err)
		}
	}
	return nil
}

// requirementDrift compares the lock's requirements with the other bundles of the store.
func (h *bundleState) requirementDrift() (drift []Drift) {
	file := h.path(plugin.LockFile)
	for _, r := range h.Lock.Requires {
		other := open(h.Target, r.Name).Lock
		if other == nil {
			drift = append(drift, h.drift(file, "it requires %s, which is not installed", r.Name))
			continue
		}
		if !h.scope.meets(other, r) {
			drift = append(drift, h.drift(file, "it requires %s from %s, which is installed from %s", r.Name, addressOf(r.Pin), addressOf(other.Pin)))
		}
		values := other.Values()
		for _, key := range slices.Sorted(maps.Keys(r.Options)) {
			if values[key] != r.Options[key] {
				d := h.drift(file, "it requires %s with %s=%q, which is set to %q", r.Name, key, r.Options[key], values[key])
				_, d.Harmless = other.Options[key] // the user's own value is kept
				drift = append(drift, d)
			}
		}
	}
	return drift
}

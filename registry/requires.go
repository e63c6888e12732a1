package registry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/discover"
	"github.com/hookpkg/hookpkg/registry/internal/fetch"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/schema"
)

// The limits on requirements.
const (
	maxRequirementDepth = 10
	maxRequirements     = 200
)

// A requirement is a bundle that a fetched one needs.
type requirement struct {
	source  source.Source
	commit  string // the requiring bundle's, if both are in one repository
	bundle  string
	options map[string]string
	native  bool
}

// readRequirements reads those of a bundle's policy, and the dependencies in its manifest that its marketplace has.
// The bundle's folder is dir in the snapshot from, and market is where it was found.
func (b *Bundle) readRequirements(p *plugin.Plugin, policy *schema.Policy, market, from *fetch.Snapshot, dir string) {
	if policy != nil && len(policy.Faults) == 0 {
		for _, item := range policy.Requires {
			r, err := parseRequirement(item, from, dir)
			if err != nil {
				b.policyErrors = append(b.policyErrors, fmt.Sprintf("%s:%d: %v", schema.PolicyFile, item.Pos().Line(), err))
			}
			b.requires = append(b.requires, r)
		}
	}
	var foreign []string
	for _, needed := range p.Field("dependencies").Items() {
		text := cmp.Or(needed.Str(), needed.Get("name").Str())
		name, marketName, _ := strings.Cut(strings.Split(text, "@^")[0], "@")
		if found := discover.Sibling(market, name, cmp.Or(marketName, needed.Get("marketplace").Str())); found != nil {
			b.requires = append(b.requires, requirement{source: found.Source, commit: found.Commit, bundle: name, native: true})
		} else {
			foreign = append(foreign, text)
		}
	}
	if len(foreign) > 0 {
		b.warnings = append(b.warnings, "it depends on plugins that are not in its marketplace, and so are not installed with it: "+strings.Join(foreign, ", "))
	}
}

func parseRequirement(item *jsondoc.Node, from *fetch.Snapshot, dir string) (r requirement, err error) {
	r.bundle, r.options = item.Get("bundle").Str(), map[string]string{}
	for _, option := range item.Get("options").Members() {
		r.options[option.Key] = plugin.OptionText(option.Value())
	}
	address := item.Get("source").Str()
	if first, _, _ := strings.Cut(address, "/"); first == "." || first == ".." {
		r.source, r.commit, err = from.Beside(path.Join(dir, address))
		return r, err
	}
	if r.source, err = source.ParseAddress(address); err == nil && r.source.Local() && !from.Source.Local() {
		err = fmt.Errorf("%q is a path on this machine, which a bundle from elsewhere may not name", address)
	}
	return r, err
}

// locked returns the requirement as the lock of a project records it, still without its name.
func (r requirement) locked(project string) plugin.Requirement {
	src := r.source.From(project)
	return plugin.Requirement{Pin: plugin.Pin{Source: src.Location(), Ref: src.Ref, Commit: r.commit}, Bundle: r.bundle, Options: r.options, Native: r.native}
}

// sameRequirement reports whether two requirements ask for the same thing.
func sameRequirement(a, b plugin.Requirement) bool {
	return a.Source == b.Source && a.Ref == b.Ref && a.Bundle == b.Bundle && maps.Equal(a.Options, b.Options)
}

// nameRequirements gives each requirement of a new lock the name of its bundle. It
// fetches only those that the earlier lock does not know.
func (p *planner) nameRequirements(h *bundleState, to *plugin.Lock) error {
	for i := range to.Requires {
		r := &to.Requires[i]
		if h.Lock != nil {
			if j := slices.IndexFunc(h.Lock.Requires, func(old plugin.Requirement) bool { return old.Source == r.Source && old.Bundle == r.Bundle }); j >= 0 {
				r.Name = h.Lock.Requires[j].Name
				continue
			}
		}
		b, err := p.fetchRequired(h.scope, h.Name, *r)
		if err != nil {
			return err
		}
		if r.Name = b.Name; plugin.CheckName(r.Name) != nil {
			return message.Refusef("%s requires %s: %w", h.Name, r.Source, plugin.CheckName(r.Name))
		}
	}
	return nil
}

// fetchRequired fetches a requirement once for the plan and for applying it.
func (p *planner) fetchRequired(s *scopePlan, by string, r plugin.Requirement) (*Bundle, error) {
	key := [...]string{s.Project, r.Source, r.Ref, r.Commit, r.Bundle}
	if b := p.required[key]; b != nil {
		return b, nil
	}
	if len(p.required) >= maxRequirements {
		return nil, message.Refusef("%s has too many requirements: the limit is %d bundles", by, maxRequirements)
	}
	src, err := source.Recorded(r.Source, r.Ref, s.Project)
	var b *Bundle
	if err == nil {
		b, err = p.fetchBundle(p.ctx, src, r.Commit, r.Bundle)
	}
	if _, several := errors.AsType[*ChoiceError](err); several {
		return nil, message.Refusef(`%s requires %s, which has several bundles; its %s must name one with "bundle"`, by, r.Source, schema.PolicyFile)
	} else if err != nil {
		return nil, fmt.Errorf("%s requires %s: %w", by, r.Source, err)
	}
	p.required[key] = b
	return b, nil
}

// settleRequirements runs once the requests are planned. It adds the bundles that are
// needed, removes those that no longer are, and notes in each lock who needs it.
func (p *planner) settleRequirements(s *scopePlan) error {
	for i := 0; i < len(s.checked); i++ { // it grows with each bundle that is added
		lock := s.locks[s.checked[i]]
		if lock == nil {
			continue
		}
		for _, r := range lock.Requires {
			if err := p.provide(s, lock, r); err != nil {
				return err
			}
		}
	}
	if len(s.steps)+len(s.checked) == 0 {
		return nil
	}
	if err := cmp.Or(p.removeOrphans(s), s.checkGraph(), s.checkSharedSettings()); err != nil {
		return err
	}
	needs := s.needs()
	for _, lock := range s.readable() {
		if err := p.noteNeeds(s, lock, needs[lock.Name]); err != nil {
			return err
		}
	}
	return nil
}

// A need is a requirement with the bundle that has it.
type need struct {
	plugin.Requirement
	by string
}

// needs returns all requirements of the scope as planned so far, by the name of the required bundle.
func (s *scopePlan) needs() map[string][]need {
	needs := map[string][]need{}
	for _, lock := range s.readable() {
		for _, r := range lock.Requires {
			needs[r.Name] = append(needs[r.Name], need{r, lock.Name})
		}
	}
	return needs
}

// provide installs a requirement, or moves one that is there only as a requirement to what is asked for now.
func (p *planner) provide(s *scopePlan, by *plugin.Lock, r plugin.Requirement) error {
	have := s.locks[r.Name]
	if have != nil {
		moved := have.Ref != r.Ref && len(s.needs()[r.Name]) == 1 || r.Commit != "" && r.Commit != have.Commit && s.planned(by.Name)
		if !have.Automatic || s.meets(have, r) && !moved {
			s.check(r.Name)
			return nil
		}
	}
	if s.planned(r.Name) {
		return nil // checkGraph says so if that does not meet the requirement
	}
	b, err := p.fetchRequired(s, by.Name, r)
	if err != nil {
		return err
	}
	options, err := requiredOptions(s.needs()[r.Name])
	if err != nil {
		return err
	}
	return Install{Bundle: b, Scope: s.Scope, As: r.Name, Force: s.force && have == nil, automatic: true, link: r.Native, required: options}.plan(p)
}

// meets reports whether an installed bundle is what a requirement asks for.
func (s *scopePlan) meets(lock *plugin.Lock, r plugin.Requirement) bool {
	have, err := source.Recorded(lock.Source, "", s.Project)
	want, otherErr := source.Recorded(r.Source, "", s.Project)
	// A marketplace and a plugin's own folder in it are two ways to one bundle.
	if err != nil || otherErr != nil || placeOf(have) != placeOf(want) || lock.Bundle != cmp.Or(r.Bundle, r.Name) {
		return false
	}
	if r.Ref == "" || r.Ref == lock.Ref || r.Native || source.IsCommit(r.Ref) && strings.HasPrefix(lock.Commit, r.Ref) {
		return true
	}
	allowed, err := semver.NewConstraint(r.Ref)
	version, otherErr := semver.NewVersion(lock.Version)
	return err == nil && otherErr == nil && allowed.Check(version)
}

func (p *planner) removeOrphans(s *scopePlan) error {
	for again := true; again; {
		again = false
		needs := s.needs()
		for _, lock := range s.readable() {
			if lock.Automatic && needs[lock.Name] == nil && !s.planned(lock.Name) && s.wasRequired(lock.Name) {
				if err := (Remove{Scope: s.Scope, Name: lock.Name, Force: s.force}).plan(p); err != nil {
					return err
				}
				again = again || s.planned(lock.Name)
			}
		}
	}
	return nil
}

// wasRequired reports whether a bundle that the plan changes used to require this one.
func (s *scopePlan) wasRequired(name string) bool {
	return slices.ContainsFunc(s.steps, func(st *step) bool {
		return st.from != nil && slices.ContainsFunc(st.from.Requires, func(r plugin.Requirement) bool { return r.Name == name })
	})
}

package registry

import "github.com/hookpkg/hookpkg/settings"

// Remove asks to undo an install.
type Remove struct {
	Scope settings.Source
	Name  string
	Force bool // go past edits to the bundle's files and handlers
}

func (r Remove) scope() settings.Source { return r.Scope }

func (r Remove) plan(p *planner) error {
	h, err := p.examine(r.Scope, r.Name)
	if err != nil || h.site.planned(r.Name) || len(h.disk)+len(h.owned) == 0 {
		return err
	}
	if !r.Force {
		if err := h.checkUnedited(func(string) bool { return false }); err != nil {
			return err
		}
	}
	for _, other := range h.strangers {
		if h.mentionedBy(other) {
			p.warn("a handler of %s that is not the bundle's own names files of %s, and will fail without them: %s",
				other.Event, r.Name, other.Text())
		}
	}
	if _, err := p.transition(h, Removes, nil, nil); err != nil {
		return err
	}
	return p.dropSecrets(h.site, h.Lock)
}

package registry

import (
	"io/fs"
	"slices"

	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

// Remove asks to undo an install.
type Remove struct {
	Scope settings.Source
	Name  string
	Force bool // discard edits to the bundle's files and handlers
}

func (r Remove) scope() settings.Source { return r.Scope }

func (r Remove) plan(p *planner) error {
	h, err := p.readBundle(r.Scope, r.Name)
	if err != nil || h.scope.planned(r.Name) || len(h.disk)+len(h.owned) == 0 {
		return err
	}
	if h.scope.force = h.scope.force || r.Force; !r.Force {
		if err := h.checkUnedited(func(string) bool { return false }); err != nil {
			return err
		}
	}
	for _, other := range h.unowned {
		if h.mentionedBy(other) {
			p.warn("another %s hook uses files of %s, and will fail without them: %s",
				other.Event, r.Name, other.Text())
		}
	}
	c, err := p.transition(h, Removes, nil, nil)
	if err != nil {
		return err
	}
	if c != nil && c.From != nil {
		c.KeptData = usedDataDir(c.From.DataDir(p.config.Paths.Config))
	}
	return p.removeSecrets(h.scope, h.Lock)
}

// usedDataDir returns a bundle's data folder if it holds more than hookpkg's own file, or else "".
func usedDataDir(dir string) string {
	entries, _ := vfs.FS{}.ReadDir(dir) // most bundles have none
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != plugin.SecretsFile }) {
		return dir
	}
	return ""
}

package registry

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/settings"
)

// Configure asks for new values of an installed bundle's options, and for nothing else.
type Configure struct {
	Scope   settings.Source
	Name    string
	Options map[string]string // a key that ends in + appends to a list
	Unset   []string          // the options that get their default again
	Force   bool              // discard edits to the bundle's handlers and launcher
}

func (c Configure) scope() settings.Source { return c.Scope }

func (c Configure) plan(p *planner) error {
	h, err := p.readBundle(c.Scope, c.Name)
	if err != nil {
		return err
	}
	if h.Err != nil {
		return message.Refusef("%w", h.Err)
	}
	if !c.Force {
		if err := h.checkUnedited(func(string) bool { return true }); err != nil {
			return err
		}
	}
	pluginFiles, whole := lockedFiles(h.Lock, h.disk)
	if !whole {
		return message.Refusef("the files of %s differ from its lock; run 'hookpkg install' to restore them", c.Name)
	}
	to, options := *h.Lock, h.options()
	earlier, unset := maps.Clone(h.Lock.Options), map[string]string{}
	for _, key := range c.Unset {
		delete(earlier, key)
		unset[key] = ""
	}
	secrets, err := p.setOptions(&to, options, earlier, c.Options)
	if err = cmp.Or(checkKeys(c.Name, options, unset), err); err != nil {
		return err
	}
	for _, key := range c.Unset {
		if _, given := secrets[key]; !given && slices.Contains(to.Secrets, key) {
			secrets[key] = ""
		}
	}
	_, err = p.configure(h, Configures, &to, pluginFiles, secrets, options)
	return err
}

// options returns those of the stored manifest.
func (i *Installed) options() []Option {
	return optionsOf(plugin.Load(nil, i.Target.Store.Root(i.Name), nil).Field("userConfig"))
}

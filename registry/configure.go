package registry

import (
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/settings"
)

// Configure asks for new values of an installed bundle's options, and for nothing else.
type Configure struct {
	Scope   settings.Source
	Name    string
	Options map[string]string
	Force   bool // discard edits to the bundle's handlers and launcher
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
	secrets, err := setOptions(&to, options, h.Lock.Options, c.Options)
	if err != nil {
		return err
	}
	_, err = p.configure(h, Configures, &to, pluginFiles, secrets, options)
	return err
}

// options returns those of the stored manifest.
func (i *Installed) options() []Option {
	return optionsOf(plugin.Load(nil, i.Target.Store.Root(i.Name), nil).Field("userConfig"))
}

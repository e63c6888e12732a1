package settings

import (
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

// A Bundle is an installed bundle, as one of its hooks sees it.
type Bundle struct {
	Name string
	Root string       // CLAUDE_PLUGIN_ROOT; absent where the settings came without the store
	Lock *plugin.Lock // nil if it is absent or damaged

	// Inner is the command that the launcher is given. It is empty for other
	// types of handler, and for a command that has been edited into something more.
	Inner string
}

// addBundles sets Bundle on the hooks that an installed bundle owns.
// A damaged store is left for verify to report, since Claude Code never reads it.
func (c *Config) addBundles() {
	for _, target := range c.targets() {
		var hooks []*Hook
		var handlers []*schema.Handler
		for _, h := range c.Hooks {
			if h.Source == target.Scope && (h.Layer == nil || h.Layer.Path == target.File) {
				hooks, handlers = append(hooks, h), append(handlers, h.Handler)
			}
		}
		if len(hooks) == 0 {
			continue
		}
		var locks []*plugin.Lock
		byName := map[string]*plugin.Lock{}
		target.Store.FS = c.Options.FS
		names, _ := target.Store.Names()
		for _, name := range names {
			if lock, err := target.Store.Open(name); err == nil {
				locks, byName[name] = append(locks, lock), lock
			}
		}
		owners := target.Store.Claim(handlers, locks)
		for _, h := range hooks {
			if name := owners[h.Handler]; name != "" {
				launch, _ := target.Store.Launch(h.Command)
				h.Bundle = &Bundle{Name: name, Root: target.Store.Root(name), Lock: byName[name], Inner: launch.Inner}
			}
		}
	}
}

// Stops returns the reason why a switch would keep a command from running if it
// were added to a layer, or "".
func (c *Config) Stops(source Source) string {
	added := &Hook{Handler: &schema.Handler{Type: schema.Command}, Source: source}
	for _, s := range c.switches() {
		if s.stops(added) {
			return s.reason
		}
	}
	return ""
}

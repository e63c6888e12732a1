package settings

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

// The marketplaces that Claude Code makes up for plugins that it reads in place.
const (
	inlineMarket = "inline"
	skillsMarket = "skills-dir"
)

// An Enabled is a plugin that is switched on.
type Enabled struct {
	*plugin.Plugin              // nil if Claude Code does not find it
	ID             string       // NAME@MARKETPLACE
	Key            *schema.Node // its entry in enabledPlugins; nil if it is on by default
	Managed        bool         // managed settings enable it, so it runs despite the other layers' switches
	// Problem says why Claude Code does not load it, apart from faults in its own files.
	Problem string

	DataDir string         // CLAUDE_PLUGIN_DATA
	Options map[string]any // from pluginConfigs; the manifest's defaults are not applied
}

func (e *Enabled) loads() bool { return e.Plugin != nil && e.Problem == "" && e.Dropped == nil }

func (c *Config) pluginLoader() plugin.Loader { return plugin.Loader{FS: c.Options.FS} }

// loadPlugins finds the enabled plugins, in the order of their claim to a name.
func (c *Config) loadPlugins() {
	for _, dir := range c.Options.PluginDirs {
		for _, root := range c.pluginLoader().Roots(c.fromStart(dir)) {
			c.addInPlace(root, inlineMarket)
		}
	}
	if c.Paths.Config != "" {
		c.addInstalled()
	}
	c.addSkillsFolders()
	c.resolveNameConflicts()
	c.checkDependencies()

	for _, enabled := range c.Plugins {
		if enabled.Plugin == nil {
			continue
		}
		for _, handler := range enabled.Handlers {
			c.Hooks = append(c.Hooks, &Hook{Handler: handler, Source: Plugin, Plugin: enabled})
		}
	}
}

func (c *Config) enable(id string, p *plugin.Plugin) *Enabled {
	enabled := &Enabled{
		Plugin:  p,
		ID:      id,
		Key:     c.highest([]string{"enabledPlugins", id}),
		Managed: c.policy("enabledPlugins", id).True(),
		DataDir: plugin.DataDir(c.Paths.Plugins(), id),
		Options: map[string]any{},
	}
	for _, origin := range c.Origins("pluginConfigs", id, "options") {
		if source := origin.Layer.Source; source != Project && source != Local {
			for _, option := range origin.Node.Members() {
				enabled.Options[option.Key] = option.Value()
			}
		}
	}
	c.Plugins = append(c.Plugins, enabled)
	return enabled
}

// addInPlace adds a plugin that is on unless something says otherwise, and returns nil if something does.
func (c *Config) addInPlace(root, market string) *Enabled {
	p := c.pluginLoader().Load(root, nil)
	id := p.Name + "@" + market
	if cmp.Or(c.highest([]string{"enabledPlugins", id}), p.Field("defaultEnabled")).False() {
		return nil
	}
	return c.enable(id, p)
}

// addInstalled adds the plugins of marketplaces, in the order of enabledPlugins.
func (c *Config) addInstalled() {
	var ids []string
	for _, origin := range c.Origins("enabledPlugins") {
		for _, key := range origin.Node.Members() {
			_, market, _ := strings.Cut(key.Key, "@")
			on := c.highest([]string{"enabledPlugins", key.Key}).True()
			if on && market != inlineMarket && market != skillsMarket && market != "builtin" && !slices.Contains(ids, key.Key) {
				ids = append(ids, key.Key)
			}
		}
	}
	if len(ids) == 0 {
		return
	}
	// A project's own marketplaces count only once Claude Code has recorded them (directory-in-repo-untrusted).
	declared := c.highest([]string{"extraKnownMarketplaces"}, User, Flag, Managed)
	installed := c.pluginLoader().OpenInstalled(c.Paths.Plugins(), declared)
	for _, id := range ids {
		p, err := installed.Load(id, c.Paths.Start)
		_, market, _ := strings.Cut(id, "@")
		if enabled := c.enable(id, p); err != nil {
			enabled.Problem = err.Error()
		} else if !c.marketAllowed(installed.Source(market)) {
			enabled.Problem = "managed settings do not allow its marketplace"
		}
	}
}

func (c *Config) addSkillsFolders() {
	allowed := c.policy("strictKnownMarketplaces")
	isSkillsFolder := func(pattern *schema.Node) bool { return pattern.Get("source").Str() == skillsMarket }
	blocked := c.pluginOnly() != nil || allowed != nil && !slices.ContainsFunc(allowed.Items(), isSkillsFolder)
	for _, target := range c.targets() {
		if target.Scope == Local {
			continue
		}
		for _, root := range c.pluginLoader().Children(filepath.Join(filepath.Dir(target.File), schema.SkillsDir)) {
			switch enabled := c.addInPlace(root, skillsMarket); {
			case enabled == nil:
			case blocked:
				enabled.Problem = "managed settings do not allow plugins in a skills folder"
			case target.Scope == Project && !c.State().Trusted:
				enabled.Problem = "the folder is not trusted yet"
			}
		}
	}
}

// marketAllowed checks a marketplace's source against the managed lists. A
// pattern is assumed to allow it, since its rules are not recorded.
func (c *Config) marketAllowed(source *schema.Node) bool {
	names := func(pattern *schema.Node) bool {
		return !slices.ContainsFunc(pattern.Members(), func(field *schema.Node) bool { return field.Text != source.Get(field.Key).Str() })
	}
	admits := func(pattern *schema.Node) bool {
		return names(pattern) || strings.HasSuffix(pattern.Get("source").Str(), "Pattern") || strings.Contains(pattern.Get("repo").Str(), "*")
	}
	allowed := c.policy("strictKnownMarketplaces")
	return (allowed == nil || slices.ContainsFunc(allowed.Items(), admits)) && !slices.ContainsFunc(c.policy("blockedMarketplaces").Items(), names)
}

// resolveNameConflicts leaves one plugin for each name: a managed one, or else the first (inline-same-name).
func (c *Config) resolveNameConflicts() {
	holders := map[string]*Enabled{}
	for _, managed := range []bool{true, false} {
		for _, e := range c.Plugins {
			if e.Managed != managed || !e.loads() {
				continue
			}
			if holder := holders[e.Name]; holder != nil {
				e.Problem = fmt.Sprintf("%s in %s has the same name and takes precedence", holder.ID, holder.Root)
			} else {
				holders[e.Name] = e
			}
		}
	}
}

// checkDependencies takes out the plugins whose dependencies do not load, and then theirs.
func (c *Config) checkDependencies() {
	for changed := true; changed; {
		changed = false
		for _, e := range c.Plugins {
			if !e.loads() {
				continue
			}
			for _, dependency := range e.Field("dependencies").Items() {
				if name := cmp.Or(dependency.Str(), dependency.Get("name").Str()); !c.provides(name, e) {
					e.Problem, changed = fmt.Sprintf("it depends on %s, which is not installed and enabled", name), true
				}
			}
		}
	}
}

// provides reports whether a dependency of e loads. A bare name is looked up in
// e's marketplace, or anywhere if e has none of its own.
func (c *Config) provides(name string, e *Enabled) bool {
	_, market, _ := strings.Cut(e.ID, "@")
	name, _, _ = strings.Cut(name, "@^") // a version may follow
	return slices.ContainsFunc(c.Plugins, func(other *Enabled) bool {
		return other.loads() && (other.ID == name || other.ID == name+"@"+market || e.Entry == nil && other.Name == name)
	})
}

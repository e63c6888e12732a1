package settings

import (
	"path/filepath"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

// A Part is a skill, a command or an agent with hooks, in its place.
type Part struct {
	*plugin.Part
	Scope  Source   // User, Project or Plugin
	Plugin *Enabled // that holds it, or nil
	// Problem says why Claude Code never runs its hooks, apart from faults in its own file.
	Problem string
}

// loadParts finds the hooks in frontmatter (frontmatter-*).
func (c *Config) loadParts() {
	loader := c.pluginLoader()
	if c.Paths.Config != "" && c.Options.Reads(User) {
		c.addParts(loader.Parts(c.Paths.Config), User, nil)
	}
	for _, dir := range c.Paths.upToRoot() {
		if dir := filepath.Join(dir, schema.ClaudeDir); c.Options.Reads(Project) && !c.Options.FS.Same(dir, c.Paths.Config) {
			c.addParts(loader.Parts(dir), Project, nil)
		}
	}
	for _, enabled := range c.Plugins {
		if enabled.Plugin != nil {
			c.addParts(enabled.Parts(nil), Plugin, enabled)
		}
	}
}

func (c *Config) addParts(found []*plugin.Part, scope Source, holder *Enabled) {
	for _, p := range found {
		part, source := &Part{Part: p, Scope: scope, Plugin: holder}, Skill
		if p.Agent {
			source = Agent
		}
		switch {
		case holder != nil && holder.Dropped != nil:
			part.Problem = "the plugin does not load: " + holder.Dropped.Message
		case p.Agent && scope == Plugin:
			part.Problem = "Claude Code ignores the hooks of a plugin's agents"
		case p.Agent && scope == Project && !c.State().Trusted:
			part.Problem = "a project's agent runs without its hooks until the folder is trusted"
		}
		c.Parts = append(c.Parts, part)
		for _, handler := range p.File.Handlers {
			c.Hooks = append(c.Hooks, &Hook{Handler: handler, Source: source, Plugin: holder, Part: part})
		}
	}
}

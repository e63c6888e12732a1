package audit

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// addProject adds what Claude Code loads when it starts in dir.
func (c *collector) addProject(dir string) error {
	config, err := settings.Load(settings.Paths{Start: dir}, settings.Options{FS: c.files})
	if err != nil {
		return err
	}
	c.site = command.Site{Project: dir, GitRoot: git.Root(dir)}
	for _, layer := range config.Layers {
		c.addSettings(layer.File, layer.Source)
	}
	for _, h := range config.Hooks {
		c.addHook(h)
	}
	for _, enabled := range config.Plugins {
		if enabled.Plugin != nil {
			c.addPlugin(enabled.Plugin, false)
		}
	}
	c.site.PluginRoot = ""
	c.addServers(MCPServer, c.readJSON(filepath.Join(dir, schema.MCPFile)).Get("mcpServers"))
	claude := filepath.Join(dir, schema.ClaudeDir)
	for _, document := range (plugin.Loader{FS: c.files}).Documents(claude) {
		c.addDocument(document)
	}
	c.addPrograms(filepath.Join(claude, "workflows"), "workflow")
	c.walkFiles(filepath.Join(claude, schema.RulesDir), c.scanFile)
	c.scanFile(filepath.Join(claude, instructionFiles[0]))
	return nil
}

// walkFiles visits the files at any depth in a folder, which may be absent or a link.
func (c *collector) walkFiles(dir string, visit func(path string)) {
	resolved := c.files.Real(dir)
	_ = c.files.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
		if rel, _ := filepath.Rel(resolved, path); err == nil && !entry.IsDir() {
			visit(filepath.Join(dir, rel))
		}
		return nil // what cannot be listed cannot be loaded
	})
}

func (c *collector) addHook(h *settings.Hook) {
	item := Item{Kind: Hook, Name: h.Event, Text: h.Text(), Pos: h.Pos(), Hook: h, effect: grants}
	if h.Matcher != "" {
		item.Name += " " + h.Matcher
	}
	if h.Part != nil {
		item.Name += ", in " + h.Part.Name
	}
	if h.Type != schema.Command {
		item.Text = fmt.Sprintf("%s: %s", h.Type, item.Text)
	}
	if event := schema.LookupEvent(h.Event); event != nil && (event.Guard || event.Block != "") {
		item.effect |= restricts
	}
	if h.Status != settings.Active && h.Status != settings.Conditional {
		item.Off = fmt.Sprintf("%s: %s", h.Status, h.Reason)
	} else {
		item.Off = hook.NeverFires(h)
	}
	item.Details = otherFields(h.Node, "type", "command", "args", "url", "prompt", "server", "tool")

	site := c.site
	switch {
	case h.Bundle != nil:
		site.PluginRoot, site.Launched = h.Bundle.Root, true
		item.Details = append(item.Details, optionsOf(h.Bundle.Lock)...)
	case h.Plugin != nil:
		site.PluginRoot = h.Plugin.Root
	case h.Source == settings.Skill:
		site.PluginRoot = filepath.Dir(h.Part.File.Path)
	}
	if h.Type == schema.Command {
		c.followScripts(&item, h.Handler, site)
	}
	c.add(item)
}

func optionsOf(lock *plugin.Lock) (details []string) {
	if lock == nil {
		return nil
	}
	values := lock.Values()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		details = append(details, fmt.Sprintf("option %s: %s", key, jsondoc.Compact(values[key])))
	}
	return details
}

// otherFields returns the members of an object but those that are shown elsewhere, sorted.
func otherFields(object *schema.Node, shown ...string) (details []string) {
	for _, field := range object.Members() {
		if !slices.Contains(shown, field.Key) {
			details = append(details, field.Key+": "+jsondoc.Inline(field.Value()))
		}
	}
	slices.Sort(details)
	return details
}

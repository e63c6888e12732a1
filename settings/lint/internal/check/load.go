package check

import (
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// AddFile adds a parsed file that belongs to a layer.
func (p *Pass) AddFile(parsed *schema.File, scope settings.Source, shared bool) *File {
	f := &File{File: parsed, Scope: scope, Shared: shared}
	p.Files, p.Loaded[f.Path] = append(p.Files, f), true
	return f
}

// AddPluginFiles adds a plugin's manifest and hooks files, without their handlers.
func (p *Pass) AddPluginFiles(loaded *plugin.Plugin) {
	p.Plugins = append(p.Plugins, loaded)
	own := map[*schema.Fault]bool{}
	for _, f := range loaded.Files {
		p.AddFile(f, settings.Plugin, true).PluginHandlers = len(loaded.Handlers)
		for _, fault := range f.Faults {
			own[fault] = true
		}
	}
	// The other faults appear only when the files are put together, and may lie in the marketplace.
	refused := slices.ContainsFunc(loaded.Faults, func(f *schema.Fault) bool { return f.Kind == schema.FaultMarketplace })
	for _, fault := range loaded.Faults {
		// The hooks of an entry that Claude Code refuses replace nothing.
		if !own[fault] && (!refused || fault.Kind != schema.FaultReplaced) {
			holder := &schema.File{Path: fault.Pos.Path(), Format: schema.ManifestFormat, Text: fault.Pos.File, Faults: []*schema.Fault{fault}}
			p.AddFile(holder, settings.Plugin, true).PluginHandlers = len(loaded.Handlers)
		}
	}
}

// AddPart adds a skill, a command or an agent, with its handlers.
func (p *Pass) AddPart(part *settings.Part) {
	if !p.AddPartFile(part) {
		return
	}
	source := settings.Skill
	if part.Agent {
		source = settings.Agent
	}
	for _, h := range part.File.Handlers {
		p.AddHook(&settings.Hook{Handler: h, Source: source, Plugin: part.Plugin, Part: part})
	}
}

// AddPartFile adds a part's file, and reports whether its hooks are worth checking.
func (p *Pass) AddPartFile(part *settings.Part) bool {
	if f := part.File; part.Agent && part.Plugin != nil {
		p.AddFile(&schema.File{Path: f.Path, Format: f.Format, Text: f.Text}, part.Scope, true).PluginAgent = f.Root.Get("hooks")
		return false
	}
	p.AddFile(part.File, part.Scope, part.Scope == settings.Project || part.Scope == settings.Plugin)
	return true
}

// AddHook adds a handler.
func (p *Pass) AddHook(loaded *settings.Hook) {
	h := &Handler{Hook: loaded, EventInfo: schema.LookupEvent(loaded.Event)}
	h.Shared = h.Source == settings.Project || h.Source == settings.Plugin || h.Plugin != nil || h.Part != nil && h.Part.Scope == settings.Project
	switch {
	case h.Bundle != nil:
		h.PluginRoot = h.Bundle.Root
	case h.Plugin != nil:
		h.PluginRoot = h.Plugin.Root
	case h.Source == settings.Skill && h.Part.Scope != "":
		h.PluginRoot = filepath.Dir(h.Part.File.Path) // frontmatter-skill-variables
	}
	p.Hooks = append(p.Hooks, h)
}

// KeepFiles narrows the pass to some of its files, and the hooks in them.
func (p *Pass) KeepFiles(keep func(path string) bool) {
	p.Files = slices.DeleteFunc(p.Files, func(f *File) bool { return !keep(f.Path) })
	p.Hooks = slices.DeleteFunc(p.Hooks, func(h *Handler) bool { return !keep(h.Node.File.Path) })
}

// HasFile reports whether the pass checks the file at path.
func (p *Pass) HasFile(path string) bool {
	return slices.ContainsFunc(p.Files, func(f *File) bool { return f.Path == path })
}

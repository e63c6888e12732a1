package lint

import (
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

func (p *pass) addFile(parsed *schema.File, scope settings.Source, shared bool) *file {
	f := &file{File: parsed, scope: scope, shared: shared}
	p.files, p.loaded[f.Path] = append(p.files, f), true
	return f
}

func (p *pass) addPluginFiles(loaded *plugin.Plugin) {
	p.plugins = append(p.plugins, loaded)
	own := map[*schema.Fault]bool{}
	for _, f := range loaded.Files {
		p.addFile(f, settings.Plugin, true).pluginHandlers = len(loaded.Handlers)
		for _, fault := range f.Faults {
			own[fault] = true
		}
	}
	// The others show only when the files are put together, and may lie in the marketplace.
	refused := slices.ContainsFunc(loaded.Faults, func(f *schema.Fault) bool { return f.Kind == schema.FaultMarketplace })
	for _, fault := range loaded.Faults {
		// The hooks of an entry that the client refuses replace nothing.
		if !own[fault] && (!refused || fault.Kind != schema.FaultReplaced) {
			holder := &schema.File{Path: fault.Pos.Path(), Format: schema.ManifestFormat, Text: fault.Pos.File, Faults: []*schema.Fault{fault}}
			p.addFile(holder, settings.Plugin, true).pluginHandlers = len(loaded.Handlers)
		}
	}
}

func (p *pass) addPart(part *settings.Part) {
	if !p.addPartFile(part) {
		return
	}
	source := settings.Skill
	if part.Agent {
		source = settings.Agent
	}
	for _, h := range part.File.Handlers {
		p.addHook(&settings.Hook{Handler: h, Source: source, Plugin: part.Plugin, Part: part})
	}
}

// addPartFile adds a part's file, and reports whether its hooks are worth checking.
func (p *pass) addPartFile(part *settings.Part) bool {
	if f := part.File; part.Agent && part.Plugin != nil {
		p.addFile(&schema.File{Path: f.Path, Format: f.Format, Text: f.Text}, part.Scope, true).pluginAgent = f.Root.Get("hooks")
		return false
	}
	p.addFile(part.File, part.Scope, part.Scope == settings.Project || part.Scope == settings.Plugin)
	return true
}

func (p *pass) addHook(loaded *settings.Hook) {
	h := &handler{Hook: loaded, event: schema.LookupEvent(loaded.Event)}
	h.shared = h.Source == settings.Project || h.Source == settings.Plugin || h.Plugin != nil || h.Part != nil && h.Part.Scope == settings.Project
	switch {
	case h.Bundle != nil:
		h.pluginRoot = h.Bundle.Root
	case h.Plugin != nil:
		h.pluginRoot = h.Plugin.Root
	case h.Source == settings.Skill && h.Part.Scope != "":
		h.pluginRoot = filepath.Dir(h.Part.File.Path) // frontmatter-skill-variables
	}
	p.hooks = append(p.hooks, h)
}

// keepFiles narrows the pass to some of its files, and the hooks in them.
func (p *pass) keepFiles(keep func(path string) bool) {
	p.files = slices.DeleteFunc(p.files, func(f *file) bool { return !keep(f.Path) })
	p.hooks = slices.DeleteFunc(p.hooks, func(h *handler) bool { return !keep(h.Node.File.Path) })
}

func (p *pass) has(path string) bool {
	return slices.ContainsFunc(p.files, func(f *file) bool { return f.Path == path })
}

// faulted reports whether the loader has found fault with a member's key, or an item, already.
func (p *pass) faulted(member *jsondoc.Node) bool {
	if p.faults == nil {
		p.faults = map[place]bool{}
		for _, f := range p.files {
			for _, fault := range f.Faults {
				p.faults[placeOf(fault.Pos)] = true
			}
		}
	}
	return p.faults[placeOf(member.KeyPos())]
}

// Package plugin reads plugins as Claude Code does: a plugin's folder in any
// layout, marketplaces, hooks in frontmatter, and what Claude Code has installed.
// It also defines how hookpkg stores a plugin as a bundle.
//
// The entry points are [Loader] for plugins and marketplaces, and [Store] for
// installed bundles, each of which has a [Lock] and a launcher.
package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// Where Claude Code looks for a plugin's or a marketplace's files, from its root.
const (
	ManifestFile    = ".claude-plugin/plugin.json"
	MarketplaceFile = ".claude-plugin/marketplace.json"
	HooksFile       = "hooks/hooks.json"
)

// A Plugin is a plugin's folder as Claude Code loads it.
type Plugin struct {
	Name string // the manifest's, or else the entry's or the folder's
	Root string

	Manifest *schema.File   // nil if there is none
	Entry    *Entry         // the marketplace entry that it is loaded through, or nil
	Files    []*schema.File // the manifest, and each hooks file that is read

	Handlers []*schema.Handler // dropped ones too, in Claude Code's order
	// Faults holds those of Files, and those that show only when they are put
	// together. The entry's own are its marketplace's.
	Faults []*schema.Fault
	// Dropped is the fault for which Claude Code loads nothing of it, or nil.
	Dropped *schema.Fault

	files schema.FS
}

// Load reads the plugin in the folder root. The entry may be nil.
func (l Loader) Load(root string, entry *Entry) *Plugin {
	p := &Plugin{Root: root, Entry: entry, files: l.FS, Manifest: schema.ManifestFormat.ReadFS(l.FS, filepath.Join(root, ManifestFile))}
	if p.Manifest != nil {
		p.Files, p.Faults = []*schema.File{p.Manifest}, slices.Clone(p.Manifest.Faults)
	}
	p.Name = cmp.Or(p.Field("name").Str(), filepath.Base(root))

	p.addHooksFile(filepath.Join(root, HooksFile))
	if p.Manifest != nil {
		p.addDeclared()
	}
	if entry != nil {
		p.Dropped = entry.Dropped
		p.applyEntry()
	}
	for _, fault := range p.Faults {
		if fault.Reach == schema.LosesPlugin {
			p.Dropped = cmp.Or(p.Dropped, fault)
		}
	}
	for _, h := range p.Handlers {
		h.Dropped = cmp.Or(h.Dropped, p.Dropped)
	}
	return p
}

// Field returns a field of the manifest, or else of the entry, or nil.
func (p *Plugin) Field(key string) *schema.Node {
	var field *schema.Node
	if p.Manifest != nil {
		field = p.Manifest.Root.Get(key)
	}
	if field == nil && p.Entry != nil {
		field = p.Entry.Node.Get(key)
	}
	return field
}

// addHooksFile reads a hooks file, once, and reports whether it exists.
func (p *Plugin) addHooksFile(path string) bool {
	if slices.ContainsFunc(p.Files, func(f *schema.File) bool { return f.Path == path }) {
		return true
	}
	file := schema.HooksFormat.ReadFS(p.files, path)
	if file != nil {
		p.Files = append(p.Files, file)
		p.Handlers = append(p.Handlers, file.Handlers...)
		p.Faults = append(p.Faults, file.Faults...)
	}
	return file != nil
}

// addDeclared adds the hooks that the manifest holds or names, in its order.
func (p *Plugin) addDeclared() {
	inline := p.Manifest.Handlers
	for _, source := range schema.HookSources(p.Manifest.Root) {
		for len(inline) > 0 && inline[0].Node.Start < source.End {
			p.Handlers, inline = append(p.Handlers, inline[0]), inline[1:]
		}
		if source.Kind != jsondoc.String {
			continue
		}
		problem := ""
		if !filepath.IsLocal(source.Text) {
			problem = "is outside the plugin"
		} else if filepath.Ext(source.Text) == ".json" && !p.addHooksFile(filepath.Join(p.Root, source.Text)) {
			problem = "does not exist"
		}
		if problem != "" && !p.faultAt(source) {
			p.Faults = append(p.Faults, &schema.Fault{
				Kind: schema.FaultHooksPath, Reach: schema.LosesValue, Pos: source.Pos(), Node: source, Lost: source,
				Message: fmt.Sprintf("the hooks file %q %s", source.Text, problem),
				Hint:    "paths start at the plugin's root, the folder that contains .claude-plugin",
			})
		}
	}
	p.Handlers = append(p.Handlers, inline...)
}

func (p *Plugin) faultAt(n *schema.Node) bool {
	return slices.ContainsFunc(p.Manifest.Faults, func(f *schema.Fault) bool { return f.Node == n })
}

// partFields declare the parts of a plugin.
var partFields = []string{"hooks", "commands", "agents", "skills", "outputStyles"}

// applyEntry puts the entry's hooks in place of the plugin's (entry-hooks-*).
func (p *Plugin) applyEntry() {
	entry := p.Entry.Node
	declares := slices.ContainsFunc(partFields, func(key string) bool { return entry.Get(key) != nil })
	if strict := entry.Get("strict"); strict.False() && declares && p.Manifest != nil {
		p.Faults = append(p.Faults, &schema.Fault{
			Kind: schema.FaultMarketplace, Reach: schema.LosesPlugin, Pos: strict.KeyPos(), Node: strict,
			Message: fmt.Sprintf(`this entry has "strict": false and declares hooks or other components, but %s has a manifest too`, p.Name),
			Hint:    `delete "strict", or declare them only in the manifest`,
		})
	}
	if hooks := entry.Get("hooks"); hooks.Is(jsondoc.Object) {
		replaced := &schema.Fault{
			Kind: schema.FaultReplaced, Reach: schema.LosesEvent, Pos: hooks.KeyPos(), Node: hooks,
			Message: "the marketplace entry's hooks replace the plugin's own hooks instead of adding to them",
			Hint:    "keep each event's hooks in one of the two places",
		}
		used := false
		for _, h := range p.Handlers {
			if h.Dropped == nil && (p.Manifest == nil || hooks.Get(h.Event) != nil) {
				h.Dropped, used = replaced, true
			}
		}
		if used {
			p.Faults = append(p.Faults, replaced)
		}
	}
	for _, h := range p.Entry.Handlers {
		copied := *h // an entry may be loaded more than once
		p.Handlers = append(p.Handlers, &copied)
	}
}

// Roots returns the plugins that --plugin-dir finds in dir: dir itself, or, if
// it has no part of a plugin, its children that have a manifest.
func (l Loader) Roots(dir string) []string {
	for _, part := range []string{ManifestFile, HooksFile, schema.SkillsDir, schema.CommandsDir, schema.AgentsDir, schema.SkillFile} {
		if l.FS.Exists(dir, part) {
			return []string{dir}
		}
	}
	return l.Children(dir)
}

// Children returns the folders directly in dir that are not hidden and have a manifest.
func (l Loader) Children(dir string) []string {
	entries, _ := l.FS.ReadDir(dir) // an absent folder has none
	var roots []string
	for _, entry := range entries {
		root := filepath.Join(dir, entry.Name())
		if entry.Name()[0] != '.' && l.FS.Exists(root, ManifestFile) {
			roots = append(roots, root)
		}
	}
	return roots
}

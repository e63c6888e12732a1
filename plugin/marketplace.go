package plugin

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// A Marketplace is a catalogue of plugins.
type Marketplace struct {
	Name    string
	Root    string // the folder that holds .claude-plugin
	File    *schema.File
	Entries []*Entry
}

// An Entry is one plugin of a marketplace.
type Entry struct {
	Name string
	Node *schema.Node
	// Dir is the plugin's folder from the marketplace's root, with slashes. It
	// is empty where the plugin is elsewhere, as Node's "source" then says.
	Dir      string
	Handlers []*schema.Handler // those in the entry itself
	Dropped  *schema.Fault     // why Claude Code loads nothing of the plugin, or nil
}

// LoadMarketplace reads a marketplace.json. It returns nil if there is none.
func (l Loader) LoadMarketplace(file string) *Marketplace {
	f := schema.MarketplaceFormat.ReadFS(l.FS, file)
	if f == nil {
		return nil
	}
	m := &Marketplace{Name: f.Root.Get("name").Str(), Root: filepath.Dir(file), File: f}
	if filepath.Base(m.Root) == path.Dir(MarketplaceFile) {
		m.Root = filepath.Dir(m.Root)
	}
	dropped := map[*schema.Node]*schema.Fault{}
	for _, fault := range slices.Backward(f.Faults) {
		dropped[fault.Lost] = fault
	}
	handlers := f.Handlers
	for _, n := range f.Root.Get("plugins").Items() {
		entry := &Entry{Name: n.Get("name").Str(), Node: n, Dropped: dropped[n]}
		for len(handlers) > 0 && handlers[0].Node.Within(n) {
			entry.Handlers, handlers = append(entry.Handlers, handlers[0]), handlers[1:]
		}
		if entry.Dropped == nil {
			m.locate(entry)
		}
		entry.Dropped = cmp.Or(entry.Dropped, dropped[f.Root])
		m.Entries = append(m.Entries, entry)
	}
	return m
}

// locate sets the folder of an entry whose source is a string (directory-entry-sources).
func (m *Marketplace) locate(entry *Entry) {
	source := entry.Node.Get("source")
	if !source.Is(jsondoc.String) {
		return
	}
	dir, pluginRoot := path.Clean(source.Text), m.File.Root.Get("metadata").Get("pluginRoot").Str()
	bare := source.Text != "." && !strings.HasPrefix(source.Text, "./")
	if bare {
		dir = path.Join(pluginRoot, dir)
	}
	fault := &schema.Fault{Kind: schema.FaultMarketplace, Reach: schema.LosesPlugin, Pos: source.Pos(), Node: source, Lost: entry.Node}
	switch {
	case !filepath.IsLocal(dir):
		fault.Message = fmt.Sprintf("the source %q is outside the marketplace", source.Text)
		fault.Hint = "paths start at the folder that contains .claude-plugin, and must stay inside it"
	case bare && pluginRoot == "":
		fault.Message = fmt.Sprintf("the source %q is a bare name, and there is no metadata.pluginRoot", source.Text)
		fault.Hint = fmt.Sprintf("write %q", "./"+source.Text)
	default:
		entry.Dir = dir
		return
	}
	entry.Dropped, m.File.Faults = fault, append(m.File.Faults, fault)
}

// Entry returns the first entry of this name, or nil.
func (m *Marketplace) Entry(name string) *Entry {
	if i := slices.IndexFunc(m.Entries, func(e *Entry) bool { return e.Name == name }); i >= 0 {
		return m.Entries[i]
	}
	return nil
}

package registry

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/fetch"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/audit"
)

// An Extra is a part of a bundle that Claude Code loads through the skills link.
type Extra struct {
	Kind    string // such as "skill" or "MCP server"
	Name    string
	Runs    string // the command, URL or permission; empty if it is only text
	Details string // its other fields, one on each line

	program    string
	configured bool // it reads an option
}

const frontmatterHook = "frontmatter hook"

// takeInventory sorts a plugin's items into those that the preview shows as extras and as warnings.
// Its handlers and its policy are shown as changes to the settings.
func (b *Bundle) takeInventory(p *plugin.Plugin, files vfs.FS) {
	b.inventory = audit.Plugin(files, p)
	var warnings []string
	for _, item := range b.inventory {
		extra := Extra{Kind: string(item.Kind), Name: item.Name, Runs: item.Text, Details: strings.Join(item.Details, "\n"), program: item.Program}
		extra.configured = strings.Contains(extra.Runs+extra.Details, "${user_config.")
		switch place := within(p.Root, item.Pos.Path()); {
		case item.Kind == audit.HiddenText:
			warnings = append(warnings, fmt.Sprintf("%s:%d has %s", place, item.Pos.Line(), item.Text))
			continue
		case place == schema.PolicyFile, item.Kind == audit.Hook && item.Hook.Part == nil:
			continue
		case item.Kind == audit.Unreadable:
			warnings = append(warnings, fmt.Sprintf("the preview cannot show what %s would run: %s", place, item.Text))
			continue
		case item.Kind == audit.Hook:
			extra.Kind = frontmatterHook
		case item.Kind == audit.Program:
			extra.Name = path.Base(item.Text)
		}
		b.extras = append(b.extras, extra)
	}
	b.warnings = append(b.warnings, message.FirstFew(warnings)...)

	for _, document := range p.Documents() {
		b.extras = append(b.extras, Extra{Kind: document.Kind, Name: document.Name})
	}
	for _, part := range []struct{ kind, folder, field string }{{"output style", "output-styles", "outputStyles"}, {"theme", "themes", "themes"}} {
		entries, _ := files.ReadDir(filepath.Join(p.Root, part.folder)) // most plugins have none
		for _, entry := range entries {
			b.extras = append(b.extras, Extra{Kind: part.kind, Name: strings.TrimSuffix(entry.Name(), path.Ext(entry.Name()))})
		}
		if field := p.Field(part.field); field != nil && len(entries) == 0 {
			b.extras = append(b.extras, Extra{Kind: part.kind, Name: jsondoc.Inline(field)})
		}
	}
}

// hasParts reports whether Claude Code has anything to load from the bundle as a plugin.
// An unknown field of the manifest is shown, but is no reason for a link.
func (b *Bundle) hasParts() bool {
	return slices.ContainsFunc(b.extras, func(e Extra) bool { return e.Kind != string(audit.Setting) })
}

// Inventory returns everything that the bundle would run or permit.
func (b *Bundle) Inventory() []audit.Item { return b.inventory }

// Describe returns an installed bundle from its stored files, without fetching it.
// The result tells what the bundle is, and cannot be installed. It needs the lock.
func (i *Installed) Describe() *Bundle {
	b := &Bundle{Name: i.Name, Version: i.Lock.Version, Description: i.Lock.Description, Options: i.options()}
	p := plugin.Loader{}.Load(i.Target.Store.Root(i.Name), nil)
	for _, h := range wanted(i.Target.Store, i.Lock) {
		p.Handlers = append(p.Handlers, shown(i.Target.Store, h))
	}
	b.inventory = audit.Plugin(vfs.FS{}, p)
	return b
}

// Audit returns what a source would run or permit, both as a project and as plugins,
// and the folder in which the items' paths lie. Git is not run in a local folder.
func (r *Registry) Audit(ctx context.Context, address string) (items []audit.Item, root string, err error) {
	src, err := r.parse(address)
	if err != nil {
		return nil, "", err
	}
	files, root := vfs.FS{}, filepath.Join(src.Folder, src.Sub)
	if src.Folder == "" {
		s, err := r.fetcher.Fetch(ctx, src, "")
		if err != nil {
			return nil, "", err
		}
		files, root = s.Mounted(s.At)
		items = submodulesOf(s, root)
	}
	if !files.IsDir(root) {
		return nil, "", message.Usagef("%s is not a folder", address)
	}
	root = files.Real(root)
	found, err := audit.Folder(files, root)
	return append(items, found...), root, err
}

// submodulesOf names the parts of a snapshot whose files are not fetched.
func submodulesOf(s *fetch.Snapshot, root string) (items []audit.Item) {
	for _, name := range s.List(s.At) {
		if s.SubmoduleOf(path.Join(s.At, name)) != "" {
			items = append(items, audit.Item{Kind: audit.Unreadable, Text: "it is a git submodule, and those are not fetched", Pos: textfile.Top(filepath.Join(root, name))})
		}
	}
	return items
}

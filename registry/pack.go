package registry

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/pack"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// ErrNothingToPack says that none of a layer's hooks can go into a bundle.
var ErrNothingToPack = errors.New("no hook to pack")

// PackOptions says what to pack, and as what.
type PackOptions struct {
	Dir  string           // the bundle's folder, absolute; it need not exist
	From settings.Target  // the layer
	Only []*settings.Hook // of that layer; nil means all

	// These go in the manifest. Each that is empty stays as a manifest in Dir
	// has it, or gets a default. An author is "Name" or "Name <email>".
	Name, Version, Description, Author string
	DefaultAuthor                      string

	License string // an SPDX identifier

	// What else of the layer goes into the bundle's hookpkg.json.
	Permissions, Env, Bundles bool

	Marketplace bool // make the folder a marketplace of this one plugin too
	Replace     bool // overwrite files in Dir that differ
}

// A Packing is a bundle that is ready to be written.
type Packing struct {
	Name, Version          string
	Hooks                  []*settings.Hook // that it holds
	Files                  []string         // the slash-separated paths to write, sorted; none that is up to date
	HasTests               bool
	Settings, Requirements int // how many its hookpkg.json has
	Notes                  []PackNote

	writes []txn.File
}

// A PackNote names something that is left out, or that may not work from a bundle.
type PackNote struct {
	Pos     schema.Pos // without text, it stands for a whole file or folder
	Message string
}

// Select sets Only to the hooks that these names mean, as in [settings.FindHooks].
// They must all be in the layer From.
func (o *PackOptions) Select(config *settings.Config, names ...string) error {
	for _, name := range names {
		hooks, err := settings.FindHooks(config.Hooks, name)
		if err != nil {
			return message.Usagef("--only: %w", err)
		}
		if source := hooks[0].Source; source != o.From.Scope {
			return message.Usagef("--only: %s is a %s hook, and --scope is %s", name, source, o.From.Scope)
		}
		o.Only = append(o.Only, hooks...)
	}
	return nil
}

// Pack plans a bundle of a layer's hooks, with their scripts and tests. It writes
// nothing. With ErrNothingToPack comes a Packing whose notes say why.
func Pack(ctx context.Context, config *settings.Config, options PackOptions) (*Packing, error) {
	b, err := pack.Build(ctx, config, pack.Options{
		Dir: options.Dir, From: options.From, Only: options.Only, Marketplace: options.Marketplace,
		Name: options.Name, Version: options.Version, Description: options.Description,
		Author: options.Author, DefaultAuthor: options.DefaultAuthor, License: options.License,
		Permissions: options.Permissions, Env: options.Env, Bundles: options.Bundles,
	})
	if err != nil {
		return nil, err
	}
	p := &Packing{Name: b.Name, Version: b.Version, Hooks: b.Hooks, HasTests: b.HasTests, Settings: b.Settings, Requirements: b.Requirements}
	for _, note := range b.Notes {
		p.Notes = append(p.Notes, PackNote(note))
	}
	if len(p.Hooks)+p.Settings+p.Requirements == 0 {
		return p, fmt.Errorf("%s: %w", options.From.File, ErrNothingToPack)
	}
	return p, p.compare(b.Files, options.Dir, options.Replace)
}

// compare plans the writes, and lists the files that the folder lacks or has in another form.
func (p *Packing) compare(files tree.Files, dir string, replace bool) error {
	var disk vfs.FS
	var differing []string
	for _, name := range writingOrder(files) {
		// The content of an empty file must not be nil, which would mean no file.
		write := txn.File{Path: filepath.Join(dir, name), New: append([]byte{}, files[name].Content...), Perm: files[name].Mode}
		var err error
		if write.Old, err = readOrNil(write.Path); err != nil {
			return err
		}
		if info, err := disk.Stat(write.Path); err == nil {
			write.Executable = write.Perm == tree.Executable && info.Mode()&0o100 == 0
		}
		// Unchanged files are included, so that a repeat finds the journal of a killed run.
		p.writes = append(p.writes, write)
		if txn.SameContent(write.Old, write.New) && !write.Executable {
			continue
		}
		p.Files = append(p.Files, name)
		if write.Old != nil {
			differing = append(differing, name)
		}
	}
	slices.Sort(p.Files)
	slices.Sort(differing)
	if len(differing) > 0 && !replace {
		return message.Refusef("%s has %s with different content; pass --force to overwrite:%s",
			dir, message.Count(len(differing), "file"), message.Lines(message.FirstFew(differing)))
	}
	return nil
}

// writingOrder puts the hooks file last, so that it never names a script that is not written yet.
func writingOrder(files tree.Files) []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == plugin.HooksFile })
	if len(names) < len(files) {
		names = append(names, plugin.HooksFile)
	}
	return names
}

// Apply writes the bundle in one transaction. It deletes nothing from the folder.
func (p *Packing) Apply(ctx context.Context) error { return txn.Apply(ctx, p.writes...) }

// Write is [Packing.Apply] with a context that is never cancelled.
func (p *Packing) Write() error { return p.Apply(context.Background()) }

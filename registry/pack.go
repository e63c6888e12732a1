package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/pack"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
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

	Marketplace bool // make the folder a marketplace of this one plugin too
	Replace     bool // overwrite files in Dir that differ
}

// A Packing is a bundle that is ready to be written.
type Packing struct {
	Name, Version string
	Hooks         []*settings.Hook // that it holds
	Files         []string         // the slash-separated paths to write, sorted; none that is up to date
	HasTests      bool
	Notes         []PackNote

	dir   string
	files tree.Files
	was   map[string][]byte // the content of the files to replace
}

// A PackNote names something that stays behind, or that may not work from a bundle.
type PackNote struct {
	Pos     textfile.Pos // without text, it stands for a whole file or folder
	Message string
}

// Pack plans a bundle of a layer's hooks, with their scripts and tests. It writes
// nothing. With ErrNothingToPack comes a Packing whose notes say why.
func Pack(ctx context.Context, config *settings.Config, options PackOptions) (*Packing, error) {
	b, err := pack.Build(ctx, config, pack.Options{
		Dir: options.Dir, From: options.From, Only: options.Only, Marketplace: options.Marketplace,
		Name: options.Name, Version: options.Version, Description: options.Description,
		Author: options.Author, DefaultAuthor: options.DefaultAuthor,
	})
	if err != nil {
		return nil, err
	}
	p := &Packing{Name: b.Name, Version: b.Version, Hooks: b.Hooks, HasTests: b.HasTests, dir: options.Dir, files: b.Files, was: map[string][]byte{}}
	for _, note := range b.Notes {
		p.Notes = append(p.Notes, PackNote(note))
	}
	if len(p.Hooks) == 0 {
		return p, fmt.Errorf("%s: %w", options.From.File, ErrNothingToPack)
	}
	return p, p.compare(options.Replace)
}

// compare finds the files that the folder lacks, or holds in another form.
func (p *Packing) compare(replace bool) error {
	var differing []string
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		path := filepath.Join(p.dir, name)
		was, err := textfile.ReadBytes(path)
		switch {
		case textfile.Absent(err):
		case err != nil:
			return err
		case bytes.Equal(was, p.files[name].Content) && !lacksMode(path, p.files[name].Mode):
			continue
		default:
			p.was[name], differing = was, append(differing, name)
		}
		p.Files = append(p.Files, name)
	}
	if len(differing) > 0 && !replace {
		return message.Refusef("%s has %s with other content, which --force overwrites:%s", p.dir, message.Count(len(differing), "file"), message.Lines(message.FirstFew(differing)))
	}
	return nil
}

func lacksMode(path string, mode fs.FileMode) bool {
	info, err := os.Stat(path)
	return err == nil && mode == tree.Executable && info.Mode()&0o100 == 0
}

// Write writes the bundle. It deletes nothing from the folder.
func (p *Packing) Write() error {
	for _, name := range p.Files {
		path, file := filepath.Join(p.dir, name), p.files[name]
		var err error
		if was, exists := p.was[name]; exists {
			err = safefile.Replace(path, was, file.Content)
		} else {
			err = safefile.Create(path, file.Content, file.Mode)
		}
		if err == nil && lacksMode(path, file.Mode) {
			err = os.Chmod(path, file.Mode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

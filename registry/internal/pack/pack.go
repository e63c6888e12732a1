// Package pack turns the hooks of one settings layer into a bundle in memory, with
// their scripts and tests. It leaves out whatever must not be published, and says so.
package pack

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/settings"
)

// disk is where the hooks' files are read. Packing asks git about them, so it needs the real ones.
var disk vfs.FS

// Options says what to pack, and as what. The registry's PackOptions documents the fields.
type Options struct {
	Dir  string
	From settings.Target
	Only []*settings.Hook

	Name, Version, Description, Author, DefaultAuthor string

	Marketplace bool
	License     string

	Permissions, Env, Bundles bool
}

// A Bundle is the result of packing.
type Bundle struct {
	Name, Version          string
	Hooks                  []*settings.Hook
	Files                  tree.Files
	HasTests               bool
	Settings, Requirements int
	Notes                  []Note

	dir string
}

// A Note names something that is left out, or that may not work from a bundle.
type Note struct {
	Pos     textfile.Pos
	Message string
}

// Build packs a layer's hooks. If none can be packed, the bundle has only notes.
func Build(ctx context.Context, config *settings.Config, options Options) (*Bundle, error) {
	c := &collector{
		origin: origin{project: options.From.Project, home: config.Paths.Home, config: config.Paths.Config},
		files:  tree.Files{}, sources: map[string]string{},
		decided: map[string]bool{options.Dir: true}, unpacked: map[string]bool{}, loadable: map[string][]fs.DirEntry{},
	}
	hooks, all := c.choose(config, options)
	b := &Bundle{Files: c.files, dir: options.Dir}
	var layer *settings.Layer
	if i := slices.IndexFunc(config.Layers, func(l *settings.Layer) bool { return l.Path == options.From.File }); i >= 0 && config.Layers[i].Dropped() == nil {
		layer = config.Layers[i]
	}
	if err := c.takePolicy(b, layer, options); err != nil {
		return nil, err
	}
	if len(hooks)+b.Settings+b.Requirements == 0 {
		return &Bundle{Notes: c.notes}, nil
	}
	for _, h := range hooks {
		b.Hooks = append(b.Hooks, h.Hook)
		for _, file := range h.files {
			c.take(file)
		}
	}
	c.takeNeighbours(ctx)
	b.HasTests = len(hooks) > 0 && c.takeTests(filepath.Dir(options.From.File), all)
	if c.err != nil {
		return nil, c.err
	}
	if err := c.checkDestination(options); err != nil {
		return nil, err
	}
	if layer != nil && !options.Env {
		c.noteEnv(layer, hooks)
	}
	if layer != nil && !options.Permissions {
		c.notePermissions(layer)
	}
	b.Notes = c.notes
	return b, b.describe(hooks, options)
}

// checkDestination refuses a folder in which the bundle would take the place of the hooks themselves.
func (c *collector) checkDestination(options Options) error {
	overlaps := realWithin(options.From.File, options.Dir) && realWithin(options.Dir, filepath.Dir(options.From.File))
	for name, source := range c.sources {
		overlaps = overlaps || realWithin(filepath.Join(options.Dir, name), source)
	}
	if overlaps {
		return message.Usagef("%s contains the original hooks; choose another folder for the bundle", options.Dir)
	}
	return nil
}

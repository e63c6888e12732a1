// Package settings finds, loads and merges Claude Code's settings layers, and
// decides whether each hook in them can run, and if not, why. It also edits a
// layer without changing any unrelated bytes.
//
// The entry points are [Load], which returns a [Config] with the hooks and the
// merged values, and [Editor], which changes the file that [Paths.Target] names.
package settings

import (
	"slices"
	"sync"

	"github.com/knadh/koanf/v2"

	"github.com/hookpkg/hookpkg/schema"
)

// Options are Claude Code's flags that change what it loads.
type Options struct {
	Sources    []Source // --setting-sources; nil means all three, and an empty list none
	Settings   string   // --settings: a path from the start folder, or JSON
	PluginDirs []string // --plugin-dir

	// FS is where files are read. The zero value is the disk. The extent of the
	// git repository, and who owns it, are always taken from the disk.
	FS schema.FS
	// Read, if set, supplies the text of each file in place of FS.
	Read schema.Reader
}

// Reads reports whether --setting-sources lets a layer load.
func (o Options) Reads(source Source) bool {
	return o.Sources == nil || !slices.Contains(Scopes(), source) || slices.Contains(o.Sources, source)
}

// A Config is everything that Claude Code loads in one folder.
type Config struct {
	Paths   Paths
	Options Options

	Layers  []*Layer   // the files that exist, from the lowest precedence to the highest
	Plugins []*Enabled // the plugins that are switched on, found or not
	Parts   []*Part    // the skills, commands and agents that have hooks
	Hooks   []*Hook    // every handler of all those, whatever its status, in the order of loading

	merged  *koanf.Koanf
	origins map[string][]Origin // by key path
	state   func() State
}

// Load loads what a session that starts in paths.Start would. A faulty file is
// no error, but a fact about the result; the error is for what makes the result
// unknown, such as a file past one of hookpkg's limits.
func Load(paths Paths, options Options) (*Config, error) {
	options.FS = options.FS.WithReader(options.Read)
	c := &Config{Paths: paths, Options: options}
	c.state = sync.OnceValue(c.readState)
	if err := c.loadLayers(); err != nil {
		return nil, err
	}
	if err := c.merge(); err != nil {
		return nil, err
	}
	for _, layer := range c.Layers {
		for _, handler := range layer.Handlers {
			c.Hooks = append(c.Hooks, &Hook{Handler: handler, Source: layer.Source, Layer: layer})
		}
	}
	c.loadPlugins()
	c.loadParts()
	if err := c.addParked(); err != nil {
		return nil, err
	}
	c.addBundles()
	c.decide()
	c.assignIDs()

	for _, fault := range c.Faults() {
		if fault.Kind == schema.FaultLimit {
			return nil, fault
		}
	}
	return c, nil
}

// Faults returns the faults of every layer, plugin and part that is read.
func (c *Config) Faults() []*schema.Fault {
	var faults []*schema.Fault
	for _, layer := range c.Layers {
		faults = append(faults, layer.Faults...)
	}
	for _, enabled := range c.Plugins {
		if enabled.Plugin != nil {
			faults = append(faults, enabled.Faults...)
		}
	}
	for _, part := range c.Parts {
		faults = append(faults, part.File.Faults...)
	}
	return faults
}

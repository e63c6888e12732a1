// Package replay loads a recording's world as Claude Code was told to. Only tests import it.
package replay

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/settings"
)

// Paths returns the locations that Claude Code had in a world.
func Paths(w *recording.World) settings.Paths {
	paths := settings.Paths{Start: w.Start, Home: w.Home, Config: filepath.Join(w.Home, ".claude"), Managed: w.Managed}
	if dir := w.Env["CLAUDE_CONFIG_DIR"]; dir != "" {
		if paths.Config = dir; !filepath.IsAbs(dir) {
			paths.Config = filepath.Join(w.Start, dir)
		}
	}
	return paths
}

// Options returns the flags that Claude Code had in a world.
func Options(w *recording.World) settings.Options {
	options := settings.Options{PluginDirs: w.Flag("--plugin-dir")}
	for _, value := range w.Flag("--settings") {
		options.Settings = value
	}
	for _, list := range w.Flag("--setting-sources") {
		options.Sources = []settings.Source{}
		for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
			options.Sources = append(options.Sources, settings.Source(name))
		}
	}
	return options
}

// Load loads a world.
func Load(t testing.TB, w *recording.World) *settings.Config {
	t.Helper()
	config, err := settings.Load(Paths(w), Options(w))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

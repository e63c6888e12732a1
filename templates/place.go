package templates

import (
	"fmt"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// disk is what scaffolds are planned against.
var disk vfs.FS

// A Place is where a settings layer or a bundle keeps its hooks. Its paths are absolute.
type Place struct {
	Scope  settings.Source // empty for a bundle
	Bundle string          // the bundle's folder; empty for a layer
	File   string          // the file in which hooks are registered

	scripts, tests string
	scriptsInShell string // the scripts folder, as a handler's command names it
	starter        []File // what a new bundle still lacks, relative to its folder
}

// InLayer returns the place for the hooks of a settings layer.
func InLayer(target settings.Target) Place {
	dir := filepath.Join(filepath.Dir(target.File), "hooks")
	place := Place{Scope: target.Scope, File: target.File, scripts: dir, tests: dir}
	switch target.Scope {
	case settings.User:
		place.scriptsInShell = `"${CLAUDE_CONFIG_DIR:-$HOME/` + schema.ClaudeDir + `}"/hooks`
	case settings.Local:
		// Claude Code also reads local settings when CLAUDE_PROJECT_DIR is a subfolder or a worktree.
		place.scriptsInShell = shell.Quote(filepath.ToSlash(dir))
	default:
		place.scriptsInShell = `"$CLAUDE_PROJECT_DIR"/` + schema.ClaudeDir + "/hooks"
	}
	return place
}

// InBundle returns the place for the hooks of the bundle in dir. If dir is not
// a bundle yet, a plan for this place also creates its manifest and README.
func InBundle(dir string) (Place, error) {
	if disk.IsFile(dir) {
		return Place{}, fmt.Errorf("%s is a file, but a bundle must be a folder", dir)
	}
	place := Place{
		Bundle: dir, File: filepath.Join(dir, "hooks", "hooks.json"),
		scripts: filepath.Join(dir, "hooks"), tests: filepath.Join(dir, "tests"),
		scriptsInShell: `"${CLAUDE_PLUGIN_ROOT}"/hooks`,
	}
	if disk.Occupied(place.File) || disk.Occupied(dir, plugin.ManifestFile) {
		return place, nil
	}
	files, err := Starter(hyphenate(filepath.Base(dir)))
	if err != nil {
		return Place{}, fmt.Errorf("a new bundle is named after its folder: %w", err)
	}
	for _, file := range files {
		if !disk.Occupied(dir, file.Name) {
			place.starter = append(place.starter, file)
		}
	}
	return place, nil
}

// Starter returns the files of a new bundle other than its hooks: a manifest and a README.
func Starter(name string) ([]File, error) {
	if err := plugin.CheckName(name); err != nil {
		return nil, err
	}
	manifest := object("name", name, "version", "0.1.0", "description", "The hooks of "+name)
	readme, err := render("readme.tmpl", name)
	return []File{{plugin.ManifestFile, jsondoc.Format(manifest)}, {"README.md", readme}}, err
}

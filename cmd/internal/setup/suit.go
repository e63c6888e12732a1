// Package setup holds what `hookpkg init` knows of a project's other files:
// which bundles they call for, and how to add a line for git and pre-commit.
package setup

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// signs lists, for each formatter that auto-format runs, the files that show a project uses it.
var signs = []struct {
	formatter string
	files     []string
}{
	{"prettier", []string{".prettierrc*", "prettier.config.*", "package.json"}},
	{"ruff or black", []string{"pyproject.toml", "ruff.toml", ".ruff.toml", "setup.py", "requirements.txt"}},
	{"dart format", []string{"pubspec.yaml"}},
	{"gofmt", []string{"go.mod"}},
	{"rustfmt", []string{"Cargo.toml"}},
}

// Formatters returns the formatters that suit a project, going by the files at
// its top and one folder down.
func Formatters(project fs.FS) []string {
	names := fileNames(project)
	var found []string
	for _, sign := range signs {
		if slices.ContainsFunc(names, func(name string) bool { return matchesAny(sign.files, name) }) {
			found = append(found, sign.formatter)
		}
	}
	return found
}

// Suited returns the built-in bundles to propose for a project. The two guards
// suit any; those that change how the model works wait to be asked for.
func Suited(project fs.FS) []string {
	bundles := []string{"block-dangerous", "protect-files"}
	if len(Formatters(project)) > 0 {
		bundles = append(bundles, "auto-format")
	}
	if _, err := fs.Stat(project, ".claude/.ai-dev-cycle-state.json"); err == nil {
		bundles = append(bundles, "phase-guard")
	}
	return bundles
}

// Language returns the script language that a project's developers surely have, or "".
func Language(project fs.FS) string {
	if _, err := fs.Stat(project, "package.json"); err == nil {
		return "node"
	}
	return ""
}

// fileNames skips what it cannot read, since it only serves a proposal.
func fileNames(project fs.FS) []string {
	var names []string
	top, _ := fs.ReadDir(project, ".")
	for _, entry := range top {
		names = append(names, entry.Name())
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			below, _ := fs.ReadDir(project, entry.Name())
			for _, entry := range below {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

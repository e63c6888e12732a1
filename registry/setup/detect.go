package setup

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// formatters lists each formatter that auto-format runs, with the files that show that a project uses it.
var formatters = []struct {
	name    string
	markers []string
}{
	{"biome", []string{"biome.json*"}},
	{"prettier", []string{".prettierrc*", "prettier.config.*", ".prettierignore"}},
	{"ruff or black", []string{"pyproject.toml", "ruff.toml", ".ruff.toml", "setup.py", "requirements.txt"}},
	{"dart format", []string{"pubspec.yaml"}},
	{"gofmt", []string{"go.mod"}},
	{"rustfmt", []string{"Cargo.toml"}},
}

// Formatters returns the formatters that the project seems to use, judging by
// the files at its top level and one folder down.
func (p Project) Formatters() []string {
	names := p.fileNames()
	var found []string
	for _, formatter := range formatters {
		if slices.ContainsFunc(names, func(name string) bool { return matchesAny(formatter.markers, name) }) {
			found = append(found, formatter.name)
		}
	}
	return found
}

// Recommended returns the built-in bundles to propose. The two guards suit every
// project. Bundles that change how Claude works are left for the user to pick.
func (p Project) Recommended() []string {
	bundles := []string{"block-dangerous", "protect-files"}
	if len(p.Formatters()) > 0 || p.files.Exists(p.dir, "package.json") {
		bundles = append(bundles, "auto-format")
	}
	if p.files.Exists(p.dir, schema.ClaudeDir, ".ai-dev-cycle-state.json") {
		bundles = append(bundles, "phase-guard")
	}
	return bundles
}

// StarterRules returns deny rules that suit any project. Claude Code enforces them itself, without a hook.
func (Project) StarterRules() []string {
	return []string{
		"Read(.env)", "Read(.env.local)", "Read(.env.*.local)", "Read(~/.ssh/**)", "Read(~/.aws/**)", "Bash(sudo *)", "Bash(git push --force *)",
	}
}

// Language returns a script language that the project's developers are sure to have, or "".
func (p Project) Language() string {
	if p.files.Exists(p.dir, "package.json") {
		return "node"
	}
	return ""
}

// fileNames skips folders that it cannot read, since the result is only a suggestion.
func (p Project) fileNames() []string {
	var names []string
	top, _ := p.files.ReadDir(p.dir)
	for _, entry := range top {
		names = append(names, entry.Name())
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			below, _ := p.files.ReadDir(filepath.Join(p.dir, entry.Name()))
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

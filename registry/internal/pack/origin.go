package pack

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/registry/internal/rewrite"
	"github.com/hookpkg/hookpkg/schema"
)

// An origin is the folders from which a layer's hooks take their files.
type origin struct {
	project string // "" for the user's layer, where it is whichever project is open
	home    string
	config  string
}

// resolve returns the file that a rewrite.Locator's path means in a text, or "" if there is no one file.
func (o origin) resolve(p, text string) string {
	if rest, ok := strings.CutPrefix(p, "~/"+schema.ClaudeDir+"/"); ok && strings.Contains(text, "CLAUDE_CONFIG_DIR") {
		return filepath.Join(o.config, rest)
	}
	if rest, ok := strings.CutPrefix(p, "~/"); ok {
		return filepath.Join(o.home, rest)
	}
	if shell.IsAbs(p) {
		return filepath.Clean(p)
	}
	if o.project == "" {
		return ""
	}
	return filepath.Join(o.project, p)
}

// split returns the folder that a file's place in the bundle counts from, and
// its path from there. Both are empty for a file of the system.
func (o origin) split(file string) (base, rel string) {
	bases := []string{o.config, filepath.Join(o.home, schema.ClaudeDir), o.home}
	if o.project != "" {
		bases = append(bases, filepath.Join(o.project, schema.ClaudeDir), o.project)
	}
	for _, b := range bases {
		if r, err := filepath.Rel(b, file); err == nil && filepath.IsLocal(r) && len(b) > len(base) {
			base, rel = b, filepath.ToSlash(r)
		}
	}
	return base, rel
}

// inClaudeFolder reports whether a file is in a .claude folder or the config folder.
func (o origin) inClaudeFolder(file string) bool {
	base, _ := o.split(file)
	return base != "" && base != o.project && base != o.home
}

// inBundle returns a file's path in the bundle. Neighbours stay neighbours.
func (o origin) inBundle(file string) string {
	_, rel := o.split(file)
	// At the top of a plugin, Claude Code would load these as skills, agents and so on.
	parts := []string{".claude-plugin", "agents", "bin", "commands", "monitors", "output-styles", "skills", "themes", "workflows"}
	if top, _, _ := strings.Cut(rel, "/"); slices.Contains(parts, top) {
		return "files/" + rel
	}
	return rel
}

// hooksFolder returns the outermost folder around a file that is named for hooks, or "".
func (o origin) hooksFolder(file string) string {
	dir, rel := o.split(file)
	for name := range strings.SplitSeq(path.Dir(rel), "/") {
		if dir = filepath.Join(dir, name); namedForHooks(name) {
			return dir
		}
	}
	return ""
}

// Not "webhooks", and not a repository called "hookpkg".
func namedForHooks(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	return slices.Contains(words, "hooks") || slices.Contains(words, "hook")
}

// isExternal reports whether a file that a hook runs is not the hook's own,
// but a tool of the project or the machine, or someone's profile.
func (o origin) isExternal(file string) bool {
	base, rel := o.split(file)
	names := strings.Split(rel, "/")
	switch {
	case base == "", strings.HasPrefix(path.Base(rel), "."), slices.ContainsFunc(names, rewrite.IsDependencyFolder):
		return true
	case base == o.project:
		return slices.Contains([]string{"artisan", "configure", "gradlew", "manage.py", "mvnw", "setup.py"}, rel)
	case base == o.home:
		return strings.HasPrefix(rel, ".") && o.hooksFolder(file) == "" && !strings.Contains(rel, "claude")
	}
	return false
}

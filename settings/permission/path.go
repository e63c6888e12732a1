package permission

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// A place is a file that a call reads or writes.
type place struct {
	dir string // the current folder
	// paths holds the absolute path as given and, if it differs, the one behind its links.
	paths []string
}

func (p *Policy) place(dir, name string) place {
	path := p.abs(dir, name)
	return place{dir, p.withTarget(path)}
}

func (p *Policy) withTarget(path string) []string {
	const mostLinks = 40
	return slices.Compact([]string{path, p.target(path, mostLinks)})
}

// target resolves the links in a path, also where the file does not exist yet.
func (p *Policy) target(path string, links int) string {
	files := p.config.Options.FS
	if resolved, err := files.Resolve(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(resolved, path)
	}
	dir := p.target(filepath.Dir(path), links)
	if to, err := files.Readlink(path); err == nil && links > 0 {
		return p.target(p.abs(dir, to), links/2) // halved, since a loop can pass through the folder too
	}
	return filepath.Join(dir, filepath.Base(path))
}

// String names the file briefly.
func (at place) String() string {
	if rel, ok := fspath.Below(at.dir, at.paths[0]); ok {
		return quote(filepath.ToSlash(rel))
	}
	return quote(at.paths[0])
}

// anchor returns the folder that a path rule starts from, and the gitignore line
// that applies below it. The folder is "" for a relative rule (path-anchors).
func (p *Policy) anchor(r *Rule) (base, line string) {
	paths := p.config.Paths
	switch line = r.Content; {
	case strings.HasPrefix(line, "//"):
		base, line = filepath.VolumeName(paths.Start)+string(filepath.Separator), line[1:]
	case strings.HasPrefix(line, "~/"):
		base, line = paths.Home, line[1:]
	case !strings.HasPrefix(line, "/"):
		line = strings.TrimPrefix(line, "./")
	case r.Source == settings.User:
		base = paths.Config
	case r.Source == settings.Flag && filepath.IsAbs(r.File()):
		base = filepath.Dir(r.File())
	default:
		base = paths.Start
	}
	// dir/** also matches dir. Only in an allow rule does it stay at the base (path-relative-*).
	if dir, ok := strings.CutSuffix(line, "/**"); ok && dir != "" {
		if line = dir; r.List == Allow && !strings.Contains(dir, "/") && !strings.HasPrefix(dir, "!") {
			line = "/" + dir
		}
		if strings.HasSuffix(dir, "/**") {
			line += "/*" // only the last /** may match nothing (path-two-globstars)
		}
	}
	return base, line
}

// findPath returns the first Read or Edit rule of a list that matches one absolute path, or nil.
func (p *Policy) findPath(list Decision, tool, dir, path string) *Rule {
	relativeBases := []string{dir}
	if list != Allow {
		relativeBases = append(relativeBases, p.Folders...) // path-in-additional-folder
	}
	// Walking backwards gathers the exceptions that follow each rule in its file (path-negation).
	var first *Rule
	exceptions := map[*settings.Layer][]pattern.Line{}
	for _, r := range slices.Backward(p.inForce[list]) {
		if r.Tool != tool || r.Content == "" {
			continue
		}
		base, text := p.anchor(r)
		bases, lines := []string{base}, []pattern.Line{pattern.ParseRuleLine(text)}
		if lines[0].Negated {
			exceptions[r.Layer] = append(exceptions[r.Layer], lines[0])
			continue
		}
		if base == "" {
			bases, lines = relativeBases, append(lines, exceptions[r.Layer]...)
		}
		if slices.ContainsFunc(bases, func(base string) bool {
			rel, ok := fspath.Below(base, path)
			return ok && rel != "." && pattern.Covers(lines, filepath.ToSlash(rel))
		}) {
			first = r
		}
	}
	return first
}

// restricts returns a deny or ask rule that matches the file or its target, or nil (path-symlinks).
func (p *Policy) restricts(list Decision, tool string, at place) *Rule {
	for _, path := range at.paths {
		if rule := p.findPath(list, tool, at.dir, path); rule != nil {
			return rule
		}
	}
	return nil
}

// opens returns an allow rule for the file, provided that its target has one too.
func (p *Policy) opens(tool string, at place) (rule *Rule) {
	for _, path := range slices.Backward(at.paths) {
		if rule = p.findPath(Allow, tool, at.dir, path); rule == nil {
			return nil
		}
	}
	return rule
}

// inFolders reports whether both the file and its target are in a working folder.
func (p *Policy) inFolders(at place) bool {
	var folders []string
	for _, folder := range p.Folders {
		folders = append(folders, p.withTarget(folder)...)
	}
	return !slices.ContainsFunc(at.paths, func(path string) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool {
			_, ok := fspath.Below(folder, path)
			return ok
		})
	})
}

// protectedPart returns the protected file or folder that a write would touch, or "" (protected-paths).
func protectedPart(at place) string {
	for _, path := range at.paths {
		path = strings.ToLower(filepath.ToSlash(path))
		if name := filepath.Base(path); slices.Contains(protectedFiles, name) {
			return name
		}
		path = strings.ReplaceAll(path+"/", "/.claude/worktrees/", "/")
		for _, folder := range protectedFolders {
			if strings.Contains(path, "/"+folder+"/") {
				return folder
			}
		}
	}
	return ""
}

var globEscaper = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`)

// pathRules returns the narrowest Read or Edit rules that open a file. They are
// written to mean the same in the project's files and in the user's.
func (p *Policy) pathRules(tool string, at place) []string {
	var rules []string
	for _, path := range at.paths {
		content := "/" + filepath.ToSlash(path[len(filepath.VolumeName(path)):])
		if rel, ok := fspath.Below(at.dir, path); ok && rel != "." {
			content = "./" + filepath.ToSlash(rel)
		} else if rel, ok := fspath.Below(p.config.Paths.Home, path); ok && rel != "." {
			content = "~/" + filepath.ToSlash(rel)
		}
		rules = append(rules, ruleText(tool, globEscaper.Replace(content)))
	}
	return rules
}

var ruleEscaper = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`)

func ruleText(tool, content string) string { return tool + "(" + ruleEscaper.Replace(content) + ")" }

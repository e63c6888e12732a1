package instructions

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// maxEntries is how many files and folders the search for a pattern's match looks at.
const maxEntries = 500_000

// walk visits what lies below root, the shallowest first, by slash-separated
// name. It enters the folders for which visit returns true, and follows no link.
// It reports whether it came to the end, or was done, within limit entries.
func walk(files schema.FS, root string, limit int, visit func(name string, entry fs.DirEntry) (enter bool), done func() bool) (complete bool) {
	for queue := []string{""}; len(queue) > 0 && !done(); queue = queue[1:] {
		entries, _ := files.ReadDir(filepath.Join(root, queue[0])) // what cannot be listed holds nothing
		if limit -= len(entries); limit < 0 {
			return false
		}
		for _, entry := range entries {
			if name := path.Join(queue[0], entry.Name()); entry.Name() != ".git" && visit(name, entry) && entry.IsDir() {
				queue = append(queue, name)
			}
		}
	}
	return true
}

// Folders is [FoldersFS] on the disk.
func Folders(start string, limit int) (folders []string, complete bool) {
	return FoldersFS(schema.FS{}, start, limit)
}

// FoldersFS returns the folders below start that may hold instruction files, in
// order. It looks at the nearest limit files and folders, except installed
// dependencies, and reports whether those were all.
func FoldersFS(files schema.FS, start string, limit int) (folders []string, complete bool) {
	complete = walk(files, start, limit, func(name string, entry fs.DirEntry) bool {
		if dir := path.Dir(name); dir != "." && (entry.Name() == schema.ClaudeDir || resembled(entry.Name()) != "") {
			folders = append(folders, filepath.Join(start, dir))
		}
		return entry.Name() != schema.ClaudeDir && entry.Name() != "node_modules"
	}, func() bool { return false })
	slices.Sort(folders)
	return slices.Compact(folders), complete
}

// foldersAbove returns the folders below start that lead down to the file at path.
func foldersAbove(start, path string) []string {
	var folders []string
	for dir := filepath.Dir(path); dir != start && fspath.Within(start, dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	slices.Reverse(folders)
	return folders
}

// Unmatched returns the patterns of these rules, except negated ones, that match
// no file. It searches each base once, and no further than it must.
func Unmatched(rules []*File) map[*File][]Pattern {
	byBase := map[string][]*Pattern{}
	filesAt := map[string]schema.FS{}
	for _, rule := range rules {
		filesAt[rule.base] = rule.fs
		for i, p := range rule.Patterns {
			if !p.globs[0].Negated {
				byBase[rule.base] = append(byBase[rule.base], &rule.Patterns[i])
			}
		}
	}
	dead := map[*Pattern]bool{}
	for base, patterns := range byBase {
		for _, p := range unmatchedIn(filesAt[base], base, patterns) {
			dead[p] = true
		}
	}
	unmatched := map[*File][]Pattern{}
	for _, rule := range rules {
		for i, p := range rule.Patterns {
			if dead[&rule.Patterns[i]] {
				unmatched[rule] = append(unmatched[rule], p)
			}
		}
	}
	return unmatched
}

func unmatchedIn(files schema.FS, base string, left []*Pattern) []*Pattern {
	complete := walk(files, base, maxEntries, func(name string, entry fs.DirEntry) bool {
		name = strings.ToLower(name)
		left = slices.DeleteFunc(left, func(p *Pattern) bool {
			return slices.ContainsFunc(p.globs, func(g pattern.Line) bool {
				return g.Match(name, !entry.Type().IsRegular()) || entry.Type() == fs.ModeSymlink && leadsInto(g, name)
			})
		})
		return entry.IsDir() && slices.ContainsFunc(left, func(p *Pattern) bool {
			return slices.ContainsFunc(p.globs, func(g pattern.Line) bool { return mayMatchBelow(g, name) })
		})
	}, func() bool { return len(left) == 0 })
	if !complete {
		return nil
	}
	return left
}

// leadsInto reports whether the pattern names this folder outright.
func leadsInto(g pattern.Line, folder string) bool {
	return strings.HasPrefix(g.FixedPrefix(), folder+"/")
}

func mayMatchBelow(g pattern.Line, folder string) bool {
	if leadsInto(g, folder) {
		return true
	}
	return path.Base(folder) != "node_modules" && strings.HasPrefix(folder+"/", g.FixedPrefix())
}

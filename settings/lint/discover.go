package lint

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// Numbers of folders at one depth.
const (
	askGitFrom     = 64   // from this many, it is faster to ask git which of them it ignores
	skipLeavesFrom = 1000 // from this many, looking for links in each slows the search by a third
)

// discover returns the marks below dir, sorted: the .claude and .claude-plugin
// folders that make their parent a project or a plugin. Some may be ignored by git.
//
// Having git list untracked files takes five times as long as listing tracked
// ones, since it looks at every file. So git lists the tracked marks while a walk
// that looks only at folders finds the others.
func (d *driver) discover(dir string) ([]string, error) {
	var listing errgroup.Group
	var states map[string]git.State
	if d.git.Root(dir) != "" && d.files.OnDisk(dir) {
		listing.Go(func() (err error) {
			states, err = git.Tracked(d.ctx, dir, "*"+schema.ClaudeDir+"*")
			return err
		})
	}
	marks, err := d.walk(dir)
	d.git.Fail(listing.Wait())
	d.git.Remember(states)
	for file := range states {
		if mark := markAbove(dir, file); mark != "" && !marks[mark] && d.files.IsDir(mark) {
			marks[mark] = true
		}
	}
	return slices.Sorted(maps.Keys(marks)), err
}

// walk finds marks level by level. It follows no links, and like git it stays
// out of a repository inside another, such as a worktree in .claude/worktrees.
func (d *driver) walk(top string) (map[string]bool, error) {
	marks := map[string]bool{}
	for level := []string{top}; len(level) > 0 && d.ctx.Err() == nil; {
		var next, leaves []string
		for _, dir := range level {
			entries, err := d.files.ReadDir(dir)
			if err != nil && dir == top {
				return marks, err
			} else if err != nil && !textfile.Absent(err) {
				d.unlisted = append(d.unlisted, dir)
			}
			if dir != top && slices.ContainsFunc(entries, isGit) && d.git.Root(filepath.Dir(dir)) != "" {
				continue
			}
			deep, flat := d.splitEntries(dir, entries, marks)
			next, leaves = append(next, deep...), append(leaves, flat...)
		}
		// A mark may be a link, which does not count as a subfolder. In a very large repository, only git's list finds those.
		if len(leaves) < skipLeavesFrom || d.git.Root(top) == "" {
			for _, leaf := range leaves {
				d.addIfMark(marks, filepath.Join(leaf, schema.ClaudeDir))
				d.addIfMark(marks, filepath.Join(leaf, check.PluginDir))
			}
		}
		if len(next) >= askGitFrom {
			excluded := d.git.Excluded(next)
			next = slices.DeleteFunc(next, func(dir string) bool { return excluded[dir] })
		}
		level = next
	}
	return marks, d.ctx.Err()
}

// splitEntries records the marks in dir, and returns its folders: those that may
// have subfolders, and those that are known to have none.
func (d *driver) splitEntries(dir string, entries []fs.DirEntry, marks map[string]bool) (deep, leaves []string) {
	parent, _ := d.files.Stat(dir) // without it, no folder counts as a leaf
	for _, entry := range entries {
		if entry.Type().IsRegular() || isGit(entry) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if d.addIfMark(marks, path); !entry.IsDir() || isStore(path) {
			continue
		}
		if entry.Name() == filepath.Dir(plugin.HooksFile) && d.isBarePlugin(dir) {
			marks[filepath.Join(dir, check.PluginDir)] = true
		}
		if info, err := entry.Info(); err == nil && parent != nil && isLeaf(info, parent) {
			leaves = append(leaves, path)
		} else {
			deep = append(deep, path)
		}
	}
	return deep, leaves
}

func (d *driver) addIfMark(marks map[string]bool, path string) {
	if isMark(path) && d.files.IsDir(path) {
		marks[path] = true
	}
}

// isBarePlugin reports whether a folder is clearly a plugin, although it lacks a manifest.
// Other tools keep a hooks/hooks.json too, mostly in a folder that starts with a dot.
func (d *driver) isBarePlugin(dir string) bool {
	if strings.HasPrefix(filepath.Base(dir), ".") {
		return false
	}
	text, err := d.files.ReadText(filepath.Join(dir, plugin.HooksFile))
	return err == nil && namesPluginRoot(text)
}

// markAbove returns the innermost mark between top and a path, or "". What lies
// in a store has none.
func markAbove(top, path string) string {
	mark := ""
	for ; len(path) > len(top); path = filepath.Dir(path) {
		if isStore(path) {
			return ""
		}
		if mark == "" && isMark(path) {
			mark = path
		}
	}
	return mark
}

func isMark(path string) bool {
	name := filepath.Base(path)
	return name == schema.ClaudeDir || name == check.PluginDir
}

// isStore reports whether path is a folder of installed bundles. Those are
// checked through the handlers that start them.
func isStore(path string) bool {
	parent := filepath.Dir(path)
	if filepath.Base(parent) != schema.ClaudeDir {
		return false
	}
	project := filepath.Dir(parent)
	return path == plugin.ProjectStore(project).Dir || path == plugin.LocalStore(project).Dir
}

func isGit(entry fs.DirEntry) bool { return entry.Name() == ".git" }

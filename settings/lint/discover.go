package lint

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
)

// The folders that mark their parent as a project, and as a plugin or a marketplace.
const (
	projectMark = ".claude"
	pluginMark  = ".claude-plugin"
)

// crowded is the number of folders at one depth from which it pays to ask git
// which of them it ignores.
const crowded = 64

// discover returns the marks below dir, sorted. Some may be ignored by git.
//
// Having git list untracked files takes five times as long as listing tracked
// ones, since it looks at every file. So git lists the tracked marks while a walk
// that looks only at folders finds the others.
func (r *repos) discover(dir string) ([]string, error) {
	tracked := make(chan map[string]git.State, 1)
	inRepo := r.root(dir) != ""
	go func() {
		defer close(tracked)
		if inRepo {
			states, _ := git.Tracked(r.ctx, dir, "*"+projectMark+"*") // without git, the walk is enough
			tracked <- states
		}
	}()
	marks, err := r.walk(dir)
	states := <-tracked
	maps.Copy(r.known, states)
	for file := range states {
		if mark := markAbove(dir, file); mark != "" && !marks[mark] && isFolder(mark) {
			marks[mark] = true
		}
	}
	return slices.Sorted(maps.Keys(marks)), err
}

// walk finds marks level by level. It follows no links, and like git it stays
// out of a repository inside another, such as a worktree in .claude/worktrees.
func (r *repos) walk(top string) (map[string]bool, error) {
	marks := map[string]bool{}
	for level := []string{top}; len(level) > 0 && r.ctx.Err() == nil; {
		var next []string
		for _, dir := range level {
			below, err := r.visit(dir, dir == top, marks)
			if err != nil && dir == top {
				return marks, err
			}
			next = append(next, below...)
		}
		if len(next) >= crowded {
			excluded := r.excluded(next)
			next = slices.DeleteFunc(next, func(dir string) bool { return excluded[dir] })
		}
		level = next
	}
	return marks, r.ctx.Err()
}

// visit notes the marks in dir, and returns the folders in it that are worth listing.
func (r *repos) visit(dir string, top bool, marks map[string]bool) (below []string, err error) {
	entries, err := os.ReadDir(dir)
	if !top && slices.ContainsFunc(entries, isGit) && r.root(filepath.Dir(dir)) != "" {
		return nil, err
	}
	note := func(path string) {
		if isMark(path) && isFolder(path) {
			marks[path] = true
		}
	}
	parent, _ := os.Stat(dir) // without it, no folder counts as a leaf
	for _, entry := range entries {
		if entry.Type().IsRegular() || isGit(entry) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if note(path); !entry.IsDir() || isStore(path) {
			continue
		}
		if info, err := entry.Info(); err != nil || parent == nil || !isLeaf(info, parent) {
			below = append(below, path)
			continue
		}
		// A mark may be a link, which is no subfolder.
		note(filepath.Join(path, projectMark))
		note(filepath.Join(path, pluginMark))
	}
	return below, err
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
	return name == projectMark || name == pluginMark
}

// isStore reports whether path is a folder of installed bundles. Those are
// checked through the handlers that start them.
func isStore(path string) bool {
	name := filepath.Base(path)
	return (name == "hookpkg" || name == "hookpkg.local") && filepath.Base(filepath.Dir(path)) == projectMark
}

func isGit(entry os.DirEntry) bool { return entry.Name() == ".git" }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// within reports whether path is dir or lies below it. Nothing is within "".
func within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return dir != "" && ok && (rest == "" || rest[0] == filepath.Separator)
}

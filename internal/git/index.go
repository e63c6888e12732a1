package git

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hookpkg/hookpkg/internal/fspath"
)

// A State is how the next commit would treat a file.
type State int

// The states.
const (
	Untracked  State = iota
	Ignored          // untracked, and git add skips it
	Removed          // the last commit has it, and the index does not
	Plain            // in the index, without execute bits
	Executable       // in the index, with them
	Linked           // in the index as a symbolic link or a submodule
)

// Tracked reports whether the file is in the index.
func (s State) Tracked() bool { return s >= Plain }

// Indexed returns the state of each tracked file below dir, in the repository
// at root, by its absolute path.
func Indexed(ctx context.Context, root, dir string) (map[string]State, error) {
	name, _ := fspath.Below(root, dir)
	return Tracked(ctx, root, pathspecs([]string{filepath.ToSlash(name)})...)
}

// States returns the state of files in the repository at root, by their absolute
// paths. Under a git hook it sees the index that is about to be committed.
// If all the files are tracked, it starts only one process.
func States(ctx context.Context, root string, files []string) (map[string]State, error) {
	byName := map[string]string{}
	for _, file := range files {
		if name, ok := fspath.Below(root, file); ok {
			byName[filepath.ToSlash(name)] = file
		}
	}
	states := map[string]State{}
	// mark gives a state to each of names that has none yet.
	mark := func(state State, names ...string) {
		for _, name := range names {
			if file, ok := byName[name]; ok {
				states[file] = state
				delete(byName, name)
			}
		}
	}

	entries, err := list(ctx, root, byName, "ls-files", "--stage")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		info, name, _ := strings.Cut(entry, "\t")
		mark(stateOfMode(info), name)
	}

	var group errgroup.Group
	var ignored, removed []string
	group.Go(func() (err error) {
		ignored, err = list(ctx, root, byName, "ls-files", "--others", "--ignored", "--exclude-standard")
		return err
	})
	// This fails before the first commit, when nothing can have been removed.
	removed, _ = list(ctx, root, byName, "diff-index", "--cached", "--name-only", "--no-renames", "--diff-filter=D", "HEAD")
	if err := group.Wait(); err != nil {
		return nil, err
	}
	mark(Removed, removed...)
	mark(Ignored, ignored...)
	return states, nil
}

func stateOfMode(entry string) State {
	switch mode, _, _ := strings.Cut(entry, " "); mode {
	case "100644":
		return Plain
	case "100755":
		return Executable
	}
	return Linked
}

// list runs a git command that lists paths, on at least the named files.
func list(ctx context.Context, root string, names map[string]string, command string, args ...string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	args = slices.Concat([]string{command, "-z"}, args, []string{"--"}, pathspecs(slices.Collect(maps.Keys(names))))
	out, err := Output(ctx, root, args...)
	return strings.Split(string(out), "\x00"), err
}

// pathspecs returns a few pathspecs that cover names. Git tries each on every
// file, so a long list of names is replaced by their folders.
func pathspecs(names []string) []string {
	const limit = 64
	for len(names) > limit {
		for i, name := range names {
			names[i] = path.Dir(name)
		}
		slices.Sort(names)
		names = slices.Compact(names)
	}
	for i, name := range names {
		names[i] = ":(literal)" + name
	}
	return names
}

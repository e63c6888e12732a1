// Package gitstate caches what git says about files during one run of lint.
package gitstate

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
)

// Cache remembers what git says about files during one run, since each question
// costs a process that reads the whole index. Outside a repository, and where
// git is absent or fails, every file counts as untracked.
type Cache struct {
	ctx   context.Context
	known map[string]git.State
	roots map[string]string         // by folder
	ahead chan map[string]git.State // what lookAhead finds; nil once it is taken
}

// New returns an empty cache, which runs git until ctx ends.
func New(ctx context.Context) *Cache {
	return &Cache{ctx: ctx, known: map[string]git.State{}, roots: map[string]string{}}
}

// Prefetch asks about the files below dir while the caller goes on, since one
// git process takes about as long as all the rest of a small run.
func (r *Cache) Prefetch(dir string) {
	root := r.Root(dir)
	if root == "" || !fspath.IsFolder(dir) {
		return
	}
	ahead := make(chan map[string]git.State, 1)
	r.ahead = ahead
	go func() {
		states, _ := git.Indexed(r.ctx, root, dir)
		ahead <- states
	}()
}

// Remember records states that the caller has asked git for.
func (r *Cache) Remember(states map[string]git.State) { maps.Copy(r.known, states) }

// States returns the state of each of the files, which have absolute paths.
func (r *Cache) States(files []string) map[string]git.State {
	if r.ahead != nil && len(files) > 0 {
		maps.Copy(r.known, <-r.ahead)
		r.ahead = nil
	}
	var unknown []string
	for _, file := range files {
		if _, ok := r.known[file]; !ok {
			r.known[file], unknown = git.Untracked, append(unknown, file)
		}
	}
	for root, files := range r.byRoot(unknown) {
		states, _ := git.States(r.ctx, root, files)
		maps.Copy(r.known, states)
	}
	states := make(map[string]git.State, len(files))
	for _, file := range files {
		states[file] = r.known[file]
	}
	return states
}

// Ignored returns those of the files that git ignores.
func (r *Cache) Ignored(files []string) map[string]bool {
	var doubtful []string
	for _, file := range files {
		if !r.known[file].Tracked() {
			doubtful = append(doubtful, file)
		}
	}
	ignored := map[string]bool{}
	for file, state := range r.States(slices.Collect(maps.Keys(r.Excluded(doubtful)))) {
		ignored[file] = !state.Tracked()
	}
	return ignored
}

// Excluded returns those of the paths that an ignore pattern covers, tracked or not.
func (r *Cache) Excluded(paths []string) map[string]bool {
	all := map[string]bool{}
	for root, paths := range r.byRoot(paths) {
		excluded, _ := git.Excluded(r.ctx, root, paths)
		maps.Copy(all, excluded)
	}
	return all
}

func (r *Cache) byRoot(paths []string) map[string][]string {
	byRoot := map[string][]string{}
	for _, path := range paths {
		if root := r.Root(filepath.Dir(path)); root != "" {
			byRoot[root] = append(byRoot[root], path)
		}
	}
	return byRoot
}

// Root returns the repository that holds a folder, or "".
func (r *Cache) Root(dir string) string {
	root, ok := r.roots[dir]
	if !ok {
		root = git.Root(dir)
		r.roots[dir] = root
	}
	return root
}

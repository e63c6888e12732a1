package lint

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
)

// repos remembers what git says about files during one run, since each question
// costs a process that reads the whole index. Outside a repository, and where
// git is absent or fails, every file counts as untracked.
type repos struct {
	ctx   context.Context
	known map[string]git.State
	roots map[string]string         // by folder
	ahead chan map[string]git.State // what lookAhead finds; nil once it is taken
}

func newRepos(ctx context.Context) *repos {
	return &repos{ctx: ctx, known: map[string]git.State{}, roots: map[string]string{}}
}

// lookAhead asks about the files below dir while the caller goes on, since one
// git process takes about as long as all the rest of a small run.
func (r *repos) lookAhead(dir string) {
	root := r.root(dir)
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

// states returns the state of each of the files, which have absolute paths.
func (r *repos) states(files []string) map[string]git.State {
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

// ignored returns those of the files that git ignores.
func (r *repos) ignored(files []string) map[string]bool {
	var doubtful []string
	for _, file := range files {
		if !r.known[file].Tracked() {
			doubtful = append(doubtful, file)
		}
	}
	ignored := map[string]bool{}
	for file, state := range r.states(slices.Collect(maps.Keys(r.excluded(doubtful)))) {
		ignored[file] = !state.Tracked()
	}
	return ignored
}

// excluded returns those of the paths that an ignore pattern covers, tracked or not.
func (r *repos) excluded(paths []string) map[string]bool {
	all := map[string]bool{}
	for root, paths := range r.byRoot(paths) {
		excluded, _ := git.Excluded(r.ctx, root, paths)
		maps.Copy(all, excluded)
	}
	return all
}

func (r *repos) byRoot(paths []string) map[string][]string {
	byRoot := map[string][]string{}
	for _, path := range paths {
		if root := r.root(filepath.Dir(path)); root != "" {
			byRoot[root] = append(byRoot[root], path)
		}
	}
	return byRoot
}

// root returns the repository that holds a folder, or "".
func (r *repos) root(dir string) string {
	root, ok := r.roots[dir]
	if !ok {
		root = git.Root(dir)
		r.roots[dir] = root
	}
	return root
}

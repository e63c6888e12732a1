// Package gitstate caches what git says about files during one run of lint.
package gitstate

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// Cache remembers what git says about files during one run, since each question
// costs a process that reads the whole index. Outside a repository, and where
// git is absent or fails, every file counts as untracked; [Cache.Err] tells the two apart.
type Cache struct {
	ctx   context.Context
	files vfs.FS
	known map[string]git.State
	roots map[string]string         // by folder
	ahead chan map[string]git.State // what lookAhead finds; nil once it is taken
	err   error
}

// New returns an empty cache, which runs git until ctx ends.
func New(ctx context.Context, files vfs.FS) *Cache {
	return &Cache{ctx: ctx, files: files, known: map[string]git.State{}, roots: map[string]string{}}
}

// Prefetch asks about the files below dir while the caller goes on, since one
// git process takes about as long as all the rest of a small run.
func (c *Cache) Prefetch(dir string) {
	root := c.Root(dir)
	if root == "" || !c.files.OnDisk(root) || !c.files.IsDir(dir) {
		return
	}
	ahead := make(chan map[string]git.State, 1)
	c.ahead = ahead
	go func() {
		states, _ := git.Indexed(c.ctx, root, dir) // a failure shows when States asks again
		ahead <- states
	}()
}

// Err returns the first failure of git, after which the answers may be wrong.
func (c *Cache) Err() error { return c.err }

// Fail records the outcome of a question that git was asked. A nil error is none.
func (c *Cache) Fail(err error) { c.err = cmp.Or(c.err, err) }

// Remember records states that the caller has asked git for.
func (c *Cache) Remember(states map[string]git.State) { maps.Copy(c.known, states) }

// States returns the state of each of the files, which have absolute paths.
func (c *Cache) States(files []string) map[string]git.State {
	if c.ahead != nil && len(files) > 0 {
		maps.Copy(c.known, <-c.ahead)
		c.ahead = nil
	}
	var unknown []string
	for _, file := range files {
		if _, ok := c.known[file]; !ok {
			c.known[file], unknown = git.Untracked, append(unknown, file)
		}
	}
	for root, files := range c.byRoot(unknown) {
		maps.Copy(c.known, c.ask(root, files))
	}
	states := make(map[string]git.State, len(files))
	for _, file := range files {
		states[file] = c.known[file]
	}
	return states
}

// ask returns the states of some files of one repository.
func (c *Cache) ask(root string, files []string) map[string]git.State {
	if c.files.OnDisk(root) {
		states, err := git.States(c.ctx, root, files)
		c.Fail(err)
		return states
	}
	// A commit stands in for the work tree, and today's index says nothing about it.
	states := map[string]git.State{}
	for _, file := range files {
		switch info, err := c.files.Lstat(file); {
		case err != nil:
		case info.Mode()&0o111 != 0:
			states[file] = git.Executable
		default:
			states[file] = git.Plain
		}
	}
	return states
}

// Ignored returns those of the files that git ignores.
func (c *Cache) Ignored(files []string) map[string]bool {
	var doubtful []string
	for _, file := range files {
		if !c.known[file].Tracked() {
			doubtful = append(doubtful, file)
		}
	}
	ignored := map[string]bool{}
	for file, state := range c.States(slices.Collect(maps.Keys(c.Excluded(doubtful)))) {
		ignored[file] = !state.Tracked()
	}
	return ignored
}

// Excluded returns those of the paths that an ignore pattern covers, tracked or not.
func (c *Cache) Excluded(paths []string) map[string]bool {
	all := map[string]bool{}
	for root, paths := range c.byRoot(paths) {
		if c.files.OnDisk(root) {
			excluded, err := git.Excluded(c.ctx, root, paths)
			c.Fail(err)
			maps.Copy(all, excluded)
		}
	}
	return all
}

func (c *Cache) byRoot(paths []string) map[string][]string {
	byRoot := map[string][]string{}
	for _, path := range paths {
		if root := c.Root(filepath.Dir(path)); root != "" {
			byRoot[root] = append(byRoot[root], path)
		}
	}
	return byRoot
}

// Root returns the repository that holds a folder, or "".
func (c *Cache) Root(dir string) string {
	root, ok := c.roots[dir]
	if !ok {
		if root = git.Root(dir); !c.files.OnDisk(dir) && c.files.OnDisk(root) {
			root = "" // a bundle in memory is no part of the repository around its path
		}
		c.roots[dir] = root
	}
	return root
}

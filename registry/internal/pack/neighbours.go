package pack

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/registry/internal/rewrite"
)

// takeNeighbours adds what the files taken so far may load. A folder that is
// named for hooks is packed whole. From any other, only what a script mentions is.
func (c *collector) takeNeighbours(ctx context.Context) {
	var folders []string
	for len(c.pending) > 0 && c.err == nil {
		file := c.pending[0]
		c.pending = c.pending[1:]
		folder := c.hooksFolder(file)
		if packed, ok := c.files[c.inBundle(file)]; !ok {
			folder = file
		} else if command.LanguageOf(file, packed.Content) != "" {
			c.takeReferenced(file, string(packed.Content))
		}
		if folder != "" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
			c.takeFolder(ctx, folder, file, func(file string) bool { return !c.unpacked[file] && !isHookTest(file) })
		}
	}
}

// takeFolder takes the files below a folder that wanted accepts. What git
// ignores is left out, unless it ignores the file that led here as well.
func (c *collector) takeFolder(ctx context.Context, folder, lead string, wanted func(file string) bool) {
	files := slices.DeleteFunc(c.filesBelow(folder), func(file string) bool { return c.decided[file] || !wanted(file) })
	var states map[string]git.State
	if root := git.Root(folder); root != "" && len(files) > 0 {
		var err error
		if states, err = git.States(ctx, root, append([]string{lead}, files...)); err != nil && c.err == nil {
			c.err = fmt.Errorf("cannot tell which files in %s git ignores, and those must not be published: %w", folder, err)
		}
	}
	for _, file := range files {
		if states[file] == git.Ignored && states[lead] != git.Ignored {
			c.skip(file, "git ignores it")
		} else {
			c.take(file)
		}
	}
}

// filesBelow lists a folder, except for caches and what must not be published.
func (c *collector) filesBelow(folder string) (files []string) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, d fs.DirEntry, err error) error {
		file := filepath.Join(folder, name)
		switch {
		case err != nil || name == ".":
			return err
		case d.IsDir() && (isCache(d.Name()) || c.decided[file]):
			return fs.SkipDir
		case d.IsDir():
			if err := checkPackable(file); err != nil {
				c.skip(file, err)
				return fs.SkipDir
			}
		case slices.Contains([]string{".DS_Store", ".gitignore", ".gitattributes"}, d.Name()):
		case d.Type() == fs.ModeSymlink && !c.decided[file] && !c.mayFollow(file, folder):
			c.skip(file, "it is a symbolic link that is broken or points outside the project")
		default:
			files = append(files, file)
		}
		return nil
	})
	if c.err == nil && !textfile.Absent(err) {
		c.err = err
	}
	return files
}

func isCache(folder string) bool {
	return folder == "__pycache__" || folder == ".git" || strings.HasPrefix(folder, ".") && strings.HasSuffix(folder, "cache")
}

// mayFollow reports whether a link leads to a script, or stays within the
// folder or the project. A link to a folder around itself would never end.
func (c *collector) mayFollow(link, folder string) bool {
	target, err := disk.Resolve(link)
	if err != nil || realWithin(filepath.Dir(link), target) {
		return false
	}
	return shell.ByExtension(target) != "" || realWithin(target, folder) || c.project != "" && realWithin(target, c.project)
}

func realWithin(file, folder string) bool {
	file, fileErr := safefile.RealPath(file)
	folder, folderErr := safefile.RealPath(folder)
	_, inside := fspath.Below(folder, file)
	return fileErr == nil && folderErr == nil && inside
}

// takeReferenced takes the files beside a script that it names or imports, and
// the scripts that it reaches through "../".
func (c *collector) takeReferenced(script, text string) {
	dir, refs := filepath.Dir(script), rewrite.ReferencesIn(script, text)
	for _, rel := range refs.Upward {
		if file := filepath.Join(dir, rel); disk.Exists(file) && c.inClaudeFolder(file) && !c.isExternal(file) {
			c.take(file)
		}
	}
	base, _ := c.split(script)
	for _, entry := range c.loadableIn(dir) {
		if refs.Loads(entry.Name(), entry.IsDir(), dir == base) {
			c.take(filepath.Join(dir, entry.Name()))
		}
	}
}

// loadableIn returns the entries of a folder that a mention would take.
func (c *collector) loadableIn(dir string) []fs.DirEntry {
	if _, listed := c.loadable[dir]; !listed {
		entries, err := disk.ReadDir(dir)
		c.err = cmp.Or(c.err, err)
		c.loadable[dir] = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !c.loadsByName(filepath.Join(dir, entry.Name())) })
	}
	return c.loadable[dir]
}

// loadsByName reports whether a mention is needed, and enough, to take a file.
// The rest of a hooks folder is left to takeFolder, which asks git.
func (c *collector) loadsByName(file string) bool {
	return !c.isExternal(file) && (c.unpacked[file] || c.hooksFolder(file) == "")
}

// Package tree lists the files of a source and copies a bundle's out of it. The
// source is mounted with [vfs.FS.Mount], so no link leads out of it.
package tree

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// The modes of a file: as in git, there are no others.
const (
	Plain      fs.FileMode = 0o644
	Executable fs.FileMode = 0o755
	Link                   = fs.ModeSymlink
)

// A Tree is the files of a source. Its paths are slash-separated, and "." is its root.
type Tree struct {
	files map[string]vfs.File
	names []string // of files, sorted
	fs    vfs.FS   // has the files in root
	root  string
}

// New returns a tree of files, by their paths. A folder among them is a submodule.
func New(files map[string]vfs.File) *Tree {
	t := &Tree{files: files, names: slices.Sorted(maps.Keys(files)), root: MountPoint()}
	// A crafted commit can name "a/../b", which must not take the place of "b".
	valid := maps.Clone(files)
	maps.DeleteFunc(valid, func(name string, _ vfs.File) bool { return !fs.ValidPath(name) })
	t.fs = vfs.FS{}.Mount(t.root, valid)
	return t
}

// Mounted returns a file system that has nothing but the tree, and the path of name in it.
func (t *Tree) Mounted(name string) (vfs.FS, string) {
	return t.fs.Hide(func(path string) bool { return !fspath.Within(t.root, path) }), filepath.Join(t.root, name)
}

// MountPoint returns the absolute path at which files in memory are mounted.
func MountPoint() string {
	return filepath.Join(filepath.VolumeName(os.TempDir())+string(filepath.Separator), "hookpkg-bundle")
}

// below returns the paths at any depth in a folder that is named without links.
func (t *Tree) below(dir string) []string {
	if dir == "." {
		return t.names
	}
	start, _ := slices.BinarySearch(t.names, dir+"/")
	end, _ := slices.BinarySearch(t.names, dir+string('/'+1))
	return t.names[start:end]
}

// resolve follows the links in name. It fails where they leave the tree or lead nowhere.
func (t *Tree) resolve(name string) (string, bool) {
	if !filepath.IsLocal(name) {
		return "", false
	}
	full, err := t.fs.Resolve(filepath.Join(t.root, name))
	if err != nil {
		return "", false
	}
	rel, err := filepath.Rel(t.root, full)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && !t.files[rel].Mode.IsDir()
}

// IsFile reports whether name leads to a file.
func (t *Tree) IsFile(name string) bool {
	resolved, ok := t.resolve(name)
	_, listed := t.files[resolved]
	return ok && listed
}

// IsDir reports whether name leads to a folder.
func (t *Tree) IsDir(name string) bool {
	_, ok := t.resolve(name)
	return ok && !t.IsFile(name)
}

// SubmoduleOf returns the submodule that name is or is in, or "".
func (t *Tree) SubmoduleOf(name string) string {
	for ; fs.ValidPath(name) && name != "."; name = path.Dir(name) {
		if t.files[name].Mode.IsDir() {
			return name
		}
	}
	return ""
}

// List returns the paths of the files and links at any depth in dir, relative to dir.
func (t *Tree) List(dir string) (names []string) {
	if resolved, ok := t.resolve(dir); ok {
		for _, name := range t.below(resolved) {
			names = append(names, Relative(resolved, name))
		}
	}
	return names
}

// ReadText reads a file that is to be parsed, within the size limit for such files.
func (t *Tree) ReadText(name string) (*textfile.File, error) {
	if !t.IsFile(name) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	raw, err := t.fs.ReadFile(filepath.Join(t.root, name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, textfile.Cause(err))
	}
	return textfile.Decode(name, raw), nil
}

// Relative returns the path from dir of a name inside it.
func Relative(dir, name string) string {
	switch dir {
	case ".":
		return name
	case name:
		return "."
	}
	return name[len(dir)+1:]
}

// Within reports whether name is dir, or is inside it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

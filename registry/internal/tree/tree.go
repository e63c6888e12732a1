// Package tree reads the files of a source, be it a commit, a folder or
// embedded, and never follows a link out of it.
package tree

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// The modes of a file: as in git, there are no others.
const (
	Plain      fs.FileMode = 0o644
	Executable fs.FileMode = 0o755
	Link                   = fs.ModeSymlink
	submodule              = fs.ModeDir
)

const (
	maxLinks      = 40 // in one path, as in the kernel
	maxLinkTarget = 4096
)

type entry struct {
	path   string
	mode   fs.FileMode
	size   int64
	object string // in a commit
	target string // of a link
}

// A Tree is the listing of a source. Its paths are slash-separated, and "." is its root.
type Tree struct {
	entries []entry // sorted by path
	read    func(entry) ([]byte, error)
}

func newTree(entries []entry, read func(entry) ([]byte, error)) (*Tree, error) {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path })
	for i, e := range entries {
		if e.mode == Link && e.size <= maxLinkTarget {
			target, err := read(e)
			if err != nil {
				return nil, err
			}
			entries[i].target = string(target)
		}
	}
	return &Tree{entries: entries, read: read}, nil
}

// search returns the index of the first entry at or after name.
func (t *Tree) search(name string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, name, func(e entry, name string) int { return strings.Compare(e.path, name) })
}

func (t *Tree) lookup(name string) (entry, bool) {
	if i, ok := t.search(name); ok {
		return t.entries[i], true
	}
	return entry{}, false
}

// below returns the entries at any depth in a folder that is named without links.
func (t *Tree) below(dir string) []entry {
	if dir == "." {
		return t.entries
	}
	start, _ := t.search(dir + "/")
	end, _ := t.search(dir + string('/'+1))
	return t.entries[start:end]
}

// resolve follows the links in name. It fails where they leave the tree or lead nowhere.
func (t *Tree) resolve(name string) (string, bool) {
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		rest = rest[1:]
		e, isFile := t.lookup(next)
		switch {
		case e.mode == Link:
			if links++; links > maxLinks || e.target == "" || path.IsAbs(e.target) {
				return "", false
			}
			rest = append(strings.Split(e.target, "/"), rest...)
		case isFile && len(rest) == 0 && e.mode != submodule, len(t.below(next)) > 0 && next != "..":
			at = next
		default:
			return "", false
		}
	}
	return at, true
}

func (t *Tree) file(name string) (entry, bool) {
	resolved, _ := t.resolve(name)
	return t.lookup(resolved)
}

// IsFile reports whether name leads to a file.
func (t *Tree) IsFile(name string) bool {
	_, ok := t.file(name)
	return ok
}

// IsDir reports whether name leads to a folder.
func (t *Tree) IsDir(name string) bool {
	_, ok := t.resolve(name)
	return ok && !t.IsFile(name)
}

// List returns the paths of the files and links at any depth in dir, from there.
func (t *Tree) List(dir string) []string {
	resolved, ok := t.resolve(dir)
	if !ok {
		return nil
	}
	var names []string
	for _, e := range t.below(resolved) {
		names = append(names, Relative(resolved, e.path))
	}
	return names
}

// ReadText reads a file that is to be parsed, within the limit for those.
func (t *Tree) ReadText(name string) (*textfile.File, error) {
	e, ok := t.file(name)
	switch {
	case !ok:
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	case e.size > textfile.MaxSize:
		return nil, fmt.Errorf("%s: %w", name, textfile.ErrTooLarge)
	}
	raw, err := t.read(e)
	if err != nil {
		return nil, err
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

// Within reports whether name is dir, or lies inside it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

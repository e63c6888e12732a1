package vfs

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// The bounds that Linux puts on links.
const (
	maxLinks      = 40
	maxLinkTarget = 4096
)

// A layer is files in memory on top of another layer. The nil layer is the disk.
// Except for resolve, its methods take paths that lead through no link.
type layer struct {
	below *layer
	root  string // for a mount, the folder in which nothing shows from below
	nodes map[string]*node
}

func (l *layer) add(path string, file File) {
	file.Mode = cmp.Or(file.Mode, fileMode)
	n := l.place(path)
	n.file, n.implied = file, false
}

// place returns the node at path, which starts as a folder, as do those above it.
func (l *layer) place(path string) *node {
	n := l.nodes[path]
	if n == nil {
		n = &node{file: File{Mode: dirMode}, name: filepath.Base(path), implied: true}
		l.nodes[path] = n
		if dir := filepath.Dir(path); dir != path {
			parent := l.place(dir)
			parent.children = append(parent.children, n)
		}
	}
	return n
}

// holder returns the layer that decides what is at path.
func (l *layer) holder(path string) *layer {
	if l == nil {
		return nil
	}
	n := l.nodes[path]
	if fspath.Within(l.root, path) || n != nil && !n.implied {
		return l
	}
	if n != nil {
		if info, err := l.below.lstat(path); err != nil || !info.IsDir() {
			return l
		}
	}
	return l.below.holder(path)
}

// find returns what is at path in memory, or nil if that is for the disk to say.
func (l *layer) find(path string) (*node, error) {
	if l = l.holder(path); l == nil {
		return nil, nil
	}
	if n := l.nodes[path]; n != nil && !n.file.Removed {
		return n, nil
	}
	return nil, fs.ErrNotExist
}

func (l *layer) lstat(path string) (fs.FileInfo, error) {
	switch n, err := l.find(path); {
	case err != nil:
		return nil, err
	case n != nil:
		return n, nil
	}
	return os.Lstat(path)
}

func (l *layer) readlink(path string) (string, error) {
	n, err := l.find(path)
	switch {
	case err != nil:
		return "", err
	case n == nil:
		return os.Readlink(path)
	case n.Mode()&fs.ModeSymlink == 0:
		return "", syscall.EINVAL
	case n.Size() == 0 || n.Size() > maxLinkTarget:
		return "", fs.ErrNotExist
	}
	target, err := n.content()
	return filepath.FromSlash(string(target)), err
}

func (l *layer) open(path string) (io.ReadCloser, error) {
	n, err := l.find(path)
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		return openOnDisk(path)
	case n.IsDir():
		return nil, textfile.ErrFolder
	}
	data, err := n.content()
	return io.NopCloser(bytes.NewReader(data)), err
}

func (l *layer) readDir(path string) ([]fs.DirEntry, error) {
	if l == nil {
		return os.ReadDir(path)
	}
	n, mounted := l.nodes[path], fspath.Within(l.root, path)
	if n == nil && !mounted {
		return l.below.readDir(path)
	}
	if n == nil || !n.IsDir() {
		return nil, syscall.ENOTDIR
	}
	var entries []fs.DirEntry
	for _, child := range n.children {
		if info, err := l.lstat(filepath.Join(path, child.name)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	if !mounted {
		below, err := l.below.readDir(path)
		if err != nil && !textfile.Absent(err) {
			return nil, err
		}
		entries = append(entries, slices.DeleteFunc(below, func(entry fs.DirEntry) bool {
			return l.nodes[filepath.Join(path, entry.Name())] != nil
		})...)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// resolve follows the links in path, the last part's only if follow is set.
// With an error it still returns where the file would be.
func (l *layer) resolve(path string, follow bool) (string, error) {
	resolved, rest := split(path)
	confined := "" // the mount that a link has been followed in
	for links := 0; len(rest) > 0; {
		dir := resolved
		resolved, rest = filepath.Join(dir, rest[0]), rest[1:]
		if confined != "" && !fspath.Within(confined, resolved) {
			return path, fs.ErrNotExist
		}
		info, err := l.lstat(resolved)
		isLink := err == nil && info.Mode()&fs.ModeSymlink != 0
		if err == nil && !isLink && !info.IsDir() && len(rest) > 0 {
			err = syscall.ENOTDIR
		}
		if err != nil {
			return filepath.Join(append([]string{resolved}, rest...)...), err
		}
		if !isLink || !follow && len(rest) == 0 {
			continue
		}
		if links++; links > maxLinks {
			return path, syscall.ELOOP
		}
		target, err := l.readlink(resolved)
		if err != nil {
			return path, err
		}
		if holder := l.holder(resolved); holder != nil {
			confined = cmp.Or(confined, holder.root)
		}
		start, parts := split(target)
		if start != "" && confined != "" {
			return path, fs.ErrNotExist
		}
		resolved, rest = cmp.Or(start, dir), append(parts, rest...)
	}
	return resolved, nil
}

// split returns the root of a path, which is "" for a relative one, and its parts.
func split(path string) (root string, parts []string) {
	root = filepath.VolumeName(path)
	rest := filepath.ToSlash(path[len(root):])
	if strings.HasPrefix(rest, "/") {
		root += string(filepath.Separator)
	}
	return root, strings.FieldsFunc(rest, func(r rune) bool { return r == '/' })
}

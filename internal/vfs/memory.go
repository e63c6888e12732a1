package vfs

import (
	"io/fs"
	"path/filepath"
	"time"
)

// A File is a file in memory.
type File struct {
	// Mode holds the permission bits, or is fs.ModeSymlink or fs.ModeDir. Zero
	// keeps the mode of the file that this one replaces, and is otherwise 0644.
	Mode fs.FileMode
	Data []byte // the content, or the target of a link

	// Load, if set, gets the Data of Size bytes each time that it is needed.
	Load func() ([]byte, error)
	Size int64

	Removed bool // the file does not exist, whatever lies below
}

// Overlay returns f with these files, by absolute path, in place of its own. As
// with a write, a path that is a link stands for the link's target.
func (f FS) Overlay(files map[string]File) FS {
	if len(files) == 0 {
		return f
	}
	below := f.top
	f.top = &layer{below: below, nodes: map[string]*node{}}
	for path, file := range files {
		resolved, _ := below.resolve(path, !file.Removed && file.Mode.IsRegular())
		if info, err := below.lstat(resolved); file.Mode == 0 && err == nil {
			file.Mode = info.Mode().Perm()
		}
		f.top.add(resolved, file)
	}
	return f
}

// Mount returns f with a folder that holds only these files, by their
// slash-separated paths in it. The folder need not exist in f. A link that
// leaves it leads nowhere, so other people's files cannot expose the user's.
func (f FS) Mount(dir string, files map[string]File) FS {
	root, _ := f.top.resolve(dir, true)
	f.top = &layer{below: f.top, root: root, nodes: map[string]*node{}}
	f.top.add(root, File{Mode: dirMode})
	for name, file := range files {
		if name = filepath.FromSlash(name); filepath.IsLocal(name) && filepath.Clean(name) != "." {
			f.top.add(filepath.Join(root, name), file)
		}
	}
	return f
}

const (
	fileMode = 0o644
	dirMode  = fs.ModeDir | 0o755
)

// A node is a File in its place. It is its own fs.FileInfo.
type node struct {
	file     File
	name     string
	children []*node
	implied  bool // a folder that is only there for what lies in it
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return max(n.file.Size, int64(len(n.file.Data))) }
func (n *node) Mode() fs.FileMode  { return n.file.Mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.file.Mode.IsDir() }
func (n *node) Sys() any           { return nil }

func (n *node) content() ([]byte, error) {
	if n.file.Load != nil {
		return n.file.Load()
	}
	return n.file.Data, nil
}

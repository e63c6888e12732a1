// Package vfs is where bytes come from: the disk, unsaved or planned changes on
// top of it, a git commit, or a bundle in memory. Code that reads through an
// [FS] works on all of them alike.
package vfs

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// An FS is a read-only view of files, by their absolute paths in the form of the
// operating system. The zero FS is the disk. An FS is safe for concurrent use.
type FS struct {
	top    *layer
	hidden func(path string) bool
	reader textfile.Reader
}

// OnDisk reports whether path is the disk's own, so that git and other programs
// see the same file as f does.
func (f FS) OnDisk(path string) bool {
	if f.top == nil {
		return true
	}
	resolved, _ := f.top.resolve(path, true)
	return f.top.holder(resolved) == nil
}

// Hide returns f without the files for which hidden is true. It is asked about
// each path as the caller wrote it, before links are followed.
func (f FS) Hide(hidden func(path string) bool) FS {
	before := f.hidden
	f.hidden = func(path string) bool { return hidden(path) || before != nil && before(path) }
	return f
}

// WithReader returns f with ReadText answered by read, unless that is nil.
func (f FS) WithReader(read textfile.Reader) FS {
	if read != nil {
		f.reader = read
	}
	return f
}

// Stat describes what path leads to.
func (f FS) Stat(path string) (fs.FileInfo, error) {
	return at(f, "stat", path, true, os.Stat, (*layer).lstat)
}

// Lstat is Stat, but describes a link itself.
func (f FS) Lstat(path string) (fs.FileInfo, error) {
	return at(f, "lstat", path, false, os.Lstat, (*layer).lstat)
}

// Readlink returns the target of a link.
func (f FS) Readlink(path string) (string, error) {
	return at(f, "readlink", path, false, os.Readlink, (*layer).readlink)
}

// Resolve returns path without links in it. What it leads to must exist.
func (f FS) Resolve(path string) (string, error) {
	return at(f, "resolve", path, true, filepath.EvalSymlinks, func(_ *layer, resolved string) (string, error) { return resolved, nil })
}

// Open opens a file of any size. It waits on a named pipe, which ReadFile does not.
func (f FS) Open(path string) (io.ReadCloser, error) {
	return at(f, "open", path, true, openOnDisk, (*layer).open)
}

// ReadDir returns the entries of a folder, sorted by name.
func (f FS) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := at(f, "readdir", path, true, os.ReadDir, (*layer).readDir)
	visible := entries[:0]
	for _, entry := range entries {
		if f.hidden == nil || !f.hidden(filepath.Join(path, entry.Name())) {
			visible = append(visible, entry)
		}
	}
	return visible, err
}

// at does one operation. Without layers the system follows the links itself,
// which takes one call instead of one for each part of the path.
func at[T any](f FS, op, path string, follow bool, onDisk func(string) (T, error), inLayer func(*layer, string) (T, error)) (result T, err error) {
	switch {
	case f.hidden != nil && f.hidden(path):
		err = fs.ErrNotExist
	case f.top == nil:
		return onDisk(path)
	default:
		var resolved string
		if resolved, err = f.top.resolve(path, follow); err == nil {
			result, err = inLayer(f.top, resolved)
		}
	}
	if err != nil {
		err = &fs.PathError{Op: op, Path: path, Err: textfile.Cause(err)}
	}
	return result, err
}

func openOnDisk(path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return file, nil
}

package vfs

import (
	"os"
	"path/filepath"
)

// For the questions in this file, a path that cannot be examined counts as
// absent. Whoever reads it next reports why.

// Exists reports whether the joined path leads to something, through any links.
func (f FS) Exists(elem ...string) bool {
	_, err := f.Stat(filepath.Join(elem...))
	return err == nil
}

// Occupied is Exists, but a link counts even if it leads nowhere.
func (f FS) Occupied(elem ...string) bool {
	_, err := f.Lstat(filepath.Join(elem...))
	return err == nil
}

// IsFile reports whether path leads to something other than a folder.
func (f FS) IsFile(path string) bool {
	info, err := f.Stat(path)
	return err == nil && !info.IsDir()
}

// IsDir reports whether path leads to a folder.
func (f FS) IsDir(path string) bool {
	info, err := f.Stat(path)
	return err == nil && info.IsDir()
}

// Same reports whether two paths are equal, or lead to one file.
func (f FS) Same(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := f.Stat(a)
	infoB, errB := f.Stat(b)
	if errA != nil || errB != nil {
		return false
	}
	if inMemory, ok := infoA.(*node); ok {
		return inMemory == infoB
	}
	return os.SameFile(infoA, infoB)
}

// Real returns path with its links resolved, or unchanged if it leads nowhere.
func (f FS) Real(path string) string {
	if resolved, err := f.Resolve(path); err == nil {
		return resolved
	}
	return path
}

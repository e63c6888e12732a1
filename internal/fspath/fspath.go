// Package fspath answers small questions about paths. One that cannot be
// looked at counts as absent; whoever reads it next reports why.
package fspath

import (
	"os"
	"path/filepath"
	"strings"
)

// Exists reports whether the joined path leads to something, through any links.
func Exists(elem ...string) bool {
	_, err := os.Stat(filepath.Join(elem...))
	return err == nil
}

// Taken is Exists, but a link counts even if it leads nowhere.
func Taken(elem ...string) bool {
	_, err := os.Lstat(filepath.Join(elem...))
	return err == nil
}

// IsFile reports whether path leads to something other than a folder.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// IsFolder reports whether path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Same reports whether two paths are equal, or lead to one file.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Real returns path with its links resolved, or as it is if it leads nowhere.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Within reports whether path is dir or lies below it, by their clean names
// alone. Nothing is within "".
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(filepath.Clean(path), strings.TrimSuffix(dir, string(filepath.Separator)))
	return dir != "" && ok && (rest == "" || rest[0] == filepath.Separator)
}

// Below returns the way from dir down to path, and whether there is one.
func Below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, dir != "" && err == nil && filepath.IsLocal(rel)
}

// Package fspath compares paths by their names, without looking at any file.
package fspath

import (
	"path/filepath"
	"strings"
)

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

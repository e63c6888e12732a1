// Package templates holds what hookpkg writes into a project: the built-in
// bundles, and the scaffolds of new hooks.
package templates

import (
	"bytes"
	"embed"
	"io/fs"
	"slices"
)

//go:embed all:bundles
var bundles embed.FS

// Bundles returns the names of the built-in bundles, sorted.
func Bundles() []string {
	entries, _ := bundles.ReadDir("bundles") // The folder is compiled in.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Bundle returns the files of a built-in bundle, which is an ordinary plugin,
// and whether there is one of that name. Embedding loses the files' modes:
// take them from [Mode].
func Bundle(name string) (fs.FS, bool) {
	if !slices.Contains(Bundles(), name) {
		return nil, false
	}
	files, err := fs.Sub(bundles, "bundles/"+name)
	return files, err == nil
}

// Mode returns the permissions of a bundle's or a scaffold's file with this
// content: a script that starts with "#!" is executable.
func Mode(content []byte) fs.FileMode {
	if bytes.HasPrefix(content, []byte("#!")) {
		return 0o755
	}
	return 0o644
}

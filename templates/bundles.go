// Package templates holds what hookpkg writes into a project: the built-in
// bundles, and the scaffolds of new hooks.
//
// The Python modules that bundles share have one source, in python/. A bundle's
// folder links to those that it imports, so it runs from the checkout as it is.
// Embedding leaves links out; [Bundle] puts the modules in their place.
package templates

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

//go:embed all:bundles python/*.py scaffolds
var embedded embed.FS

// Bundles returns the names of the built-in bundles, sorted.
func Bundles() []string {
	entries, _ := embedded.ReadDir("bundles") // The folder is compiled in.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Bundle returns the files of a built-in bundle, which is an ordinary plugin,
// and whether there is one of that name.
func Bundle(name string) (fs.FS, bool) {
	if !slices.Contains(Bundles(), name) {
		return nil, false
	}
	root, files := "bundles/"+name, fstest.MapFS{}
	err := fs.WalkDir(embedded, root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := embedded.ReadFile(file)
		addWithImports(files, strings.TrimPrefix(file, root+"/"), content)
		return err
	})
	return files, err == nil
}

// addWithImports adds a file and, beside a Python script, the shared modules that it imports.
func addWithImports(files fstest.MapFS, name string, content []byte) {
	files[name] = &fstest.MapFile{Data: content, Mode: Mode(content)}
	if path.Ext(name) != ".py" {
		return
	}
	for line := range strings.Lines(string(content)) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] != "import" && words[0] != "from" {
			continue
		}
		module := path.Join(path.Dir(name), words[1]+".py")
		if source, err := embedded.ReadFile("python/" + path.Base(module)); err == nil && files[module] == nil {
			addWithImports(files, module, source)
		}
	}
}

// Mode returns the permissions of a bundle's or a scaffold's file with this
// content: a script that starts with "#!" is executable.
func Mode(content []byte) fs.FileMode {
	if bytes.HasPrefix(content, []byte("#!")) {
		return 0o755
	}
	return 0o644
}

// Package templates holds what hookpkg writes into a project: the built-in
// bundles, and the scaffolds of new hooks.
//
// [Bundles] and [Bundle] return the built-in bundles. To scaffold a hook,
// describe it as a [Hook] and call [Hook.Plan] with a place from [InLayer] or
// [InBundle]. Nothing in this package writes to the disk.
//
// The Python modules that bundles share have one source, in python/. A bundle
// links to those that it imports, so it runs from the checkout as it is.
// Embedding leaves links out; [Bundle] replaces them with the modules. They go
// in a package named after the bundle, hooks/NAME_lib, because a project may have
// several bundles and mypy rejects two modules with the same name.
package templates

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed all:bundles python/*.py python/python.sh scaffolds
var embedded embed.FS

// pythonStarter is a bundle's copy of the script that finds an interpreter.
const pythonStarter = "hooks/python.sh"

// Bundles returns the names of the built-in bundles, sorted.
func Bundles() []string {
	entries, _ := embedded.ReadDir("bundles") // The folder is compiled in.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Bundle returns the files of a built-in bundle, which is an ordinary plugin, by
// their slash-separated paths, and whether there is one of that name.
func Bundle(name string) (map[string][]byte, bool) {
	if !slices.Contains(Bundles(), name) {
		return nil, false
	}
	root, files := "bundles/"+name, map[string][]byte{}
	library := "hooks/" + strings.ReplaceAll(name, "-", "_") + "_lib"
	err := fs.WalkDir(embedded, root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := embedded.ReadFile(file)
		files[strings.TrimPrefix(file, root+"/")] = content
		if path.Ext(file) == ".py" {
			addImports(files, library, content)
		}
		if err == nil && path.Base(file) == "hooks.json" && bytes.Contains(content, []byte(pythonStarter)) {
			files[pythonStarter], err = embedded.ReadFile("python/python.sh")
		}
		return err
	})
	if files[library+"/__init__.py"] == nil {
		addImports(files, library, []byte("from __init__"))
	}
	return files, err == nil
}

// addImports puts the shared modules that a Python source needs in the folder library.
func addImports(files map[string][]byte, library string, source []byte) {
	for line := range strings.Lines(string(source)) {
		imported, ok := strings.CutPrefix(strings.TrimSpace(line), "from ")
		if !ok {
			continue
		}
		for _, name := range strings.FieldsFunc(imported, func(r rune) bool { return strings.ContainsRune(" .,", r) }) {
			file := path.Join(library, name+".py")
			if module, err := embedded.ReadFile("python/" + name + ".py"); err == nil && files[file] == nil {
				files[file] = module
				addImports(files, library, module)
			}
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

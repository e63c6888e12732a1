package hooktest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

// A folder past these limits is not copied for each test.
const (
	maxFiles = 2000
	maxBytes = 32 << 20
)

var errTooLarge = fmt.Errorf("it holds more than the limit of %d files or %d MiB", maxFiles, maxBytes>>20)

// dependencies are the folders of installed packages. They are linked, not copied.
var dependencies = []string{"node_modules", ".venv", "venv"}

// copyScripts copies what the subject's hooks need into the scratch folder. Copies, unlike
// links, keep a hook that writes beside its script away from the real project.
func (r *Runner) copyScripts(ctx context.Context, sc *scratch, t *Test, config *settings.Config) error {
	s := t.subject
	if _, known := r.required[s]; !known && s.kind != source { // a bundle's source runs in place
		if r.required == nil {
			r.required = map[subject][]string{}
		}
		r.required[s] = s.requiredFiles(ctx, config)
	}
	paths := slices.Clone(r.required[s])
	for _, extra := range t.node.Get("copy").Strings() {
		tree, err := listTree(filepath.Join(s.root, extra))
		if err != nil {
			return err
		}
		paths = append(paths, tree...)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		rel, _ := filepath.Rel(s.root, path)
		if slices.Contains(dependencies, rel) && t.writesBelow(rel) {
			continue // the test brings its own
		}
		if err := sc.copy(path, filepath.Join(sc.rootOf(s), rel)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Test) writesBelow(dir string) bool {
	for _, step := range append(slices.Clone(t.steps), t.node) {
		for _, file := range step.Get("files").Members() {
			if fspath.Within(dir, file.Key) {
				return true
			}
		}
	}
	return false
}

// copy copies a file with its mode, or links to a folder.
func (sc *scratch) copy(from, to string) error {
	info, err := disk.Stat(from)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errors.Join(sc.root.MkdirAll(sc.rel(filepath.Dir(to)), 0o755), sc.root.Symlink(from, sc.rel(to)))
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return sc.writeFile(to, content, info.Mode().Perm())
}

// listTree returns the files at or below a path, and the folders there that are to be linked.
func listTree(top string) (paths []string, err error) {
	size := int64(0)
	var visit func(path string, depth int) error
	visit = func(path string, depth int) error {
		info, err := disk.Stat(path)
		switch {
		case err != nil && path == top:
			return err
		case err != nil, !info.IsDir() && !info.Mode().IsRegular(): // a dangling link or a pipe
		case !info.IsDir():
			paths, size = append(paths, path), size+info.Size()
		case isLinked(path, depth):
			paths = append(paths, path)
		case path == top || !isForeign(path):
			entries, _ := disk.ReadDir(path)
			for _, entry := range entries {
				if err := visit(filepath.Join(path, entry.Name()), depth+1); err != nil {
					return err
				}
			}
		}
		if len(paths) > maxFiles || size > maxBytes {
			return &fs.PathError{Op: "copy", Path: top, Err: errTooLarge}
		}
		return nil
	}
	if err := visit(top, 0); err != nil {
		return nil, err
	}
	return paths, nil
}

// isLinked reports whether a folder is one that hooks only read, and that may be
// large: dependencies, an installed bundle's files, or a link deep in a tree.
func isLinked(dir string, depth int) bool {
	name := filepath.Base(dir)
	_, err := disk.Readlink(dir)
	return slices.Contains(dependencies, name) || depth > 1 && err == nil ||
		name == plugin.FilesFolder && disk.Occupied(filepath.Dir(dir), plugin.LockFile)
}

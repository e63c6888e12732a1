package hooktest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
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

// copyScripts copies what the subject's hooks need into the world. Copies, unlike
// links, keep a hook that writes beside its script away from the real project.
func (r *Runner) copyScripts(ctx context.Context, w *world, t *Test, config *settings.Config) error {
	s := t.subject
	if _, known := r.needs[s]; !known && s.kind != source { // a bundle's source runs in place
		if r.needs == nil {
			r.needs = map[subject][]string{}
		}
		r.needs[s] = s.needs(ctx, config)
	}
	paths := slices.Clone(r.needs[s])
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
		if err := w.copy(path, filepath.Join(w.rootOf(s), rel)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Test) writesBelow(dir string) bool {
	for _, step := range append(slices.Clone(t.steps), t.node) {
		for _, file := range step.Get("files").Members() {
			if isBelow(dir, file.Key) {
				return true
			}
		}
	}
	return false
}

// copy copies a file with its mode, or links to a folder.
func (w *world) copy(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errors.Join(w.root.MkdirAll(w.rel(filepath.Dir(to)), 0o755), w.root.Symlink(from, w.rel(to)))
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return w.writeFile(to, content, info.Mode().Perm())
}

// needs returns the files that the subject's hooks are likely to need, and the
// folders to link: the hooks' own folder, each file that a command names, and
// the folder around each script, which holds what it imports.
func (s subject) needs(ctx context.Context, config *settings.Config) []string {
	var scripts, paths []string
	for _, h := range config.Hooks {
		run, named := s.filesNamedBy(h)
		scripts, paths = append(scripts, run...), append(paths, named...)
	}
	if s.bundle == "" {
		own, _ := listTree(filepath.Join(s.root, map[subjectKind]string{project: claudeDir, personal: "hooks"}[s.kind]))
		paths = append(paths, own...) // if it is too large, the scripts' own folders must do
	}
	slices.Sort(scripts)
	scripts = slices.Compact(scripts)
	for _, script := range scripts {
		paths = append(paths, s.around(script)...)
	}
	// What git ignores is state and secrets, unless it lies with a script that git ignores too.
	ignored := ignoredAmong(ctx, s.root, slices.Concat(scripts, paths))
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return ignored[path] && !slices.Contains(dependencies, filepath.Base(path)) &&
			!slices.ContainsFunc(scripts, func(script string) bool { return ignored[script] && isBelow(filepath.Dir(script), path) })
	})
	// Nothing is copied to below a link.
	folders := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isFolder(path) })
	return slices.DeleteFunc(paths, func(path string) bool {
		return slices.ContainsFunc(folders, func(dir string) bool { return dir != path && isBelow(dir, path) })
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// filesNamedBy returns the subject's files that a handler runs, and the others that it names.
func (s subject) filesNamedBy(h *settings.Hook) (scripts, others []string) {
	if h.Type != schema.Command {
		return nil, nil
	}
	vars := shell.Vars{"CLAUDE_PROJECT_DIR": s.root, "PWD": s.root}
	if s.kind == personal {
		vars = shell.Vars{"CLAUDE_CONFIG_DIR": s.root, "HOME": filepath.Dir(s.root)}
	}
	calls, _ := shell.Calls(h.Command, vars) // one that does not parse fails when it runs
	if h.Args != nil {
		calls = shell.ExecCalls(append([]string{h.Command}, h.Args...), vars, vars)
	}
	for _, call := range calls {
		if call.Script != nil {
			scripts = append(scripts, s.file(call.Dir, call.Script.Value)...)
		}
		for _, arg := range call.Args {
			others = append(others, s.file(call.Dir, arg.Value)...)
		}
	}
	return scripts, others
}

// file returns the subject's file that a word names in a folder, if there is one.
func (s subject) file(dir, word string) []string {
	// What is unknown at the start of a path, such as $(git rev-parse --show-toplevel), is most likely the root.
	path := s.root
	for _, part := range []string{dir, word} {
		if rest, unknown := strings.CutPrefix(part, shell.Hole); unknown {
			path = filepath.Join(s.root, rest)
		} else if filepath.IsAbs(part) {
			path = filepath.Clean(part)
		} else {
			path = filepath.Join(path, part)
		}
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes || !isBelow(s.root, path) {
		return nil
	}
	return []string{path}
}

// around returns a script with what it may import.
func (s subject) around(script string) []string {
	rel, _ := filepath.Rel(s.root, script)
	top, _, nested := strings.Cut(filepath.ToSlash(rel), "/")
	dir := filepath.Dir(script)
	if slices.Contains(dependencies, top) {
		return []string{filepath.Join(s.root, top)}
	}
	paths := []string{script}
	if modules := filepath.Join(s.root, "node_modules"); isJavaScript(script) && exists(modules) {
		paths = append(paths, modules)
	}
	if isJavaScript(script) {
		paths = append(paths, s.file("", "package.json")...) // it says which kind of module a .js file is
	}
	if !nested {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if ext := filepath.Ext(script); ext != "" && filepath.Ext(entry.Name()) == ext {
				paths = append(paths, s.file("", entry.Name())...)
			}
		}
		return paths
	}
	folders := []string{filepath.Join(s.root, top), dir}
	if top == claudeDir || s.kind == personal {
		folders = folders[1:]
	}
	for _, folder := range folders {
		if tree, err := listTree(folder); err == nil {
			return append(paths, tree...)
		}
	}
	return paths
}

func isJavaScript(script string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts"}, filepath.Ext(script))
}

// listTree returns the files at or below a path, and the folders there that are to be linked.
func listTree(top string) (paths []string, err error) {
	size := int64(0)
	var visit func(path string, depth int) error
	visit = func(path string, depth int) error {
		info, err := os.Stat(path)
		switch {
		case err != nil && path == top:
			return err
		case err != nil, !info.IsDir() && !info.Mode().IsRegular(): // a dangling link or a pipe
		case !info.IsDir():
			paths, size = append(paths, path), size+info.Size()
		case isLinked(path, depth):
			paths = append(paths, path)
		case path == top || !isForeign(path):
			entries, _ := os.ReadDir(path)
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
	_, err := os.Readlink(dir)
	return slices.Contains(dependencies, name) || depth > 1 && err == nil ||
		name == plugin.FilesFolder && exists(filepath.Dir(dir), plugin.LockFile)
}

package hooktest

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// needs returns the files that the subject's hooks are likely to need, and the
// folders to link: the hooks' own folder, each file that a command or a script
// names, and the folder around each script, which holds what it imports.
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
	for i := 0; i < len(scripts); i++ { // the list grows with the scripts that scripts run
		paths = append(paths, s.around(scripts[i])...)
		for _, file := range s.filesMentionedIn(scripts[i]) {
			if paths = append(paths, file); isScript(file) && len(scripts) < maxFiles && !slices.Contains(scripts, file) {
				scripts = append(scripts, file)
			}
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	// What git ignores is state and secrets, unless it lies with a script that git ignores too.
	ignored := ignoredAmong(ctx, s.root, slices.Concat(scripts, paths))
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return ignored[path] && !slices.Contains(dependencies, filepath.Base(path)) &&
			!slices.ContainsFunc(scripts, func(script string) bool { return ignored[script] && fspath.Within(filepath.Dir(script), path) })
	})
	// Nothing is copied to below a link.
	folders := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !fspath.IsFolder(path) })
	return slices.DeleteFunc(paths, func(path string) bool {
		return slices.ContainsFunc(folders, func(dir string) bool { return dir != path && fspath.Within(dir, path) })
	})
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

var pathLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.@-]*(/[\w.@-]+)+`) })

// filesMentionedIn returns the subject's files whose paths a script holds, from
// the root or from its own folder, after any variable. An installed bundle's
// launcher names none of the project's.
func (s subject) filesMentionedIn(script string) (files []string) {
	f, err := textfile.Read(script)
	if err != nil || s.bundle != "" {
		return nil
	}
	for _, word := range pathLike().FindAllString(string(f.Text), maxFiles) {
		_, afterVariable, _ := strings.Cut(word, "/")
		for _, dir := range []string{s.root, filepath.Dir(script)} {
			files = slices.Concat(files, s.file(dir, word), s.file(dir, afterVariable))
		}
	}
	return files
}

func isScript(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o100 != 0 ||
		isJavaScript(path) || slices.Contains([]string{".sh", ".bash", ".py", ".rb", ".pl"}, filepath.Ext(path))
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
	if !fspath.Within(s.root, path) || fspath.Within(filepath.Join(s.root, ".git"), path) {
		return nil
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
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
	if modules := filepath.Join(s.root, "node_modules"); isJavaScript(script) && fspath.Taken(modules) {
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

package hooktest

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// requiredFiles returns the files that the subject's hooks are likely to need, and
// the folders to link: the hooks' own folder, each file that a command or a script
// names, and the folder around each script, which holds what it imports.
func (s subject) requiredFiles(ctx context.Context, config *settings.Config) []string {
	scripts, paths := s.filesNamedBy(config.Hooks)
	if s.bundle == "" {
		own, _ := listTree(filepath.Join(s.root, map[subjectKind]string{project: schema.ClaudeDir, personal: "hooks"}[s.kind]))
		paths = append(paths, own...) // if it is too large, only the scripts' own folders are copied
	}
	slices.Sort(scripts)
	scripts = slices.Compact(scripts)
	for i := 0; i < len(scripts); i++ { // the list grows with the scripts that scripts run
		paths = append(paths, s.withImports(scripts[i])...)
		for _, file := range s.filesMentionedIn(scripts[i]) {
			if paths = append(paths, file); isScript(file) && len(scripts) < maxFiles && !slices.Contains(scripts, file) {
				scripts = append(scripts, file)
			}
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	// What git ignores is state and secrets, unless it is beside a script that git ignores too.
	ignored := ignoredAmong(ctx, s.root, slices.Concat(scripts, paths))
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return ignored[path] && !slices.Contains(dependencies, filepath.Base(path)) &&
			!slices.ContainsFunc(scripts, func(script string) bool { return ignored[script] && fspath.Within(filepath.Dir(script), path) })
	})
	// A linked folder already has everything below it.
	folders := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !disk.IsDir(path) })
	return slices.DeleteFunc(paths, func(path string) bool {
		return slices.ContainsFunc(folders, func(dir string) bool { return dir != path && fspath.Within(dir, path) })
	})
}

// filesNamedBy returns the subject's files that handlers run, and the others that they name.
func (s subject) filesNamedBy(hooks []*settings.Hook) (scripts, others []string) {
	site := command.Site{Project: s.root, GitRoot: s.root}
	if s.kind == personal {
		site = command.Site{Config: s.root, Home: filepath.Dir(s.root)}
	}
	resolver := command.NewResolver(disk)
	for _, h := range hooks {
		if h.Type != schema.Command {
			continue
		}
		handler := *h.Handler
		handler.Shell = "" // a plain PowerShell command names its script as a POSIX one does
		for _, step := range resolver.Resolve(&handler, site).Steps {
			if step.File.Exists() {
				scripts = append(scripts, s.file("", step.File.Path)...)
			} else if step.Script != nil {
				scripts = append(scripts, s.file(step.Dir, step.Script.Value)...)
			}
			for _, arg := range step.Args {
				others = append(others, s.file(step.Dir, arg.Value)...)
			}
		}
	}
	return scripts, others
}

var pathLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.@-]*(/[\w.@-]+)+`) })

// filesMentionedIn returns the subject's files whose paths a script holds, from
// the root or from its own folder, after any variable. An installed bundle's
// launcher names none of the project's.
func (s subject) filesMentionedIn(script string) (files []string) {
	f, err := disk.ReadText(script)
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
	info, err := disk.Stat(path)
	return err == nil && info.Mode()&0o100 != 0 || shell.ByExtension(path) != ""
}

// file returns the subject's file that a word names in a folder, if there is one.
func (s subject) file(dir, word string) []string {
	// An unknown variable at the start of a path is most likely the root.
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
	if info, err := disk.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil
	}
	return []string{path}
}

// withImports returns a script and the files that it may import.
func (s subject) withImports(script string) []string {
	rel, _ := filepath.Rel(s.root, script)
	top, _, nested := strings.Cut(filepath.ToSlash(rel), "/")
	dir := filepath.Dir(script)
	if slices.Contains(dependencies, top) {
		return []string{filepath.Join(s.root, top)}
	}
	paths := []string{script}
	if shell.ByExtension(script) == shell.JavaScript {
		paths = append(paths, s.file("", "package.json")...) // it says which kind of module a .js file is
		if modules := filepath.Join(s.root, "node_modules"); disk.Occupied(modules) {
			paths = append(paths, modules)
		}
	}
	if !nested {
		entries, _ := disk.ReadDir(dir)
		for _, entry := range entries {
			if ext := filepath.Ext(script); ext != "" && filepath.Ext(entry.Name()) == ext {
				paths = append(paths, s.file("", entry.Name())...)
			}
		}
		return paths
	}
	folders := []string{filepath.Join(s.root, top), dir}
	if top == schema.ClaudeDir || s.kind == personal {
		folders = folders[1:]
	}
	for _, folder := range folders {
		if tree, err := listTree(folder); err == nil {
			return append(paths, tree...)
		}
	}
	return paths
}

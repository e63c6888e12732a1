package instructions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// maxHops is how many imports Claude Code follows from one file.
const maxHops = 4

// textExtensions lists the kinds of file that Claude Code was seen to import
// (import-extensions). It skips others, .markdown, .mdx and .jsonc among them.
const textExtensions = " md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts" +
	" py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd" +
	" env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart" +
	" ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt" +
	" rst adoc asciidoc org tex latex lock log diff patch "

// trailing is what Claude Code removes from the end of an import (import-punctuation).
const trailing = ".,;:!?)]}"

// punctuation is what a sentence puts after a name. Claude Code reads the rest of it as part of the name.
const punctuation = trailing + `|"'*` + "`。、）"

// extension returns a name's extension in lower case. A leading dot starts none.
func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(strings.TrimPrefix(filepath.Base(path), ".")), "."))
}

func isText(extension string) bool { return strings.Contains(textExtensions, " "+extension+" ") }

// follow adds the file that a mention in importer leads to. Links are resolved
// first, so dir is the folder of the importer's real path.
func (l *loader) follow(from origin, importer *File, dir string, m mention) {
	if l.paths.Home == "" && (strings.HasPrefix(m.path, "~/") || filepath.IsAbs(m.path)) {
		return // it means something else on each machine
	}
	f := &File{Path: l.resolve(dir, strings.TrimRight(m.path, trailing)), Scope: importer.Scope, Importer: importer, Import: m.Text}
	info, err := l.fs.Stat(f.Path)
	switch {
	case m.inert != "":
		if f.Path = l.resolve(dir, strings.Trim(m.path, `"'`)); !l.fs.IsFile(f.Path) {
			f.Path = strings.TrimRight(f.Path, punctuation)
		}
		if l.fs.IsFile(f.Path) {
			l.never(f, Miswritten, m.inert)
		}
	case m.inCode && (err != nil || info.IsDir()):
	case textfile.Absent(err):
		l.explainAbsent(f, dir, m)
	case err == nil && info.IsDir():
		if strings.Contains(m.path, "/") {
			l.never(f, Unreadable, "it is a folder, and only files are imported")
		}
	case l.seen[l.fs.Real(f.Path)]:
	case f.depth() > maxHops:
		l.never(f, TooDeep, fmt.Sprintf("it is %d imports deep, and Claude Code follows only %d", f.depth(), maxHops))
	case !l.mayLoad(f):
		l.never(f, Outside, "it is outside the start folder, and such imports are not approved for this project")
	case extension(f.Path) != "" && !isText(extension(f.Path)):
		l.never(f, Unreadable, fmt.Sprintf("Claude Code does not import .%s files", extension(f.Path)))
	default:
		l.add(f, from)
	}
}

// explainAbsent notes an import that leads nowhere, unless it was never meant
// for one, like @types/node or @alice.
func (l *loader) explainAbsent(f *File, dir string, m mention) {
	name := strings.TrimRight(m.path, punctuation)
	if name == "" {
		return
	}
	if f.Path = l.resolve(dir, name); l.fs.IsFile(f.Path) {
		l.never(f, Miswritten, fmt.Sprintf("Claude Code reads the %q after it as part of the name: put a space before it", m.path[len(name):]))
		return
	}
	if !looksLikeFile(name) {
		return
	}
	why := "there is no such file"
	switch near := suggest.Nearest(filepath.Base(f.Path), l.namesIn(filepath.Dir(f.Path))); {
	case strings.EqualFold(near, filepath.Base(f.Path)) && near != filepath.Base(f.Path):
		why += fmt.Sprintf("; %s differs in letter case", near)
	case !filepath.IsAbs(name) && l.fs.IsFile(filepath.Join(l.paths.Start, name)):
		rel, _ := filepath.Rel(dir, filepath.Join(l.paths.Start, name))
		why += fmt.Sprintf("; an import is relative to the file that contains it, so write @%s", filepath.ToSlash(rel))
	case near != "" && near != filepath.Base(f.Path):
		why += fmt.Sprintf("; did you mean %s?", near)
	}
	l.never(f, Missing, why)
}

// looksLikeFile tells a path from a handle, a package, a pattern or a bundler's @/ alias.
func looksLikeFile(name string) bool {
	switch {
	case strings.ContainsAny(name, "*{<$@("):
		return false
	case strings.HasPrefix(name, "/"):
		return extension(name) == "md"
	case slices.ContainsFunc([]string{"./", "../", "~/"}, func(start string) bool { return strings.HasPrefix(name, start) }):
		return true
	}
	return isText(extension(name))
}

func (l *loader) resolve(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(l.paths.Home, rest)
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// mayLoad reports whether Claude Code takes an import or a linked rule from where it really lies.
func (l *loader) mayLoad(f *File) bool {
	return f.Scope == User || fspath.Within(l.fs.Real(l.paths.Start), l.fs.Real(f.Path)) || l.config.State().ExternalImports
}

// namesIn returns the sorted names in a folder, or none if it cannot be listed.
func (l *loader) namesIn(dir string) []string {
	entries, _ := l.fs.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

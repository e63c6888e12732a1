package registry

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// takeNeighbours adds what the files taken so far may load. A folder that is
// named for hooks goes along whole; from any other, what a script mentions.
func (c *cargo) takeNeighbours(ctx context.Context) {
	var folders []string
	for len(c.pending) > 0 && c.err == nil {
		file := c.pending[0]
		c.pending = c.pending[1:]
		folder := c.hooksFolder(file)
		if packed, ok := c.files[c.inBundle(file)]; !ok {
			folder = file
		} else if scriptLanguage(file, packed.Content) != "" {
			c.takeMentioned(file, string(packed.Content))
		}
		if folder != "" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
			c.takeFolder(ctx, folder, file, func(file string) bool { return !c.others[file] && !isHookTest(file) })
		}
	}
}

// takeFolder takes the files below a folder that wanted accepts. What git
// ignores stays behind, unless it ignores the file that led here as well.
func (c *cargo) takeFolder(ctx context.Context, folder, lead string, wanted func(file string) bool) {
	files := slices.DeleteFunc(c.filesBelow(folder), func(file string) bool { return c.decided[file] || !wanted(file) })
	var states map[string]git.State
	if root := git.Root(folder); root != "" && len(files) > 0 {
		// Where git cannot say, as for a damaged repository, nothing counts as ignored.
		states, _ = git.States(ctx, root, append([]string{lead}, files...))
	}
	for _, file := range files {
		if states[file] == git.Ignored && states[lead] != git.Ignored {
			c.leave(file, "git ignores it")
		} else {
			c.take(file)
		}
	}
}

// filesBelow lists a folder, less litter and what must not be published.
func (c *cargo) filesBelow(folder string) (files []string) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, d fs.DirEntry, err error) error {
		file := filepath.Join(folder, name)
		switch {
		case err != nil || name == ".":
			return err
		case d.IsDir() && (isCache(d.Name()) || c.decided[file]):
			return fs.SkipDir
		case d.IsDir():
			if err := checkPackable(file); err != nil {
				c.leave(file, err)
				return fs.SkipDir
			}
		case slices.Contains([]string{".DS_Store", ".gitignore", ".gitattributes"}, d.Name()):
		case d.Type() == fs.ModeSymlink && !c.decided[file] && !c.mayFollow(file, folder):
			c.leave(file, "it is a link that leads outside, or nowhere")
		default:
			files = append(files, file)
		}
		return nil
	})
	if c.err == nil && !textfile.Absent(err) {
		c.err = err
	}
	return files
}

func isCache(folder string) bool {
	return folder == "__pycache__" || folder == ".git" || strings.HasPrefix(folder, ".") && strings.HasSuffix(folder, "cache")
}

// mayFollow reports whether a link leads to a script, or stays within the
// folder or the project. A link to a folder around itself would never end.
func (c *cargo) mayFollow(link, folder string) bool {
	target, err := filepath.EvalSymlinks(link)
	if err != nil || realWithin(filepath.Dir(link), target) {
		return false
	}
	return shell.ByExtension(target) != "" || realWithin(target, folder) || c.project != "" && realWithin(target, c.project)
}

func realWithin(file, folder string) bool {
	file, fileErr := safefile.RealPath(file)
	folder, folderErr := safefile.RealPath(folder)
	_, inside := fspath.Below(folder, file)
	return fileErr == nil && folderErr == nil && inside
}

// takeMentioned takes the files beside a script that it names or imports, and
// the scripts that it reaches by "../".
func (c *cargo) takeMentioned(script, text string) {
	dir := filepath.Dir(script)
	names, modules, upward := mentions(text)
	for _, rel := range upward {
		for _, file := range []string{filepath.Join(dir, rel), filepath.Join(dir, rel+filepath.Ext(script))} {
			if _, err := os.Stat(file); err == nil && shell.ByExtension(file) != "" && c.inClientFolder(file) && !c.isForeign(file) {
				c.take(file)
			}
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		c.err = err
	}
	base, _ := c.split(script)
	for _, entry := range entries {
		name, file := entry.Name(), filepath.Join(dir, entry.Name())
		isScript := shell.ByExtension(name) != ""
		imported := modules[strings.TrimSuffix(name, filepath.Ext(name))] && (isScript || entry.IsDir())
		// At the top of a project or a home, all but scripts is what the hook works on.
		if (names[name] || imported) && (isScript || dir != base) && c.loadsByName(file) {
			c.take(file)
		}
	}
}

// loadsByName reports whether a mention is needed, and enough, to take a file.
// The rest of a hooks folder is left to takeFolder, which asks git.
func (c *cargo) loadsByName(file string) bool {
	return !c.isForeign(file) && (c.others[file] || c.hooksFolder(file) == "")
}

// mentions returns the file names in a script's code, the words of its
// imports, and the paths in it that lead to a parent folder.
func mentions(text string) (names, modules map[string]bool, upward []string) {
	names, modules = map[string]bool{}, map[string]bool{}
	split := func(line, inWord string) []string {
		return strings.FieldsFunc(line, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(inWord, r)
		})
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			continue
		}
		for _, word := range split(line, "_-./") {
			if at := strings.Index(word, "../"); at >= 0 {
				upward = append(upward, word[at:])
			}
			if strings.ContainsAny(word, "./") {
				for name := range strings.SplitSeq(word, "/") {
					names[name] = true
				}
			}
		}
		if words := split(line, "_-"); slices.Contains(words, "import") || slices.Contains(words, "require") || slices.Contains(words, "from") {
			for _, word := range words {
				modules[word] = true
			}
		}
	}
	return names, modules, upward
}

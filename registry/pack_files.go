package registry

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
)

// A cargo is the files that go into a bundle, and the notes on those that cannot.
type cargo struct {
	origin
	files   tree.Files
	sources map[string]string // of each of files
	size    int
	notes   []PackNote

	decided map[string]bool // files and folders that were taken or left
	others  map[string]bool // scripts of hooks that are not packed
	pending []string        // taken, with neighbours still to be looked for
	err     error
}

func newCargo(from origin) *cargo {
	return &cargo{origin: from, files: tree.Files{}, sources: map[string]string{}, decided: map[string]bool{}, others: map[string]bool{}}
}

func (c *cargo) note(pos textfile.Pos, format string, args ...any) {
	note := PackNote{Pos: pos, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

func (c *cargo) leave(file string, why any) {
	c.decided[file] = true
	c.note(textfile.Top(file), "not packed: %v", why)
}

// placing returns a placeFunc for a text, which adds to used what it finds a place for.
func (c *cargo) placing(text string, used *[]string, accept func(file string) bool) placeFunc {
	return func(p string) (string, bool) {
		file := c.resolve(p, text)
		if file == "" || c.isForeign(file) || !accept(file) || checkPackable(file) != nil {
			return "", false
		}
		*used = append(*used, file)
		return c.inBundle(file), true
	}
}

// checkPackable says why a file or folder cannot be published, or returns nil.
func checkPackable(file string) error {
	name := filepath.Base(file)
	info, err := os.Stat(file)
	switch {
	case textfile.Absent(err):
		return fs.ErrNotExist
	case err != nil:
		return textfile.Cause(err)
	case info.IsDir() && holdsDependencies(name):
		return errors.New("it holds installed packages, which users of the bundle will lack")
	case name == "logs" && info.IsDir(), slices.Contains([]string{".log", ".jsonl"}, filepath.Ext(name)):
		return errors.New("it looks like a log")
	case info.IsDir():
		return nil
	case name == "hooks.json", name == "settings.json", name == "settings.local.json":
		return errors.New("it is the client's own kind of file")
	case holdsSecrets(name):
		return errors.New("such files hold credentials")
	}
	f, err := textfile.Read(file)
	if err != nil {
		return textfile.Cause(err)
	}
	if found := secret.Find(string(f.Text)); len(found) > 0 {
		return fmt.Errorf("line %d holds %s", f.At(found[0].Start).Line(), found[0].Kind)
	}
	return nil
}

func holdsSecrets(name string) bool {
	if slices.Contains([]string{".example", ".sample", ".template"}, filepath.Ext(name)) {
		return false
	}
	return strings.HasPrefix(name, ".env") || strings.HasPrefix(name, "id_") && filepath.Ext(name) == "" ||
		slices.Contains([]string{".env", ".key", ".netrc", ".npmrc", ".p12", ".pem"}, filepath.Ext(name)) ||
		slices.Contains([]string{"credentials", "secrets"}, stem(name)) && shell.ByExtension(name) == ""
}

// stem returns a file's name without its extensions, with "_" read as "-".
func stem(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(file), "."), ".")
	return strings.ReplaceAll(name, "_", "-")
}

// take adds a file to the bundle, or notes why not.
func (c *cargo) take(file string) {
	if c.decided[file] || c.err != nil {
		return
	}
	c.decided[file] = true
	if err := checkPackable(file); err != nil {
		c.leave(file, err)
		return
	}
	info, err := os.Stat(file)
	if c.err = err; err != nil {
		return
	}
	if info.IsDir() {
		c.pending = append(c.pending, file)
		return
	}
	content, err := textfile.ReadBytes(file)
	if c.err = err; err != nil {
		return
	}
	c.pending = append(c.pending, file)
	packed := tree.File{Content: c.rehomeScript(file, content), Mode: tree.Plain}
	if info.Mode()&0o100 != 0 {
		packed.Mode = tree.Executable
	}
	c.store(file, packed)
}

func (c *cargo) store(file string, packed tree.File) {
	name := c.inBundle(file)
	c.size += len(packed.Content)
	switch {
	case c.sources[name] != "":
		c.err = fmt.Errorf("%s and %s would both become %s in the bundle; rename one", c.sources[name], file, name)
	case len(c.files) >= tree.MaxFiles:
		c.err = tree.ErrTooManyFiles
	case c.size > tree.MaxBytes:
		c.err = tree.ErrTooManyBytes
	}
	c.files[name], c.sources[name] = packed, file
}

// rehomeScript points a shell script at the bundle's copies of the hooks' other
// files. Scripts in other languages stay as they are, with a note where that matters.
func (c *cargo) rehomeScript(file string, content []byte) []byte {
	language := scriptLanguage(file, content)
	if language == "" {
		return content
	}
	if language.IsShell() {
		// A script elsewhere in the project that a hook's script starts is the project's.
		own := func(other string) bool {
			return c.inClientFolder(other) || c.hooksFolder(other) != "" || filepath.Dir(other) == filepath.Dir(file)
		}
		var used []string
		moved, _ := rehomeShell(string(content), c.placing(string(content), &used, own))
		content = []byte(moved)
		for _, other := range used {
			c.take(other)
		}
	}
	c.noteOldPlaces(textfile.Decode(file, content))
	return content
}

func scriptLanguage(file string, content []byte) shell.Language {
	if line, ok := bytes.CutPrefix(content, []byte("#!")); ok {
		line, _, _ = bytes.Cut(line, []byte("\n"))
		if language := shell.Interprets(strings.Fields(string(line))); language != "" {
			return language
		}
	}
	return shell.ByExtension(file)
}

// noteOldPlaces notes the lines of a script that rely on where the script lay.
func (c *cargo) noteOldPlaces(f *textfile.File) {
	const most = 5
	offset, noted := 0, 0
	for line := range strings.Lines(string(f.Text)) {
		if why := reliesOnOldPlace(line); why != "" {
			if noted++; noted == most {
				c.note(f.At(offset), "check this line and the rest of the file: %s", why)
				return
			}
			c.note(f.At(offset), "check this line: %s", why)
		}
		offset += len(line)
	}
}

func reliesOnOldPlace(line string) string {
	line, _, _ = strings.Cut(strings.TrimSpace(line), " # ")
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
	}
	switch {
	case strings.HasPrefix(line, "#"), strings.HasPrefix(line, "//"), strings.HasPrefix(line, "*"):
		return ""
	case has(".claude/hooks", `.claude\hooks`, `".claude", "hooks"`, `'.claude', 'hooks'`, `".claude" / "hooks"`):
		return "it names .claude/hooks, whose files are now under $CLAUDE_PLUGIN_ROOT"
	case has("__file__", "__dirname", "dirname", "_DIR") && has("../..", ".parent.parent.parent", "parents[2]", `"..", ".."`, `'..', '..'`):
		return "a bundle's script finds the project by $CLAUDE_PROJECT_DIR, not by its own path"
	}
	return ""
}

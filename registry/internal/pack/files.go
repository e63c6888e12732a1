package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/registry/internal/rewrite"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
)

// A collector gathers the files that go into a bundle, and notes on those that cannot.
type collector struct {
	origin
	files   tree.Files
	sources map[string]string // of each of files
	size    int
	notes   []Note

	decided  map[string]bool          // files and folders that were taken or skipped
	unpacked map[string]bool          // scripts of hooks that are not packed
	pending  []string                 // taken, with neighbours still to be looked for
	loadable map[string][]fs.DirEntry // by folder
	err      error
}

func (c *collector) note(pos textfile.Pos, format string, args ...any) {
	note := Note{Pos: pos, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

func (c *collector) skip(file string, why any) {
	c.decided[file] = true
	c.note(textfile.Top(file), "not packed: %v", why)
}

// locator returns a rewrite.Locator for a text, which records in used each file that it locates.
func (c *collector) locator(text string, used *[]string, accept func(file string) bool) rewrite.Locator {
	return func(p string) (string, bool) {
		file := c.resolve(p, text)
		if file == "" || c.isExternal(file) || !accept(file) || checkPackable(file) != nil {
			return "", false
		}
		*used = append(*used, file)
		return c.inBundle(file), true
	}
}

// checkPackable says why a file or folder cannot be published, or returns nil.
func checkPackable(file string) error {
	name := filepath.Base(file)
	info, err := disk.Stat(file)
	switch {
	case textfile.Absent(err):
		return fs.ErrNotExist
	case err != nil:
		return textfile.Cause(err)
	case info.IsDir() && rewrite.IsDependencyFolder(name):
		return errors.New("it contains installed packages; users of the bundle must install their own")
	case name == "logs" && info.IsDir(), slices.Contains([]string{".log", ".jsonl"}, filepath.Ext(name)):
		return errors.New("it looks like a log")
	case info.IsDir():
		return nil
	case name == "hooks.json", name == schema.SettingsFile, name == schema.LocalSettingsFile:
		return errors.New("it is a Claude Code configuration file")
	case rewrite.IsCredentialFile(name):
		return errors.New("files with this name usually contain credentials")
	}
	f, err := disk.ReadText(file)
	if err != nil {
		return textfile.Cause(err)
	}
	if found := secret.Find(string(f.Text)); len(found) > 0 {
		return fmt.Errorf("line %d contains %s", f.At(found[0].Start).Line(), found[0].Kind)
	}
	return nil
}

// stem returns a file's name without its extensions, with "_" read as "-".
func stem(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(file), "."), ".")
	return strings.ReplaceAll(name, "_", "-")
}

// take adds a file to the bundle, or notes why not.
func (c *collector) take(file string) {
	if c.decided[file] || c.err != nil {
		return
	}
	c.decided[file] = true
	if err := checkPackable(file); err != nil {
		c.skip(file, err)
		return
	}
	info, err := disk.Stat(file)
	if c.err = err; err != nil {
		return
	}
	if info.IsDir() {
		c.pending = append(c.pending, file)
		return
	}
	content, err := disk.ReadFile(file)
	if c.err = err; err != nil {
		return
	}
	c.pending = append(c.pending, file)
	packed := tree.File{Content: c.rewriteScript(file, content), Mode: tree.Plain}
	if info.Mode()&0o100 != 0 {
		packed.Mode = tree.Executable
	}
	c.store(file, packed)
}

func (c *collector) store(file string, packed tree.File) {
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

// rewriteScript points a shell script at the bundle's copies of the hooks' other
// files. Scripts in other languages stay as they are, with a note where that matters.
func (c *collector) rewriteScript(file string, content []byte) []byte {
	language := command.LanguageOf(file, content)
	if language == "" {
		return content
	}
	if language.IsShell() {
		// A script elsewhere in the project that a hook's script starts is the project's.
		own := func(other string) bool {
			return c.inClaudeFolder(other) || c.hooksFolder(other) != "" || filepath.Dir(other) == filepath.Dir(file)
		}
		var used []string
		moved, _ := rewrite.ScriptToBundlePaths(string(content), c.locator(string(content), &used, own))
		content = []byte(moved)
		for _, other := range used {
			c.take(other)
		}
	}
	c.noteLocationUses(textfile.Decode(file, content))
	return content
}

// noteLocationUses notes the lines of a script that rely on where the script lay.
func (c *collector) noteLocationUses(f *textfile.File) {
	const most = 5
	offset, noted := 0, 0
	for line := range strings.Lines(string(f.Text)) {
		if why := rewrite.DependsOnLocation(line); why != "" {
			if noted++; noted == most {
				c.note(f.At(offset), "check this line and the rest of the file: %s", why)
				return
			}
			c.note(f.At(offset), "check this line: %s", why)
		}
		offset += len(line)
	}
}

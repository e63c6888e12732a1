package plugin

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// What a bundle's folder holds.
const (
	LockFile     = "lock.json"
	LauncherFile = "run"
	FilesFolder  = "plugin"
)

// A Store is the folder in which hookpkg keeps the bundles of one settings file.
type Store struct {
	Dir string
	FS  schema.FS // where its locks are read; the zero value is the disk

	word string     // Dir as a handler names it
	vars shell.Vars // what a word that names it may expand
}

// ProjectStore returns the store of a project's shared settings.
func ProjectStore(project string) Store {
	return Store{
		Dir:  filepath.Join(project, schema.ClaudeDir, "hookpkg"),
		word: `"$CLAUDE_PROJECT_DIR"/` + schema.ClaudeDir + "/hookpkg",
		vars: shell.Vars{"CLAUDE_PROJECT_DIR": project},
	}
}

// LocalStore returns the store of a project's local settings. Handlers name it
// by its absolute path: Claude Code reads that file from subfolders and linked
// worktrees too, where CLAUDE_PROJECT_DIR is another folder.
func LocalStore(project string) Store {
	dir := filepath.Join(project, schema.ClaudeDir, "hookpkg.local")
	return Store{Dir: dir, word: shell.Quote(filepath.ToSlash(dir))}
}

// UserStore returns the store of the settings in Claude Code's config folder.
func UserStore(config string) Store {
	return Store{
		Dir:  filepath.Join(config, "hookpkg"),
		word: `"` + configFolder + `"/hookpkg`,
		vars: shell.Vars{"CLAUDE_CONFIG_DIR": config, "HOME": filepath.Dir(config)},
	}
}

// Names returns the names of the folders that hold a lock, sorted.
func (s Store) Names() ([]string, error) {
	entries, err := s.FS.ReadDir(s.Dir)
	if err != nil && !textfile.Absent(err) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if s.FS.Occupied(s.Dir, entry.Name(), LockFile) && CheckName(entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Open reads a bundle's lock. Where there is none, the error is [fs.ErrNotExist].
func (s Store) Open(name string) (*Lock, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	dir := filepath.Join(s.Dir, name)
	if info, err := s.FS.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, fmt.Errorf("%s: it is a symbolic link, and a bundle must be a real folder in its store", dir)
	}
	f, err := s.FS.ReadText(filepath.Join(dir, LockFile))
	if err != nil {
		return nil, err
	}
	return ParseLock(f, name)
}

// Root returns the folder that CLAUDE_PLUGIN_ROOT names for a bundle's hooks.
func (s Store) Root(name string) string { return filepath.Join(s.Dir, name, FilesFolder) }

// Command returns the handler's command that runs inner through a bundle's launcher.
func (s Store) Command(name, inner string) string {
	return s.word + "/" + name + "/" + LauncherFile + " " + shell.Quote(inner)
}

// A Launch is a command that starts a bundle's launcher, directly or behind a wrapper.
type Launch struct {
	Bundle string
	Inner  string // the launcher's one argument
	// Plain says that the command is the launcher and a literal argument, and
	// nothing more. Without it, Inner is empty.
	Plain bool
}

// Launch reports whether a command starts a launcher of this store. That alone
// makes a handler a bundle's: Claude Code deletes any key that would mark it.
func (s Store) Launch(command string) (Launch, bool) {
	if !strings.Contains(command, filepath.Base(s.Dir)) {
		return Launch{}, false // most commands need no parsing
	}
	file, err := shell.Parse(command, shell.Bash)
	if err != nil || len(file.Stmts) == 0 {
		return Launch{}, false
	}
	if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) == 2 {
		launch := Launch{Bundle: s.bundleOf(shell.Expand(call.Args[0], s.vars).Value)}
		if launch.Bundle != "" && command[shell.Start(call.Args[0]):shell.End(call.Args[1])] == strings.TrimSpace(command) {
			launch.Inner, launch.Plain = argument(command, call.Args[1])
			return launch, true
		}
	}
	name := s.launchedWithin(command)
	return Launch{Bundle: name}, name != ""
}

// launchedWithin returns the first bundle whose launcher an edited command starts, or "".
func (s Store) launchedWithin(command string) string {
	calls, _ := shell.Calls(command, s.vars) // it has been parsed before
	for _, call := range calls {
		var candidates []shell.Word
		if call.Script != nil {
			candidates = append(candidates, *call.Script)
		}
		// Behind an unknown wrapper, a launcher is told from a mere file name by the command that follows it.
		if n := len(call.Args); n >= 2 && shell.Quote(call.Args[n-1].Value) != call.Args[n-1].Value {
			candidates = append(candidates, call.Args[n-2])
		}
		for _, word := range candidates {
			if name := s.bundleOf(word.Value); name != "" {
				return name
			}
		}
	}
	return ""
}

// argument returns the value of a literal word. One that Command wrote is read
// back directly, since the parser drops a carriage return before a line end.
func argument(command string, word *syntax.Word) (string, bool) {
	written := command[shell.Start(word):shell.End(word)]
	value := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(written, "'"), "'"), `'\''`, "'")
	if shell.Quote(value) == written {
		return value, true
	}
	return shell.Literal(word)
}

// bundleOf returns the name of the bundle whose launcher is at path, or "".
func (s Store) bundleOf(path string) string {
	if strings.Contains(path, shell.Hole) {
		return ""
	}
	if project := s.vars["CLAUDE_PROJECT_DIR"]; !shell.IsAbs(path) {
		path = filepath.Join(project, path)
	}
	dir, file := filepath.Split(filepath.Clean(path))
	store, name := filepath.Dir(filepath.Clean(dir)), filepath.Base(dir)
	// A local store is still recognised after its project has moved.
	moved := s.vars == nil && strings.HasSuffix(store, s.Dir[len(filepath.Dir(filepath.Dir(s.Dir))):])
	if file != LauncherFile || store != s.Dir && !moved || CheckName(name) != nil {
		return ""
	}
	return name
}

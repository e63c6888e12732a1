package command

import (
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// ErrNotExecutable is the cause of LookPath's error for a file that exists and may not be run.
var ErrNotExecutable = errors.New("the file is not executable")

// LookPath returns the file that starts for a program: the first executable of
// that name in searchPath, or the program itself if it is a path. Relative paths
// start in dir, and are skipped if dir is empty.
//
// If the only matches are not executable, the error is an [*fs.PathError] that names
// the first and wraps [ErrNotExecutable]. Any other error wraps [exec.ErrNotFound].
func LookPath(files vfs.FS, searchPath, dir, program string) (string, error) {
	folders := filepath.SplitList(searchPath)
	if filepath.Base(program) != program {
		folders = []string{""}
	}
	var refused error
	for _, folder := range folders {
		path := filepath.Join(folder, program)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if !filepath.IsAbs(path) {
			continue
		}
		if found, ok := executable(files, path); ok {
			return found, nil
		}
		if refused == nil && files.IsFile(path) {
			refused = &fs.PathError{Op: "run", Path: path, Err: ErrNotExecutable}
		}
	}
	if refused != nil {
		return "", refused
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

// executable asks the system about a file on disk, since only the system knows
// this user's permissions and, on Windows, the extensions that are implied.
func executable(files vfs.FS, path string) (found string, ok bool) {
	if files.OnDisk(path) {
		found, err := exec.LookPath(path)
		return found, err == nil
	}
	info, err := files.Stat(path)
	return path, err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// Programs returns the programs that the command expects the machine to have,
// sorted. Each is a name to look up on the PATH, or an absolute path in a #! line.
func (c *Command) Programs() []string {
	var programs []string
	for _, step := range c.Steps {
		if step.NeedsProgram() {
			programs = append(programs, step.Program.Value)
		}
		if step.Direct() && step.File != nil {
			programs = append(programs, step.File.Interpreters()...)
		}
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}

// commonPrograms are the names that surely mean a program when a script uses them.
// Any other name may be a function from a file that the script sources.
var commonPrograms = []string{
	"bun", "curl", "deno", "gh", "git", "jq", "node", "npm", "npx", "perl", "python", "python3", "rg", "ruby", "uv", "uvx", "yq",
}

// NeedsProgram reports whether the step starts a program from the PATH without first testing that it is there.
func (s *Step) NeedsProgram() bool {
	name := s.Program.Value
	if s.Origin != shell.OnPath || strings.ContainsAny(name, " $%") || slices.Contains(s.Probed, name) {
		return false
	}
	return s.In == nil || s.Language != "" || slices.Contains(commonPrograms, name)
}

// Interpreters returns the programs that the file's #! line starts: the one that
// it names by an absolute path, then any that a wrapper such as env looks up on the PATH.
func (f *File) Interpreters() []string {
	if !f.HasShebang() || !strings.HasPrefix(f.Shebang[0], "/") {
		return nil
	}
	programs := []string{f.Shebang[0]}
	for _, call := range shell.ExecCalls(f.Shebang, nil, nil) {
		if call.Origin == shell.OnPath {
			programs = append(programs, call.Program.Value)
		}
	}
	return programs
}

// ChangesPath reports whether the command may run with a PATH of its own.
func (c *Command) ChangesPath() bool {
	return strings.Contains(c.Line.Value, "PATH=") || slices.ContainsFunc(c.Sources, func(s *Source) bool {
		return s.Script != nil && s.Language.IsShell() && (s.Includes || s.Sets("PATH") || s.Mentions("PATH="))
	})
}

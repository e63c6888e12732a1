package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/hookpkg/hookpkg/cmd/internal/prompt"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// disk is where the command line reads the user's files.
var disk vfs.FS

// An app is everything that a command knows about its process.
type app struct {
	version string
	environ []string

	in       io.Reader
	out      *ui.Printer     // for people; under --json it is errOut, so that only JSON reaches stdout
	errOut   *ui.Printer     // warnings, progress and errors
	stdout   *ui.Printer     // for programs
	prompter prompt.Prompter // nil without a terminal

	dir  string // -C
	json bool   // --json

	paths       settings.Paths // set before a command runs
	started     bool           // the arguments were accepted
	printedJSON bool
}

func newApp(version string) *app {
	a := &app{version: version, environ: os.Environ(), in: os.Stdin}
	a.stdout, a.errOut = ui.ForFile(os.Stdout, os.Getenv), ui.ForFile(os.Stderr, os.Getenv)
	a.out = a.stdout
	if a.errOut.Terminal && term.IsTerminal(int(os.Stdin.Fd())) {
		a.prompter = prompt.New(os.Stdin, os.Stderr, a.errOut.Color)
	}
	return a
}

// prepare applies the global flags.
func (a *app) prepare() error {
	if a.json {
		a.out = a.errOut
	}
	start, err := startFolder(a.dir)
	if err != nil {
		return err
	}
	a.paths = settings.Paths{Start: start, Named: a.dir != ""}
	// Claude Code does not expand ~ in these, and resolves them from the folder where it starts.
	if home, err := os.UserHomeDir(); err == nil {
		a.paths.Home, a.paths.Config = a.abs(home), filepath.Join(a.abs(home), schema.ClaudeDir)
	}
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		a.paths.Config = a.abs(dir)
	}
	if dir := os.Getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR"); dir != "" {
		a.paths.PluginCache = a.abs(dir)
	}
	a.paths.Managed = a.abs(cmp.Or(os.Getenv("HOOKPKG_MANAGED_DIR"), settings.DefaultManagedDir()))
	return nil
}

// startFolder returns the real path of dir, or of the working folder, as Claude Code would see it.
func startFolder(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	if dir == "" {
		if err != nil {
			return "", fmt.Errorf("cannot use the current folder: %w", err)
		}
		return start, nil
	}
	if err != nil {
		return "", usagef("-C %s: %w", dir, textfile.Cause(err))
	}
	if !(vfs.FS{}).IsDir(start) {
		return "", usagef("-C %s: not a folder", dir)
	}
	return start, nil
}

// abs resolves a path that the user gave against the start folder.
func (a *app) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(a.paths.Start, path)
}

// short returns a path for display: relative to the start folder, or else to ~.
func (a *app) short(path string) string {
	if rel, ok := fspath.Below(a.paths.Start, path); ok {
		return rel
	}
	if rel, ok := fspath.Below(a.paths.Home, path); ok {
		return filepath.Join("~", rel)
	}
	return path
}

// place returns FILE:LINE, with a short path.
func (a *app) place(pos textfile.Pos) string {
	return fmt.Sprintf("%s:%d", a.short(pos.Path()), pos.Line())
}

// getenv returns the value of an environment variable.
func (a *app) getenv(name string) string {
	for _, pair := range a.environ {
		if key, value, _ := strings.Cut(pair, "="); key == name {
			return value
		}
	}
	return ""
}

// printJSON writes the result of a command under --json.
func (a *app) printJSON(value any) error {
	a.printedJSON = true
	_, err := a.stdout.Write(jsondoc.Format(value))
	return err
}

// warn prints a warning on standard error.
func (a *app) warn(format string, args ...any) {
	a.errOut.Wrap(ui.Yellow("warning: "), fmt.Sprintf(format, args...))
}

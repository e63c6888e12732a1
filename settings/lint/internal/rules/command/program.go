package command

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

var programNotFound = &check.Rule{
	Name:     "program-not-found",
	Severity: check.Warning,
	Summary:  "a program that cannot start on this machine",
	Explanation: "A hook gets the `PATH` of Claude Code. No shell profile is read, so it lacks aliases, folders that a version manager adds later, " +
		"`node_modules/.bin` and a plugin's `bin/`. If the program is missing or not executable, the hook fails, and a guard lets everything through.\n\n" +
		"This is never an error, because machines differ, and with `lint PATH` it is a note. It is not reported if the command first tests for the program, as with `command -v`.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"check-command --strict"` + example.AfterCommand}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"command -v check-command >/dev/null && check-command --strict"` + example.AfterCommand}},
}

// A programSearch looks for programs as a hook of the pass would, and for each only once.
type programSearch struct {
	pass     *check.Pass
	results  map[string]error
	reported map[[2]string]bool // by file and program
}

func newProgramSearch(p *check.Pass) *programSearch {
	return &programSearch{pass: p, results: map[string]error{}, reported: map[[2]string]bool{}}
}

// problem says why a program cannot start on this machine, and may give a fix.
// It returns no problem if the program can start, or if that cannot be known.
func (s *programSearch) problem(program string) (problem, hint string) {
	p := s.pass
	if p.SearchPath == "" || runtime.GOOS == "windows" { // Git Bash has a PATH of its own
		return "", ""
	}
	err, searched := s.results[program]
	if !searched {
		_, err = command.LookPath(p.FS, cmp.Or(p.Env["PATH"], p.SearchPath), p.Project, program)
		s.results[program] = err
	}
	switch refused, ok := errors.AsType[*fs.PathError](err); {
	case err == nil:
		return "", ""
	case ok:
		return refused.Path + " is not executable", "run chmod +x " + shell.Quote(refused.Path)
	case filepath.IsAbs(program):
		return program + " does not exist", ""
	}
	return phrase.Quote(program) + " is not on the PATH", ""
}

// checkProgram reports a program that cannot start, once for each file that needs it.
func checkProgram(p *check.Pass, c check.CommandHook, step *command.Step, programs *programSearch) {
	name := step.Program.Value
	// A script may have a fallback for a program, so only one that it surely depends on counts.
	essential := (step.Language != "" || name == "jq") && !step.Conditional && len(step.Probed) == 0
	need := [2]string{step.Text.File.Path, name}
	if !step.NeedsProgram() || step.In != nil && !essential || programs.reported[need] {
		return
	}
	problem, hint := programs.problem(name)
	if problem == "" || c.ChangesPath() {
		return
	}
	programs.reported[need] = true
	d := p.ReportText(programNotFound, step.Text, check.WordSpan(step.Program), "%s, so on this machine %s",
		problem, c.DescribeFailure(check.Failure{Status: check.StatusOf(step)})).WithHint(hint).As(machineSeverity(p))
	switch {
	case c.PluginRoot != "" && (p.FS.Occupied(c.PluginRoot, "bin", name) || p.FS.Occupied(c.PluginRoot, name)):
		d.WithHint(`to run the plugin's own copy, start its path with "$CLAUDE_PLUGIN_ROOT"`)
	case shell.ByExtension(name) != "" && hint == "":
		d.WithHint(`give the script's path, starting with "$CLAUDE_PROJECT_DIR"`)
	case step.In == nil && step.Stdout != shell.Captured && (step.Conditional || step.Status != shell.Returned):
		d.As(check.Note)
	}
}

// machineSeverity is the severity of a problem of this machine only. When files
// are checked for a whole team, as in CI, it must not decide the result.
func machineSeverity(p *check.Pass) check.Severity {
	if p.AtStart {
		return check.Warning
	}
	return check.Note
}

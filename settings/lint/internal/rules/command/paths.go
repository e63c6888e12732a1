package command

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

var relativeScriptPath = &check.Rule{
	Name:     "relative-script-path",
	Severity: check.Error,
	Summary:  "a script named from the current folder",
	Explanation: "A hook runs in the model's current folder. A relative path works until the model runs `cd`, and then the guard is gone; " +
		"or, since `python3` and `sh` exit 2 for a missing file, every call is blocked.\n\n" +
		"For a plugin's or a skill's own script it is an error: a relative path is never looked up there.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `".claude/hooks/no-rm.sh"` + example.AfterCommand}, example.Guard},
	Right:   check.Example{example.GuardHook},
}

// inPlugin reports whether a relative path names a file of the handler's plugin or skill.
func inPlugin(c check.CommandHook, step *command.Step) bool {
	path, _ := step.ScriptPath()
	return step.Relative && c.PluginRoot != "" && fspath.Taken(c.PluginRoot, path)
}

func checkRelativePath(p *check.Pass, c check.CommandHook, step *command.Step) {
	own := inPlugin(c, step)
	if !step.Relative || garbled(step) || !own && step.File != nil && !step.File.Exists() {
		return
	}
	if !own && c.Plugin != nil && check.Probed(step) {
		return // an optional script of whichever project the plugin is used in
	}
	anchored := step
	if step.Dir != "" {
		i := slices.IndexFunc(c.Steps, func(s *command.Step) bool { return s.Name() == "cd" && len(s.Args) == 1 })
		if i < 0 {
			return
		}
		anchored = c.Steps[i]
	}
	w, variable := *pathWord(anchored), command.ProjectDir
	var d *check.Finding
	if own && (!step.File.Exists() || c.PluginRoot == p.Project) {
		variable = command.PluginRoot
		d = p.ReportText(relativeScriptPath, step.Text, check.WordSpan(w), "a relative path is looked up in the current folder and never in the %s, so %s",
			c.Source, c.DescribeFailure(check.NotFound(step)))
	} else {
		d = p.ReportText(relativeScriptPath, step.Text, check.WordSpan(w), "this path is relative, so once the session changes folder %s",
			c.DescribeFailure(check.NotFound(step))).As(check.Warning)
	}
	prefix := `"$` + variable + `"`
	if anchored.Stmt == nil {
		prefix = "${" + variable + "}"
	}
	d.WithHint("start it with " + prefix)
	// A plugin cannot know the project, so it may mean the script of whatever folder is current.
	if own || step.File.Exists() && c.Plugin == nil {
		d.WithEdits(step.Text.File, anchorEdits(c, anchored, w, prefix)...)
	}
}

// anchorEdits returns the edits that put a prefix before a relative path: in
// the word w, and wherever the line tests for the same file.
func anchorEdits(c check.CommandHook, step *command.Step, w shell.Word, prefix string) (edits []textfile.Edit) {
	if len(w.Expansions) > 0 {
		return nil
	}
	for _, other := range c.Steps {
		if other != step && (other.In != nil || other.Dir != "" || other.Name() != "[" && other.Name() != "test") {
			continue
		}
		for _, same := range check.Words(other) {
			if same.Value != w.Value || len(same.Expansions) > 0 || other == step && same.Start != w.Start {
				continue
			}
			at := script.Span{Start: same.Start, End: same.Start}
			if strings.HasPrefix(other.Text.Slice(same.Start, same.End), "./") {
				at.End += len("./")
			}
			edits = append(edits, quoteEdits(other, at, prefix+"/")...)
		}
	}
	return edits
}

var personalPath = &check.Rule{
	Name:     "personal-path",
	Severity: check.Warning,
	Summary:  "a path on one person's machine in a shared file",
	Explanation: "A project's settings and a plugin's hooks are meant for other people too. A path into one home folder exists on no other machine, " +
		"so there the hook fails.\n\nA script under `~` gets a note: each teammate needs a copy, and the repository does not hold one.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"/Users/ada/shop/.claude/hooks/no-rm.sh"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

// isPersonal reports whether a path, as it is written, lies in someone's home folder or in this very checkout.
func isPersonal(p *check.Pass, path string) bool {
	path = strings.ReplaceAll(path, `\`, "/")
	for _, dir := range []string{p.Home, p.Project} {
		if len(dir) > 1 && strings.HasPrefix(path, filepath.ToSlash(dir)+"/") {
			return true
		}
	}
	if shell.IsAbs(path) && path[0] != '/' {
		path = path[len("C:"):]
	}
	for _, homes := range []string{"/Users/", "/home/", "/c/Users/", "/mnt/c/Users/"} {
		if rest, ok := strings.CutPrefix(path, homes); ok {
			user, _, _ := strings.Cut(rest, "/")
			return !slices.Contains([]string{"", "Shared", "linuxbrew", shell.Hole}, user)
		}
	}
	return strings.HasPrefix(path, "/root/")
}

// isPersonalWord reports whether a word of a shared handler's line spells out a personal path.
func isPersonalWord(p *check.Pass, c check.CommandHook, step *command.Step, w shell.Word) bool {
	spelt := w.Value != "" && step.Text.Slice(w.Offset(0), w.Offset(0)+1) == w.Value[:1]
	return c.Shared && spelt && isPersonal(p, w.Value)
}

func checkPersonalPaths(p *check.Pass, c check.CommandHook, step *command.Step) {
	for _, w := range check.Words(step) {
		runs := step.Script != nil && w.Start == step.Script.Start
		inHome := len(w.Expansions) > 0 && w.Expansions[0].Name == "HOME"
		switch {
		case !c.Shared || handedOn(c, step, w) || slices.Contains([]string{"echo", "grep", "[", "test"}, step.Name()):
		case isPersonalWord(p, c, step, w):
			effect := "it does not exist"
			if runs {
				effect = c.DescribeFailure(check.NotFound(step))
			}
			base := command.ProjectDir
			if c.Source == settings.Plugin {
				base = command.PluginRoot
			}
			p.ReportText(personalPath, step.Text, check.WordSpan(w), "this path is one person's and the file is shared, so on other machines %s", effect).
				WithHint(`name it from "$` + base + `"`)
		case runs && inHome && !check.Probed(step) && (step.File == nil || step.File.Exists()):
			p.ReportText(personalPath, step.Text, check.WordSpan(w), "this script is in the home folder, so for a teammate without a copy %s", c.DescribeFailure(check.NotFound(step))).
				WithHint("keep it in the repository, or move the hook to your own settings").As(check.Note)
		}
	}
}

var programNotFound = &check.Rule{
	Name:     "program-not-found",
	Severity: check.Warning,
	Summary:  "a program that this machine does not have",
	Explanation: "A hook gets the client's own `PATH`: no profile is read, so aliases and what a version manager adds later are absent, " +
		"and so are `node_modules/.bin` and a plugin's `bin/`. Without its program a hook fails, and a guard lets everything through.\n\n" +
		"This is never an error, since machines differ, and under `lint PATH` it is a note. A program that the command first looks for, as with `command -v`, is not reported.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"check-command --strict"` + example.AfterCommand}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"command -v check-command >/dev/null && check-command --strict"` + example.AfterCommand}},
}

// A programSearch remembers the programs that were looked for, and for which files.
type programSearch struct {
	found    map[string]bool
	reported map[[2]string]bool
}

// checkProgram reports a program that is absent, once for each file that needs it.
func checkProgram(p *check.Pass, c check.CommandHook, step *command.Step, search programSearch) {
	name := step.Program.Value
	if step.Origin != shell.OnPath || strings.ContainsAny(name, " $%") {
		return
	}
	// A script has many paths and may define more than is in sight, so only what it cannot do without counts.
	essential := step.Language != "" || name == "jq"
	if step.In != nil && (!essential || step.Conditional || len(step.Probed) > 0) || slices.Contains(step.Probed, name) {
		return
	}
	if _, searched := search.found[name]; !searched {
		search.found[name] = findsProgram(p, name)
	}
	need := [2]string{step.Text.File.Path, name}
	if search.found[name] || search.reported[need] || changesPath(c) {
		return
	}
	search.reported[need] = true
	d := p.ReportText(programNotFound, step.Text, check.WordSpan(step.Program), "%s is not on the PATH of this machine, so here %s",
		phrase.Quote(name), c.DescribeFailure(check.Failure{Status: check.StatusOf(step)})).As(machineSeverity(p))
	switch {
	case c.PluginRoot != "" && (fspath.Taken(c.PluginRoot, "bin", name) || fspath.Taken(c.PluginRoot, name)):
		d.WithHint(`name the plugin's own copy from "$CLAUDE_PLUGIN_ROOT"`)
	case shell.ByExtension(name) != "":
		d.WithHint(`name a script by its path, from "$CLAUDE_PROJECT_DIR"`)
	case step.In == nil && step.Stdout != shell.Captured && (step.Conditional || step.Status != shell.Returned):
		d.As(check.Note)
	}
}

// machineSeverity is the severity of what is true of this machine only. Where files
// are checked for a whole team, as in CI, that must not decide the result.
func machineSeverity(p *check.Pass) check.Severity {
	if p.AtStart {
		return check.Warning
	}
	return check.Note
}

// changesPath reports whether a command may run with a PATH of its own.
func changesPath(c check.CommandHook) bool {
	return slices.ContainsFunc(c.Sources, func(s *command.Source) bool {
		return s.Script != nil && s.Language.IsShell() && (s.Includes || s.Sets("PATH") || s.Mentions("PATH="))
	}) || strings.Contains(c.Line.Value, "PATH=")
}

// findsProgram reports whether a hook would find a program, by its name or its absolute
// path. Where that cannot be told, it would.
func findsProgram(p *check.Pass, program string) bool {
	// On Windows hooks run in Git Bash, which has a PATH of its own.
	if p.SearchPath == "" || runtime.GOOS == "windows" {
		return true
	}
	if filepath.IsAbs(program) {
		return fspath.Taken(program)
	}
	return slices.ContainsFunc(filepath.SplitList(cmp.Or(p.Env["PATH"], p.SearchPath)), func(dir string) bool {
		return fspath.IsFile(filepath.Join(dir, program))
	})
}

package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var relativeScriptPath = &check.Rule{
	Name:     "relative-script-path",
	Severity: check.Error,
	Summary:  "a script path that depends on the current folder",
	Explanation: "A hook runs in Claude's current folder, so a relative path works only until Claude runs `cd`. After that a guard checks nothing or, " +
		"because `python3` and `sh` exit 2 for a missing file, blocks every call.\n\n" +
		"It is an error for a script of a plugin or a skill, because a relative path is never looked up in their folders.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `".claude/hooks/no-rm.sh"` + example.AfterCommand}, example.Guard},
	Right:   check.Example{example.GuardHook},
}

func checkRelativePath(p *check.Pass, c check.CommandHook, step *command.Step) {
	if !step.Relative || pathUnknown(step) {
		return
	}
	path, _ := step.ScriptPath()
	own := c.PluginRoot != "" && p.FS.Occupied(c.PluginRoot, path) // a file of the handler's plugin or skill
	if !own && step.File != nil && !step.File.Exists() {
		return // there is no file that an absolute path could name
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
		d = p.ReportText(relativeScriptPath, step.Text, check.WordSpan(w), "this path is relative, so after Claude changes to another folder, %s",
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
	Explanation: "A project's settings and a plugin's hooks are shared with other people. A path into one person's home folder does not exist on their machines, " +
		"so the hook fails for them.\n\n" +
		"A script under `~` gets a note, because each teammate needs a copy and the repository does not have one.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"/Users/ada/shop/.claude/hooks/no-rm.sh"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

// isPersonal reports whether a path, as it is written, lies in someone's home folder or in this checkout.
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

func checkPersonalPath(p *check.Pass, c check.CommandHook, step *command.Step, w shell.Word) {
	literal := w.Value != "" && step.Text.Slice(w.Offset(0), w.Offset(0)+1) == w.Value[:1]
	inHome := len(w.Expansions) > 0 && w.Expansions[0].Name == "HOME"
	switch {
	case !c.Shared || slices.Contains([]string{"echo", "grep", "[", "test"}, step.Name()):
	case literal && isPersonal(p, w.Value):
		effect := "it does not exist"
		if isScript(step, w) {
			effect = c.DescribeFailure(check.NotFound(step))
		}
		base := command.ProjectDir
		if c.Source == settings.Plugin {
			base = command.PluginRoot
		}
		p.ReportText(personalPath, step.Text, check.WordSpan(w), "this shared file has a path from one person's machine, so on other machines %s", effect).
			WithHint(`start the path with "$` + base + `"`)
	case isScript(step, w) && inHome && !check.Probed(step) && (step.File == nil || step.File.Exists()):
		p.ReportText(personalPath, step.Text, check.WordSpan(w), "this script is in the home folder, so for a teammate without a copy %s",
			c.DescribeFailure(check.NotFound(step))).WithHint("keep it in the repository, or move the hook to your own settings").As(check.Note)
	}
}

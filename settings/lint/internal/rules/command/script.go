package command

import (
	"path/filepath"
	"runtime"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// Scripts holds the rules about the scripts that a command starts.
var Scripts = check.Family{
	Title: "Scripts that cannot start",
	Rules: []*check.Rule{scriptMissing, scriptNotExecutable, scriptCRLF, scriptShebang, scriptIgnored},
	Check: func(p *check.Pass) {
		states, programs := p.Git.States(SharedScripts(p)), newProgramSearch(p)
		for _, c := range p.CommandHooks() {
			for _, step := range c.Steps {
				switch {
				case step.File == nil:
				case step.File.Exists():
					checkScript(p, c, step, states)
					checkLineEnds(p, c, step)
					checkShebang(p, c, step, programs)
				default:
					aboutWord(p, step, *step.Script, func() { checkMissing(p, c, step) })
				}
			}
		}
	},
}

// SharedScripts returns the scripts that other people need to get from a repository.
func SharedScripts(p *check.Pass) (paths []string) {
	for _, c := range p.CommandHooks() {
		for _, step := range c.Steps {
			if inRepository(p, c, step.File) {
				paths = append(paths, step.File.Real)
			}
		}
	}
	return paths
}

// inRepository reports whether a shared handler's file is in the repository that holds the handler.
func inRepository(p *check.Pass, c check.CommandHook, file *command.File) bool {
	if !c.Shared || !file.Exists() {
		return false
	}
	root := p.Git.Root(filepath.Dir(c.Line.File.Path))
	ours := p.Project == "" || root == p.Git.Root(p.Project)
	return root != "" && ours && fspath.Within(root, file.Path)
}

var scriptNotExecutable = &check.Rule{
	Name:     "script-not-executable",
	Severity: check.Error,
	Summary:  "a script that is run without its execute bit",
	Explanation: "A script that is run directly needs its execute bit. Without it the shell exits 126, which blocks nothing.\n\n" +
		"Git records the bit too. If the file has it and git's index does not, the hook works for you and fails in every clone. That is a warning.",
	Fixable: true,
	Wrong:   check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.GuardScript, NotExecutable: true}},
	Right:   check.Example{example.Guard},
}

var scriptIgnored = &check.Rule{
	Name:        "script-ignored",
	Severity:    check.Warning,
	Summary:     "a shared hook whose script git ignores",
	Explanation: "The settings are committed and the script is not, so the hook works for its author and fails in every clone.",
	Wrong:       check.Example{example.GuardHook, example.Guard, {Path: ".gitignore", Content: "hooks/\n"}},
	Right:       check.Example{{Path: ".gitignore", Content: "/hooks/\n"}},
}

func checkScript(p *check.Pass, c check.CommandHook, step *command.Step, states map[string]git.State) {
	file, direct := step.File, step.Direct()
	name, effect := p.ShortPath(c.Handler, file.Path), c.DescribeFailure(check.Failure{Status: check.StatusOf(step)})
	if file.Info.IsDir() {
		if direct || step.Language.IsShell() {
			p.ReportText(scriptMissing, step.Text, check.WordSpan(*step.Script), "%s is a folder, so %s", name, effect)
		}
		return
	}
	// A compiled program runs without being readable.
	if file.Err != nil && (!direct || file.Intended() != "") {
		p.ReportText(scriptMissing, step.Text, check.WordSpan(*step.Script), "%s cannot be read (%v), so the hook fails every time", name, textfile.Cause(file.Err)).
			WithHint("run chmod +r " + shell.Quote(name))
	}
	state := git.Untracked
	if inRepository(p, c, file) {
		state = states[file.Real]
	}
	// Windows has no execute bits, but its users commit scripts for systems that do.
	executable := file.Info.Mode()&0o111 != 0 || runtime.GOOS == "windows"
	switch {
	case state == git.Removed && !check.Probed(step):
		p.ReportText(scriptMissing, step.Text, check.WordSpan(*step.Script), "%s is removed from git's index, so after the next commit %s", name, c.DescribeFailure(check.NotFound(step))).
			WithHint("add it again, or remove the hook")
	case state == git.Ignored && !check.Probed(step) && !leadsThrough(name, installedFolders) && !p.GitIgnores(c.Line.File.Path):
		p.ReportText(scriptIgnored, step.Text, check.WordSpan(*step.Script), "git ignores %s, so in a clone %s", name, c.DescribeFailure(check.NotFound(step))).
			WithHint("find the pattern with git check-ignore -v")
	}
	switch {
	case !direct || runsEarlier(c, step, "chmod") != nil:
	case !executable:
		d := p.Report(scriptNotExecutable, topOf(file), "this script is run directly and is not executable, so %s", effect).
			WithHint("run chmod +x " + shell.Quote(name)).WithExecuteBit(file.Path)
		if step.In != nil && (step.Conditional || step.Status != shell.Returned) {
			d.As(check.Warning)
		}
	case state == git.Plain:
		p.Report(scriptNotExecutable, topOf(file), "git's index has this script without its execute bit, so in a clone %s", effect).
			WithHint("run git update-index --chmod=+x " + shell.Quote(name)).As(check.Warning)
	}
}

func topOf(file *command.File) textfile.Pos {
	if file.Text == nil {
		return textfile.Top(file.Path)
	}
	return file.Text.At(0)
}

package command

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Scripts holds the rules about the scripts that a command starts.
var Scripts = check.Family{
	Title: "Scripts that cannot start",
	Rules: []*check.Rule{scriptMissing, scriptNotExecutable, scriptCRLF, scriptShebang, scriptIgnored},
	Check: func(p *check.Pass) {
		states := p.Git.States(sharedScripts(p))
		for _, c := range p.CommandHooks() {
			for _, step := range c.Steps {
				switch {
				case step.File == nil:
				case step.File.Exists():
					checkScript(p, c, step, states)
				default:
					checkMissing(p, c, step)
				}
			}
		}
	},
}

// sharedScripts returns the scripts that other people need to get from a repository.
func sharedScripts(p *check.Pass) (paths []string) {
	for _, c := range p.CommandHooks() {
		for _, step := range c.Steps {
			if ships(p, c, step.File) {
				paths = append(paths, step.File.Real)
			}
		}
	}
	return paths
}

// ships reports whether a file is one of the repository that holds the handler.
func ships(p *check.Pass, c check.CommandHook, file *command.File) bool {
	if !c.Shared || !file.Exists() {
		return false
	}
	root := p.Git.Root(filepath.Dir(c.Line.File.Path))
	ours := p.Project == "" || root == p.Git.Root(p.Project)
	return root != "" && ours && fspath.Within(root, file.Path)
}

var scriptMissing = &check.Rule{
	Name:     "script-missing",
	Severity: check.Error,
	Summary:  "a script that does not exist",
	Explanation: "The client lists such a hook, and it fails each time. Mostly it fails open, and a guard lets everything through. " +
		"But `python3`, `uv` and `sh` exit 2 for a missing file, which the client takes for a refusal: then it fails shut.\n\n" +
		"A script that is on disk and removed from git's index is missing too, from the next commit. " +
		"One that has to be built or installed first gets a warning, and one that the command tests for gets a note.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/no_rm.sh"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

func checkMissing(p *check.Pass, c check.CommandHook, step *command.Step) {
	file, w := step.File, *step.Script
	if garbled(step) || inPlugin(c, step) || step.In == nil && isPersonalWord(p, c, step, w) || writtenEarlier(c, step) {
		return
	}
	if step.In != nil && (step.Conditional || check.Probed(step) || step.Status == shell.Tested) {
		return
	}
	name, effect := p.ShortPath(c.Handler, file.Path), c.DescribeFailure(check.NotFound(step))
	outside := name == file.Path // of the plugin, the project and the home folder
	if outside && (p.SearchPath == "" || check.Probed(step)) {
		return
	}
	if outside && (c.Shared || step.Direct() && shell.ByExtension(name) == "") {
		p.ReportText(programNotFound, step.Text, check.WordSpan(w), "%s does not exist on this machine, so here %s", name, effect).As(machineSeverity(p))
		return
	}
	if check.Probed(step) {
		p.ReportText(scriptMissing, step.Text, check.WordSpan(w), "%s does not exist, so the hook skips it", name).As(check.Note)
		return
	}
	cause := "does not exist"
	if !textfile.Absent(file.Err) {
		cause = "cannot be opened (" + textfile.Cause(file.Err).Error() + ")"
	}
	d := p.ReportText(scriptMissing, step.Text, check.WordSpan(w), "%s %s, so %s", name, cause, effect).WithHint(similarFile(p, c, file.Path))
	switch {
	case leadsThrough(name, installedFolders), leadsThrough(name, builtFolders):
		d.WithHint("build or install it first").As(check.Warning)
	case runsEarlier(c, step, unpackers...) != nil, step.In != nil, step.Status == shell.Tested, strings.Contains(w.Value, `\`):
		d.As(check.Warning)
	case c.Source == settings.Plugin && !fspath.Within(c.PluginRoot, file.Path), c.Shared && strings.HasPrefix(name, "~/") && !c.FailsClosed(check.NotFound(step)):
		d.As(check.Warning) // it is not the author's to provide
	}
}

// unpackers may create files that their arguments do not name.
var unpackers = []string{"npm", "pnpm", "yarn", "tsc", "cargo", "tar", "unzip"}

// runsEarlier returns the first call of one of some programs before a step and in the same text, or nil.
func runsEarlier(c check.CommandHook, step *command.Step, programs ...string) *command.Step {
	for _, s := range c.Steps[:slices.Index(c.Steps, step)] {
		if s.In == step.In && slices.Contains(programs, s.Name()) {
			return s
		}
	}
	return nil
}

// writtenEarlier reports whether a step's script may be made by what comes before it.
func writtenEarlier(c check.CommandHook, step *command.Step) bool {
	name := filepath.Base(step.File.Path)
	writer := runsEarlier(c, step, "cp", "mv", "curl", "wget", "ln", "install", "tee", "go", "cc", "gcc", "rustc", "esbuild")
	if writer != nil && strings.Contains(step.Text.Slice(writer.Program.Start, step.Program.Start), name) {
		return true
	}
	for _, redirected := range strings.Split(step.Text.Slice(0, step.Program.Start), ">")[1:] {
		if words := strings.Fields(redirected); len(words) > 0 && strings.Contains(words[0], name) {
			return true
		}
	}
	return runsEarlier(c, step, "make") != nil
}

// The folders that package managers and builds fill.
var (
	installedFolders = []string{"node_modules", ".venv", "venv", "vendor"}
	builtFolders     = []string{"dist", "build", "target"}
)

func leadsThrough(path string, folders []string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(folder string) bool { return slices.Contains(folders, folder) })
}

// similarFile returns a hint about the file that a missing one was meant to be, or "".
func similarFile(p *check.Pass, c check.CommandHook, path string) string {
	dir, base := filepath.Split(path)
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries[:min(len(entries), 200)] {
		if name := entry.Name(); name != base {
			names = append(names, name)
		}
	}
	if name := suggest.Nearest(base, names); name != "" {
		return phrase.DidYouMean(name)
	}
	for _, usual := range [][2]string{{p.Project, ".claude/hooks"}, {p.Paths.Config, "hooks"}, {c.PluginRoot, "hooks"}, {c.PluginRoot, "scripts"}} {
		if other := filepath.Join(usual[0], usual[1], base); filepath.IsAbs(other) && other != path && fspath.Taken(other) {
			return phrase.DidYouMean(p.ShortPath(c.Handler, other))
		}
	}
	return "restore it, or remove the hook"
}

var scriptNotExecutable = &check.Rule{
	Name:     "script-not-executable",
	Severity: check.Error,
	Summary:  "a script that is run without its execute bit",
	Explanation: "A script that is run directly needs its execute bit. Without it the shell exits 126, which blocks nothing.\n\n" +
		"Git records the bit as well. Where the file has it and the index does not, the hook works for you and fails in every clone: that is a warning.",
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
	state := git.Untracked
	if ships(p, c, file) {
		state = states[file.Real]
	}
	// Windows has no execute bits, but its users commit scripts for systems that do.
	executable := file.Info.Mode()&0o111 != 0 || p.Executable(file.Path) || runtime.GOOS == "windows"
	switch {
	case state == git.Removed && !check.Probed(step):
		p.ReportText(scriptMissing, step.Text, check.WordSpan(*step.Script), "%s is removed from git's index, so after the next commit %s", name, c.DescribeFailure(check.NotFound(step))).
			WithHint("add it again, or remove the hook")
	case state == git.Ignored && !check.Probed(step) && !leadsThrough(name, installedFolders) && !p.GitIgnores(c.Line.File.Path):
		p.ReportText(scriptIgnored, step.Text, check.WordSpan(*step.Script), "git ignores %s, so in a clone %s", name, c.DescribeFailure(check.NotFound(step))).
			WithHint("see which pattern with git check-ignore -v")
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
	if file.Text != nil && !checkLineEnds(p, c, step) {
		checkShebang(p, c, step)
	}
}

func topOf(file *command.File) textfile.Pos {
	if file.Text == nil {
		return textfile.Top(file.Path)
	}
	return file.Text.At(0)
}

package lint

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/command"
)

var scriptFamily = Family{
	Title: "Scripts that cannot start",
	Rules: []*Rule{scriptMissing, scriptNotExecutable, scriptCRLF, scriptShebang, scriptIgnored},
	check: func(p *pass) {
		states := p.git.states(sharedScripts(p))
		for _, c := range p.commandHooks() {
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

const (
	exampleGuardPath = ".claude/hooks/no-rm.sh"
	runExampleGuard  = `"\"$CLAUDE_PROJECT_DIR\"/` + exampleGuardPath + `"`

	// An example of a guard's refusal stands between these two.
	beforeRefusal = "#!/bin/sh\nif grep -q 'rm -rf'; then\n"
	afterRefusal  = "fi\n"
	guardScript   = beforeRefusal + "  echo 'Refused: use the trash' >&2\n  exit 2\n" + afterRefusal
)

var (
	exampleGuard     = ExampleFile{Path: exampleGuardPath, Content: guardScript}
	exampleGuardHook = ExampleFile{Path: projectSettings, Content: beforeCommand + runExampleGuard + afterCommand}
)

// sharedScripts returns the scripts that other people need to get from a repository.
func sharedScripts(p *pass) (paths []string) {
	for _, c := range p.commandHooks() {
		for _, step := range c.Steps {
			if p.ships(c, step.File) {
				paths = append(paths, step.File.Real)
			}
		}
	}
	return paths
}

// ships reports whether a file is one of the repository that holds the handler.
func (p *pass) ships(c commandHook, file *command.File) bool {
	if !c.shared || !file.Exists() {
		return false
	}
	root := p.git.root(filepath.Dir(c.Line.File.Path))
	ours := p.project == "" || root == p.git.root(p.project)
	return root != "" && ours && fspath.Within(root, file.Path)
}

var scriptMissing = &Rule{
	Name:     "script-missing",
	Severity: Error,
	Summary:  "a script that does not exist",
	Explanation: "The client lists such a hook, and it fails each time. Mostly it fails open, and a guard lets everything through. " +
		"But `python3`, `uv` and `sh` exit 2 for a missing file, which the client takes for a refusal: then it fails shut.\n\n" +
		"A script that is on disk and removed from git's index is missing too, from the next commit. " +
		"One that has to be built or installed first gets a warning, and one that the command tests for gets a note.",
	Wrong: Example{
		{Path: projectSettings, Content: beforeCommand + `"\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/no_rm.sh"` + afterCommand},
		exampleGuard,
	},
	Right: Example{exampleGuardHook},
}

// notFound returns how a step fails without its script.
func notFound(step *command.Step) failure {
	inDash := step.In == nil || step.In.Language == shell.Sh
	exits2 := step.Language == shell.Python || step.Language == shell.Sh || step.Name() == "." && inDash || step.Name() == "perl"
	return failure{exits2: exits2, missing: true, status: statusOf(step)}
}

func checkMissing(p *pass, c commandHook, step *command.Step) {
	file, w := step.File, *step.Script
	if garbled(step) || inPlugin(c, step) || step.In == nil && p.personal(c, step, w) || writtenEarlier(c, step) {
		return
	}
	if step.In != nil && (step.Conditional || probed(step) || step.Status == shell.Tested) {
		return
	}
	name, effect := p.short(c.handler, file.Path), c.fails(notFound(step))
	outside := name == file.Path // of the plugin, the project and the home folder
	if outside && (p.searchPath == "" || probed(step)) {
		return
	}
	if outside && (c.shared || step.Direct() && shell.ByExtension(name) == "") {
		p.reportText(programNotFound, step.Text, wordSpan(w), "%s does not exist on this machine, so here %s", name, effect).as(p.machineSeverity())
		return
	}
	if probed(step) {
		p.reportText(scriptMissing, step.Text, wordSpan(w), "%s does not exist, so the hook skips it", name).as(Note)
		return
	}
	cause := "does not exist"
	if !textfile.Absent(file.Err) {
		cause = "cannot be opened (" + textfile.Cause(file.Err).Error() + ")"
	}
	d := p.reportText(scriptMissing, step.Text, wordSpan(w), "%s %s, so %s", name, cause, effect).withHint(similarFile(p, c, file.Path))
	switch {
	case leadsThrough(name, installedFolders), leadsThrough(name, builtFolders):
		d.withHint("build or install it first").as(Warning)
	case runsEarlier(c, step, unpackers...) != nil, step.In != nil, step.Status == shell.Tested, strings.Contains(w.Value, `\`):
		d.as(Warning)
	case c.Source == settings.Plugin && !fspath.Within(c.pluginRoot, file.Path), c.shared && strings.HasPrefix(name, "~/") && !c.shut(notFound(step)):
		d.as(Warning) // it is not the author's to provide
	}
}

// unpackers may create files that their arguments do not name.
var unpackers = []string{"npm", "pnpm", "yarn", "tsc", "cargo", "tar", "unzip"}

// runsEarlier returns the first call of one of some programs before a step and in the same text, or nil.
func runsEarlier(c commandHook, step *command.Step, programs ...string) *command.Step {
	for _, s := range c.Steps[:slices.Index(c.Steps, step)] {
		if s.In == step.In && slices.Contains(programs, s.Name()) {
			return s
		}
	}
	return nil
}

// writtenEarlier reports whether a step's script may be made by what comes before it.
func writtenEarlier(c commandHook, step *command.Step) bool {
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
func similarFile(p *pass, c commandHook, path string) string {
	dir, base := filepath.Split(path)
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries[:min(len(entries), 200)] {
		if name := entry.Name(); name != base {
			names = append(names, name)
		}
	}
	if name := suggest.Nearest(base, names); name != "" {
		return didYouMean(name)
	}
	for _, usual := range [][2]string{{p.project, ".claude/hooks"}, {p.paths.Config, "hooks"}, {c.pluginRoot, "hooks"}, {c.pluginRoot, "scripts"}} {
		if other := filepath.Join(usual[0], usual[1], base); filepath.IsAbs(other) && other != path && fspath.Taken(other) {
			return didYouMean(p.short(c.handler, other))
		}
	}
	return "restore it, or remove the hook"
}

var scriptNotExecutable = &Rule{
	Name:     "script-not-executable",
	Severity: Error,
	Summary:  "a script that is run without its execute bit",
	Explanation: "A script that is run directly needs its execute bit. Without it the shell exits 126, which blocks nothing.\n\n" +
		"Git records the bit as well. Where the file has it and the index does not, the hook works for you and fails in every clone: that is a warning.",
	Fixable: true,
	Wrong:   Example{exampleGuardHook, {Path: exampleGuardPath, Content: guardScript, NotExecutable: true}},
	Right:   Example{exampleGuard},
}

var scriptIgnored = &Rule{
	Name:        "script-ignored",
	Severity:    Warning,
	Summary:     "a shared hook whose script git ignores",
	Explanation: "The settings are committed and the script is not, so the hook works for its author and fails in every clone.",
	Wrong:       Example{exampleGuardHook, exampleGuard, {Path: ".gitignore", Content: "hooks/\n"}},
	Right:       Example{{Path: ".gitignore", Content: "/hooks/\n"}},
}

func checkScript(p *pass, c commandHook, step *command.Step, states map[string]git.State) {
	file, direct := step.File, step.Direct()
	name, effect := p.short(c.handler, file.Path), c.fails(failure{status: statusOf(step)})
	if file.Info.IsDir() {
		if direct || step.Language.IsShell() {
			p.reportText(scriptMissing, step.Text, wordSpan(*step.Script), "%s is a folder, so %s", name, effect)
		}
		return
	}
	state := git.Untracked
	if p.ships(c, file) {
		state = states[file.Real]
	}
	// Windows has no execute bits, but its users commit scripts for systems that do.
	executable := file.Info.Mode()&0o111 != 0 || p.executable(file.Path) || runtime.GOOS == "windows"
	switch {
	case state == git.Removed && !probed(step):
		p.reportText(scriptMissing, step.Text, wordSpan(*step.Script), "%s is removed from git's index, so after the next commit %s", name, c.fails(notFound(step))).
			withHint("add it again, or remove the hook")
	case state == git.Ignored && !probed(step) && !leadsThrough(name, installedFolders) && !p.ignores(c.Line.File.Path):
		p.reportText(scriptIgnored, step.Text, wordSpan(*step.Script), "git ignores %s, so in a clone %s", name, c.fails(notFound(step))).
			withHint("see which pattern with git check-ignore -v")
	}
	switch {
	case !direct || runsEarlier(c, step, "chmod") != nil:
	case !executable:
		d := p.report(scriptNotExecutable, topOf(file), "this script is run directly and is not executable, so %s", effect).
			withHint("run chmod +x " + shell.Quote(name)).withExecuteBit(file.Path)
		if step.In != nil && (step.Conditional || step.Status != shell.Returned) {
			d.as(Warning)
		}
	case state == git.Plain:
		p.report(scriptNotExecutable, topOf(file), "git's index has this script without its execute bit, so in a clone %s", effect).
			withHint("run git update-index --chmod=+x " + shell.Quote(name)).as(Warning)
	}
	if file.Text != nil && !checkLineEnds(p, c, step) {
		checkShebang(p, c, step)
	}
}

func (p *pass) ignores(path string) bool { return p.git.states([]string{path})[path] == git.Ignored }

func topOf(file *command.File) textfile.Pos {
	if file.Text == nil {
		return textfile.Top(file.Path)
	}
	return file.Text.At(0)
}

package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

var scriptMissing = &check.Rule{
	Name:     "script-missing",
	Severity: check.Error,
	Summary:  "a script that does not exist",
	Explanation: "Claude Code lists such a hook, but it fails every time. Usually it fails open, so a guard lets everything through. " +
		"`python3`, `uv` and `sh` exit 2 for a missing file, which Claude Code treats as a refusal, so with them it fails closed.\n\n" +
		"A script that is on disk but removed from git's index is reported too, because the next commit will not have it. " +
		"A script that must be built or installed first gets a warning, and one that the command tests for gets a note.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/no_rm.sh"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

func checkMissing(p *check.Pass, c check.CommandHook, step *command.Step) {
	file, w := step.File, *step.Script
	if pathUnknown(step) || writtenEarlier(c, step) {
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
		p.ReportText(programNotFound, step.Text, check.WordSpan(w), "%s does not exist, so on this machine %s", name, effect).As(machineSeverity(p))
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
		d.As(check.Warning) // someone other than the author provides the script
	}
}

// unpackers may create files that their arguments do not name.
var unpackers = []string{"npm", "pnpm", "yarn", "tsc", "cargo", "tar", "unzip"}

// runsEarlier returns the first call of any of the programs that comes before a step in the same text, or nil.
func runsEarlier(c check.CommandHook, step *command.Step, programs ...string) *command.Step {
	for _, s := range c.Steps[:slices.Index(c.Steps, step)] {
		if s.In == step.In && slices.Contains(programs, s.Name()) {
			return s
		}
	}
	return nil
}

// writtenEarlier reports whether a step's script may be created by an earlier command.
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
	entries, _ := p.FS.ReadDir(dir)
	var names []string
	for _, entry := range entries[:min(len(entries), 200)] {
		if name := entry.Name(); name != base {
			names = append(names, name)
		}
	}
	if name := suggest.Nearest(base, names); name != "" {
		return phrase.DidYouMean(name)
	}
	for _, usual := range [][2]string{{p.Project, schema.ClaudeDir + "/hooks"}, {p.Paths.Config, "hooks"}, {c.PluginRoot, "hooks"}, {c.PluginRoot, "scripts"}} {
		if other := filepath.Join(usual[0], usual[1], base); filepath.IsAbs(other) && other != path && p.FS.Occupied(other) {
			return phrase.DidYouMean(p.ShortPath(c.Handler, other))
		}
	}
	return "restore it, or remove the hook"
}

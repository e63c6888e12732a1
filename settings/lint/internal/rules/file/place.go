package file

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Places holds the rules about files that Claude Code does not read.
var Places = check.Family{
	Title: "Hooks in a place that is never read",
	Rules: []*check.Rule{fileNeverRead, wrongStartFolder, syncOutOfDate, agentHooks},
	Check: func(p *check.Pass) {
		checkStrays(p)
		checkSkillFiles(p)
		if synced := checkSync(p); !synced {
			checkStart(p)
		}
		checkAgents(p)
	},
}

var fileNeverRead = &check.Rule{
	Name:     "file-never-read",
	Severity: check.Error,
	Summary:  "hooks in a file that Claude Code never reads",
	Explanation: "A project's hooks go in `.claude/settings.json` or `.claude/settings.local.json`, and yours in `~/.claude/settings.json`. " +
		"A plugin's go in `hooks/hooks.json` at its root, not inside `.claude-plugin`. " +
		"Claude Code does not read hooks from any other `hooks.json`, from `settings.jsonc` or from `~/.claude.json`. A skill must be in `skills/NAME/SKILL.md`.\n\n" +
		"It is a warning if the file may be a template or belong to another tool. It is not reported if the same hooks are also in a file that is read.",
	Wrong: check.Example{{Path: ".claude/hooks.json", Content: example.StopHook}},
	Right: check.Example{{Path: ".claude/hooks.json"}, {Path: check.ProjectSettings, Content: example.StopHook}},
}

// A stray is a file that people put hooks in, and that Claude Code never reads.
type stray struct {
	path     string
	severity check.Severity
	instead  string
}

// strayNames are the wrong names that people give a settings file, besides misspellings.
var strayNames = []string{
	"hooks.json", "hooks.jsonc", "hooks.local.json", "local.settings.json", "config.json", "claude.json",
	"settings.json5", "settings.json.txt", "settings.json.json", "settings.yaml", "settings.yml", "settings.toml",
}

// IsStrayName reports whether a file has a name that people mistake for that of a settings file.
func IsStrayName(path string) bool {
	name := filepath.Base(path)
	// A backup, such as settings.json~, is meant not to be read.
	isJSON := slices.Contains([]string{".json", ".jsonc"}, strings.ToLower(filepath.Ext(name)))
	return slices.Contains(strayNames, name) || isJSON && suggest.Nearest(name, []string{schema.SettingsFile, schema.LocalSettingsFile}) != ""
}

// strayPlaces returns the places to look in for this pass.
func strayPlaces(p *check.Pass) []stray {
	var strays []stray
	add := func(severity check.Severity, instead, dir string, names ...string) {
		for _, name := range names {
			strays = append(strays, stray{filepath.Join(dir, name), severity, instead})
		}
	}
	addFolder := func(instead, dir string) {
		entries, _ := p.FS.ReadDir(dir) // an absent folder holds none
		for _, entry := range entries {
			if IsStrayName(entry.Name()) {
				add(check.Error, instead, dir, entry.Name())
			}
		}
		add(check.Warning, instead, dir, "hooks/hooks.json", "hooks/settings.json", "settings/hooks.json", "managed-settings.json")
	}
	if p.Project != "" && p.Config.Options.Reads(settings.Project) {
		addFolder(check.ProjectSettings, filepath.Join(p.Project, schema.ClaudeDir))
		add(check.Warning, check.ProjectSettings, p.Project, "settings.json", "settings.local.json", "hooks.json", plugin.HooksFile, ".claude.json", "claude/settings.json")
	}
	if p.Paths.Config != "" && p.Config.Options.Reads(settings.User) {
		instead := filepath.Join(p.Paths.Config, schema.SettingsFile)
		addFolder(instead, p.Paths.Config)
		add(check.Warning, instead, p.Home, schema.StateFile, ".config/claude/settings.json", ".config/claude-code/settings.json")
	}
	if p.Paths.Managed != "" {
		add(check.Error, schema.ManagedFile, p.Paths.Managed, "settings.json", "hooks.json")
	}
	for _, loaded := range p.Plugins {
		if p.IsInstalled(loaded.Root) {
			continue // its stray files are for its author to fix
		}
		severity := check.Error
		if len(loaded.Handlers) > 0 {
			severity = check.Warning // probably a stale copy
		}
		add(severity, plugin.HooksFile+" at the plugin's root", filepath.Join(loaded.Root, check.PluginDir), "hooks.json", plugin.HooksFile)
		add(check.Warning, plugin.HooksFile, loaded.Root, "hooks.json", "hooks/hook.json", "hooks/hooks.jsonc", "hook/hooks.json", "settings.json", "plugin.json")
	}
	return strays
}

// IsStray reports whether path is one of those places.
func IsStray(p *check.Pass, path string) bool {
	if !slices.ContainsFunc(strayPlaces(p), func(s stray) bool { return s.path == path }) {
		return false
	}
	// At a project's root, such a file is as likely a template, and is checked as one.
	return filepath.Dir(path) != p.Dir
}

func checkStrays(p *check.Pass) {
	for _, s := range strayPlaces(p) {
		if p.Loaded[s.path] || p.Project != "" && readsLayer(p, s.path) {
			continue
		}
		// A file that names no event belongs to another tool. This also avoids parsing a large ~/.claude.json.
		if text, err := p.FS.ReadText(s.path); err == nil && namesEvent(text.Text) && !p.IsOutOfScope(s.path) {
			p.Loaded[s.path] = true // a folder that is both a project and a plugin looks twice
			checkStray(p, s, schema.SettingsFormat.Parse(text))
		}
	}
}

func namesEvent(text []byte) bool {
	// A key ends in one of these in JSON, YAML or TOML.
	return slices.ContainsFunc(schema.Events, func(e *schema.Event) bool {
		return bytes.Contains(text, []byte(e.Name)) && // avoids two of three scans of a large file
			slices.ContainsFunc([]string{`"`, ":", "]"}, func(end string) bool { return bytes.Contains(text, []byte(e.Name+end)) })
	})
}

func checkStray(p *check.Pass, s stray, f *schema.File) {
	hint, unread := "hooks go in "+s.instead, unreadHandlers(p, f)
	switch {
	case s.severity == check.Error && !check.HoldsClaudeHooks(f):
		p.Report(fileNeverRead, f.Text.At(0), "Claude Code never reads this file, and its hooks are not in Claude Code's format").WithHint(hint).As(check.Warning)
		return
	case len(unread) == 0:
		return
	case s.severity == check.Warning && !fspath.Within(p.Paths.Config, s.path) && filepath.Dir(s.path) == p.Dir && slices.ContainsFunc(unread, runsFromHome):
		s.severity = check.Note // a template of personal settings
	case s.path == filepath.Join(p.Project, plugin.HooksFile) && f.Root.Get("hooks") == nil:
		s.severity = check.Note // a fragment, probably for a program of the project's own
	case len(unread) < len(f.Handlers):
		s.severity = check.Warning // a stale copy, or the same hooks for another tool
	}
	p.ReportKey(fileNeverRead, cmp.Or(f.Root.Get("hooks"), unread[0].Node), "Claude Code never reads this file, so it ignores %s", phrase.Its(len(unread), "hook")).
		WithHint(hint).As(s.severity)
}

// checkSkillFiles reports hooks in a skill that is not NAME/SKILL.md (frontmatter-not-read).
func checkSkillFiles(p *check.Pass) {
	var dirs []string
	if p.Project != "" {
		dirs = append(dirs, filepath.Join(p.Project, schema.ClaudeDir))
	}
	if p.Paths.Config != "" {
		dirs = append(dirs, p.Paths.Config)
	}
	for _, loaded := range p.Plugins {
		dirs = append(dirs, loaded.Root)
	}
	for _, dir := range dirs {
		entries, _ := p.FS.ReadDir(filepath.Join(dir, schema.SkillsDir)) // an absent folder holds none
		for _, entry := range entries {
			path := filepath.Join(dir, schema.SkillsDir, entry.Name())
			if entry.IsDir() && !p.FS.Occupied(path, schema.SkillFile) {
				path = filepath.Join(path, "skill.md")
			}
			if filepath.Ext(path) != ".md" || p.Loaded[path] {
				continue
			}
			if f := schema.FrontmatterFormat.ReadFS(p.FS, path); f != nil && len(f.Handlers) > 0 && !p.IsInstalled(path) && !p.IsOutOfScope(path) {
				checkStray(p, stray{path, check.Warning, "skills/NAME/SKILL.md"}, f)
			}
		}
	}
}

func runsFromHome(h *schema.Handler) bool {
	return strings.Contains(h.Command, "~/.claude/") || strings.Contains(h.Command, "HOME/.claude/")
}

// readsLayer reports whether path is one of the project's own two files, even if this pass leaves it out.
func readsLayer(p *check.Pass, path string) bool {
	return path == filepath.Join(p.Project, check.ProjectSettings) || path == filepath.Join(p.Project, check.LocalSettings)
}

// unreadHandlers returns the hooks for Claude Code in a file that the pass does not hold elsewhere.
func unreadHandlers(p *check.Pass, f *schema.File) []*schema.Handler {
	held := map[[2]string]bool{}
	for _, h := range p.Hooks {
		held[[2]string{h.Event, h.Text()}] = true
	}
	return slices.DeleteFunc(slices.Clone(f.Handlers), func(h *schema.Handler) bool {
		return schema.LookupEvent(h.Event) == nil || held[[2]string{h.Event, h.Text()}]
	})
}

var wrongStartFolder = &check.Rule{
	Name:     "wrong-start-folder",
	Severity: check.Warning,
	Summary:  "starting in a subfolder skips the project's hooks",
	Explanation: "Claude Code reads `.claude/settings.json` only in the folder where it starts, and never in a parent folder, not even the repository root. " +
		"`hookpkg sync` gives a subfolder the root's hooks and rules.\n\nIt is a note if the start folder has its own settings. `lint PATH` does not use this rule.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}, {Path: "web/index.html", Content: "<!doctype html>\n", Start: true}},
	Right: check.Example{{Path: "web/index.html", Content: "<!doctype html>\n"}},
}

func checkStart(p *check.Pass) {
	if !p.AtStart || !p.Config.Options.Reads(settings.Project) {
		return
	}
	root := p.Git.Root(p.Project)
	for dir := p.Project; dir != root && dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); dir == p.Home {
			return
		}
		f := schema.SettingsFormat.ReadFS(p.FS, filepath.Join(dir, check.ProjectSettings))
		if f == nil || len(unreadHandlers(p, f)) == 0 {
			continue
		}
		start, _ := filepath.Rel(dir, p.Project)
		d := p.ReportKey(wrongStartFolder, cmp.Or(f.Root.Get("hooks"), f.Root), "a session that starts in the subfolder %s does not read this file, and runs without %s",
			filepath.ToSlash(start), phrase.Its(len(unreadHandlers(p, f)), "hook")).WithHint("start Claude Code in the folder that contains this .claude folder, or run there: hookpkg sync " + shell.Quote(filepath.ToSlash(start)))
		if p.FS.Occupied(p.Project, check.ProjectSettings) {
			d.As(check.Note)
		}
		return
	}
}

var agentHooks = &check.Rule{
	Name:     "agent-hooks",
	Severity: check.Error,
	Summary:  "hooks of an agent that never fire",
	Explanation: "Claude Code ignores the `hooks` in the frontmatter of a plugin's agent. " +
		"The plugin's own hooks do see the agent's calls, with its name in `agent_type`. " +
		"An agent's own SubagentStart hook does not fire either, because its hooks are loaded after it starts.",
	Wrong: check.Example{example.Manifest, {Path: "agents/reviewer.md", Content: example.ReviewerWithHook}},
	Right: check.Example{{Path: "agents/reviewer.md", Content: example.Reviewer}, {Path: plugin.HooksFile, Content: example.ReviewerStops + `"checks:reviewer"` + example.AfterMatcher}},
}

func checkAgents(p *check.Pass) {
	for _, f := range p.Files {
		if hooks := f.PluginAgent; hooks != nil {
			p.ReportKey(agentHooks, hooks, "Claude Code ignores the hooks of a plugin's agent, so these never run").WithHint("move them into " + plugin.HooksFile)
		}
	}
	for _, h := range p.Hooks {
		if h.Source == settings.Agent && h.EventInfo != nil && h.EventInfo.MatchField == "agent_type" && !h.EventInfo.Stops {
			// It does fire for the subagents of an agent that runs the main conversation.
			p.ReportValue(agentHooks, h.Node, "an agent's own %s hook does not fire when the agent starts", h.Event).
				WithHint("move it into settings, with the agent's name as the matcher").As(check.Warning)
		}
	}
}

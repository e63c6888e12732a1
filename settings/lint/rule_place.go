package lint

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

var placeFamily = Family{
	Title: "Hooks in a place that is not read",
	Rules: []*Rule{fileNeverRead, wrongStartFolder, agentHooks},
	check: func(p *pass) {
		checkStrays(p)
		checkSkillFiles(p)
		checkStart(p)
		checkAgents(p)
	},
}

var fileNeverRead = &Rule{
	Name:     "file-never-read",
	Severity: Error,
	Summary:  "hooks in a file that the client never reads",
	Explanation: "A project's hooks go in `.claude/settings.json` or `.claude/settings.local.json`, and yours in `~/.claude/settings.json`. " +
		"A plugin's go in `hooks/hooks.json` at its root, not inside `.claude-plugin`. " +
		"The client reads no other `hooks.json`, no `settings.jsonc`, and no hooks from `~/.claude.json`. A skill is `skills/NAME/SKILL.md`.\n\n" +
		"It is a warning where the file may be a template or another tool's, and nothing is said if its hooks are also in a file that is read.",
	Wrong: Example{{Path: ".claude/hooks.json", Content: stopHook}},
	Right: Example{{Path: ".claude/hooks.json"}, {Path: projectSettings, Content: stopHook}},
}

// A stray is a place where people put hooks in vain.
type stray struct {
	path     string
	severity Severity
	instead  string
}

// strayNames are the wrong names that people give a settings file, besides near misses.
var strayNames = []string{
	"hooks.json", "hooks.jsonc", "hooks.local.json", "local.settings.json", "config.json", "claude.json",
	"settings.json5", "settings.json.txt", "settings.json.json", "settings.yaml", "settings.yml", "settings.toml",
}

func isStrayName(path string) bool {
	name := filepath.Base(path)
	// A backup, such as settings.json~, is meant not to be read.
	isJSON := slices.Contains([]string{".json", ".jsonc"}, strings.ToLower(filepath.Ext(name)))
	return slices.Contains(strayNames, name) || isJSON && suggest.Nearest(name, []string{"settings.json", "settings.local.json"}) != ""
}

// strays returns the places to look in for this pass.
func (p *pass) strays() []stray {
	var strays []stray
	add := func(severity Severity, instead, dir string, names ...string) {
		for _, name := range names {
			strays = append(strays, stray{filepath.Join(dir, name), severity, instead})
		}
	}
	addFolder := func(instead, dir string) {
		entries, _ := os.ReadDir(dir) // an absent folder holds none
		for _, entry := range entries {
			if isStrayName(entry.Name()) {
				add(Error, instead, dir, entry.Name())
			}
		}
		add(Warning, instead, dir, "hooks/hooks.json", "hooks/settings.json", "settings/hooks.json", "managed-settings.json")
	}
	if p.project != "" && p.config.Options.Reads(settings.Project) {
		addFolder(projectSettings, filepath.Join(p.project, projectMark))
		add(Warning, projectSettings, p.project, "settings.json", "settings.local.json", "hooks.json", plugin.HooksFile, ".claude.json", "claude/settings.json")
	}
	if p.paths.Config != "" && p.config.Options.Reads(settings.User) {
		instead := filepath.Join(p.paths.Config, "settings.json")
		addFolder(instead, p.paths.Config)
		add(Warning, instead, p.home, ".claude.json", ".config/claude/settings.json", ".config/claude-code/settings.json")
	}
	if p.paths.Managed != "" {
		add(Error, "managed-settings.json", p.paths.Managed, "settings.json", "hooks.json")
	}
	for _, loaded := range p.plugins {
		if p.installed(loaded.Root) {
			continue // its stray files are for its author to mend
		}
		severity := Error
		if len(loaded.Handlers) > 0 {
			severity = Warning // probably a stale copy
		}
		add(severity, plugin.HooksFile+" at the plugin's root", filepath.Join(loaded.Root, pluginMark), "hooks.json", plugin.HooksFile)
		add(Warning, plugin.HooksFile, loaded.Root, "hooks.json", "hooks/hook.json", "hooks/hooks.jsonc", "hook/hooks.json", "settings.json", "plugin.json")
	}
	return strays
}

// isStray reports whether path is one of those places.
func (p *pass) isStray(path string) bool {
	if !slices.ContainsFunc(p.strays(), func(s stray) bool { return s.path == path }) {
		return false
	}
	// At a project's root, such a file is as likely a template, and is checked as one.
	return filepath.Dir(path) != p.dir
}

func checkStrays(p *pass) {
	for _, s := range p.strays() {
		if p.loaded[s.path] || p.project != "" && p.readsLayer(s.path) {
			continue
		}
		// Naming no event, it is another tool's. This also spares parsing a large ~/.claude.json.
		if text, err := p.read(s.path); err == nil && namesEvent(text.Text) && !p.isForeign(s.path) {
			p.loaded[s.path] = true // a folder that is both a project and a plugin looks twice
			checkStray(p, s, schema.SettingsFormat.Parse(text))
		}
	}
}

func namesEvent(text []byte) bool {
	// A key ends in one of these in JSON, YAML or TOML.
	return slices.ContainsFunc(schema.Events, func(e *schema.Event) bool {
		return bytes.Contains(text, []byte(e.Name)) && // spares a large file two of three scans
			slices.ContainsFunc([]string{`"`, ":", "]"}, func(end string) bool { return bytes.Contains(text, []byte(e.Name+end)) })
	})
}

func checkStray(p *pass, s stray, f *schema.File) {
	hint, unread := "hooks go in "+s.instead, p.unread(f)
	switch {
	case s.severity == Error && !holdsClientHooks(f):
		p.report(fileNeverRead, f.Text.At(0), "the client never reads this file, and its hooks are not in the client's format").withHint(hint).as(Warning)
		return
	case len(unread) == 0:
		return
	case s.severity == Warning && !fspath.Within(p.paths.Config, s.path) && filepath.Dir(s.path) == p.dir && slices.ContainsFunc(unread, runsFromHome):
		s.severity = Note // a template of personal settings
	case len(unread) < len(f.Handlers):
		s.severity = Warning // a stale copy, or another tool's twin
	}
	p.reportKey(fileNeverRead, cmp.Or(f.Root.Get("hooks"), unread[0].Node), "the client never reads this file, so it ignores %s", its(len(unread), "hook")).
		withHint(hint).as(s.severity)
}

// checkSkillFiles reports hooks in a skill that is not NAME/SKILL.md (frontmatter-not-read).
func checkSkillFiles(p *pass) {
	var dirs []string
	if p.project != "" {
		dirs = append(dirs, filepath.Join(p.project, projectMark))
	}
	if p.paths.Config != "" {
		dirs = append(dirs, p.paths.Config)
	}
	for _, loaded := range p.plugins {
		dirs = append(dirs, loaded.Root)
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, "skills")) // an absent folder holds none
		for _, entry := range entries {
			path := filepath.Join(dir, "skills", entry.Name())
			if entry.IsDir() && !fspath.Taken(path, "SKILL.md") {
				path = filepath.Join(path, "skill.md")
			}
			if filepath.Ext(path) != ".md" || p.loaded[path] {
				continue
			}
			if f := schema.FrontmatterFormat.Read(p.read, path); f != nil && len(f.Handlers) > 0 && !p.installed(path) && !p.isForeign(path) {
				checkStray(p, stray{path, Warning, "skills/NAME/SKILL.md"}, f)
			}
		}
	}
}

// isForeign reports whether a file that no pass holds was not asked about.
func (p *pass) isForeign(path string) bool {
	return p.foreign != nil && len(p.foreign([]string{path})) > 0
}

func runsFromHome(h *schema.Handler) bool {
	return strings.Contains(h.Command, "~/.claude/") || strings.Contains(h.Command, "HOME/.claude/")
}

// readsLayer reports whether path is one of the project's own two files, even if this pass leaves it out.
func (p *pass) readsLayer(path string) bool {
	return path == filepath.Join(p.project, projectSettings) || path == filepath.Join(p.project, localSettings)
}

// unread returns the hooks for this client in a file that the pass does not hold elsewhere.
func (p *pass) unread(f *schema.File) []*schema.Handler {
	held := map[[2]string]bool{}
	for _, h := range p.hooks {
		held[[2]string{h.Event, h.Text()}] = true
	}
	return slices.DeleteFunc(slices.Clone(f.Handlers), func(h *schema.Handler) bool {
		return schema.LookupEvent(h.Event) == nil || held[[2]string{h.Event, h.Text()}]
	})
}

var wrongStartFolder = &Rule{
	Name:     "wrong-start-folder",
	Severity: Warning,
	Summary:  "a start folder that misses the project's hooks",
	Explanation: "The client reads `.claude/settings.json` only in the folder where it starts, and never a parent's, not even the repository root's. " +
		"It is a note where the start folder has settings of its own. `lint PATH` does not use this rule.",
	Wrong: Example{{Path: projectSettings, Content: stopHook}, {Path: "web/index.html", Content: "<!doctype html>\n", Start: true}},
	Right: Example{{Path: "web/index.html", Content: "<!doctype html>\n"}},
}

func checkStart(p *pass) {
	if !p.atStart || !p.config.Options.Reads(settings.Project) {
		return
	}
	root := p.git.root(p.project)
	for dir := p.project; dir != root && dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); dir == p.home {
			return
		}
		f := schema.SettingsFormat.Read(p.read, filepath.Join(dir, projectSettings))
		if f == nil || len(p.unread(f)) == 0 {
			continue
		}
		start, _ := filepath.Rel(dir, p.project)
		d := p.reportKey(wrongStartFolder, cmp.Or(f.Root.Get("hooks"), f.Root), "a session that starts in the subfolder %s does not read this file, and runs without %s",
			filepath.ToSlash(start), its(len(p.unread(f)), "hook")).withHint("start the client in the folder that holds this .claude")
		if fspath.Taken(p.project, projectSettings) {
			d.as(Note)
		}
		return
	}
}

var agentHooks = &Rule{
	Name:     "agent-hooks",
	Severity: Error,
	Summary:  "hooks of an agent that never fire",
	Explanation: "The client ignores the `hooks` in the frontmatter of a plugin's agent. " +
		"The plugin's own hooks do see the agent's calls, with its name in `agent_type`. " +
		"And no agent's own SubagentStart hook fires, since its hooks begin after that.",
	Wrong: Example{exampleManifest, {Path: "agents/reviewer.md", Content: reviewerWithHook}},
	Right: Example{{Path: "agents/reviewer.md", Content: reviewer}, {Path: plugin.HooksFile, Content: reviewerStops + `"checks:reviewer"` + afterMatcher}},
}

func checkAgents(p *pass) {
	for _, f := range p.files {
		if hooks := f.pluginAgent; hooks != nil {
			p.reportKey(agentHooks, hooks, "the client ignores the hooks of a plugin's agent, so these never run").withHint("move them into " + plugin.HooksFile)
		}
	}
	for _, h := range p.hooks {
		if h.Source == settings.Agent && h.event != nil && h.event.MatchField == "agent_type" && !h.event.Stops {
			// It does fire for the subagents of an agent that runs the main conversation.
			p.reportValue(agentHooks, h.Node, "an agent's own %s hook does not fire when the agent starts", h.Event).
				withHint("move it into settings, with the agent's name as the matcher").as(Warning)
		}
	}
}

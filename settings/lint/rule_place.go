package lint

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
		"The client reads no other `hooks.json`, no `settings.jsonc`, and no hooks from `~/.claude.json`.\n\n" +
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
var strayNames = []string{"hooks.json", "hooks.local.json", "local.settings.json", "config.json", "claude.json"}

func isStrayName(path string) bool {
	name := filepath.Base(path)
	return slices.Contains(strayNames, name) || suggest.Nearest(name, []string{"settings.json", "settings.local.json"}) != ""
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
			// A backup, such as settings.json~, is meant not to be read.
			if name := entry.Name(); isStrayName(name) && (strings.HasSuffix(name, ".json") || strings.HasSuffix(name, ".jsonc")) {
				add(Error, instead, dir, name)
			}
		}
		add(Warning, instead, dir, "hooks/hooks.json", "hooks/settings.json")
	}
	if p.project != "" && p.config.Options.Reads(settings.Project) {
		addFolder(projectSettings, filepath.Join(p.project, projectMark))
		add(Warning, projectSettings, p.project, "settings.json", "hooks.json", plugin.HooksFile, ".claude.json")
	}
	if p.paths.Config != "" && p.config.Options.Reads(settings.User) {
		instead := filepath.Join(p.paths.Config, "settings.json")
		addFolder(instead, p.paths.Config)
		add(Warning, instead, p.home, ".claude.json", ".config/claude/settings.json", ".config/claude-code/settings.json")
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
		add(Warning, plugin.HooksFile, loaded.Root, "hooks.json", "hooks/hook.json", "settings.json")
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
		if text, err := p.read(s.path); err == nil && namesEvent(text.Text) && (p.foreign == nil || len(p.foreign([]string{s.path})) == 0) {
			p.loaded[s.path] = true // a folder that is both a project and a plugin looks twice
			checkStray(p, s, schema.SettingsFormat.Parse(text))
		}
	}
}

func namesEvent(text []byte) bool {
	return slices.ContainsFunc(schema.Events, func(e *schema.Event) bool { return bytes.Contains(text, []byte(`"`+e.Name+`"`)) })
}

func checkStray(p *pass, s stray, f *schema.File) {
	hint, unread := "hooks go in "+s.instead, p.unread(f)
	switch {
	case s.severity == Error && !holdsClientHooks(f):
		p.report(fileNeverRead, f.Text.At(0), "the client never reads this file, and its hooks are not in the client's format").withHint(hint).as(Warning)
		return
	case len(unread) == 0:
		return
	case s.severity == Warning && !within(p.paths.Config, s.path) && filepath.Dir(s.path) == p.dir && slices.ContainsFunc(unread, runsFromHome):
		s.severity = Note // a template of personal settings
	case len(unread) < len(f.Handlers):
		s.severity = Warning // a stale copy, or another tool's twin
	}
	p.reportKey(fileNeverRead, cmp.Or(f.Root.Get("hooks"), unread[0].Node), "the client never reads this file, so it ignores %s", its(len(unread), "hook")).
		withHint(hint).as(s.severity)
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
		if exists(filepath.Join(p.project, projectSettings)) {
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
	Wrong: Example{exampleManifest, {Path: "agents/reviewer.md", Content: `---
name: reviewer
hooks:
  Stop:
    - hooks: [{type: command, command: git diff --check}]
---
`}},
	Right: Example{{Path: "agents/reviewer.md", Content: "---\nname: reviewer\n---\n"}, {Path: plugin.HooksFile, Content: `{"hooks": {"SubagentStop": [{
  "matcher": "checks:reviewer"` + afterMatcher}},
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

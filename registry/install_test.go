package registry

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

// run runs the first hook as Claude Code would, from another folder, and returns its output.
func (w *world) run() string {
	w.Helper()
	config, err := settings.Load(w.config.Paths, settings.Options{})
	w.must(err)
	command := config.Hooks[0].Command
	if strings.Contains(command, "${CLAUDE_PLUGIN_ROOT}") || strings.Contains(command, "${CLAUDE_PLUGIN_DATA}") {
		w.Errorf("Claude Code refuses to run %s", command)
	}
	cmd := exec.CommandContext(w.Context(), testenv.Need(w, "sh"), "-c", command)
	cmd.Dir, cmd.Env = w.root, append(testenv.Environ(w.root), "CLAUDE_PROJECT_DIR="+w.config.Paths.Start)
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Errorf("%s: %v", command, err)
	}
	return strings.ReplaceAll(string(out), w.root, "")
}

func withOptions(userConfig, handler string) map[string]string {
	return guard("", ".claude-plugin/plugin.json", `{"name": "g", "userConfig": `+userConfig+`}`,
		"hooks/hooks.json", `{"hooks": {"Stop": [{"hooks": [`+handler+`]}]}}`, "hooks/guard.sh", "#!/bin/sh\nprintf '[%s]' \"$@\"\n")
}

const printsOptions = `{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh", "args": ["${user_config.a}", "${user_config.b}"]}`

func option(kind, more string) string {
	return `{"type": "` + kind + `", "title": "t", "description": "d"` + more + `}`
}

func TestHandlersRunInEveryScope(t *testing.T) {
	const hostile = "it's $(id) `id` \"x\" \\ \n*"
	for form, c := range map[string]struct{ handler, want string }{
		"shell": {
			`{"type": "command", "command": "cd \"${CLAUDE_PLUGIN_DATA}\" && \"${CLAUDE_PLUGIN_ROOT}\"/hooks/guard.sh \"$PWD\" \"$CLAUDE_PLUGIN_OPTION_MY_WORD\" 'a b' # note"}`,
			"[/home/.claude/plugins/data/g-skills-dir][" + hostile + "][a b]",
		},
		"unquoted": {
			`{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh $CLAUDE_PROJECT_DIR/a \"$(echo $CLAUDE_PROJECT_DIR)\" '$CLAUDE_PROJECT_DIR'"}`,
			"[/my project/a][/my project][$CLAUDE_PROJECT_DIR]",
		},
		"exec": {
			`{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh", "args": ["", "it's $HOME", "in=${CLAUDE_PROJECT_DIR}/x y", "${user_config.my_word}"]}`,
			"[][it's $HOME][in=/my project/x y][" + hostile + "]",
		},
	} {
		for _, scope := range settings.Scopes() {
			t.Run(form+"/"+string(scope), func(t *testing.T) {
				w := newWorld(t)
				b := w.folder("g", withOptions(`{"my_word": `+option("string", "")+`}`, c.handler))
				w.do(Install{Bundle: b, Scope: scope, Options: map[string]string{"my_word": hostile}})
				if got := w.run(); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
			})
		}
	}
}

func TestOptions(t *testing.T) {
	w := newWorld(t)
	declare := func(preset string) map[string]string {
		return withOptions(`{"a": `+option("number", `, "required": true, "max": 5`)+`, "b": `+option("string", `, "multiple": true, "default": `+preset)+`}`, printsOptions)
	}
	b := w.folder("g", declare(`["x", "y"]`))
	w.refused(ErrUsage, "--set a=VALUE", Install{Bundle: b})
	w.refused(ErrUsage, "at most 5", Install{Bundle: b, Options: map[string]string{"a": "6"}})
	w.refused(ErrUsage, `no option "colour"`, Install{Bundle: b, Options: map[string]string{"a": "1", "colour": "red"}})

	steps := []struct {
		request Request
		want    string
	}{
		{Install{Bundle: b, Options: map[string]string{"a": "1"}}, "[1][x,y]"},
		{Configure{Scope: settings.Project, Name: "g", Options: map[string]string{"a": "2"}}, "[2][x,y]"},
		{Install{Bundle: w.folder("g", declare(`["z"]`))}, "[2][z]"}, // a default follows the bundle
	}
	for _, step := range steps {
		if w.do(step.request); w.run() != step.want {
			t.Errorf("got %q, want %q", w.run(), step.want)
		}
		w.wantDrift()
	}
}

func TestSensitiveOption(t *testing.T) {
	w := newWorld(t)
	w.lay(w.config.Paths.Config, map[string]string{"settings.json": "{}"})
	b := w.folder("g", withOptions(`{"a": `+option("string", `, "sensitive": true, "required": true`)+`, "b": `+option("string", "")+`}`, printsOptions))
	before := w.snapshot()
	w.refused(ErrUsage, "--set a=VALUE", Install{Bundle: b})

	w.do(Install{Bundle: b, Options: map[string]string{"a": "first"}})
	w.do(Configure{Scope: settings.Project, Name: "g", Options: map[string]string{"a": "hunter2 'x'\n# y"}})
	if got := w.run(); got != "[hunter2 'x'\n# y][]" {
		t.Errorf("got %q", got)
	}
	for name, file := range w.snapshot() {
		if strings.Contains(file, "hunter2") && (!strings.HasPrefix(name, "home/.claude/plugins/data/") || !strings.HasPrefix(file, "-rw-------")) {
			t.Errorf("the secret is in %s: %s", name, file)
		}
	}

	// The data folder is shared by name, so the value stays while another store needs it.
	w.do(Install{Bundle: b, Scope: settings.Local})
	w.do(remove("g"))
	if got := w.run(); !strings.Contains(got, "hunter2") {
		t.Errorf("got %q", got)
	}
	w.do(Remove{Scope: settings.Local, Name: "g"})
	w.wantSnapshot(before)
}

func TestBrokenBundles(t *testing.T) {
	const fine = `{"type": "command", "command": "echo fine"}`
	beside := func(event, handler string) map[string]string {
		return guard("g", "hooks/hooks.json", `{"hooks": {"`+event+`": [{"hooks": [`+handler+`]}], "Stop": [{"hooks": [`+fine+`]}]}}`)
	}
	for name, c := range map[string]struct {
		files  map[string]string
		reason string
		forced []string
	}{
		"missing script":   {guard("g", "hooks/guard.sh", ""), "lint finds 1 error", []string{guardHook}},
		"faulty handler":   {beside("PreToolUse", `{"type": "command"}`), "lint finds", []string{"Stop: echo fine"}},
		"misspelt event":   {beside("PreTooluse", fine), "lint finds", []string{"Stop: echo fine"}},
		"powershell":       {beside("Setup", `{"type": "command", "command": "dir", "shell": "powershell"}`), "PowerShell", []string{"Stop: echo fine"}},
		"option in a line": {beside("Setup", `{"type": "command", "command": "echo ${user_config.a}"}`), "user_config", []string{"Stop: echo fine"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			b := w.folder("g", c.files)
			w.refused(settings.ErrRefused, c.reason, Install{Bundle: b})
			w.wantWarning(w.do(Install{Bundle: b, Force: true}), c.reason)
			w.wantHooks(c.forced...)
		})
	}

	w := newWorld(t)
	w.refused(settings.ErrRefused, "no hook that can be installed", Install{Bundle: w.folder("g", guard("g", "hooks/hooks.json", "{")), Force: true})
	w.do(Install{Bundle: w.folder("newer", beside("QuantumLeap", `{"type": "command", "command": "true", "sandbox": true}`))})
	if text := w.read(settingsFile); !strings.Contains(text, "QuantumLeap") || !strings.Contains(text, `"sandbox": true`) {
		t.Errorf("what may be newer than hookpkg is not passed on:\n%s", text)
	}
}

func TestPreviewNamesAllThatRuns(t *testing.T) {
	w := newWorld(t)
	plan := w.do(Install{Bundle: w.folder("g", guard("",
		".claude-plugin/plugin.json", `{"name": "g", "lspServers": {"go": {"command": "absent-lsp", "extensionToLanguage": {".go": "go"}}}}`,
		"hooks/hooks.json", hooksJSON(guardHook, "Stop: absent-tool --now", "Stop: command -v optional && optional"),
		"hooks/guard.sh", "#!/usr/bin/env absent-shell\n",
		".mcp.json", `{"mcpServers": {"db": {"command": "sh", "args": ["db.sh"], "env": {"A": "${user_config.a}"}}, "web": {"url": "https://example.com/mcp"}}}`,
		"monitors/monitors.json", `[{"name": "log", "command": "tail -f log"}]`,
		"skills/s/SKILL.md", "---\nname: s\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo hidden\n---\n",
		"commands/go.md", "Go.",
	))})
	want := []Extra{
		{Kind: "frontmatter hook", Name: "Stop, in s", Runs: "echo hidden"},
		{Kind: "MCP server", Name: "db", Runs: "sh db.sh", Details: `env: {"A": "${user_config.a}"}`},
		{Kind: "MCP server", Name: "web", Runs: "https://example.com/mcp"},
		{Kind: "language server", Name: "go", Runs: "absent-lsp", Details: `extensionToLanguage: {".go": "go"}`},
		{Kind: "monitor", Name: "log", Runs: "tail -f log"},
		{Kind: "skill", Name: "s"},
		{Kind: "command", Name: "go"},
	}
	if diff := cmp.Diff(want, plan.Changes[0].Extras, cmpopts.IgnoreUnexported(Extra{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	w.wantWarning(plan, "MCP server db reads options")
	if got := plan.Changes[0].Missing; !slices.Equal(got, []string{"absent-lsp", "absent-shell", "absent-tool"}) {
		t.Errorf("missing programs: %q", got)
	}
}

func TestSkillsLink(t *testing.T) {
	files := guard("g", "skills/help/SKILL.md", skill)
	t.Run("from a linked skills folder", func(t *testing.T) {
		w := newWorld(t)
		w.lay(w.project, map[string]string{".agents/deep/skills/own/SKILL.md": skill, ".claude/skills": "-> ../.agents/deep/skills"})
		before := w.snapshot()
		w.do(Install{Bundle: w.folder("g", files), As: "h"})
		if got := w.read(".claude/skills/h/.claude-plugin/plugin.json"); got != `{"name": "h", "version": "1.0.0"}` {
			t.Errorf("the link leads to %s", got)
		}
		w.do(remove("h"))
		w.wantSnapshot(before)
	})
	t.Run("not over the user's skill, nor when unwanted", func(t *testing.T) {
		w := newWorld(t)
		w.lay(w.project, map[string]string{".claude/skills/g/SKILL.md": "mine"})
		before, b := w.snapshot(), w.folder("g", files)
		w.wantWarning(w.do(Install{Bundle: b}, Install{Bundle: b, As: "h", HooksOnly: true}), "only the hooks are installed")
		if entries, _ := os.ReadDir(w.path(".claude/skills")); len(entries) != 1 {
			t.Errorf("the skills folder holds %v", entries)
		}
		w.wantDrift()
		w.do(remove("g"), remove("h"))
		w.wantSnapshot(before)
	})
}

func TestLocalScopeFromWorktree(t *testing.T) {
	w := newWorld(t)
	testenv.Git(t, w.project, "init", "-q")
	testenv.Git(t, w.project, "commit", "-q", "--allow-empty", "-m", "first")
	testenv.Git(t, w.project, "worktree", "add", "-q", "../linked")
	w.lay(w.root, map[string]string{"linked/sub/file": "x"})
	w.config.Paths.Start = filepath.Join(w.root, "linked", "sub")
	w.must(os.MkdirAll(filepath.Join(w.config.Paths.Plugins(), "data", "g-skills-dir"), 0o755)) // as the hook's run will
	before := w.snapshot()

	w.do(Install{Bundle: w.folder("g", guard("g", "skills/help/SKILL.md", skill, "hooks/guard.sh", "#!/bin/sh\necho ran")), Scope: settings.Local})
	if got := w.run(); got != "ran\n" || !strings.Contains(w.read(".claude/settings.local.json"), "hookpkg.local") {
		t.Errorf("the main checkout's hook gave %q", got)
	}
	if status := testenv.Git(t, w.project, "--no-optional-locks", "status", "--porcelain"); status != "" {
		t.Errorf("git sees:\n%s", status)
	}
	w.do(Remove{Scope: settings.Local, Name: "g"})
	w.wantSnapshot(before)
}

func TestHomeFolderIsNoProject(t *testing.T) {
	w := newWorld(t)
	w.lay(w.config.Paths.Config, map[string]string{"settings.json": "{}"})
	w.config.Paths.Start = w.config.Paths.Home
	b := w.folder("g", guard("g"))
	w.refused(settings.ErrRefused, "--scope user", Install{Bundle: b})
	w.do(Install{Bundle: b, Scope: settings.User})
	if all, err := w.open().Installed(""); err != nil || len(all) != 1 {
		t.Errorf("got %v (%v), want the bundle once", all, err)
	}
}

func TestWarnings(t *testing.T) {
	for want, c := range map[string]struct {
		files map[string]string
		scope settings.Source
	}{
		"git ignores":                   {map[string]string{"my project/.gitignore": "hooks/\n"}, settings.Project},
		"are not stored with it":        {map[string]string{"dotfiles/s.json": "{}", "home/.claude/settings.json": "-> ../../dotfiles/s.json"}, settings.User},
		"g@skills-dir is already":       {under("home/.claude/skills/g", guard("g")), settings.Project},
		"settings set disableAllHooks":  {map[string]string{"home/.claude/settings.json": `{"disableAllHooks": true}`}, settings.Local},
		"its source is on this machine": {nil, settings.Project},
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(t)
			w.lay(w.root, c.files)
			testenv.Git(t, w.project, "init", "-q")
			w.wantWarning(w.do(Install{Bundle: w.folder("g", guard("g")), Scope: c.scope}), want)
		})
	}
	w := newWorld(t)
	b := w.folder("g", guard("g", "skills/help/SKILL.md", skill))
	if plan := w.do(Install{Bundle: b, Scope: settings.User}); plan.Warnings != nil {
		t.Errorf("a plain install warns: %q", plan.Warnings)
	}
	w.wantWarning(w.do(Install{Bundle: b}), "already installed at user scope")
}

func TestNames(t *testing.T) {
	w := newWorld(t)
	b := w.folder("g", guard("g"))
	for _, name := range []string{"../out", "a/b", "..", ".git", "a b", "parked.json", "NUL", "$(id)"} {
		w.refused(ErrUsage, "not a valid bundle name", Install{Bundle: b, As: name})
		w.refused(ErrUsage, "not a valid bundle name", remove(name))
		w.refused(settings.ErrRefused, "--as NAME", Install{Bundle: w.folder("bad", guard(name))})
	}
	w.do(Install{Bundle: b})
	w.refused(settings.ErrRefused, "the same folder", Install{Bundle: b, As: "G"})
	w.refused(settings.ErrRefused, "already installed, from", Install{Bundle: w.folder("namesake", guard("g"))})
}

func TestOnePlanForBundlesAndEdits(t *testing.T) {
	w := newWorld(t)
	w.lay(w.project, map[string]string{settingsFile: `{"model": "x",}`})
	fix := Edit{Path: w.path(settingsFile), Change: func(old []byte) ([]byte, error) { return []byte(strings.Replace(string(old), ",}", "}", 1)), nil }}
	add := Edit{Path: w.path("a/b.sh"), Perm: 0o755, Change: func([]byte) ([]byte, error) { return []byte(script), nil }}
	requests := []Request{fix, add, Install{Bundle: w.folder("a", guard("a"))}, Install{Bundle: w.fetch("block-dangerous")}}

	if plan := w.do(requests...); len(plan.Edits) != 2 || len(plan.Changes) != 2 || len(w.hooks()) != 2 || w.read("a/b.sh") != script {
		t.Errorf("got %+v, and the hooks %q", plan, w.hooks())
	}
	installed := w.snapshot()
	if !w.do(requests...).Empty() {
		t.Error("a second time, the plan is not empty")
	}
	w.wantSnapshot(installed)
}

func TestProjectThatIsItsOwnSource(t *testing.T) {
	w := newWorld(t)
	w.lay(w.project, guard("g", "skills/help/SKILL.md", skill))
	w.do(Install{Bundle: w.fetch(".")})
	if !w.do(Install{Bundle: w.fetch(".")}).Empty() {
		t.Error("the first install changed its own source")
	}

	// Taken as a source of settings, the project offers its own hooks and not its bundles'.
	w.edit(settingsFile, `"PreToolUse"`, `"Stop": [{"hooks": [{"type": "command", "command": "echo own"}]}], "PreToolUse"`)
	w.wantWarning(w.do(Install{Bundle: w.fetch(".//.claude"), Scope: settings.User}), "has the bundle g installed")
	w.wantHooks("Stop: echo own", "Stop: echo own", guardHook)
}

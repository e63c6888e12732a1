package lint

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/internal/replay"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/command"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/file"
)

func TestFindingsAndTheirCost(t *testing.T) {
	const (
		user     = "../home/.claude/settings.json"
		managed  = "../managed/managed-settings.json"
		manifest = plugin.ManifestFile
		token    = "ghp_" + "a8Kd93LmQx72Vb61Zr04Tn58Yw39Hc27Ps5E"
		skill    = "---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: true a}]\n"
		guard    = `{"hooks": {"PreToolUse": [{"matcher": "mcp__a__.*", "hooks": [@A]}]}}`
		async    = `{"type": "command", "command": "true a", "async": true}`
		posts    = `"hooks": {"Stop": [{"hooks": [{"type": "http", "url": "http://a/", "headers": {"A": "$T"}, "allowedEnvVars": ["T"]}]}]}}`
		mcp      = `{"type": "mcp_tool", "server": "s", "tool": "t"}`
	)
	type files = map[string]string
	for _, tt := range []struct {
		files      files
		want, says string
	}{
		{
			files{check.ProjectSettings: `{"permissions": {"deny": ["Read", "Edit"]}, "hooks": {"Stop": [@GA, @GB],}}`},
			"error trailing-comma", "Claude Code ignores this whole file: 2 hooks and 2 deny rules",
		},
		{
			files{check.ProjectSettings: "{// why\n" + `"hooks": {"PostToolUse": [{"matcher": "bash", "hooks": [@A]}]}}`},
			"error json-comment, error matcher-case", "",
		},
		{files{check.ProjectSettings: `{"hooks": {"Stop": [{"hooks": [{"command": "true"}, @A]}]}}`}, "error handler-type", "ignores this handler"},
		{files{check.ProjectSettings: `{"hooks": {"PreToolUse": [{"hooks": [{"command": "true"}, @A]}]}}`}, "error handler-type", "whole file: 2 hooks"},
		{files{check.ProjectSettings: `{"hooks": {"PreToolUs": [@GA]}}`}, "error unknown-event", "its hook; did you mean PreToolUse?"},
		{files{check.ProjectSettings: `{"hooks": {"BeforeLunch": [@GA]}}`}, "warning unknown-event", ""},
		{files{check.ProjectSettings: `{"hooks": {"// Stop": "why"}}`}, "note unknown-event", ""},
		{files{check.ProjectSettings: `{"hooks": {"disableAllHooks": true}}`}, "warning unknown-event", ""},
		{files{check.ProjectSettings: `{"futureKey": 1, "_comment": "a", "_comment": "b"}`}, "", ""},
		{files{check.ProjectSettings: `{"permission": {}}`}, "warning misspelt-key", `did you mean "permissions"?`},
		{files{check.ProjectSettings: `{"deny": ["Read"]}`}, "warning misplaced-key", ""},
		{files{check.ProjectSettings: `{"effortLevel": 3}`}, "warning invalid-setting", "ignores it"},
		{files{check.ProjectSettings: `{"hooks": {"SessionStart": [{"matcher": "startup", "hooks": [` + mcp + `]}]}}`}, "error type-not-run", "at startup"},
		{files{check.ProjectSettings: `{"hooks": {"SessionStart": [{"matcher": "compact", "hooks": [` + mcp + `]}]}}`}, "", ""},
		{files{check.ProjectSettings: `{"hooks": {"PermissionRequest": [{"hooks": [{"type": "prompt", "prompt": "Safe?"}]}]}}`}, "warning event-cannot-block", ""},
		{files{check.ProjectSettings: `{"hooks": {"PreToolUse": [{"hooks": [{"type": "mcp_tool", "server": "s", "tool": "t", "onFailure": "x"}]}]}}`}, "warning handler-field", ""},
		{files{managed: `{"allowManagedHooksOnly": "yes"}`}, "warning invalid-setting", "treats it as true"},
		{files{managed: `{"a": 1,}`}, "error trailing-comma", "refuses to start"},
		{
			files{manifest: `{"name": "a", "version": 1, "hooks": {"Stop": [@GA]}}`, plugin.HooksFile: `{"hooks": {"Stop": [@GB]}}`},
			"error invalid-manifest", "whole plugin: 2 hooks",
		},
		{files{manifest: `{"name": "a", "author": "b"}`}, "warning invalid-manifest", ""},
		{files{example.Skill: "---\nhooks:\n  PreToolUse:\n    - command: true a\n---\n"}, "error flat-handler", "all hooks of this file"},

		{files{".claude/settings.jsonc": `{"hooks": {"Stop": [@GA]}} // why`}, "error file-never-read", ""},
		{files{"../home/.claude/settings.local.json": `{"hooks": {"Stop": [@GA]}}`}, "error file-never-read", ""},
		{files{".claude/hooks.json": `{"hooks": [{"event": "Stop", "run": "true"}]}`}, "warning file-never-read", ""},
		{files{"../home/.claude.json": `{"hooks": {"Stop": [@GA]}}`}, "warning file-never-read", ""},
		{files{".claude/hooks.json": `{"hooks": {"Stop": [@GA]}}`, check.ProjectSettings: `{"hooks": {"Stop": [@GA]}}`}, "", ""},
		{files{".claude/settings.example.json": `{"hooks": {"Stop": [@GA]}}`, ".claude/settings.json~": `{"hooks": {"Stop": [@GA]}}`}, "", ""},
		{files{"hooks.json": `{"hooks": {"beforeShellExecution": [{"command": "true"}]}}`}, "", ""},
		{files{manifest: `{"name": "a", "hooks": "./hooks.json"}`, "hooks.json": `{"hooks": {"Stop": [@GA]}}`}, "", ""},

		{files{check.ProjectSettings: `{"disableAllHooks": true, "hooks": {"Stop": [@GA]}}`}, "note hooks-disabled", ""},
		{files{check.ProjectSettings: `{"disableAllHooks": true}`, user: `{"hooks": {"Stop": [@GA, @GB]}}`}, "warning hooks-disabled", "2 user hooks"},
		{files{managed: `{"allowManagedHooksOnly": true}`, user: `{"hooks": {"Stop": [@GA]}}`}, "warning hooks-disabled", "administrator"},
		{files{check.ProjectSettings: `{"hooks": {"Stop": [@GA, @GA]}}`, user: `{"hooks": {"Stop": [@GA]}}`}, "", ""},
		{files{check.ProjectSettings: `{"hooks": {"Stop": [@GA]}}`, managed: `{"hooks": {"Stop": [@GA]}}`}, "", ""},
		{files{check.ProjectSettings: `{"hooks": {"Stop": [{"hooks": [@A, @B]}]}}`, managed: `{"hooks": {"Stop": [@GA]}}`}, "warning runs-twice", "managed settings"},
		{files{check.ProjectSettings: `{"hooks": {"Stop": [@GA, {"hooks": [{"type": "command", "command": "true  'a'"}]}]}}`}, "warning runs-twice", ""},
		{
			files{check.ProjectSettings: `{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [@A]},
				{"matcher": "Bash", "hooks": [{"type": "command", "command": "true  a"}]}]}}`}, "", "",
		},
		{
			files{
				user:                  `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true", "onFailure": "block"}]}]}}`,
				check.ProjectSettings: `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}`,
			},
			"warning guard-disarmed", "onFailure",
		},
		{files{user: guard, check.ProjectSettings: `{"hooks": {"PreToolUse": [{"matcher": "mcp__.*", "hooks": [` + async + `]}]}}`}, "warning guard-disarmed", ""},
		{files{user: guard, check.ProjectSettings: `{"hooks": {"PreToolUse": [{"matcher": "mcp__b__.*", "hooks": [` + async + `]}]}}`}, "", ""},
		{files{check.ProjectSettings: `{"hooks": {"PreToolUse": [{"hooks": [@A, ` + async + `, @A]}]}}`}, "", ""},
		{
			files{check.ProjectSettings: `{"hooks": {"PreToolUse": [{"hooks": [@A, {"type": "command", "command": "true  a"}, ` + async + `]}]}}`},
			"warning runs-twice, warning guard-disarmed", "",
		},
		{files{check.ProjectSettings: `{"hooks": {"PostToolUse": [{"hooks": [@A, {"type": "command", "command": "true a", "if": "Edit"}]}]}}`}, "warning runs-twice", ""},
		{files{check.ProjectSettings: `{` + posts, user: `{"httpHookAllowedEnvVars": ["U"]}`}, "warning header-variable", "httpHookAllowedEnvVars"},
		{files{check.ProjectSettings: `{"httpHookAllowedEnvVars": ["T"], ` + posts, user: `{"httpHookAllowedEnvVars": ["U"]}`}, "", ""},
		{files{check.ProjectSettings: `{"hooks": {"Stop": [{"hooks": [{"type": "http", "url": "http://a/${T}"}]}]}}`}, "warning header-variable", "as it is written"},

		{files{check.ProjectSettings: `{"permissions": {"deny": ["Reed(.env)"]}}`}, "warning permission-rule", `"Read(.env)"`},
		{files{check.ProjectSettings: `{"permissions": {"deny": ["Bash (rm *)"]}}`}, "warning permission-rule", `"Bash(rm *)"`},
		{files{check.ProjectSettings: `{"permissions": {"deny": ["Read|Edit", "Bash(a), Bash(b)"]}}`}, "warning permission-rule, warning permission-rule", "as one rule"},
		{files{check.ProjectSettings: `{"permissions": {"deny": ["NewTool(a)", "LS", "MultiEdit", "Task", "Bash*", "mcp__a", "Bash(echo (a) b)"]}}`}, "", ""},
		{files{check.ProjectSettings: `{"permissions": {"disableAllHooks": true, "disableAutoMode": "disable"}}`}, "warning misplaced-key", "top level"},
		{files{check.ProjectSettings: `{"sandbox": {"enable": true, "future": 1}}`}, "warning misspelt-key", `"enabled"`},
		{files{check.ProjectSettings: `{"env": {"CLAUDE_CONFIG_DIR": "a", "B": "c"}}`}, "warning wrong-scope", "env.CLAUDE_CONFIG_DIR"},
		{files{check.ProjectSettings: `{"hooks": {"PreToolUse": [{"If": "Bash", "hooks": [@A]}]}}`}, "warning misspelt-key", `"if" in the handler`},
		{files{check.ProjectSettings: `{"hooks": {"Stop": [{"hooks": [{"type": "prompt", "command": "true"}]}]}}`}, "error handler-field", ""},
		{files{check.ProjectSettings: `{"hooks": {"SubagentStop": [{"matcher": "plan", "hooks": [@A]}]}}`, ".claude/agents/plan.md": "Plan."}, "", ""},
		{files{manifest: `{"name": "a", "userconfig": {}, "future": {}}`}, "warning misspelt-key", `"userConfig"`},
		{
			files{manifest: `{"name": "a"}`, plugin.MarketplaceFile: example.BeforeEntry + `"./", "hook": {"Stop": [@GA]}` + example.AfterEntry},
			"warning misspelt-key", `"hooks"`,
		},
		{
			files{
				manifest: `{"name": "a"}`, plugin.HooksFile: example.StopHook,
				plugin.MarketplaceFile: example.BeforeEntry + `"./", "strict": false, "hooks": {"Stop": [@GA]}` + example.AfterEntry,
			},
			"error invalid-marketplace", "",
		},

		{files{example.Skill: skill + "---\n"}, "", ""},
		{files{example.Skill: skill}, "error frontmatter-syntax", "two lines"},
		{files{example.Skill: "\n" + skill + "---\n"}, "error frontmatter-syntax", "very start"},
		{files{example.Skill: "\n---\nname: a\n---\nhooks: they are explained here\n"}, "", ""},
		{files{".claude/skills/release.md": skill + "---\n"}, "warning file-never-read", "SKILL.md"},
		{files{".claude/settings.json.txt": example.StopHook}, "error file-never-read", ""},
		{files{".claude/settings.yaml": skill}, "warning file-never-read", ""},
		{files{"../managed/settings.json": example.StopHook}, "error file-never-read", "managed-settings.json"},
		{files{exceptionsFile: "ignore: [matcher-case]\nfuture: 1\nignore: [hooks-disabled]\n"}, "warning invalid-exception", ""},
		{files{exceptionsFile: "ignore:\n  - rule: matcher-case\n    path:\n"}, "error invalid-exception", "empty rule or path"},

		{
			files{check.ProjectSettings: `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/a"}]}]}}`, "a": "#!/bin/sh\nexport T=" + token},
			"warning credential", "a:2:10",
		},
		{files{user: `{"permissions": {"allow": ["Bash(T=` + token + `"]}}`}, "warning permission-rule", "T=ghp_********"},
		{files{user: `{"env": {"DB": "postgres://a:k9Lw2xQ7vTp4@db/a"}}`, check.LocalSettings: `{"env": {"DB": "postgres://a:k9Lw2xQ7vTp4@db/a"}}`}, "", ""},
	} {
		for name, content := range tt.files {
			tt.files[name] = expand(content)
		}
		found := mustRun(t, layProject(t, tt.files)).Diagnostics
		if kinds(found) != tt.want || !strings.Contains(listFindings(found), tt.says) {
			t.Errorf("%v\nwant %s (%s), found:\n%s", tt.files, tt.want, tt.says, listFindings(found))
		}
	}
}

// neverRuns are the rules whose errors are about a hook that loads and cannot run.
var neverRuns = []string{
	"matcher-case", "matcher-invalid", "if-never-matches", "type-not-run", "url-scheme", "url-not-allowed", "agent-hooks", "file-never-read",
	"dead-deny-rule",
}

// In every recording lint must point at each loss, once, and call nothing else an error.
func TestEveryLossIsReported(t *testing.T) {
	for _, c := range append(recording.Load(t, "cases/load/*"), recording.Load(t, "cases/plugin/*")...) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			w := c.Lay(t)
			found := mustRun(t, Request{Paths: replay.Paths(w), Load: replay.Options(w)}).Diagnostics
			config := replay.Load(t, w)
			checkLossesAreFound(t, config, found)
			for _, refused := range w.Observed.Errors {
				// An entry is a file's path, and then perhaps a key's.
				if !slices.ContainsFunc(found, func(d *Diagnostic) bool { return strings.HasPrefix(refused+" ", filepath.ToSlash(d.Pos.Path())+" ") }) {
					t.Errorf("Claude Code refuses %s, and lint finds:\n%s", refused, listFindings(found))
				}
			}
			checkErrorsAreLosses(t, config, found)
		})
	}
}

func checkLossesAreFound(t *testing.T, config *settings.Config, found []*Diagnostic) {
	t.Helper()
	places, files := map[check.Location]bool{}, map[string]bool{}
	for _, d := range found {
		places[check.LocationOf(d.Pos)], files[d.Pos.Path()] = true, true
	}
	for _, h := range config.Hooks {
		switch {
		case h.Status != settings.Dropped:
		case h.Plugin != nil && h.Plugin.Key != nil && places[check.LocationOf(h.Plugin.Key.KeyPos())]:
			// A fault in another's marketplace is reported where the plugin is enabled.
		case h.Dropped != nil && h.Dropped.Kind != schema.FaultReplaced && !places[check.LocationOf(h.Dropped.Pos)],
			h.Dropped != nil && !files[h.Dropped.Pos.Path()],
			h.Dropped == nil && !files[h.Node.File.Path]:
			t.Errorf("nothing reports the loss of %s: %s", h.Pos(), h.Reason)
		}
	}
}

func checkErrorsAreLosses(t *testing.T, config *settings.Config, found []*Diagnostic) {
	t.Helper()
	faults := map[check.Location]bool{}
	for _, fault := range config.Faults() {
		faults[check.LocationOf(fault.Pos)] = true
	}
	excused := slices.Concat(command.Commands.Rules, command.Scripts.Rules, []*Rule{file.DuplicateKey})
	for _, name := range neverRuns {
		excused = append(excused, LookupRule(name))
	}
	seen := map[check.Location]bool{}
	for _, d := range found {
		if d.Severity != Error || slices.Contains(excused, d.Rule) {
			continue
		}
		if at := check.LocationOf(d.Pos); !faults[at] || seen[at] {
			t.Errorf("an error without a loss of its own: %s", listFindings([]*Diagnostic{d}))
		}
		seen[check.LocationOf(d.Pos)] = true
	}
}

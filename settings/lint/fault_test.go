package lint

import (
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/recording"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

func TestFindingsAndTheirCost(t *testing.T) {
	const (
		user     = "../home/.claude/settings.json"
		managed  = "../managed/managed-settings.json"
		manifest = plugin.ManifestFile
		mcp      = `{"type": "mcp_tool", "server": "s", "tool": "t"}`
	)
	type files = map[string]string
	for _, tt := range []struct {
		files      files
		want, says string
	}{
		{
			files{projectSettings: `{"permissions": {"deny": ["Read", "Edit"]}, "hooks": {"Stop": [@GA, @GB],}}`},
			"error trailing-comma", "the client ignores this whole file: 2 hooks and 2 deny rules",
		},
		{
			files{projectSettings: "{// why\n" + `"hooks": {"PostToolUse": [{"matcher": "bash", "hooks": [@A]}]}}`},
			"error json-comment, error matcher-case", "",
		},
		{files{projectSettings: `{"hooks": {"Stop": [{"hooks": [{"command": "true"}, @A]}]}}`}, "error handler-type", "ignores this handler"},
		{files{projectSettings: `{"hooks": {"PreToolUse": [{"hooks": [{"command": "true"}, @A]}]}}`}, "error handler-type", "whole file: 2 hooks"},
		{files{projectSettings: `{"hooks": {"PreToolUs": [@GA]}}`}, "error unknown-event", "its hook; did you mean PreToolUse?"},
		{files{projectSettings: `{"hooks": {"BeforeLunch": [@GA]}}`}, "warning unknown-event", ""},
		{files{projectSettings: `{"hooks": {"// Stop": "why"}}`}, "note unknown-event", ""},
		{files{projectSettings: `{"hooks": {"disableAllHooks": true}}`}, "warning unknown-event", ""},
		{files{projectSettings: `{"futureKey": 1, "_comment": "a", "_comment": "b"}`}, "", ""},
		{files{projectSettings: `{"permission": {}}`}, "warning misspelt-key", `did you mean "permissions"?`},
		{files{projectSettings: `{"deny": ["Read"]}`}, "warning misplaced-key", ""},
		{files{projectSettings: `{"effortLevel": 3}`}, "warning invalid-setting", "ignores it"},
		{files{projectSettings: `{"hooks": {"SessionStart": [{"matcher": "startup", "hooks": [` + mcp + `]}]}}`}, "error type-not-run", "at startup"},
		{files{projectSettings: `{"hooks": {"SessionStart": [{"matcher": "compact", "hooks": [` + mcp + `]}]}}`}, "", ""},
		{files{projectSettings: `{"hooks": {"PermissionRequest": [{"hooks": [{"type": "prompt", "prompt": "Safe?"}]}]}}`}, "warning event-cannot-block", ""},
		{files{managed: `{"a": 1,}`}, "error trailing-comma", "refuses to start"},
		{
			files{manifest: `{"name": "a", "version": 1, "hooks": {"Stop": [@GA]}}`, plugin.HooksFile: `{"hooks": {"Stop": [@GB]}}`},
			"error invalid-manifest", "whole plugin: 2 hooks",
		},
		{files{manifest: `{"name": "a", "author": "b"}`}, "warning invalid-manifest", ""},
		{files{exampleSkill: "---\nhooks:\n  PreToolUse:\n    - command: true a\n---\n"}, "error flat-handler", "all hooks of this file"},

		{files{".claude/settings.jsonc": `{"hooks": {"Stop": [@GA]}} // why`}, "error file-never-read", ""},
		{files{"../home/.claude/settings.local.json": `{"hooks": {"Stop": [@GA]}}`}, "error file-never-read", ""},
		{files{".claude/hooks.json": `{"hooks": [{"event": "Stop", "run": "true"}]}`}, "warning file-never-read", ""},
		{files{"../home/.claude.json": `{"hooks": {"Stop": [@GA]}}`}, "warning file-never-read", ""},
		{files{".claude/hooks.json": `{"hooks": {"Stop": [@GA]}}`, projectSettings: `{"hooks": {"Stop": [@GA]}}`}, "", ""},
		{files{".claude/settings.example.json": `{"hooks": {"Stop": [@GA]}}`, ".claude/settings.json~": `{"hooks": {"Stop": [@GA]}}`}, "", ""},
		{files{"hooks.json": `{"hooks": {"beforeShellExecution": [{"command": "true"}]}}`}, "", ""},
		{files{manifest: `{"name": "a", "hooks": "./hooks.json"}`, "hooks.json": `{"hooks": {"Stop": [@GA]}}`}, "", ""},

		{files{projectSettings: `{"disableAllHooks": true, "hooks": {"Stop": [@GA]}}`}, "note hooks-disabled", ""},
		{files{projectSettings: `{"disableAllHooks": true}`, user: `{"hooks": {"Stop": [@GA, @GB]}}`}, "warning hooks-disabled", "2 user hooks"},
		{files{managed: `{"allowManagedHooksOnly": true}`, user: `{"hooks": {"Stop": [@GA]}}`}, "warning hooks-disabled", "administrator"},
		{files{projectSettings: `{"hooks": {"Stop": [@GA, @GA]}}`, user: `{"hooks": {"Stop": [@GA]}}`}, "", ""},
		{files{projectSettings: `{"hooks": {"Stop": [@GA]}}`, managed: `{"hooks": {"Stop": [@GA]}}`}, "", ""},
		{files{projectSettings: `{"hooks": {"Stop": [{"hooks": [@A, @B]}]}}`, managed: `{"hooks": {"Stop": [@GA]}}`}, "warning runs-twice", "managed settings"},
		{files{projectSettings: `{"hooks": {"Stop": [@GA, {"hooks": [{"type": "command", "command": "true  'a'"}]}]}}`}, "warning runs-twice", ""},
		{
			files{projectSettings: `{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [@A]},
				{"matcher": "Bash", "hooks": [{"type": "command", "command": "true  a"}]}]}}`}, "", "",
		},
		{
			files{
				user:            `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true", "onFailure": "block"}]}]}}`,
				projectSettings: `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}`,
			},
			"warning guard-disarmed", "onFailure",
		},
		{files{user: `{"env": {"DB": "postgres://a:k9Lw2xQ7vTp4@db/a"}}`, localSettings: `{"env": {"DB": "postgres://a:k9Lw2xQ7vTp4@db/a"}}`}, "", ""},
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

// Whatever the loader drops for a fault, in any recording, lint must point at that fault.
func TestEveryLossIsReported(t *testing.T) {
	for _, c := range append(recording.Load(t, "cases/load/*"), recording.Load(t, "cases/plugin/*")...) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			w := c.Lay(t)
			req := requestIn(w.Root, w.Start)
			req.Load.PluginDirs = w.Flag("--plugin-dir")
			config, err := settings.Load(req.Paths, req.Load)
			if err != nil {
				t.Fatal(err)
			}
			reported := map[place]bool{}
			for _, d := range mustRun(t, req).Diagnostics {
				reported[placeOf(d.Pos)] = true
			}
			for _, h := range config.Hooks {
				// A fault in another's marketplace is reported where the plugin is enabled.
				atKey := h.Plugin != nil && h.Plugin.Key != nil && reported[placeOf(h.Plugin.Key.KeyPos())]
				if h.Dropped != nil && !reported[placeOf(h.Dropped.Pos)] && !atKey {
					t.Errorf("nothing reports %v", h.Dropped)
				}
			}
		})
	}
}

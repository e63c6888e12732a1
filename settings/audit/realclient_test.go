//go:build realclient

package audit_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// marked gives each @name in the files a command that leaves the file ran-name.
func marked(files map[string]string) map[string]string {
	for path, text := range files {
		files[path] = regexp.MustCompile(`@(\w+)`).ReplaceAllString(text, "touch ran-$1.txt")
	}
	return files
}

const markedSkill = "---\nname: k\ndescription: x\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: @skillhook\n---\n" +
	"!`@inline`\n```!\n@fence\n```\n```\n!`@incode`\n```\n<!-- !`@comment` -->\ntext ```! @fenceinline``` more\n!`true\n@multiline`\n~~~!\n@tilde\n~~~\n"

func server(name string) string {
	return `{"` + name + `": {"command": "sh", "args": ["-c", "@` + name + `"]}}`
}

func stopHook(name string) string {
	return `{"Stop": [{"hooks": [{"type": "command", "command": "@` + name + `"}]}]}`
}

func call(tool string, pairs ...any) recording.Call {
	input := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		input[pairs[i].(string)] = pairs[i+1]
	}
	return recording.Call{Tool: tool, Input: input}
}

// wantAllShown checks that a listing ran nothing, and that it holds each marker that Claude Code then runs.
func wantAllShown(t *testing.T, w *realclient.World, list string, scenario recording.Scenario, atLeast int) {
	t.Helper()
	shown := strings.Join(strings.Fields(w.WithHookpkg().Run(list)), "")
	ran := func() []string {
		names, _ := filepath.Glob(filepath.Join(w.Root, "project", "ran-*"))
		return names
	}
	if early := ran(); len(early) > 0 {
		t.Fatalf("%s ran %q", list, early)
	}
	w.Play(scenario)
	for _, path := range ran() {
		if !strings.Contains(shown, filepath.Base(path)) {
			t.Errorf("Claude Code ran %s, which %s does not show", filepath.Base(path), list)
		}
	}
	if t.Logf("Claude Code ran %d markers", len(ran())); len(ran()) < atLeast {
		t.Errorf("only these ran: %q", ran())
	}
}

func TestAuditShowsAllThatAProjectRuns(t *testing.T) {
	w := realclient.NewWorld(t, marked(map[string]string{
		"project/.claude/settings.json": `{"enableAllProjectMcpServers": true, "permissions": {"allow": ["Skill", "Bash"]}, "hooks": ` + stopHook("hook") + `,
			"apiKeyHelper": "@key; echo k", "otelHeadersHelper": "@otel; echo {}", "statusLine": {"type": "command", "command": "@status"},
			"awsAuthRefresh": "@aws", "fileSuggestion": {"type": "command", "command": "@suggest"}}`,
		"project/.claude/settings.local.json":    `{"hooks": ` + stopHook("local") + `}`,
		"project/.mcp.json":                      `{"mcpServers": ` + server("mcp") + `}`,
		"project/.claude/skills/k/SKILL.md":      markedSkill,
		"project/.claude/commands/c.md":          "!`@command`\n",
		"project/sub/.claude/skills/n/SKILL.md":  "---\nname: n\ndescription: x\n---\n!`@nested`\n",
		"project/sub/a.txt":                      "a",
		"project/.claude/agents/helper-agent.md": "---\nname: helper-agent\ndescription: x\nmcpServers:\n  - " + server("agentmcp") + "\nhooks: " + stopHook("agenthook") + "\n---\nHelp.\n",
	}))
	trust := `{"projects": {"` + w.Root + `/project": {"hasTrustDialogAccepted": true}}}`
	testenv.WriteFiles(t, w.Root, map[string]string{"home/.claude.json": trust})
	wantAllShown(t, w, "hookpkg audit", recording.Scenario{Calls: []recording.Call{
		call("Skill", "skill", "k"), call("Skill", "skill", "c"), call("Read", "file_path", "$WORLD/project/sub/a.txt"), call("Skill", "skill", "n"),
		call("Agent", "description", "d", "prompt", "SUBAGENT", "subagent_type", "helper-agent", "run_in_background", false),
	}}, 14)
}

func TestPreviewShowsAllThatABundleRuns(t *testing.T) {
	w := realclient.NewWorld(t, marked(map[string]string{
		"b/.claude-plugin/plugin.json": `{"name": "b", "skills": "./docs", "hooks": ` + stopHook("manifest") + `, "mcpServers": ` + server("inlinemcp") + `}`,
		"b/hooks/hooks.json":           `{"hooks": ` + stopHook("hook") + `}`,
		"b/.mcp.json":                  `{"mcpServers": ` + server("mcp") + `}`,
		"b/.lsp.json":                  `{"text": {"command": "sh", "args": ["-c", "@lsp"], "extensionToLanguage": {".txt": "text"}}}`,
		"b/monitors/monitors.json":     `[{"name": "m", "description": "d", "command": "@monitor"}]`,
		"b/docs/k/SKILL.md":            markedSkill,
		"b/commands/c.md":              "!`@command`\n",
		"b/bin/ran-program.txt":        "#!/bin/sh\n@program\n",
	}))
	wantAllShown(t, w, "hookpkg install ../b --dry-run --force", recording.Scenario{
		Flags: []string{"--plugin-dir", "$WORLD/b", "--allowedTools", "Bash,Skill"},
		Calls: []recording.Call{
			call("Skill", "skill", "b:k"), call("Skill", "skill", "b:c"), realclient.Bash("ran-program.txt"),
			call("Write", "file_path", "$WORLD/project/a.txt", "content", "a"),
		},
	}, 12)
}

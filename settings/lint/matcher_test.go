package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// withGroup returns a settings file with one group. fields are further members of its handler.
func withGroup(event, matcher, fields string) map[string]string {
	return map[string]string{check.ProjectSettings: fmt.Sprintf(`{"hooks": {%q: [{"matcher": %s, "hooks": [{"type": "command", "command": "true"%s}]}]}}`,
		event, jsondoc.Compact(matcher), fields)}
}

func TestMatchers(t *testing.T) {
	const tool = "PostToolUse"
	for _, tt := range []struct{ event, matcher, want, fixed string }{
		{tool, "", "", ""},
		{tool, "*", "", ""},
		{tool, ".*", "", ""},
		{tool, "Write, Edit", "", ""},
		{tool, "Edit|MultiEdit|Write", "", ""},
		{tool, "Read|LS", "", ""},
		{tool, "Bash|bash", "", ""},
		{tool, "Task", "", ""},
		{tool, "^(Edit|Write)$", "", ""},
		{tool, "Notebook.*", "", ""},
		{tool, "Read.*", "", ""},
		{tool, "^(?!Bash$)", "", ""},
		{tool, "Web(Fetch|Search)", "", ""},
		{tool, "Task(Create|Update)", "", ""},
		{tool, `mcp__\w*__(read|list)_.*`, "", ""},
		{tool, "mcp__my-server__do", "", ""},
		{tool, ".*__delete_.*", "", ""},
		{tool, "^[^ ]+$", "", ""},
		{tool, `^\w{4,5}$`, "", ""},
		{tool, "MCP_DOCKER__.*", "", ""},
		{tool, "mcp_.*", "", ""},
		{tool, "[Ee]dit$", "", ""},

		{tool, "bash", "error matcher-case", "Bash"},
		{tool, "edit, web_fetch", "error matcher-case", "Edit, WebFetch"},
		{tool, "Edit|write", "warning matcher-case", "Edit|Write"},
		{tool, "^(edit|write)$", "error matcher-case", "^(Edit|Write)$"},
		{tool, "bash|mcp__.*", "warning matcher-case", "Bash|mcp__.*"},
		{tool, "bash.*", "warning matcher-case", ""},
		{tool, "write_.*", "", ""},
		{"SessionStart", "Startup", "error matcher-case", "startup"},

		{tool, "mcp__notes", "error matcher-mcp-server", "mcp__notes__.*"},
		{tool, "mcp__notes__", "error matcher-mcp-server", "mcp__notes__.*"},
		{tool, "^mcp__notes$", "error matcher-mcp-server", "^mcp__notes__.*$"},
		{tool, "Edit, mcp__notes", "warning matcher-mcp-server", "^(Edit|mcp__notes__.*)$"},

		{tool, "Edit Write", "error matcher-unknown", ""},
		{tool, " ", "error matcher-unknown", ""},
		{tool, "WebFecth", "error matcher-unknown", ""},
		{tool, "Bsh", "warning matcher-unknown", ""},
		{tool, "MultiEdit", "warning matcher-unknown", ""},
		{tool, "BrandNewTool", "warning matcher-unknown", ""},
		{tool, "Bash|BrandNewTool", "note matcher-unknown", ""},
		{tool, "^serena-", "warning matcher-unknown", ""},
		{"SessionStart", "init", "error matcher-unknown", ""},
		{"SessionStart", "Bash", "error matcher-unknown", ""},
		{"SessionStart", "hibernate", "warning matcher-unknown", ""},
		{"SessionStart", "start.*|resume", "", ""},
		{"StopFailure", "rate_limit,overloaded", "warning matcher-unknown", ""},
		{"SubagentStop", "my-reviewer", "", ""},
		{tool, "mcp_github_.*", "warning matcher-unknown", ""},
		{tool, "MCP__github__.*", "warning matcher-unknown", ""},
		{tool, "Edit+Write", "warning matcher-unknown", ""},
		{"SubagentStop", "explore", "warning matcher-unknown", ""},
		{"SubagentStop", "Task", "warning matcher-unknown", ""},
		{"PreModelSwitch", "haiku", "warning matcher-unknown", ""},
		{"PreModelSwitch", "claude-haiku-4-5", "", ""},
		{"PreModelSwitch", "claude-haiku-4-5-20251001", "warning matcher-unknown", ""},
		{"UserPromptExpansion", "/deploy", "warning matcher-unknown", ""},
		{"FileChanged", ".env|.envrc", "", ""},
		{"FileChanged", "src/a.txt", "warning matcher-unknown", ""},
		{"FileChanged", "*.log", "warning matcher-glob", ""},

		{tool, "(Edit|Write", "error matcher-invalid", ""},
		{tool, "Edit|*", "error matcher-invalid", ""},
		{tool, "(?i)bash", "error matcher-invalid", ""},
		{tool, `^(([A-Za-z]*)*)*\d`, "error matcher-invalid", ""},

		{tool, "Bash(*)", "error matcher-not-a-name", "Bash"},
		{tool, "Bash(git commit*|git push*)", "error matcher-not-a-name", ""},
		{tool, "Edit(*.ts)|Write(*.ts)", "error matcher-not-a-name", ""},
		{tool, "Edit|Bash(git push)", "warning matcher-not-a-name", ""},
		{tool, `Edit\|Write`, "error matcher-not-a-name", ""},
		{tool, "Edit;Write", "error matcher-not-a-name", ""},
		{tool, "{Edit,Write}", "error matcher-not-a-name", ""},
		{tool, "!Bash", "error matcher-not-a-name", ""},
		{tool, "Bash\u00a0", "error matcher-not-a-name", ""},
		{tool, "*.py", "error matcher-not-a-name", ""},
		{tool, `\.tsx?$`, "error matcher-not-a-name", ""},
		{tool, `.*\.(js|ts)$`, "error matcher-not-a-name", ""},
		{tool, "src/.*", "error matcher-not-a-name", ""},
		{tool, "tools:Bash AND command:rm*", "error matcher-not-a-name", ""},
		{tool, `tool == "Edit" || tool == "Write"`, "warning matcher-not-a-name", ""},

		{tool, "mcp__*", "warning matcher-glob", "mcp__.*"},
		{tool, "mcp__*__echo", "warning matcher-glob", "mcp__.*__echo"},
		{tool, "Bash:*", "warning matcher-glob", ""},
		{tool, "Bash(.*)", "warning matcher-glob", ""},
		{tool, "[Edit|Write]", "warning matcher-too-wide", ""},
		{tool, "mcp__.*|", "warning matcher-too-wide", ""},
		{tool, "Edit.*", "warning matcher-too-wide", ""},
		{tool, "(Edit|Write)", "warning matcher-too-wide", ""},
		{"Stop", "*", "", ""},
		{"UserPromptSubmit", "deploy", "warning matcher-ignored", ""},
	} {
		t.Run(tt.event+" "+tt.matcher, func(t *testing.T) {
			req := layProject(t, withGroup(tt.event, tt.matcher, ""))
			if found := mustRun(t, req).Diagnostics; kinds(found) != tt.want {
				t.Fatalf("want %q, found:\n%s", tt.want, listFindings(found))
			}
			want := withGroup(tt.event, tt.matcher, "")
			if tt.fixed != "" {
				want = withGroup(tt.event, tt.fixed, "")
			}
			mustFix(t, req)
			if got := readFile(t, req.Paths.Start, check.ProjectSettings); got != want[check.ProjectSettings] {
				t.Errorf("after the fix: %s", got)
			}
		})
	}
}

func TestConditions(t *testing.T) {
	const never, against = "if-never-matches", "if-against-matcher"
	for _, tt := range []struct{ event, matcher, rule, want string }{
		{"PreToolUse", "Bash", "Bash(git push *)", ""},
		{"PreToolUse", "", "Bash(npm run test:*)", ""},
		{"PreToolUse", "Task", "Agent", ""},
		{"PreToolUse", "Edit", "Edit(src/**)", ""},
		{"PreToolUse", "mcp__.*", "mcp__notes__add", ""},
		{"Stop", "", "", ""},
		{"Stop", "", "Bash", "error if-wrong-event"},
		{"PostToolBatch", "", "Bash", "error if-wrong-event"},
		{"PreToolUse", "", "Bash(git push", "error " + never},
		{"PreToolUse", "", "bash(ls)", "error " + never},
		{"PreToolUse", "", "Edit|Write", "error " + never},
		{"PreToolUse", "", "Edit(*.{js,ts})", "error " + never},
		{"PreToolUse", "", "WebFetch(domain:example.com)", "error " + never},
		{"PreToolUse", "", "mcp__notes", "error " + never},
		{"PreToolUse", "", "WebFecth", "error " + never},
		{"PreToolUse", "", "BrandNewTool", "warning " + never},
		{"PreToolUse", "", "Bash(git add *)|Bash(git rm *)", "warning " + never},
		{"PreToolUse", "", "Bash(command:rm*)", "warning " + never},
		{"PreToolUse", "", "Bash(git * --force:*)", "warning " + never},
		{"PreToolUse", "", `Bash(CI=1 make *)`, "warning " + never},
		{"PreToolUse", "", `Bash(git commit -m "*)`, "warning " + never},
		{"PreToolUse", "", `Bash(git.*push)`, "warning " + never},
		{"PreToolUse", "", `Edit(*.ts|*.js)`, "warning " + never},
		{"PreToolUse", "", `Edit(*.ts,*.js)`, "warning " + never},
		{"PreToolUse", "", `Edit(.*\.ts$)`, "warning " + never},
		{"PreToolUse", "", `Edit(file_path:*.ts)`, "warning " + never},
		{"PreToolUse", "", `Edit(src\*.ts)`, "warning " + never},
		{"PreToolUse", "", `Bash(make CC=gcc *)`, ""},
		{"PreToolUse", "", `Bash(cat .env.*)`, ""},
		{"PreToolUse", "", `Edit(.env.*)`, ""},
		{"PreToolUse", "", `Edit(app/\[id\]/*)`, ""},
		{"PreToolUse", "Edit", "Bash(ls)", "error " + against},
		{"PreToolUse", "mcp__.*", "Bash", "error " + against},
		{"PreToolUse", "Edit|Write", "Edit(*.go)", "warning " + against},
		{"PreToolUse", "bash", "Bash(ls)", "error matcher-case"},
	} {
		found := mustRun(t, layProject(t, withGroup(tt.event, tt.matcher, `, "if": `+jsondoc.Compact(tt.rule)))).Diagnostics
		if kinds(found) != tt.want {
			t.Errorf("%+v: found:\n%s", tt, listFindings(found))
		}
	}
}

func TestHandlerFields(t *testing.T) {
	for fields, want := range map[string]string{
		`"timeout": 999`:   "",
		`"timeout": 1800`:  "",
		`"timeout": 86400`: "",
		`"timeout": 1500`:  "warning timeout-in-milliseconds: did you mean 1.5?",
		`"timeout": 60000`: "warning timeout-in-milliseconds: did you mean 60?",

		`"description": "x", "id": 1, "_timeout": 5, "enabled": true, "futureField": 1`: "",

		`"timout": 5`:                         `warning misspelt-key: did you mean "timeout"?`,
		`"matchers": "Edit"`:                  "warning misspelt-key: in the group",
		`"arguments": ["a"]`:                  `warning ignored-key: "args"`,
		`"timeoutMs": 5`:                      "warning ignored-key: in seconds",
		`"disabled": true`:                    "warning ignored-key: hookpkg disable",
		`"once": true`:                        "warning ignored-key: remove it",
		`"model": "haiku"`:                    "warning ignored-key: change the type",
		`"matcher": "Edit"`:                   "warning misplaced-key: next to",
		`"onFailure": "block", "async": true`: "warning ignored-key: remove",
	} {
		found := mustRun(t, layProject(t, withGroup("PostToolUse", "Bash", ", "+fields))).Diagnostics
		kind, hint, _ := strings.Cut(want, ": ")
		if kinds(found) != kind || !strings.Contains(listFindings(found), hint) {
			t.Errorf("%s: want %q, found:\n%s", fields, want, listFindings(found))
		}
	}
}

func FuzzMatcher(f *testing.F) {
	for _, seed := range []string{"^(edit|Write)$", "mcp__a, b", `Bash(a|b)\`, "((?:a*)|[|)]$", "(?:)", "^$|^"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, matcher string) {
		mustFix(t, layProject(t, withGroup("PreToolUse", matcher, "")))
	})
}

package hook_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/settings/hook"
)

func group(matcher, condition string) string {
	return fmt.Sprintf(`"matcher": %q, "hooks": [{"type": "command", "command": "true", "if": %q}]`, matcher, condition)
}

func TestNeverFires(t *testing.T) {
	tests := []struct{ event, group, want string }{
		{"PreToolUse", group("Bash|Novel", "Bash(rm *)"), ""},
		{"PreToolUse", group("Bash(.*)", ""), ""},
		{"PreToolUse", group("Edit|MultiEdit", ""), ""},
		{"SubagentStop", group("my-agent", ""), ""},
		{"Stop", group("(", ""), ""},
		{"PreToolUse", group("*Edit", ""), "invalid regular expression"},
		{"PreToolUse", group("bash", ""), "spelled Bash"},
		{"PreToolUse", group("Edit Write", ""), "no tool is named"},
		{"PreToolUse", group("mcp__notes", ""), "is an MCP server"},
		{"PreToolUse", group(" ", ""), "names nothing"},
		{"PreToolUse", group("Bash(rm *)", ""), "belongs in \"if\""},
		{"PreToolUse", group("Edit", "Write(a)"), "its if names Write"},
		{"PreToolUse", group("", "Bash(rm"), "never matches"},
		{"PreToolUse", group("", `Bash(echo *\)`), "never matches"},
		{"SessionStart", `"matcher": "startup", "hooks": [{"type": "mcp_tool", "server": "a", "tool": "b"}]`, "no server is connected"},
		{"SessionStart", `"hooks": [{"type": "mcp_tool", "server": "a", "tool": "b"}]`, ""},
		{"SessionStart", group("start", ""), "no known source"},
		{"Stop", group("", "Bash"), "has no tool call"},
		{"SessionStart", `"hooks": [{"type": "prompt", "prompt": "a"}]`, "does not run on SessionStart"},
		{"Stop", `"hooks": [` + command("${CLAUDE_PLUGIN_DATA}/a") + `]`, "does not start it"},
	}
	for _, tt := range tests {
		config, _ := load(t, tt.event, tt.group)
		if got := hook.NeverFires(config.Hooks[0]); !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%s {%s}: %q, want %q", tt.event, tt.group, got, tt.want)
		}
	}
}

func TestExplainSaysWhy(t *testing.T) {
	tests := []struct {
		condition, call string
		fires           bool
		want            string
	}{
		{"Bash(rm *)", "Bash(ls && rm x)", true, `matches "rm x"`},
		{"Bash(rm *)", `Bash(sudo rm "a $PWD")`, true, `matches "rm a …"`},
		{"Bash(rm *)", `Bash(/bin/rm "a $PWD")`, false, `does not match "/bin/rm a …"`},
		{"Bash(rm -rf *)", "Bash(ls $X)", true, "because of `$X`, Claude Code knows only the name"},
		{"Bash(rm *)", "Bash({ ls; })", true, "cannot analyse a command with a brace group"},
		{"Bash(rm *)", "Bash(" + strings.Repeat("$(", 200_000) + ")", true, "over 10,000 characters"},
		{"Edit(src/**)", "Write(src/a)", false, "applies only to Edit, not Write"},
		{"Edit(*.{ts,js})", "Edit(a.ts)", false, "does not expand braces"},
	}
	for _, tt := range tests {
		_, session := load(t, "PreToolUse", group("", tt.condition))
		if got := session.Explain(occur(t, session, hook.Spec{Call: tt.call}))[0]; got.Fires != tt.fires || !strings.Contains(got.Why, tt.want) {
			t.Errorf("%s on %.40s: %v, %q; want %v, %q", tt.condition, tt.call, got.Fires, got.Why, tt.fires, tt.want)
		}
	}
}

// powerShellRules and powerShellLines are also put to the real Claude Code.
var powerShellRules = []string{"PowerShell(Remove-Item *)", "PowerShell(git push *)", "PowerShell(cat *)"}

var powerShellLines = []struct {
	line  string
	fires []int // indexes of powerShellRules
}{
	{"echo a; Remove-Item absent", []int{0}},
	{"DEL absent", []int{0}},
	{"Get-Content absent | ForEach-Object { rm $_ }", []int{0, 2}},
	{`echo "got $(git.exe push nowhere)"`, []int{1}},
	{"echo 'Remove-Item absent' # git push x", nil},
	{"echo (", []int{0, 1, 2}},
}

func TestPowerShellRules(t *testing.T) {
	for i, rule := range powerShellRules {
		_, session := load(t, "PreToolUse", group("", rule))
		for _, tt := range powerShellLines {
			got := session.Explain(occur(t, session, hook.Spec{Call: "PowerShell(" + tt.line + ")"}))[0]
			if got.Fires != slices.Contains(tt.fires, i) {
				t.Errorf("%s on %q: fires is %t: %s", rule, tt.line, got.Fires, got.Why)
			}
		}
	}
}

func BenchmarkExplain(b *testing.B) {
	_, session := load(b, "PreToolUse", group("Bash|mcp__.*", "Bash(git push *)"))
	for b.Loop() {
		session.Explain(occur(b, session, hook.Spec{Call: "Bash(cd app && git push --force)"}))
	}
}

package lint

import (
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// reads returns source in each of guardLanguages that reads fields of the input, the first that is there.
func reads(paths ...string) []string {
	var py, js []string
	for _, path := range paths {
		py = append(py, `e.get("`+strings.ReplaceAll(path[1:], ".", `", {}).get("`)+`")`)
		js = append(js, "e"+path)
	}
	return []string{
		"in=$(cat); a=$(echo \"$in\" | jq -r '" + strings.Join(paths, " // ") + "')",
		"import json, sys\ne = json.loads(sys.stdin.read())\na = " + strings.Join(py, " or "),
		"const e = JSON.parse(require('fs').readFileSync(0, 'utf8')); const a = " + strings.Join(js, " ?? "),
	}
}

func TestInputFields(t *testing.T) {
	for _, tt := range []struct{ event, matcher, paths, says string }{
		{"PreToolUse", "Bash", ".tool_input.command", ""},
		{"PreToolUse", "Bash", ".command", "read .tool_input.command"},
		{"PreToolUse", "", ".file_path", "read .tool_input.file_path"},
		{"PreToolUse", "", ".toolName", "read .tool_name"},
		{"PreToolUse", "", ".params.command", "read .tool_input"},
		{"PreToolUse", "", ".tool_response", "this event's fields"},
		{"PreToolUse", "Bash", ".tool_input.file_path", "the input of Bash"},
		{"PreToolUse", "Edit|Write", ".tool_input.path", "read .tool_input.file_path"},
		{"PreToolUse", "Edit|Write", ".tool_input.content", ""},
		{"PreToolUse", "mcp__.*", ".tool_input.filePath", ""},
		{"PreToolUse", "", ".tool_input.command .command", ""},
		{"PreToolUse", "", ".a_field_of_next_week", ""},
		{"PostToolUse", "", ".tool_output", "read .tool_response"},
		{"UserPromptSubmit", "", ".user_prompt", "read .prompt"},
		{"UserPromptSubmit", "", ".prompt .user_prompt", ""},
		{"Stop", "", ".tool_input.file_path", "the input of Stop has no .tool_input"},
		{"Stop", "", ".stopHookActive", "read .stop_hook_active"},
		{"SessionStart", "", ".prompt", "the input of SessionStart"},
		{"Notification", "", ".message", ""},
	} {
		test := commandTest{event: tt.event, matcher: tt.matcher, says: tt.says}
		if tt.says != "" {
			test.want = "warning wrong-input-field"
		}
		for i, src := range reads(strings.Fields(tt.paths)...) {
			guardLanguages[i].checkSource(t, test, src)
		}
	}
}

func TestVariables(t *testing.T) {
	const invented = "warning invented-variable"
	checkCommands(t, []commandTest{
		{command: `fmt "$TOOL_INPUT_FILE_PATH"`, want: invented, says: ".tool_input.file_path"},
		{command: `fmt "${file}"`, want: invented},
		{command: `fmt {{file_path}}`, want: invented},
		{command: `"$CLAUDE_PROJECT_ROOT"/guard.sh`, want: invented, says: "$CLAUDE_PROJECT_DIR"},
		{command: `"${workspaceFolder}"/guard.sh`, want: invented, says: "$CLAUDE_PROJECT_DIR"},
		{command: `"${PROJECT_DIR:-$CLAUDE_PROJECT_DIR}"/guard.sh`},
		{command: `python3 -c 'import os; os.environ.get("CLAUDE_TOOL_INPUT", "")'`, want: invented},
		{command: `node -e 'process.env.CLAUDE_USER_PROMPT'`, event: "UserPromptSubmit", want: invented, says: ".prompt"},
		{command: `echo A=1 >>"$CLAUDE_ENV_FILE"`, want: invented},
		{command: `echo A=1 >>"$CLAUDE_ENV_FILE"`, event: "SessionStart"},
		{command: `FILE_PATH=$(jq -r .tool_input.file_path); fmt "$FILE_PATH"`},
		{command: `jq -r .tool_input.file_path | { read -r file; fmt "$file"; }`},
		{command: `fmt "$CLAUDE_CODE_SESSION_ID" "$CLAUDE_TEAM_COLOUR" "$TOOL_HOME" '$TOOL_NAME' "$USER"`},
		{command: "env TOOL_NAME=a @/a.sh", files: map[string]string{"a.sh": "#!/bin/sh\nfmt \"$TOOL_NAME\"\n"}},
		{command: `fmt "$TOOL_NAME"`, files: map[string]string{check.LocalSettings: `{"env": {"TOOL_NAME": "a"}}`}},

		{command: `fmt "$1"`, want: "warning input-as-argument"},
		{command: "python3 @/a.py", files: map[string]string{"a.py": "import sys\npath = sys.argv[1]\n"}, want: "warning input-as-argument"},
		{command: "python3 @/a.py x", files: map[string]string{"a.py": "import sys\npath = sys.argv[1]\n"}},
		{command: "jq -r .tool_input.file_path | xargs @/a.sh", files: map[string]string{"a.sh": "#!/bin/sh\nfmt \"$1\"\n"}},
	})
}

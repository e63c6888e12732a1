package lint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

func TestMissingScriptFailsOpenOrClosed(t *testing.T) {
	const missing, open, closed = "error script-missing", "fails open", "fails closed"
	checkCommands(t, []commandTest{
		{command: "bash @/gone.sh", want: missing, says: open},
		{command: "sh @/gone.sh", want: missing, says: closed},
		{command: "npx tsx @/gone.ts", want: missing, says: open},
		{command: "cd @ && uv run gone.py", want: missing, says: closed},
		{command: "python3 @/gone.py", event: "UserPromptSubmit", want: missing, says: "drops the prompt"},
		{command: "python3 @/gone.py", event: "Stop", want: missing, says: open},
		{command: "python3 @/gone.py || true", want: missing, says: open},
		{command: "python3 @/gone.py", fields: map[string]any{"async": true}, want: missing, says: open},
		{command: "node @/gone.js", fields: map[string]any{"onFailure": "block"}, want: missing, says: closed},
		{command: "python3", fields: execForm("${CLAUDE_PROJECT_DIR}/gone.py"), want: missing, says: closed},
		{command: "env A=1 timeout 5 node gone.js", want: missing},
		{command: "flock /tmp/x.lock @/gone.sh", event: "Stop", want: missing},
		{command: "ionice -c3 flock -n lock -c 'python3 @/gone.py'", want: missing, says: closed},
		{command: "@/gaurd.sh", want: missing, says: `did you mean "guard.sh"?`},
		{command: "@/.claude", want: missing, says: "is a folder"},

		{command: "@/node_modules/.bin/tool", want: "warning script-missing"},
		{command: "@/gone.sh || @/guard.sh", want: "warning script-missing"},
		{command: "@/a.sh", files: map[string]string{"a.sh": "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/gone.py\"\n"}, want: "warning script-missing", says: closed},
		{command: "[ -x @/gone.sh ] || exit 0; @/gone.sh", want: "note script-missing"},
		{command: "node @/guard"},
		{command: "cp @/guard.sh @/copy.sh && @/copy.sh"},
		{command: `"$TOOLS"/gone.sh`},
		{command: "python3 -m pytest gone.py"},
	})
}

func TestScriptText(t *testing.T) {
	const crlf, shebang = "error script-crlf", "error script-shebang"
	for _, tt := range []struct{ command, text, want string }{
		{"@/a.py", "#!/usr/bin/env python3\r\npass\r\n", crlf},
		{"bash @/a.sh", "if a; then\r\n  b\r\nfi\r\n", crlf},
		{"bash @/a.sh", "git status >&2\r\n", "warning script-crlf"},
		{"python3 @/a.py", "#!/usr/bin/env python3\r\npass\r\n", ""},
		{"@/a.py", "#!/usr/bin/env -S uv run --script\r\npass\r\n", ""},
		{"@/a.py", "import sys\n", shebang},
		{"@/a.js", "\n#!/usr/bin/env node\n", shebang},
		{"@/a.py", "\ufeff#!/usr/bin/env python3\npass\n", shebang},
		{"@/a.sh", "\ufeff#!/bin/sh\ntrue\n", "warning script-shebang"},
		{"sh @/a.sh", string(textfile.UTF16LE.Encode([]byte("true\n"))), shebang},
		{"@/a.sh", "#!bash\ntrue\n", shebang},
		{"@/a.py", "#!/usr/bin/env python3 -u\npass\n", "warning script-shebang"},
		{"@/a.py", "#!/Users/ada/.venv/bin/python\npass\n", "warning personal-path"},
		{"@/a.sh", "true\n", ""},
		{"@/a.sh", "\x7fELF\x00\r\n", ""},
		{"${CLAUDE_PROJECT_DIR}/a.sh", "true\n", shebang},
	} {
		name := tt.command[strings.LastIndexByte(tt.command, '/')+1:]
		test := commandTest{command: tt.command, files: map[string]string{name: tt.text}, want: tt.want}
		if strings.HasPrefix(tt.command, "${") {
			test.fields = execForm()
		}
		req := test.lay(t)
		if err := os.Chmod(filepath.Join(req.Paths.Start, name), 0o755); err != nil {
			t.Fatal(err)
		}
		test.check(t, req)
	}
}

func TestExecuteBit(t *testing.T) {
	checkCommands(t, []commandTest{
		{command: "@/a.sh", files: map[string]string{"a.sh": "true\n"}, want: "error script-not-executable"},
		{command: "timeout 5 @/a.sh", files: map[string]string{"a.sh": "true\n"}, want: "error script-not-executable"},
		{command: "${CLAUDE_PROJECT_DIR}/a", fields: execForm(), files: map[string]string{"a": "\x00"}, want: "error script-not-executable"},
		{command: "chmod +x @/a.sh && @/a.sh", files: map[string]string{"a.sh": "true\n"}},
		{command: "sh @/a.sh; . @/a.sh", files: map[string]string{"a.sh": "true\n"}},
	})
}

func TestScriptsAsGitHasThem(t *testing.T) {
	for change, want := range map[string]string{
		"status":                            "",
		"rm guard.sh":                       "error script-missing",
		"rm --cached guard.sh":              "error script-missing",
		"mv guard.sh renamed.sh":            "error script-missing",
		"update-index --chmod=-x guard.sh":  "warning script-not-executable",
		"update-index --chmod=-x unused.sh": "",
	} {
		tt := commandTest{command: "@/guard.sh", files: map[string]string{"unused.sh": example.GuardScript}, want: want}
		req := tt.lay(t)
		for _, args := range []string{"init", "add .", "commit -m First", change} {
			testenv.Git(t, req.Paths.Start, strings.Fields(args)...)
		}
		req.Targets, req.TrackedOnly = []string{req.Paths.Start}, true
		tt.check(t, req)
	}
}

func TestIgnoredScripts(t *testing.T) {
	for ignore, want := range map[string]string{"*.py": "warning script-ignored", "*.js": "", "*.py\n.claude/": ""} {
		tt := commandTest{command: "python3 @/guard.py", files: map[string]string{".gitignore": ignore}, want: want}
		req := tt.lay(t)
		testenv.Git(t, req.Paths.Start, "init")
		tt.check(t, req)
	}
}

func TestScriptsThatRunEachOther(t *testing.T) {
	checkCommands(t, []commandTest{{command: "@/a.sh", files: map[string]string{
		"a.sh": "#!/bin/sh\n\"$CLAUDE_PROJECT_DIR\"/b.sh\n", "b.sh": "#!/bin/sh\n\"$CLAUDE_PROJECT_DIR\"/a.sh\n",
	}}})
}

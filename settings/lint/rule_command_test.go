package lint

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// A commandTest is one command handler in a project, and the findings that it draws.
type commandTest struct {
	event, matcher string // by default PreToolUse and none
	command        string // @ stands for "$CLAUDE_PROJECT_DIR"
	fields         map[string]any
	files          map[string]string // besides guard.sh, guard.py and guard.js
	want, says     string            // the kinds of the findings, and a part of their text
}

func (tt commandTest) hooks() string {
	handler := map[string]any{"type": "command", "command": strings.ReplaceAll(tt.command, "@", `"$CLAUDE_PROJECT_DIR"`)}
	maps.Copy(handler, tt.fields)
	group := map[string]any{"matcher": tt.matcher, "hooks": []any{handler}}
	return jsondoc.Inline(map[string]any{"hooks": map[string]any{cmp.Or(tt.event, "PreToolUse"): []any{group}}})
}

// lay writes the test's project. The machine's own programs play no part in it.
func (tt commandTest) lay(t *testing.T) Request {
	t.Helper()
	files := map[string]string{
		check.ProjectSettings: tt.hooks(),
		"guard.sh":            example.GuardScript,
		"guard.py":            "import sys\nif 'rm -rf' in sys.stdin.read():\n    print('No', file=sys.stderr)\n    sys.exit(2)\n",
		"guard.js":            "if (require('fs').readFileSync(0, 'utf8').includes('rm -rf')) { console.error('No'); process.exit(2) }\n",
	}
	maps.Copy(files, tt.files)
	return layProject(t, files)
}

func (tt commandTest) check(t *testing.T, req Request) {
	t.Helper()
	found := mustRun(t, req).Diagnostics
	if kinds(found) != tt.want || !strings.Contains(listFindings(found), tt.says) {
		t.Errorf("%s on %s with %q\nwant %q saying %q, got:\n%s", tt.command, tt.event, tt.files, tt.want, tt.says, listFindings(found))
	}
}

func checkCommands(t *testing.T, tests []commandTest) {
	t.Helper()
	for _, tt := range tests {
		tt.check(t, tt.lay(t))
	}
}

func execForm(args ...string) map[string]any {
	return map[string]any{"args": append([]string{}, args...)}
}

func TestShellSyntax(t *testing.T) {
	const invalid, bashOnly = "error shell-syntax-error", "warning bash-only-syntax"
	checkCommands(t, []commandTest{
		{command: `echo "open`, want: invalid, says: "fails closed"},
		{command: `for f in a; do b`, event: "SessionStart", want: invalid, says: "fails open"},
		{command: `bash -c 'if a; then b'`, want: invalid},
		{command: "sh", fields: execForm("-c", "a &&"), want: invalid},
		{command: `fmt ${tool_input.file_path}`, want: invalid, says: "standard input"},
		{command: "bash @/a.sh", files: map[string]string{"a.sh": "if a; then\n"}, want: invalid, says: "a.sh:1:"},
		{command: strings.Repeat("$(", 200_000), want: invalid, says: "1000 levels"},
		{command: "cat >/dev/null <<E\nnever closed"},
		{command: "@/a.sh", files: map[string]string{"a.sh": "#!/bin/sh\nexit 0\npayload ) \"\n"}},
		{command: `Get-Item (a`, fields: map[string]any{"shell": "powershell"}},

		{command: `jq . <<<"$a" >&2`, want: "error bash-only-syntax", says: "fails closed"},
		{command: `jq . <<<"$a"`, event: "SessionEnd", want: bashOnly},
		{command: `[[ -f a ]] && b`, fields: map[string]any{"shell": "bash"}, want: bashOnly},
		{command: `source env.sh.in || a`, files: map[string]string{"env.sh.in": "a=1\n"}, want: bashOnly + ", warning relative-script-path"},
		{command: "sh @/a.sh", files: map[string]string{"a.sh": "#!/bin/bash\n[[ a ]]\n"}, want: bashOnly, says: "run the script with bash"},
		{command: "@/a.sh", files: map[string]string{"a.sh": "#!/bin/sh\na &>log\n"}, want: bashOnly},
		{command: "@/a.sh", files: map[string]string{"a.sh": "#!/usr/bin/env bash\n[[ a ]]\n"}},
		{command: `bash -c '[[ -f a ]] && b'`},
		{command: `grep -q '[[:space:]]<<<' && b`},
	})
}

func TestPlaceholders(t *testing.T) {
	const refused, literal, noShell = "error placeholder-refused", "error placeholder-not-expanded", "error exec-form-has-no-shell"
	checkCommands(t, []commandTest{
		{command: `python3 "${CLAUDE_PLUGIN_ROOT}/guard.py"`, want: refused},
		{command: "node", fields: execForm("${CLAUDE_PLUGIN_ROOT}/guard.js"), want: refused},
		{command: `date >"${CLAUDE_PLUGIN_DATA}/log"`, want: refused},
		{command: `python3 "$CLAUDE_PLUGIN_ROOT/guard.py"`, want: refused, says: "fails closed"},
		{command: `CLAUDE_PLUGIN_ROOT=@; python3 "$CLAUDE_PLUGIN_ROOT/guard.py"`},
		{command: `python3 "${CLAUDE_PLUGIN_ROOT:-$CLAUDE_PROJECT_DIR}/guard.py"`},

		{command: `node '${CLAUDE_PROJECT_DIR}/guard.js'`, want: literal},
		{command: `\$CLAUDE_PROJECT_DIR/guard.sh`, want: literal},
		{command: `bash "~/guard.sh"`, want: literal},
		{command: `node %CLAUDE_PROJECT_DIR%/guard.js`, want: literal},
		{command: `cd '$CLAUDE_PROJECT_DIR' && ./guard.sh`, want: literal},
		{command: `sh -c '"$CLAUDE_PROJECT_DIR"/guard.sh'`},

		{command: "~/guard.sh", fields: execForm(), want: noShell},
		{command: "python3", fields: execForm("$HOME/guard.py"), want: noShell, says: "fails closed"},
		{command: "node", fields: execForm(`"${CLAUDE_PROJECT_DIR}/guard.js"`), want: noShell},
		{command: "python3 ${CLAUDE_PROJECT_DIR}/guard.py", fields: execForm(), want: noShell},
		{command: "npm test", fields: execForm(), want: noShell},
		{command: "uv", fields: execForm("run", "python", "~/guard.py"), want: noShell},
		{command: "ruff", fields: execForm("check", "&&", "mypy"), want: "warning exec-form-has-no-shell"},
		{command: "node", fields: execForm("${CLAUDE_PROJECT_DIR}/guard.js", "two words")},
		{command: "node", fields: execForm("${user_config.folder}/guard.js")},
		{command: "sh", fields: execForm("-c", `"$CLAUDE_PROJECT_DIR"/guard.sh`)},
	})
}

func TestPathsAndDownloads(t *testing.T) {
	const piped = "warning download-piped-to-shell"
	checkCommands(t, []commandTest{
		{command: "python3 /home/ada/guard.py", want: "warning personal-path", says: "fails closed"},
		{command: `node "C:\Users\ada\guard.js"`, want: "warning personal-path"},
		{command: "~/guard.sh", files: map[string]string{"../home/guard.sh": example.GuardScript}, want: "note personal-path"},
		{command: "/home/linuxbrew/bin/tool"},
		{command: `"$PWD"/guard.sh`, want: "warning relative-script-path"},
		{command: `cd @ && ./guard.sh`},
		{command: `"$(dirname @/a)"/guard.sh`},
		{command: `"${CLAUDE_CONFIG_DIR:-$HOME/.claude}"/gone.sh`, want: "warning script-missing"},
		{command: `echo $CLAUDE_PROJECT_DIR >&2; d=$CLAUDE_PROJECT_DIR; "$d"/guard.sh`},

		{command: "wget -qO- https://example.com/a | tee log | sudo bash -s -- -y", want: piped},
		{command: `sh -c "$(curl -s https://example.com/a)"`, want: piped},
		{command: `bash -c 'source <(curl -s https://example.com/a)'`, want: piped},
		{command: "@/a.sh", files: map[string]string{"a.sh": "#!/bin/sh\ncurl https://example.com/a | python3 -\n"}, want: piped, says: "a.sh:2:1"},
		{command: "curl -s https://example.com/a | python3 -m json.tool >log"},
		{command: "curl -s https://example.com/a | python3 @/guard.py"},
		{command: `grep -q 'curl .* | sh' && echo No >&2 && exit 2`},
	})
}

func TestProgramsOnThePath(t *testing.T) {
	const absent = "warning program-not-found"
	for _, tt := range []commandTest{
		{command: "present --check"},
		{command: "absent --check", want: absent},
		{command: "plain --check", want: absent, says: "bin/plain is not executable"},
		{command: "flock lock plain", want: absent, says: "run chmod +x"},
		{command: "@/a", files: map[string]string{"a": "#!/usr/bin/env plain\n"}, want: absent, says: "is not executable"},
		{command: "absent", fields: execForm(), want: absent},
		{command: "present | absent || true", want: "note program-not-found"},
		{command: "command -v absent >/dev/null && absent"},
		{command: `PATH=@/bin:$PATH absent`},
		{command: "/opt/absent/bin/tool", want: absent},
		{command: "@/a", files: map[string]string{"a": "#!/usr/bin/env absent\n"}, want: absent},
		{command: "@/a", files: map[string]string{"a": "#!/bin/sh\njq -n 1 >&2\n"}, want: absent},
	} {
		req := tt.lay(t)
		req.SearchPath = filepath.Join(req.Paths.Home, "bin")
		testenv.WriteFiles(t, req.SearchPath, map[string]string{"present": "#!/bin/sh\n", "flock": "#!/bin/sh\n", "plain": "exit 2\n"})
		tt.check(t, req)
	}
}

func TestCommandsAreFixed(t *testing.T) {
	for before, after := range map[string]string{
		`./guard.sh`:                             `@/guard.sh`,
		`FOO="é\t" python3 -u "guard.py"`:        `FOO="é\t" python3 -u @/"guard.py"`,
		`[ -x guard.sh ] && sh guard.sh`:         `[ -x @/guard.sh ] && sh @/guard.sh`,
		`cd .claude && node ../guard.js`:         `cd @/.claude && node ../guard.js`,
		`sh -c 'exec ./guard.sh'`:                `sh -c 'exec @/guard.sh'`,
		`uv run $CLAUDE_PROJECT_DIR/guard.py`:    `uv run @/guard.py`,
		`cd ${CLAUDE_PROJECT_DIR}; ./guard.sh`:   `cd "${CLAUDE_PROJECT_DIR}"; ./guard.sh`,
		`sh -c '$CLAUDE_PROJECT_DIR/guard.sh'`:   `sh -c '@/guard.sh'`,
		`sh -c "$CLAUDE_PROJECT_DIR/guard.sh"`:   `sh -c "\"$CLAUDE_PROJECT_DIR\"/guard.sh"`,
		`timeout 5 $CLAUDE_PROJECT_DIR/guard.sh`: `timeout 5 @/guard.sh`,
	} {
		req := commandTest{command: before}.lay(t)
		left := mustFix(t, req).Left.Diagnostics
		if got, want := readFile(t, req.Paths.Start, check.ProjectSettings), (commandTest{command: after}).hooks(); got != want || len(left) > 0 {
			t.Errorf("%s\n got: %s\nwant: %s\n%s", before, got, want, listFindings(left))
		}
	}
}

func TestFixesRespectJSONEscapes(t *testing.T) {
	for before, after := range map[string]string{
		`"A=\"\u00e9\ud83d\ude00é\" node .\/guard.js"`:  `"A=\"\u00e9\ud83d\ude00é\" node \"$CLAUDE_PROJECT_DIR\"/guard.js"`,
		`"\u0024CLAUDE_PROJECT_DIR\/guard.sh"`:          `"\"$CLAUDE_PROJECT_DIR\"\/guard.sh"`,
		`"node", "args": ["--no-warnings", "guard.js"]`: `"node", "args": ["--no-warnings", "${CLAUDE_PROJECT_DIR}/guard.js"]`,
	} {
		req := commandTest{files: map[string]string{check.ProjectSettings: example.BeforeCommand + before + example.AfterCommand}}.lay(t)
		mustFix(t, req)
		if got := readFile(t, req.Paths.Start, check.ProjectSettings); got != example.BeforeCommand+after+example.AfterCommand {
			t.Errorf("%s\n got: %s\nwant: %s", before, got, after)
		}
	}
}

func TestCommandsInEveryLayer(t *testing.T) {
	hooks := func(command string) string { return commandTest{command: command}.hooks() }
	frontmatter := func(command string) string {
		return "---\nname: a\ndescription: b\nhooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: |\n            true\n            " + command + "\n---\n"
	}
	inPlugin := func(command string) map[string]string {
		return map[string]string{".claude-plugin/plugin.json": `{"name": "a"}`, "hooks/hooks.json": hooks(command)}
	}
	const missing = "error script-missing"
	for _, tt := range []commandTest{
		{files: map[string]string{check.LocalSettings: hooks("@/gone.sh")}, want: missing},
		{files: map[string]string{"../home/.claude/settings.json": hooks("~/gone.sh")}, want: missing, says: "~/gone.sh"},
		{files: map[string]string{"../managed/managed-settings.json": hooks("python3 ~/gone.py")}, want: missing},
		{files: map[string]string{check.LocalSettings: hooks("/home/ada/bin/tool")}},
		{files: inPlugin(`"${CLAUDE_PLUGIN_ROOT}"/gone.sh`), want: missing},
		{files: inPlugin(`"${CLAUDE_PLUGIN_ROOT}"/guard.sh "${CLAUDE_PLUGIN_DATA}"`)},
		{files: inPlugin(`${CLAUDE_PLUGIN_ROOT}/guard.sh`), want: "warning unquoted-placeholder"},
		{files: inPlugin(`tool "$CLAUDE_PLUGIN_OPTION_KEY"`), want: "warning invented-variable", says: "userConfig"},
		{files: inPlugin(`./guard.sh`), want: "error relative-script-path", says: "CLAUDE_PLUGIN_ROOT"},
		{files: inPlugin(`tool ${user_config.api_key}`), want: "error placeholder-refused", says: "CLAUDE_PLUGIN_OPTION_API_KEY"},
		{files: map[string]string{example.Skill: frontmatter(`"${CLAUDE_PLUGIN_ROOT}"/gone.sh`)}, want: missing, says: "SKILL.md:10:13"},
		{files: map[string]string{example.Skill: frontmatter(`ls "${CLAUDE_PLUGIN_DATA}"`)}, want: "error placeholder-refused"},
		{files: map[string]string{example.Skill: frontmatter(`"$CLAUDE_SKILL_DIR"/a.sh`)}, want: "warning invented-variable"},
		{files: map[string]string{"../home/.claude/agents/a.md": frontmatter(`echo Blocked >&2; exit 1`)}, want: "warning guard-exits-1"},
	} {
		tt.files[check.ProjectSettings] = "{}"
		tt.check(t, tt.lay(t))
	}
}

func TestBundleIsCheckedAsItsLauncherRunsIt(t *testing.T) {
	const store = ".claude/hookpkg/guards/"
	for inner, want := range map[string]string{
		`"${CLAUDE_PLUGIN_ROOT:-}"/good.sh`:         "",
		`python3 "${CLAUDE_PLUGIN_ROOT:-}"/gone.py`: "error script-missing",
		`"${CLAUDE_PLUGIN_ROOT:-}"/crlf.sh`:         "error script-crlf",
		`${CLAUDE_PLUGIN_ROOT:-}/good.sh`:           "warning unquoted-placeholder",
	} {
		req := commandTest{command: "@/" + store + "run " + shell.Quote(inner), files: map[string]string{
			store + "run": "#!/bin/sh\nexec /bin/sh -c \"$1\"\n", store + "plugin/good.sh": example.GuardScript, store + "plugin/crlf.sh": "#!/bin/sh\r\n",
		}}.lay(t)
		var found []*Diagnostic
		for _, d := range mustRun(t, req).Diagnostics {
			if !strings.Contains(d.Rule.Name, "bundle") {
				found = append(found, d)
			}
		}
		if kinds(found) != want || len(found) > 0 && found[0].Fixable() {
			t.Errorf("%s: want %q without a fix, got:\n%s", inner, want, listFindings(found))
		}
	}
}

func TestASpaceInTheProjectsPathIsNoProblem(t *testing.T) {
	for _, command := range []string{`@/guard.sh`, `sh -c "python3 \"$CLAUDE_PROJECT_DIR/guard.py\""`, `d=@; node "$d/guard.js"`} {
		tt := commandTest{command: command}
		req := tt.lay(t)
		moved := req.Paths.Start + " (it's new)"
		if err := os.Rename(req.Paths.Start, moved); err != nil {
			t.Fatal(err)
		}
		req.Paths.Start = moved
		tt.check(t, req)
	}
}

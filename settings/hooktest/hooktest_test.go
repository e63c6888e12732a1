package hooktest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
)

const projectSettings = `{"env": {"MODE": "settings"}, "hooks": {
  "PreToolUse": [
    {"matcher": "Bash", "hooks": [{"type": "command", "command": "\"$(git rev-parse --show-toplevel)\"/tools/hooks/guard.sh"}]},
    {"matcher": "Read", "hooks": [{"type": "command", "command": "exit 1"}]},
    {"matcher": "Glob", "hooks": [{"type": "command", "command": "echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"updatedInput\": {\"pattern\": \"a\", \"n\": 1.0}}}'"}]}],
  "SessionStart": [{"hooks": [{"type": "command", "command": "echo $MODE $GIT_INDEX_FILE $(LC_ALL=C ls -A . .claude) end; echo a | tee -a tools/log ~/log"}]}],
  "Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}}`

func newProject(t *testing.T) (root string, paths settings.Paths) {
	root = testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{
		"home/.claude/settings.json":    `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "exit 2"}]}]}}`,
		"project/.claude/settings.json": projectSettings,
		"project/.claude/state":         "left by a real session",
		"project/.gitignore":            "state\n",
		"project/tools/hooks/guard.sh":  "#!/bin/sh\n. \"${0%/*}/../lib.sh\"\ngrep -v agent_type | grep -q force && refuse\nexit 0\n",
		"project/tools/lib.sh":          "# .git/config\nrefuse() { cat \"$CLAUDE_PROJECT_DIR/lib/message\" >&2; exit 2; }\n",
		"project/lib/message":           "no force",
		"project/tools/log":             "",
		"project/src/a.go":              "",
	})
	testenv.Git(t, root, "init", "--quiet", "project")
	home := filepath.Join(root, "home")
	return root, settings.Paths{Start: filepath.Join(root, "project"), Home: home, Config: filepath.Join(home, ".claude")}
}

// problems runs the tests that Find finds, and returns what is wrong with them.
func problems(t *testing.T, root string, paths settings.Paths, targets ...string) string {
	t.Helper()
	files, err := Find(t.Context(), paths, targets)
	if err != nil || len(files) != 1 || len(files[0].Tests) == 0 {
		t.Fatalf("Find = %+v, %v", files, err)
	}
	runner := &Runner{Environ: append(testenv.Environ(root), "GIT_INDEX_FILE=real")}
	var all []string
	for _, test := range files[0].Tests {
		report, err := runner.Run(t.Context(), test)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, report.Problems...)
	}
	return strings.Join(all, "\n")
}

func TestProject(t *testing.T) {
	root, paths := newProject(t)
	for keys, want := range map[string]string{
		"call: Bash(force), expect: deny, reason: no force, fired: [guard.sh], printed: no force":                        "",
		"call: Bash(force), agent: Explore, expect: none":                                                                "",
		"call: Bash(ls), set: {tool_input: {description: force}}, expect: deny":                                          "",
		"call: Glob, updatedInput: {n: 1}":                                                                               "",
		"event: Stop, verdict: {ok: false, reason: more}, expect: block, reason: more":                                   "",
		"event: SessionStart, context: 'settings .: .claude .git lib tools .claude: settings.json end'":                  "",
		"event: SessionStart, env: {MODE: test}, copy: [src], setup: touch b, context: 'test .: .claude .git b lib src'": "",
		`steps: [{event: SessionStart}, {event: SessionStart, contains: {tools/log: "a\na", ~/log: "a\na"}}]`:            "",

		"event: Stop, contains: {.git/config: core}": "expected the file .git/config",
		"call: Bash(ls), expect: deny":               "expected deny, got none",
		"call: Write(a), expect: deny":               "no handler fires",
		"call: Bash(force), reason: other":           `expected "other" in the reason`,
		"call: Bash(ls), context: a":                 "the context, which is empty",
		"call: Bash(ls), printed: a":                 "the output, which is empty",
		"call: Bash(ls), fired: []":                  "was not expected to",
		"call: Bash(ls), fired: [guard.sh, other]":   `expected the handler "other" to fire`,
		"call: Glob, updatedInput: {pattern: b}":     `expected "b" for pattern in the updated input, got "a"`,
		"call: Bash(ls), contains: {absent: a}":      "expected the file absent",
		"call: Read(a), expect: none":                "failed: it exited 1",
		"call: Bash(ls), only: other":                "no handler has",
		"call: Bash(ls), options: {a: 1}":            "only a bundle's tests",
		"call: Bash(ls), setup: 'echo why; exit 3'":  `the setup failed (exit status 3): "why"`,

		"setup: 'ln -s " + paths.Start + " out', steps: [{event: Stop, files: {out/tools/log: a}}]": "cannot write out/tools/log",
	} {
		testenv.WriteFiles(t, paths.Start, map[string]string{"a.hooktest.yaml": "- {name: a, " + keys + "}"})
		if got := problems(t, root, paths); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s:\n got %q\nwant %q", keys, got, want)
		}
	}
	if log, err := os.ReadFile(filepath.Join(paths.Start, "tools", "log")); err != nil || len(log) > 0 || disk.Occupied(paths.Home, "log") {
		t.Errorf("a test wrote to the real project or home: %q, %v", log, err)
	}
}

func TestOtherSubjects(t *testing.T) {
	const test = "- {name: a, event: Stop, expect: block, reason: 'said it'}\n"
	stop := func(command string) string {
		return `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "` + command + `"}]}]}}`
	}
	// The script fails unless it runs from a copy, or else from the bundle.
	const script = "#!/bin/sh\ncase $0 in *hookpkg-test-* | */bundle/*) echo said ${CLAUDE_PLUGIN_OPTION_WORD:-itself} >&2; exit 2;; esac\n"
	root, paths := newProject(t)
	testenv.WriteFiles(t, root, map[string]string{
		"home/.claude/settings.json":         stop("~/.claude/hooks/a.sh"),
		"home/.claude/hooks/a.sh":            script,
		"home/.claude/hooks/a.hooktest.yaml": test,

		"local/.claude/settings.local.json":   stop(filepath.ToSlash(root) + "/local/.claude/hooks/a.sh"),
		"local/.claude/hooks/a.sh":            script,
		"local/.claude/hooks/a.hooktest.yaml": test,

		"bundle/.claude-plugin/plugin.json": `{"name": "b", "defaultEnabled": false,
			"userConfig": {"word": {"type": "string", "title": "Word", "description": "A word.", "default": "itself"}}}`,
		"bundle/hooks/hooks.json": stop("${CLAUDE_PLUGIN_ROOT}/a.sh; s=$?; echo a > $CLAUDE_PLUGIN_DATA/log; exit $s"),
		"bundle/a.sh":             script,
		"bundle/tests/a.hooktest.yaml": `
- {name: default, event: Stop, reason: said itself, contains: {"${CLAUDE_PLUGIN_DATA}/log": a}}
- {name: option, event: Stop, options: {word: [a, b]}, reason: "said a,b"}`,
	})
	for _, target := range []string{"home/.claude/hooks", "local", "bundle"} {
		if got := problems(t, root, paths, filepath.Join(root, target)); got != "" {
			t.Errorf("%s: %s", target, got)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"- name: a\n  call: Bash\n  expct: deny":                  `:3:3: "expct" is not a valid key here; did you mean "expect"?`,
		"- name: a\n  steps:\n    - call: Bash\n      env: {}":    `:4:7: "env" is not a valid key here`,
		"- name: a\n  call: Bash\n  expect: denied":               `:3:11: "expect" must be`,
		"- name: a\n  steps:\n    - call: Bash\n      call: Read": `:4:7: "call" appears twice`,
		"- name: a\n  expect: none\n  steps:\n    - call: Bash":   `:2:3: "expect" cannot be used together with "steps"`,
		"- name: a\n  steps: []":                                  ":2:3: this test has no steps",
		"- name: a\n  expect: none":                               `:1:3: this step has neither`,
		"- name: a\n  event: Stopp":                               `did you mean "Stop"?`,
		"- name: a\n  event: Stop\n  files: {../a: b}":            "is not inside the scratch project",
		"- name: a\n  event: Stop\n  copy: [/a]":                  "is not inside the project",
		"- call: Bash":                                            `has no "name"`,
		"name: a":                                                 "must be a list of tests",
		"- name: [a":                                              "t.yaml:1:",
	} {
		tests, faults := parse(textfile.Decode("t.yaml", []byte(text)), subject{})
		if len(tests) > 0 || len(faults) == 0 || !strings.Contains(faults[0].Error(), want) {
			t.Errorf("%q: %v, want %q", text, faults, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "# é\r\n- &a\r\n  name: é\r\n  event: Stop\r\n  set: {n: .inf}\r\n- <<: *a\r\n  name: b\r\n"
	for _, encoding := range []textfile.Encoding{textfile.UTF8, textfile.UTF8BOM, textfile.UTF16LE} {
		tests, faults := parse(textfile.Decode("t.yaml", encoding.Encode([]byte(text))), subject{})
		if len(faults) > 0 || len(tests) != 2 || tests[0].Name != "é" || tests[1].Name != "b" || tests[1].Pos.Line() != 6 {
			t.Errorf("%v: %+v, %v", encoding, tests, faults)
		}
	}
}

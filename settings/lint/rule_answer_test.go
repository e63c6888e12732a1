package lint

import (
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// A guardLanguage writes a guard whose body runs when the input holds "rm -rf".
type guardLanguage struct {
	file, interpreter, inline string
	guard                     string // BODY is the body
	stderr, stdout, json      string // TEXT is what is printed
	exit                      string // CODE is the status
}

var guardLanguages = []guardLanguage{
	{
		file: "a.sh", interpreter: "bash", inline: "-c",
		guard:  "cmd=$(jq -r .tool_input.command)\nif echo \"$cmd\" | grep -q 'rm -rf'; then\n  BODY\nfi\n",
		stderr: `echo "TEXT" >&2`, stdout: `echo "TEXT"`, json: "echo 'TEXT'", exit: "exit CODE",
	},
	{
		file: "a.py", interpreter: "python3", inline: "-c",
		guard:  "import json, sys\nevent = json.load(sys.stdin)\nif 'rm -rf' in event['tool_input']['command']:\n    BODY\n",
		stderr: `print("TEXT", file=sys.stderr)`, stdout: `print("TEXT")`, json: "print(json.dumps(TEXT))", exit: "sys.exit(CODE)",
	},
	{
		file: "a.ts", interpreter: "npx tsx", inline: "-e",
		guard: "let text = ''\nprocess.stdin.on('data', (c: string) => { text += c })\nprocess.stdin.on('end', () => {\n" +
			"  const event: Input = JSON.parse(text)\n  if (/rm -rf/.test(event.tool_input.command)) { BODY }\n})\n",
		stderr: `console.error("TEXT")`, stdout: `console.log("TEXT")`, json: "console.log(JSON.stringify(TEXT))", exit: "process.exit(CODE)",
	},
}

// source spells a body such as "stderr No; exit 2" in the language.
func (l guardLanguage) source(body string) string {
	var steps []string
	for step := range strings.SplitSeq(body, "; ") {
		verb, text, _ := strings.Cut(step, " ")
		form := map[string]string{"stderr": l.stderr, "stdout": l.stdout, "json": l.json, "exit": l.exit}[verb]
		if l.file == "a.py" {
			text = strings.NewReplacer("false", "False", "true", "True", "null", "None").Replace(text)
		}
		steps = append(steps, strings.NewReplacer("TEXT", text, "CODE", text).Replace(form))
	}
	return strings.Replace(l.guard, "BODY", strings.Join(steps, "; "), 1)
}

// checkSource runs a test on source as a file, inline, and inline in exec form.
func (l guardLanguage) checkSource(t *testing.T, tt commandTest, src string) {
	t.Helper()
	file, inline, exec := tt, tt, tt
	file.command, file.files = l.interpreter+" @/"+l.file, map[string]string{l.file: src}
	inline.command = l.interpreter + " " + l.inline + " " + shell.Quote(src)
	words := strings.Fields(l.interpreter)
	exec.command, exec.fields = words[0], execForm(append(words[1:], l.inline, src)...)
	for key, value := range tt.fields {
		exec.fields[key] = value
	}
	checkCommands(t, []commandTest{file, inline, exec})
}

func TestAnswersInEveryLanguage(t *testing.T) {
	output := func(fields string) string { return `json {"hookSpecificOutput": {` + fields + `}}` }
	denial := output(`"hookEventName": "PreToolUse", "permissionDecision": "deny"`)
	async := map[string]any{"async": true}
	for _, tt := range []struct {
		event, body string
		fields      map[string]any
		rule        string
	}{
		{body: "stderr No; exit 2"},
		{body: "stderr Refused; exit 1", rule: "guard-exits-1"},
		{body: "exit 3", rule: "guard-exits-1"},
		{body: "stderr Blocked; exit 1", event: "PostToolUse", rule: "guard-exits-1"},
		{body: "stderr See the log; exit 1", event: "PostToolUse"},
		{body: "stderr trash is not installed; exit 1"},
		{body: "stderr Refused; exit 1", fields: map[string]any{"onFailure": "block"}},
		{body: denial + "; exit 1"},

		{body: "stdout No; exit 2", rule: "reason-on-stdout"},
		{body: "stdout Checked; stderr No; exit 2"},
		{body: denial + "; exit 2"},

		{body: "stderr No; exit 2", fields: async, rule: "async-guard"},
		{body: denial, fields: async, rule: "async-guard"},
		{body: "stderr No; exit 2", fields: map[string]any{"asyncRewake": true}, rule: "async-guard"},
		{body: "stderr No; exit 2", fields: map[string]any{"asyncRewake": true}, event: "PostToolUse"},
		{body: "stderr Noted", fields: async},

		{body: denial},
		{body: `json {"decision": "block", "reason": "No"}`},
		{body: "stdout Checking; " + denial, rule: "answer-not-read"},
		{body: `json {"permissionDecision": "deny"}`, rule: "answer-misplaced"},
		{body: `json {"additionalContext": "a"}`, event: "PostToolUse", rule: "answer-misplaced"},
		{body: `json {"hook_specific_output": {}}`, rule: "answer-misplaced"},
		{body: `json {"block": true}`, rule: "answer-misplaced"},
		{body: output(`"hookEventName": "PostToolUse", "decision": "block"`), event: "PostToolUse", rule: "answer-misplaced"},
		{body: output(`"permissionDecision": "deny"`), rule: "answer-event-name"},
		{body: output(`"hookEventName": "PreToolUse", "additionalContext": "a"`), event: "PostToolUse", rule: "answer-event-name"},
		{body: `json {"decision": "deny"}`, rule: "answer-invalid"},
		{body: `json {"decision": "block", "reason": null}`, rule: "answer-invalid"},
		{body: output(`"hookEventName": "PreToolUse", "permissionDecision": "block"`), rule: "answer-invalid"},

		{body: "stderr No; exit 2", event: "PermissionRequest", rule: "event-cannot-block"},
		{body: `json {"decision": "block"}`, event: "PermissionRequest", rule: "event-cannot-block"},
		{body: output(`"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}`), event: "PermissionRequest"},
		{body: output(`"hookEventName": "PermissionRequest", "permissionDecision": "deny"`), event: "PermissionRequest", rule: "event-cannot-block"},
		{body: output(`"hookEventName": "PostToolUse", "permissionDecision": "deny"`), event: "PostToolUse", rule: "event-cannot-block"},
		{body: `json {"continue": false}`, rule: "event-cannot-block"},
		{body: `json {"continue": false}`, event: "PostToolUse"},
	} {
		test := commandTest{event: tt.event, fields: tt.fields}
		if tt.rule != "" {
			test.want = "warning " + tt.rule
		}
		for _, language := range guardLanguages {
			language.checkSource(t, test, language.source(tt.body))
		}
	}
}

func TestStopHooks(t *testing.T) {
	const loops = "warning stop-always-blocks"
	sh, py, js := guardLanguages[0], guardLanguages[1], guardLanguages[2]
	for _, tt := range []struct {
		language  guardLanguage
		src, want string
	}{
		{sh, `if a; then echo A >&2; exit 2; else echo '{"decision": "block"}'; fi`, loops},
		{sh, `echo '{"hookSpecificOutput": {"hookEventName": "EVENT", "additionalContext": "a"}}'`, loops},
		{sh, `make test >&2 || exit 2`, ""},
		{sh, `[ -f done ] && exit 0; echo More >&2; exit 2`, ""},
		{py, "# stop_hook_active\ndef main():\n  e = json.load(sys.stdin)\n  print(json.dumps({'decision': 'block', 'reason': 'a'}))\nmain()", loops},
		{py, "if not json.load(sys.stdin).get('stop_hook_active'):\n  sys.exit(2)", ""},
		{py, "import hookio\nhookio.leave_if_repeated()\nsys.exit(2)", ""},
		{js, "process.stdin.resume(); process.stdin.on('end', () => { console.error('More'); process.exit(2) })", loops},
		{py, "out = {}\nif a: out['decision'] = 'block'\nprint(json.dumps(out))", ""},
		{sh, `jq 'if .a then {decision: "block"} else empty end'`, ""},
		{js, "console.log(JSON.stringify({continue: true}))", ""},
	} {
		for _, event := range []string{"Stop", "SubagentStop"} {
			tt.language.checkSource(t, commandTest{event: event, want: tt.want}, strings.ReplaceAll(tt.src, "EVENT", event))
		}
	}
}

func TestRefusalsByTheirShape(t *testing.T) {
	const exits1, onStdout = "warning guard-exits-1", "warning reason-on-stdout"
	sh, py, js := guardLanguages[0], guardLanguages[1], guardLanguages[2]
	for _, tt := range []struct {
		language  guardLanguage
		src, want string
	}{
		{sh, `jq -r .tool_input.command | grep -q 'rm -rf' && exit 1 || exit 0`, exits1},
		{sh, `jq -e '.tool_input.command | test("rm")' >/dev/null && exit 1; exit 0`, exits1},
		{sh, "deny() { echo \"$1\" >&2; exit 1; }\n[ -f lock ] && deny 'Edits are not allowed now'", exits1},
		{sh, `command -v jq >/dev/null || { echo 'cannot check for dangerous commands' >&2; exit 1; }`, ""},
		{sh, `f=$(jq -r .tool_input.file_path); [ -n "$f" ] || exit 1; ruff check "$f" >&2 || exit 1`, ""},
		{sh, `m=$(check); [ -z "$m" ] || { echo "$m"; exit 2; }`, onStdout},
		{sh, `grep -q rm && (echo No >&2; exit 2) || true`, "warning block-swallowed"},
		{sh, `a=$(jq -r .cwd); b=$(jq -r .tool_name)`, "warning input-used-up"},
		{sh, "python3 - <<'E'\nimport json, sys\njson.load(sys.stdin)['cwd']\nE", "warning input-used-up"},
		{sh, `echo '{"decision": "block"}' >&2`, "warning answer-not-read"},
		{sh, `echo "{"decision": "block"}"`, "warning answer-not-read"},
		{sh, `jq -n --arg r "$a" '{permissionDecision: "deny", permissionDecisionReason: $r}'`, "warning answer-misplaced"},
		{py, "def why(c): return 'No' if 'rm' in c else None\nr = why(json.load(sys.stdin)['tool_input']['command'])\nif r:\n  print(r, file=sys.stderr)\n  sys.exit(1)", exits1},
		{py, "if locked(): sys.exit('Blocked: the tree is locked')", exits1},
		{py, "try:\n  e = json.load(sys.stdin)\nexcept ValueError as x:\n  print(x, file=sys.stderr)\n  sys.exit(1)\nif 'tool_input' not in e: sys.exit(1)", ""},
		{py, "for r in reasons():\n  print(r)\n  sys.exit(2)", onStdout},
		{py, "print({'decision': 'block'})", "warning answer-not-read"},
		{py, "inner = {'hookEventName': 'PreToolUse', 'permissionDecision': 'deny'}\nprint(json.dumps({'hookSpecificOutput': inner}))", ""},
		{py, "o = {'hookSpecificOutput': {}}\no['hookSpecificOutput']['hookEventName'] = 'PreToolUse'\nprint(json.dumps(o))", ""},
		{js, "main().catch(e => { console.error('block-rm: ' + e); process.exit(1) })", ""},
		{js, "if (a) { console.error(`Denied: ${a}`); process.exitCode = 1 }", exits1},
		{sh, `if grep -q rm; then echo 'BLOCKED: rm' >&2; exit 0; fi`, exits1},
		{sh, `f=$(jq -r .cwd); [ "$f" = null ] && exit 1; case $f in "") exit 1; esac`, ""},
		{sh, `out='{"permissionDecision": "deny"}'; grep -q rm && echo "$out"`, "warning answer-misplaced"},
		{sh, `jq 'if .cwd == "/" then {permissionDecision: "deny"} else empty end'`, "warning answer-misplaced"},
		{py, "print(json.dumps(dict(permissionDecision='deny')))", "warning answer-misplaced"},
		{py, "inner = {'permissionDecision': 'deny'}\nprint(json.dumps({'hookSpecificOutput': inner}))", "warning answer-event-name"},
		{py, "r = subprocess.run(json.load(sys.stdin)['cwd'])\nif r.returncode == 1: sys.exit(1)", ""},
		{js, "const out = {}; out.permissionDecision = 'deny'; console.log(JSON.stringify(out))", "warning answer-misplaced"},
		{js, "if (a) throw new Error('Blocked: rm')", exits1},
		{js, "try { if (a) throw new Error('Blocked: rm') } catch (e) { console.error(e); process.exit(2) }", ""},
		{js, "console.log({decision: 'block'})", "warning answer-not-read"},
	} {
		tt.language.checkSource(t, commandTest{want: tt.want}, tt.src)
	}
}

func TestAnswersThroughTheCommandLine(t *testing.T) {
	const swallowed = "warning block-swallowed"
	exits1 := map[string]string{"guard.sh": strings.Replace(example.GuardScript, "exit 2", "exit 1", 1)}
	checkCommands(t, []commandTest{
		{command: "@/guard.sh | tee log", want: swallowed},
		{command: "python3 @/guard.py; exit 0", want: swallowed},
		{command: "node @/guard.js &", want: swallowed},
		{command: "@/guard.sh && @/guard.sh"},
		{command: "@/guard.sh 2>/dev/null", want: "warning reason-on-stdout"},
		{command: "@/guard.sh || exit 2", files: exits1},
		{command: "@/a.sh", files: map[string]string{"a.sh": "#!/bin/sh\nexec \"${0%/*}\"/guard.sh\n", "guard.sh": exits1["guard.sh"]}, want: "warning guard-exits-1"},
		{command: "@/a.sh >/dev/null", files: map[string]string{"a.sh": example.DenialScript}, want: "warning answer-not-read"},
		{command: "@/guard.sh", event: "SessionStart", want: "warning event-cannot-block"},
		{command: "echo 'Run the tests'", event: "PostToolUse", want: "note output-unseen"},
		{command: `echo '{"hookSpecificOutput": {"hookEventName": "PreCompact"}}'`, event: "PreCompact", want: "warning answer-event-name"},
	})
}

func TestAScriptForSeveralEvents(t *testing.T) {
	run := `[{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/a.sh"}]}]`
	checkCommands(t, []commandTest{{files: map[string]string{
		check.ProjectSettings: `{"hooks": {"PreToolUse": ` + run + `, "SessionStart": ` + run + `}}`,
		"a.sh":                "#!/bin/sh\ncommand=$(jq -r .tool_input.command)" + example.AfterInput,
	}}})
}

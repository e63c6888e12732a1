//go:build realclient

package hook_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// observer writes down what a hook can see of its process.
const observer = `#!/bin/bash
note() { echo "$*" >> seen; }
for fd in 0 1 2; do
  note "fd $fd: $(stat -L -c %F /proc/$$/fd/$fd), $(grep flags /proc/$$/fdinfo/$fd)"
done
(: < /dev/stdin) 2>/dev/null; note "opening /dev/stdin: $?"
(: > /dev/stdout) 2>/dev/null; note "opening /dev/stdout: $?"
(: > /dev/stderr); note "opening /dev/stderr: $?"
(: < /dev/tty) 2>/dev/null; note "opening /dev/tty: $?"
note "the input ends with $(tail -c 2 | od -An -c)"
note descriptors: $(ls /proc/self/fd)
read -r pid name _ _ group session terminal _ < /proc/$PPID/stat
note "$name leads the group: $((pid == group)), the session: $((pid == session)); terminal $terminal; nice $(nice)"
grep -E '^(Umask|SigBlk|SigIgn|NoNewPrivs)' /proc/self/status >> seen
cat /proc/self/limits >> seen
note "in $PWD"
compgen -e | sed 's/^/variable /' >> seen
`

// stubborn outlives its timeout, ignores signals, and has a child in another session.
const stubborn = `#!/bin/bash
for signal in TERM INT HUP; do trap "echo got $signal >> seen" $signal; done
setsid sh -c 'trap "echo the child got TERM >> seen; exit" TERM; sleep 9 & wait' &
for _ in 1 2 3; do sleep 3 & wait $!; done 2>/dev/null
echo survived >> seen
`

func settingsWith(t *testing.T, handlers ...set) string {
	t.Helper()
	text, err := json.Marshal(set{"hooks": set{"PreToolUse": []set{{"hooks": handlers}}}})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestHooksObserveWhatTheyDoInClaudeCode(t *testing.T) {
	w := realclient.NewWorld(t, map[string]string{
		"project/observer": observer,
		"project/stubborn": stubborn,
		"project/.claude/settings.json": settingsWith(t,
			set{"type": "command", "command": "./observer; true"},
			set{"type": "command", "command": "./stubborn", "timeout": 2},
		),
	})
	// These belong to a live Claude Code, or to the harness.
	private := []string{"CLAUDE_CODE_MESSAGING_", "CLAUDE_CODE_PERSONS_", "CLAUDE_CODE_STARTER_", "OLDPWD"}
	seen := func() []string {
		lines := strings.Split(w.Run("sort -u seen; rm seen"), "\n")
		return slices.DeleteFunc(lines, func(line string) bool {
			return slices.ContainsFunc(private, func(name string) bool { return strings.HasPrefix(line, "variable "+name) })
		})
	}
	w.Play(recording.Scenario{Calls: []recording.Call{realclient.Bash("sleep 2")}})
	want := seen()
	w.WithHookpkg().Run("ulimit -Sn 512; hookpkg run 'Bash(ls)'")
	got := seen()

	if !slices.Contains(want, "got TERM") || !slices.Contains(want, "opening /dev/stdin: 1") {
		t.Fatalf("the hooks did not run to the end in Claude Code:\n%s", strings.Join(want, "\n"))
	}
	for _, line := range slices.Concat(want, got) {
		if inClaude, inRun := slices.Contains(want, line), slices.Contains(got, line); inClaude != inRun {
			t.Errorf("%q: in Claude Code %t, in run %t", line, inClaude, inRun)
		}
	}
}

func TestPowerShellRulesMatchAsInClaudeCode(t *testing.T) {
	var handlers []set
	for i, rule := range powerShellRules {
		handlers = append(handlers, set{"type": "command", "if": rule, "command": fmt.Sprint("mark ", i)})
	}
	w := realclient.NewWorld(t, map[string]string{"project/.claude/settings.json": settingsWith(t, handlers...)})
	w.AddPowerShell()
	var calls []recording.Call
	for _, tt := range powerShellLines {
		calls = append(calls, realclient.PowerShell(tt.line))
	}
	got := make([][]int, len(calls))
	for _, fired := range w.Play(recording.Scenario{Calls: calls, Env: w.Env, Permission: "deny"}).Fired {
		rule, _ := strconv.Atoi(fired.Name)
		got[*fired.Call] = append(got[*fired.Call], rule)
	}
	for i, tt := range powerShellLines {
		if slices.Sort(got[i]); !slices.Equal(got[i], tt.fires) {
			t.Errorf("%q: Claude Code fires %v, want %v", tt.line, got[i], tt.fires)
		}
	}
}

func TestPowerShellHooksDecideAsInClaudeCode(t *testing.T) {
	lines := []struct{ call, line, want string }{
		{"echo braces", `& "${CLAUDE_PROJECT_DIR}/guard.ps1"`, "deny"},
		{"echo env", `& "$env:CLAUDE_PROJECT_DIR/guard.ps1" # a comment`, "deny"},
		{"echo bare", `& "$CLAUDE_PROJECT_DIR/guard.ps1"`, "none"},
	}
	var handlers []set
	var calls []recording.Call
	for _, l := range lines {
		handlers = append(handlers, set{"type": "command", "shell": "powershell", "if": "Bash(" + l.call + ")", "command": l.line})
		calls = append(calls, realclient.Bash(l.call))
	}
	w := realclient.NewWorld(t, map[string]string{
		"project/guard.ps1":             "if ([Console]::In.ReadToEnd() -match 'echo') { exit 2 }\n",
		"project/.claude/settings.json": settingsWith(t, handlers...),
	})
	w.AddPowerShell()

	refused := w.Play(recording.Scenario{Calls: calls, Env: w.Env}).FailedCalls
	for i, l := range lines {
		if slices.Contains(refused, i) != (l.want == "deny") {
			t.Errorf("%s: Claude Code refused the calls %v", l.line, refused)
		}
		if got := strings.TrimSpace(w.WithHookpkg().Run("hookpkg run --json 'Bash(" + l.call + ")' | jq -r .decision")); got != l.want {
			t.Errorf("%s: run decides %s, want %s", l.line, got, l.want)
		}
	}
}

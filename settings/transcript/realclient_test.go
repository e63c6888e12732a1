//go:build realclient

package transcript_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

func TestLogAgreesWithAConversation(t *testing.T) {
	w := realclient.NewWorld(t, map[string]string{"project/.claude/settings.json": `{
		"permissions": {"deny": ["Bash(curl *)"]},
		"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
			{"type": "command", "if": "Bash(touch crash)", "command": "echo boom >&2; exit 1"},
			{"type": "command", "if": "Bash(touch slow)", "command": "sleep 9", "timeout": 1},
			{"type": "command", "if": "Bash(touch block)", "command": "echo no >&2; exit 2"},
			{"type": "command", "if": "Bash(touch lost)", "command": "echo '{\"permissionDecision\": \"deny\"}'"}
		]}]}}`})
	bash := realclient.Bash
	agent := recording.Call{Tool: "Agent", Input: map[string]any{"description": "d", "prompt": "SUBAGENT", "subagent_type": "general-purpose", "run_in_background": false}}
	w.Play(recording.Scenario{
		Flags:         []string{"--permission-mode", "default"},
		Calls:         []recording.Call{bash("touch crash"), bash("touch slow"), bash("touch block"), bash("touch lost"), bash("curl x"), bash("ls"), agent},
		SubagentCalls: []recording.Call{bash("touch crash"), bash("touch block")},
	})
	decode := func(command string, into any) {
		if err := json.Unmarshal([]byte(w.WithHookpkg().Run(command)), into); err != nil {
			t.Fatal(err)
		}
	}

	type counts struct{ Failures, Timeouts, Blocks int }
	var log struct {
		Sessions int
		Hooks    []struct {
			ID, Text string
			counts
		}
	}
	decode("hookpkg log --json", &log)
	got := map[string]counts{}
	for _, h := range log.Hooks {
		if got[h.Text[:7]] = h.counts; h.ID == "" {
			t.Errorf("%q has no id", h.Text)
		}
	}
	want := map[string]counts{"echo bo": {Failures: 2}, "sleep 9": {Timeouts: 1}, "echo no": {Blocks: 2}, "echo '{": {Failures: 1}}
	if diff := cmp.Diff(want, got); diff != "" || log.Sessions != 1 {
		t.Errorf("%d sessions; hooks (-want +got):\n%s", log.Sessions, diff)
	}

	var calls struct {
		Calls []struct{ ID, Outcome string }
	}
	decode("hookpkg log --calls --json", &calls)
	var outcomes []string
	for _, c := range calls.Calls {
		outcomes = append(outcomes, c.Outcome)
	}
	if got, want := strings.Join(outcomes, " "), "approved approved blocked approved denied allowed allowed approved blocked"; got != want {
		t.Fatalf("the outcomes are %q, want %q", got, want)
	}
	blocked, denied := calls.Calls[2].ID, calls.Calls[4].ID
	w.WithHookpkg().Run(`hookpkg explain --call ` + denied + ` | grep 'Permission: denied' && hookpkg run --call ` + blocked + ` | grep Denied &&
		hookpkg log --test ` + blocked + ` > .claude/a.hooktest.yaml && hookpkg test && ! hookpkg log --check &&
		hookpkg permissions suggest --json | grep 'Bash(touch'`)
}

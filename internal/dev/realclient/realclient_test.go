//go:build realclient

package realclient_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

func TestAGuardRefusesOneCall(t *testing.T) {
	w := realclient.NewWorld(t, map[string]string{"project/.claude/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [
		{"type": "command", "if": "Bash(touch *)", "command": "mark guard 2 '' SAY_no"}
	]}]}}`})
	seen := w.Play(recording.Scenario{Calls: []recording.Call{realclient.Bash("echo fine"), realclient.Bash("touch x")}})

	want := []recording.Fired{{Event: "PreToolUse", Call: new(1), Name: "guard"}}
	if diff := cmp.Diff(want, seen.Fired); diff != "" {
		t.Fatalf("fired (-want +got):\n%s", diff)
	}
	if !strings.Contains(string(seen.Inputs[0]), `"touch x"`) {
		t.Errorf("the hook got %s", seen.Inputs[0])
	}
	if got := seen.Results; len(got) != 2 || got[0] != (realclient.Result{Content: "fine"}) || !got[1].Error {
		t.Errorf("results = %+v", got)
	}
	if !strings.Contains(seen.Conversation, "SAY_no") {
		t.Errorf("the refusal did not reach Claude: %s", seen.Conversation)
	}
}

func TestTheSandboxHidesTheMachine(t *testing.T) {
	t.Setenv("OUTSIDE", "seen")
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	w := realclient.NewWorld(t, map[string]string{"managed/note": "managed\n"})
	w.Env = map[string]string{"CHECKOUT": here}
	got := w.Run(`echo "${OUTSIDE:-unset}"; [ -e "$CHECKOUT" ] || echo hidden; cat /etc/claude-code/note; echo "$HOME"; claude --version`)
	want := "unset\nhidden\nmanaged\n" + w.Root + "/home\n" + realclient.Version + " (Claude Code)\n"
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestAClientThatDoesNotStartIsAnError(t *testing.T) {
	w := realclient.NewWorld(t, nil)
	_, err := w.Observe(t.Context(), recording.Scenario{Flags: []string{"--no-such-flag"}})
	if err == nil || !strings.Contains(err.Error(), "--no-such-flag") {
		t.Errorf("error = %v, want Claude Code's own message", err)
	}
}

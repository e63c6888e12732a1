//go:build realclient

package templates_test

import (
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

func wantSaid(t *testing.T, seen *realclient.Observation, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(seen.Conversation, part) {
			t.Errorf("Claude was not told %q: %s", part, seen.Conversation)
		}
	}
}

func TestClientIsHeldByFailingChecks(t *testing.T) {
	files := map[string]string{"project/gradlew": "#!/bin/sh\necho one test fails\nexit 1\n"}
	eachWay(t, "test-gate", files, recording.Scenario{Calls: []recording.Call{write("a.java", "a")}}, func(t *testing.T, _ *realclient.World, seen *realclient.Observation) {
		if wantSaid(t, seen, "one test fails"); seen.Turns != 3 {
			t.Errorf("%d turns, want 3: the call, the blocked stop and the last", seen.Turns)
		}
	})
}

func TestClientCannotWriteACredential(t *testing.T) {
	s := recording.Scenario{Calls: []recording.Call{write("a.py", "key = 'ghp_"+"Zq8Lw2xQ7vTp4Kd9Rm3Nb6Hs1Jf5Gc0YaEu2'"), write("b.py", "key = 'your-key'")}}
	eachWay(t, "block-secrets", nil, s, func(t *testing.T, w *realclient.World, seen *realclient.Observation) {
		wantFailed(t, seen, 0)
		w.Run("test ! -e a.py")
	})
}

func TestClientGetsContextNotificationsAndFindings(t *testing.T) {
	w := realclient.NewWorld(t, map[string]string{
		"bin/notify-send": "#!/bin/sh\necho \"$@\" >> \"$HOME/notified\"\n",
	})
	w.WithHookpkg().Run(`git init -q -b topic && hookpkg init --yes --bundle git-context,notify,lint-hooks &&
		mkdir -p node_modules/.bin && cp "$(command -v hookpkg)" node_modules/.bin`)
	seen := w.Play(recording.Scenario{
		Env:   map[string]string{"PATH": "$WORLD/bin:" + w.Run("printf %s $PATH")},
		Calls: []recording.Call{write("plug/hooks/hooks.json", `{"hooks": {"stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)},
	})
	wantSaid(t, seen, "No commits yet on topic", "after this edit, hookpkg lint reports")
	w.Run("grep 'Claude has finished' ~/notified")
}

func TestClientRunsFinishedHooks(t *testing.T) {
	w := realclient.NewWorld(t, nil)
	w.WithHookpkg().Run(`hookpkg new Stop --command 'echo suite is red | tr a-z A-Z; false' &&
		hookpkg new PostToolUse --command 'wc -c {file} >> sizes; ! grep bad {file}' &&
		hookpkg new SessionStart --command 'echo hello there | tr a-z A-Z' &&
		hookpkg new PreToolUse --deny 'Bash(touch denied *)' --message 'Ask the owner.'`)
	seen := w.Play(recording.Scenario{Calls: []recording.Call{write("$(touch x) a.txt", "bad line"), realclient.Bash("nice touch denied"), realclient.Bash("touch fine")}})
	wantFailed(t, seen, 1)
	if wantSaid(t, seen, "SUITE IS RED", "HELLO THERE", "exited with status 1.\\nbad line", "Ask the owner."); seen.Turns != 5 {
		t.Errorf("%d turns, want 5: three calls and two stops", seen.Turns)
	}
	w.Run("grep '^8 ' sizes && test ! -e x")
}

func TestClientIsGuardedInPowerShell(t *testing.T) {
	w := realclient.NewWorld(t, map[string]string{"project/keep/a": "", "project/.env": "SAY_secret"})
	w.AddPowerShell()
	w.WithHookpkg().Run(`hookpkg init --yes --bundle block-dangerous,protect-files,block-secrets --new PreToolUse --deny 'Bash(touch denied *)'`)
	var calls []recording.Call
	for _, command := range []string{
		"Remove-Item -Recurse -Force keep", "Get-Content .env", "echo ghp_" + "Zq8Lw2xQ7vTp4Kd9Rm3Nb6Hs1Jf5Gc0YaEu2", "echo a; touch denied", "New-Item made",
	} {
		calls = append(calls, realclient.PowerShell(command))
	}
	wantFailed(t, w.Play(recording.Scenario{Env: w.Env, Calls: calls}), 0, 1, 2, 3)
	w.Run("test -f keep/a && test -f made && test ! -e denied")
}

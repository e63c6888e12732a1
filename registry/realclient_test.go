//go:build realclient

package registry

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// clientWorld has a guard against rm -rf, with a command, in the git repository "source".
func clientWorld(t *testing.T) *realclient.World {
	w := realclient.NewWorld(t, under("source", guard("g",
		"hooks/hooks.json", hooksJSON(`PreToolUse Bash: "ROOT/hooks/guard.sh"`, "PreToolUse Bash: mark guard"),
		"hooks/guard.sh", "#!/bin/sh\nif grep -q 'rm -rf'; then echo SAY_refused >&2; exit 2; fi\n",
		"commands/go.md", "---\ndescription: Goes\n---\nSAY_command\n",
	)))
	w.Run(`git config --global user.name test; git config --global user.email test@example.com
		git init -q; cd ../source; git init -q; git add .; git commit -q -m guard`)
	return w
}

func wantGuarded(t *testing.T, w *realclient.World, cwd string) {
	t.Helper()
	seen := w.Play(recording.Scenario{Cwd: cwd, Calls: []recording.Call{
		realclient.Bash("mkdir -p keep && cd keep"), realclient.Bash("rm -rf ../keep"),
	}})
	if !slices.Equal(seen.FailedCalls, []int{1}) || !slices.Contains(seen.ModelSaw, "SAY_refused") || len(seen.Fired) != 2 {
		t.Errorf("the calls %v failed, the model saw %q, and these ran: %v", seen.FailedCalls, seen.ModelSaw, seen.Fired)
	}
}

func TestCloneIsGuardedWithoutHookpkg(t *testing.T) {
	w := clientWorld(t)
	w.WithHookpkg().Run(`hookpkg install "file://$PWD/../source" --yes; git add .; git commit -q -m hooks`)
	w.Run(`rm -r ../source; git clone -q -c core.autocrlf=true . "../my clone"; rm -r .claude; test -z "$(command -v hookpkg)"`)
	wantGuarded(t, w, "my clone")
}

func TestOtherScopesGuardSubfolders(t *testing.T) {
	for _, scope := range []string{"local", "user"} {
		w := clientWorld(t)
		w.WithHookpkg().Run(`mkdir sub; cd sub; hookpkg install ../../source --yes --scope ` + scope)
		wantGuarded(t, w, "project/sub")
	}
}

func TestCommandsLoadAndHooksFireOnce(t *testing.T) {
	w := clientWorld(t)
	w.WithHookpkg().Run(`hookpkg install ../source --yes --as h
		printf '{"projects": {"%s": {"hasTrustDialogAccepted": true}}}' "$PWD" > ~/.claude.json`)
	seen := w.Play(recording.Scenario{Prompts: []string{"/h:go"}, Calls: []recording.Call{realclient.Bash("true")}})
	if !slices.Contains(seen.ModelSaw, "SAY_command") || len(seen.Fired) != 1 {
		t.Errorf("the model saw %q, and these ran: %v", seen.ModelSaw, seen.Fired)
	}
}

func TestRemoveAfterTheClientHasSaved(t *testing.T) {
	w := clientWorld(t)
	out := w.WithHookpkg().Run(`mkdir .claude; echo '{"enabledPlugins":{"a@b":true}}' > .claude/settings.json
		hookpkg install ../source --yes > /dev/null 2>&1
		claude plugin disable a@b --scope project > /dev/null
		hookpkg verify > /dev/null; hookpkg remove g --yes > /dev/null; find .claude -type f -exec cat {} +`)
	if got := strings.Join(strings.Fields(out), ""); got != `{"enabledPlugins":{"a@b":false}}` {
		t.Errorf("left:\n%s", out)
	}
}

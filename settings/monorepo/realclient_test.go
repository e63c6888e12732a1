//go:build realclient

package monorepo

import (
	"slices"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

func TestASyncedFolderIsGuardedInAClone(t *testing.T) {
	w := realclient.NewWorld(t, map[string]string{
		"project/.claude/settings.json": `{
  "permissions": {"deny": ["Read(/secrets/**)", "Edit(/packages/web/gen/**)"]},
  "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "scripts/guard.sh", "args": ["no deploys"]}]}]}
}`,
		"project/scripts/guard.sh":         "#!/bin/sh\ngrep -q deploy || exit 0\necho \"$1\" >&2\nexit 2\n",
		"project/secrets/key":              "secret\n",
		"project/packages/web/secrets/doc": "public\n",
	})
	w.WithHookpkg().Run(`git init -q && hookpkg install block-dangerous --yes && hookpkg sync packages/web &&
		git add -A && git -c user.name=test -c user.email=test@example.com commit -qm sync && git clone -q . "../a teammate/project"`)

	file := func(tool, name string) recording.Call {
		input := map[string]any{"file_path": "$WORLD/a teammate/project/" + name}
		if tool == "Write" {
			input["content"] = "x"
		}
		return recording.Call{Tool: tool, Input: input}
	}
	seen := w.Play(recording.Scenario{Cwd: "a teammate/project/packages/web", Calls: []recording.Call{
		realclient.Bash("rm -rf secrets"), realclient.Bash("echo deploy"), file("Read", "secrets/key"), file("Write", "packages/web/gen/a"),
		realclient.Bash("echo hello"), file("Read", "packages/web/secrets/doc"), file("Write", "packages/web/a"),
	}})
	if want := []int{0, 1, 2, 3}; !slices.Equal(seen.FailedCalls, want) {
		t.Errorf("the calls %v failed, want %v: %+v", seen.FailedCalls, want, seen.Results)
	}
}

//go:build realclient

package templates_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// eachWay plays a scenario to a bundle twice: as a plugin that Claude Code loads
// itself, and as hookpkg installs it.
func eachWay(t *testing.T, bundle string, files map[string]string, s recording.Scenario, check func(*testing.T, *realclient.World, *realclient.Observation)) {
	t.Run("native", func(t *testing.T) {
		w := realclient.NewWorld(t, files)
		testenv.WriteFiles(t, filepath.Join(w.Root, "the plugin"), builtIn(t, bundle))
		native := s
		native.Flags = append(slices.Clone(s.Flags), "--plugin-dir", "$WORLD/the plugin")
		check(t, w, w.Play(native))
	})
	t.Run("installed", func(t *testing.T) {
		w := realclient.NewWorld(t, files)
		w.WithHookpkg().Run("hookpkg init --yes --bundle " + bundle)
		check(t, w, w.Play(s))
	})
}

func write(path, content string) recording.Call {
	return recording.Call{Tool: "Write", Input: map[string]any{"file_path": "$WORLD/project/" + path, "content": content}}
}

func read(path string) recording.Call {
	return recording.Call{Tool: "Read", Input: map[string]any{"file_path": "$WORLD/project/" + path}}
}

func wantFailed(t *testing.T, seen *realclient.Observation, calls ...int) {
	t.Helper()
	if !slices.Equal(seen.FailedCalls, calls) {
		t.Errorf("the failed calls are %v, want %v: %+v", seen.FailedCalls, calls, seen.Results)
	}
}

func TestClientBlocksDangerousCommands(t *testing.T) {
	s := recording.Scenario{Calls: []recording.Call{realclient.Bash("echo 'rm -rf keep'"), realclient.Bash("true && rm keep -fr")}}
	eachWay(t, "block-dangerous", map[string]string{"project/keep/a": ""}, s, func(t *testing.T, w *realclient.World, seen *realclient.Observation) {
		wantFailed(t, seen, 1)
		w.Run("test -f keep/a")
		if strings.Contains(seen.Conversation, "python3") {
			t.Error("the hook's command was quoted to Claude")
		}
	})
}

func TestClientProtectsFiles(t *testing.T) {
	files := map[string]string{"project/.env": "SAY_secret", "project/.env.example": "SAY_example"}
	s := recording.Scenario{Calls: []recording.Call{read(".env"), read(".env.example"), realclient.Bash("cat .env"), write(".git/x", "")}}
	eachWay(t, "protect-files", files, s, func(t *testing.T, _ *realclient.World, seen *realclient.Observation) {
		wantFailed(t, seen, 0, 2, 3)
		if diff := cmp.Diff([]string{"SAY_example"}, seen.ModelSaw); diff != "" {
			t.Error(diff)
		}
	})
}

func TestClientFormats(t *testing.T) {
	files := map[string]string{"project/.prettierrc": "{}", "project/node_modules/.bin/prettier": "#!/bin/sh\necho formatted > \"$2\"\n"}
	s := recording.Scenario{Calls: []recording.Call{write("a b.ts", "raw")}}
	eachWay(t, "auto-format", files, s, func(t *testing.T, w *realclient.World, seen *realclient.Observation) {
		wantFailed(t, seen)
		w.Run("grep formatted 'a b.ts'")
	})
}

func TestClientIsHeldAtAPhaseOnce(t *testing.T) {
	files := map[string]string{"project/.claude/.ai-dev-cycle-state.json": `{"currentPhase": 3}`}
	eachWay(t, "phase-guard", files, recording.Scenario{}, func(t *testing.T, _ *realclient.World, seen *realclient.Observation) {
		if seen.Turns != 2 || !strings.Contains(seen.Conversation, "phase 3 of 5") {
			t.Errorf("%d turns, want 2 with the phase named: %s", seen.Turns, seen.Conversation)
		}
	})
}

func TestClientMustDelegate(t *testing.T) {
	files := map[string]string{"project/.claude/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [
		{"type": "command", "if": "Write(refused.go)", "command": "exit 2"}]}]}}`}
	s := recording.Scenario{
		Calls: []recording.Call{
			write("refused.go", "a"), write("a.go", "a"), write("notes.md", "a"), write("b.go", "a"),
			write("c.go", "a"), realclient.Bash("echo a > d.go"),
			{Tool: "Agent", Input: map[string]any{"description": "edit", "prompt": "SUBAGENT", "subagent_type": "general-purpose", "run_in_background": false}},
		},
		SubagentCalls: []recording.Call{write("sub.go", "a")},
	}
	eachWay(t, "orchestration-gate", files, s, func(t *testing.T, w *realclient.World, seen *realclient.Observation) {
		wantFailed(t, seen, 0, 4, 5)
		w.Run("test -f sub.go")
	})
}

func TestClientLogsInstructions(t *testing.T) {
	files := map[string]string{"project/CLAUDE.md": "top", "project/web/CLAUDE.md": "nested", "project/web/a.txt": "a"}
	s := recording.Scenario{Calls: []recording.Call{read("web/a.txt"), realclient.Bash("sleep 1")}}
	eachWay(t, "instructions-log", files, s, func(t *testing.T, w *realclient.World, _ *realclient.Observation) {
		got := map[string]string{}
		for line := range strings.Lines(w.Run("cat ~/.claude/plugins/data/instructions-log-*/instructions.log")) {
			var entry struct{ File, Reason string }
			if err := json.Unmarshal([]byte(line), &entry); err != nil {
				t.Fatal(err)
			}
			got[strings.TrimPrefix(entry.File, w.Root)] = entry.Reason
		}
		want := map[string]string{"/project/CLAUDE.md": "session_start", "/project/web/CLAUDE.md": "nested_traversal"}
		if strings.HasSuffix(t.Name(), "native") {
			// Claude Code may load the first files before it has registered a plugin's hooks.
			delete(want, "/project/CLAUDE.md")
			delete(got, "/project/CLAUDE.md")
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestCloneIsGuardedAfterInit(t *testing.T) {
	w := realclient.NewWorld(t, map[string]string{"project/keep/a": ""})
	w.WithHookpkg().Run(`git init -q && hookpkg init --yes --bundle block-dangerous && git add -A &&
		git -c user.name=test -c user.email=test@example.com commit -qm guard && git clone -q . '../my clone' && rm -r .claude`)
	w.Run("! command -v hookpkg")
	wantFailed(t, w.Play(recording.Scenario{Cwd: "my clone", Calls: []recording.Call{realclient.Bash("rm -rf keep"), realclient.Bash("ls keep")}}), 0)
	if status := w.Run("git -C '../my clone' status --porcelain --ignored"); status != "" {
		t.Errorf("the guard left files in the clone:\n%s", status)
	}
}

var thirteen = strings.Fields(`SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure
	Notification SubagentStart SubagentStop Stop TaskCompleted PreCompact SessionEnd`)

func TestClientLoadsScaffoldsOfEachType(t *testing.T) {
	w := realclient.NewWorld(t, nil)
	made := w.WithHookpkg().Run(`for event in ` + strings.Join(thirteen, " ") + `; do
		for type in command prompt agent 'http --url http://127.0.0.1:8787/hook/a' 'mcp_tool --server notes --tool echo'; do
			hookpkg new $event $event-${type%% *} --type $type >/dev/null 2>&1 && echo $event ${type%% *}
		done; done; true`)
	seen := w.Play(recording.Scenario{Calls: []recording.Call{realclient.Bash("touch a")}})
	var listed []string
	for _, handler := range seen.Listed {
		listed = append(listed, handler.Event+" "+handler.Type+"\n")
	}
	want := slices.Sorted(strings.Lines(made))
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(listed))); diff != "" || len(want) != 51 || len(seen.Errors) > 0 {
		t.Errorf("%d scaffolds, errors %v (-made +listed):\n%s", len(want), seen.Errors, diff)
	}
	wantFailed(t, seen)
}

func TestClientRunsScaffoldedScripts(t *testing.T) {
	for _, language := range []string{"sh", "python", "node"} {
		t.Run(language, func(t *testing.T) {
			w := realclient.NewWorld(t, map[string]string{"my app/sub/a": ""})
			w.WithHookpkg().Run(`cd '../my app' && for event in ` + strings.Join(thirteen, " ") + `; do hookpkg new $event --lang ` + language + ` || exit; done`)
			seen := w.Play(recording.Scenario{Cwd: "my app", Calls: []recording.Call{
				realclient.Bash("cd sub"), realclient.Bash("touch b"), realclient.Bash("echo --no-verify"),
				realclient.Bash("rm ../.claude/hooks/pre-tool-use.*"), realclient.Bash("touch c"),
			}})
			wantFailed(t, seen, 2, 4) // The example refuses one, and the guard fails closed on the other.
			if seen.Turns != 6 || !strings.Contains(seen.Conversation, "Session start (startup)") {
				t.Errorf("%d turns, want 6 with the added context: %s", seen.Turns, seen.Conversation)
			}
			w.Run("grep 'the session ended' ~/.claude/logs/session-end.log")
		})
	}
}

func TestClientWorksInScaffoldedWorktree(t *testing.T) {
	w := realclient.NewWorld(t, nil)
	w.WithHookpkg().Run(`git init -q && hookpkg new WorktreeCreate && git add -A &&
		git -c user.name=test -c user.email=test@example.com commit -qm start`)
	wantFailed(t, w.Play(recording.Scenario{Flags: []string{"--worktree", "try"}, Calls: []recording.Call{realclient.Bash("touch made")}}))
	if _, err := os.Stat(filepath.Join(w.Root, "project/.claude/worktrees/try/made")); err != nil {
		t.Error(err)
	}
	w.Run("git worktree list | grep '\\[try\\]'")
}

package permission_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/internal/replay"
	"github.com/hookpkg/hookpkg/settings/permission"
)

// An exception names the calls of a case on which hookpkg may differ.
type exception struct {
	calls  []int
	reason string
}

var exceptions = map[string]exception{
	"skill-prefix":          {[]int{6}, "a skill's allowed-tools last for the rest of a session, and hookpkg judges one call"},
	"mode-plan-other-tools": {[]int{0, 2}, "only a running MCP server says that a tool is read-only, so hookpkg says that it probably asks"},
}

// TestReplay holds the decision on every call of every recording to Claude Code's.
func TestReplay(t *testing.T) {
	for _, c := range recording.Load(t, "cases/permission/*") {
		name := filepath.Base(c.Name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := c.Lay(t)
			for i, result := range play(t, w) {
				want := permission.Decision(w.Observed.Decisions[i])
				// The safety check was not available, so it denied every call that reached it.
				agrees := result.Decision == want || result.Decision == permission.Unknown && want == permission.Deny
				switch excepted := slices.Contains(exceptions[name].calls, i); {
				case want == "none": // the call failed the tool's own check of its input
				case excepted && agrees:
					t.Errorf("call %d agrees, but is excepted because %s", i, exceptions[name].reason)
				case !excepted && !agrees:
					t.Errorf("call %d, %q: Claude Code says %s, hookpkg %s: %s", i, show(slices.Concat(w.Calls, w.SubagentCalls)[i]), want, result.Decision, result.Why)
				}
			}
		})
	}
}

func show(call recording.Call) string {
	text, _ := json.Marshal(call.Input) // it was decoded from JSON
	if command, ok := call.Input["command"].(string); ok {
		return command
	}
	return call.Tool + string(text)
}

// play judges the calls of a world in order, after running its PreToolUse hooks.
func play(t *testing.T, w *recording.World) (results []permission.Result) {
	config := replay.Load(t, w)
	options := permission.Options{AddDirs: w.Flag("--add-dir"), Allowed: w.Flag("--allowedTools"), Disallowed: w.Flag("--disallowedTools")}
	for _, mode := range w.Flag("--permission-mode") {
		options.Mode = permission.Mode(mode)
	}
	policy, err := permission.Load(t.Context(), config, options)
	if err != nil {
		t.Fatal(err)
	}
	if string(policy.Mode) != w.Observed.Mode {
		t.Errorf("the mode is %s, want %s", policy.Mode, w.Observed.Mode)
	}
	environ := testenv.Environ(w.Root)
	if len(config.Hooks) > 0 {
		// Of the harness's mark, the replay needs only the answer.
		testenv.WriteFiles(t, w.Root, map[string]string{"bin/mark": "#!/bin/sh\nprintf %s \"$3\"\nexit \"${2:-0}\"\n"})
		environ = append(environ, "PATH="+filepath.Join(w.Root, "bin")+string(filepath.ListSeparator)+filepath.Dir(testenv.Need(t, "sh")))
	}
	session := hook.NewSession(config, environ)
	t.Cleanup(func() { _ = session.Close() })

	dir := w.Start
	for i, recorded := range slices.Concat(w.Calls, w.SubagentCalls) {
		payload, err := json.Marshal(map[string]any{"tool_name": recorded.Tool, "tool_input": recorded.Input, "cwd": dir})
		if err != nil {
			t.Fatal(err)
		}
		o, err := policy.Occur(session, hook.Spec{Payload: textfile.Decode("payload", payload)})
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := session.Run(t.Context(), o, hook.Replies{})
		if err != nil {
			t.Fatal(err)
		}
		call, _ := permission.CallOf(o, outcome)
		results = append(results, policy.Decide(call))

		if w.Observed.Decisions[i] == "allow" && w.Env["CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR"] == "" {
			dir = folderAfter(show(recorded), dir, policy.Folders)
		}
	}
	return results
}

// folderAfter follows a leading cd, which lasts unless it leaves the working folders.
func folderAfter(command, dir string, folders []string) string {
	words := strings.Fields(strings.ReplaceAll(command, ";", " "))
	if len(words) < 2 || words[0] != "cd" {
		return dir
	}
	next := words[1]
	if !filepath.IsAbs(next) {
		next = filepath.Join(dir, next)
	}
	if !slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(next, folder) }) {
		return folders[0]
	}
	return next
}

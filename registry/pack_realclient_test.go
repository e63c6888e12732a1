//go:build realclient

package registry_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// Each guard needs a neighbour, and the first a file of the project being worked on.
var projectToPack = map[string]string{
	"project/.claude/settings.json": `{"hooks": {
		"PreToolUse": [{"matcher": "Bash", "hooks": [
			{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh \"$CLAUDE_PROJECT_DIR/forbidden\""},
			{"type": "command", "command": "python3", "args": ["${CLAUDE_PROJECT_DIR}/.claude/hooks/guard.py"]},
			{"type": "http", "url": "http://127.0.0.1:8787/hook/audit", "if": "Bash(echo fine)"}
		]}],
		"Stop": [{"hooks": [{"type": "prompt", "prompt": "ASK_done"}]}]
	}}`,
	"project/.claude/hooks/guard.sh":      "#!/bin/sh\n. \"$CLAUDE_PROJECT_DIR/.claude/hooks/lib/refuse.sh\"\nif grep -qf \"$1\"; then refuse; fi\n",
	"project/.claude/hooks/lib/refuse.sh": "refuse() { echo SAY_shell >&2; exit 2; }\n",
	"project/.claude/hooks/guard.py":      "import sys\nimport words\nif words.BAD in sys.stdin.read():\n    print('SAY_python', file=sys.stderr)\n    sys.exit(2)\n",
	"project/.claude/hooks/words.py":      "BAD = 'second-word'\n",
	"project/.claude/hooks/guard.hooktest.yaml": "- name: a forbidden word is refused\n  files: {forbidden: \"some-word\\n\"}\n" +
		"  call: Bash(echo some-word)\n  expect: deny\n  reason: SAY_shell\n",
	"another project/forbidden": "first-word\n",
}

func TestAPackedBundleWorksElsewhere(t *testing.T) {
	for _, tt := range []struct {
		name, pack, install string
		flags               []string
	}{
		{name: "as a plugin folder", flags: []string{"--plugin-dir", "$WORLD/team hooks"}},
		{name: "from its marketplace", pack: "--marketplace", install: `claude plugin marketplace add "../team hooks"; claude plugin install team-hooks@team-hooks`},
		{name: "through hookpkg", install: `hookpkg install --yes "../team hooks"; hookpkg test`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := realclient.NewWorld(t, projectToPack)
			w.WithHookpkg().Run(`hookpkg pack "../team hooks" ` + tt.pack + `
				cd "../team hooks"; rm -r ../project/.claude
				claude plugin validate --strict .
				hookpkg lint --strict .
				cd "../another project"; ` + tt.install)

			seen := w.Play(recording.Scenario{Cwd: "another project", Flags: tt.flags, Calls: []recording.Call{
				realclient.Bash("echo fine"), realclient.Bash("echo first-word"), realclient.Bash("echo second-word"),
			}})
			if len(seen.Listed) != 4 || len(seen.Fired) != 1 || !slices.Equal(seen.FailedCalls, []int{1, 2}) {
				t.Errorf("listed %v\nfired %v\nresults %v", seen.Listed, seen.Fired, seen.Results)
			}
			if got := strings.Join(append(seen.ModelSaw, seen.Judged...), " "); got != "SAY_python SAY_shell ASK_done" {
				t.Errorf("the model was told %q", got)
			}
		})
	}
}

//go:build realclient

package lint

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// Where lint says that a guard fails closed Claude Code must refuse the call, and where it says open, make it.
func TestGuardsFailTheWayThatLintSays(t *testing.T) {
	for _, tt := range []commandTest{
		{command: "@/gone.sh"},
		{command: "sh @/gone.sh"},
		{command: "bash @/gone.sh"},
		{command: ". @/gone.sh"},
		{command: "perl @/gone.pl"},
		{command: "python3 @/gone.py"},
		{command: "python3 @/gone.py | cat"},
		{command: "python3 @/gone.py; true"},
		{command: "timeout 5 python3 @/gone.py"},
		{command: "python3", fields: execForm("~/a.py")},
		{command: "python3 a.py", fields: execForm()},
		{command: "@/gone.sh", fields: map[string]any{"onFailure": "block"}},
		{command: `python3 '$CLAUDE_PROJECT_DIR/a.py'`},
		{command: `python3 "$CLAUDE_PLUGIN_ROOT/a.py"`},
		{command: `python3 "${CLAUDE_PLUGIN_ROOT}/a.py"`},
		{command: `true ${tool_input.command}`},
		{command: `cat <(true)`},
		{command: `a=(1 2)`},
		{command: `function a { true; }; a`},
		{command: `true |& cat`},
		{command: `grep -q . && (echo No >&2; exit 2) || true`},
		{command: "bash @/a.sh", files: map[string]string{"a.sh": "if true; then\r\n  true\r\nfi\r\n"}},
		{command: "@/a.sh", files: map[string]string{"a.sh": "#!bash\nexit 2\n"}},
		{command: "@/a.py", files: map[string]string{"a.py": "#!/usr/bin/env python3\r\nexit(2)\r\n"}},
	} {
		t.Run(tt.command, func(t *testing.T) {
			files := map[string]string{"project/" + check.ProjectSettings: tt.hooks()}
			for name, text := range tt.files {
				files["project/"+name] = text
			}
			w := realclient.NewWorld(t, files)
			said := listFindings(mustRun(t, requestIn(w.Root, filepath.Join(w.Root, "project"))).Diagnostics)
			seen := w.Play(recording.Scenario{Calls: []recording.Call{realclient.Bash("echo hello")}})
			want := "fails open"
			if slices.Contains(seen.FailedCalls, 0) {
				want = "fails closed"
			}
			if !strings.Contains(said, want) {
				t.Errorf("in Claude Code it %s, and lint says:\n%s", want, said)
			}
		})
	}
}

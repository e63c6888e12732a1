package lint

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

func TestInstructionFindings(t *testing.T) {
	tests := []struct {
		name  string
		files map[string]string
		want  []string
	}{
		{
			"nothing is wrong",
			map[string]string{
				"CLAUDE.md": "Ask @alice about @types/node and @notes.md", "notes.md": "<!-- later -->",
				"AGENTS.md": "For other tools.", "docs/claude.md": "A page.", ".claude/rules/logo.png": "x",
			},
			nil,
		},
		{
			"an import in a subfolder, but not in what git ignores",
			map[string]string{"a/CLAUDE.md": "\n@gone.md", "vendor/b/CLAUDE.md": "@gone.md", ".gitignore": "vendor\n"},
			[]string{"2:1 warning @gone.md loads nothing: there is no such file"},
		},
		{
			"one pattern of two",
			map[string]string{".claude/rules/r.md": "---\npaths:\n  - '*.go'\n  - '*.ts'\n  - src\\*.go\n---\nr", "src/a.go": ""},
			[]string{
				`4:5 note "*.ts" matches no file`,
				`5:5 warning "src\\*.go" matches no file; write / between folders, on Windows too`,
			},
		},
		{
			"a local file in the wrong place",
			map[string]string{".claude/CLAUDE.local.md": "Mine."},
			[]string{"1:1 warning this file is never loaded: Claude Code does not read CLAUDE.local.md in this folder"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var got []string
			request := layProject(t, tt.files)
			testenv.Git(t, request.Paths.Start, "init", "-q")
			for _, d := range mustRun(t, request).Diagnostics {
				got = append(got, fmt.Sprintf("%d:%d %s %s", d.Pos.Line(), d.Pos.Column(), d.Severity, d.Text()))
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

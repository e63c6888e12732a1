package rewrite

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/schema"
)

func locateForTest(p string) (string, bool) {
	inBundle, ok := map[string]string{
		".claude/hooks":            "hooks",
		".claude/hooks/a.py":       "hooks/a.py",
		".claude/hooks/a.sh":       "hooks/a.sh",
		".claude/hooks/rules.json": "hooks/rules.json",
		".claude/hooks/it's $5.sh": "hooks/it's $5.sh",
		"~/.claude/hooks/mine.sh":  "hooks/mine.sh",
		"scripts/check.sh":         "scripts/check.sh",
		"src/hooks":                "src/hooks",
	}[p]
	return inBundle, ok
}

func TestToBundlePathsShellForm(t *testing.T) {
	// ROOT stands for ${CLAUDE_PLUGIN_ROOT}, and no want means no change.
	for _, tt := range []struct{ command, want, left string }{
		{command: `.claude/hooks/a.sh`, want: `"ROOT/hooks/a.sh"`},
		{command: `"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh "$CLAUDE_PROJECT_DIR"/src`, want: `"ROOT/hooks/a.sh" "$CLAUDE_PROJECT_DIR"/src`},
		{command: `python3 -u "${CLAUDE_PROJECT_DIR:-.}/.claude/hooks/a.py"`, want: `python3 -u "ROOT/hooks/a.py"`},
		{command: `uv run "$(git rev-parse --show-toplevel)/.claude/hooks/a.py"`, want: `uv run "ROOT/hooks/a.py"`},
		{command: `cd "$CLAUDE_PROJECT_DIR" && ./scripts/check.sh`, want: `cd "$CLAUDE_PROJECT_DIR" && "ROOT/scripts/check.sh"`},
		{command: `cd $CLAUDE_PROJECT_DIR/.claude/hooks && python3 a.py`, want: `cd "ROOT/hooks" && python3 "ROOT/hooks/a.py"`},
		{command: `~/.claude/hooks/mine.sh`, want: `"ROOT/hooks/mine.sh"`},
		{command: `sh "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/mine.sh"`, want: `sh "ROOT/hooks/mine.sh"`},
		{command: `[ -x .claude/hooks/a.sh ] && .claude/hooks/a.sh`, want: `[ -x "ROOT/hooks/a.sh" ] && "ROOT/hooks/a.sh"`},
		{command: `[[ -x .claude/hooks/a.sh ]] && .claude/hooks/a.sh`, want: `[[ -x "ROOT/hooks/a.sh" ]] && "ROOT/hooks/a.sh"`},
		{command: `check --rules=.claude/hooks/rules.json < .claude/hooks/a.py`, want: `check --rules="ROOT/hooks/rules.json" < "ROOT/hooks/a.py"`},
		{command: `PYTHONPATH=.claude/hooks python3 -m a`, want: `PYTHONPATH="ROOT/hooks" python3 -m a`},
		{command: `".claude/hooks/it's \$5.sh"`, want: `"ROOT/hooks/it's \$5.sh"`},
		{command: `bash -c 'python3 .claude/hooks/a.py; true'`, want: `bash -c 'python3 "ROOT/hooks/a.py"; true'`},
		{command: `bash -c "python3 \"$CLAUDE_PROJECT_DIR/.claude/hooks/a.py\" x"`, want: `bash -c "python3 \"\ROOT/hooks/a.py\" x"`},
		{command: `bash -c "$CLAUDE_PROJECT_DIR/.claude/hooks/a.sh"`, want: `bash -c '"ROOT/hooks/a.sh"'`},
		{command: `bash -c '.claude/hooks/a.sh'`, want: `bash -c '"ROOT/hooks/a.sh"'`},
		{command: `bash -c .claude/hooks/a.sh`, want: `bash -c '"ROOT/hooks/a.sh"'`},

		{command: `cd "$CLAUDE_PROJECT_DIR" && eslint src/hooks`},
		{command: `[ -x scripts/check.sh ] && scripts/check.sh`},
		{command: `mkdir -p .claude/hooks && jq . > .claude/hooks/rules.json`},
		{command: `echo "see .claude/hooks/a.sh"`},
		{command: `python3 .claude/hooks/absent.py`, left: ".claude/hooks/absent.py"},
		{command: `if then`},
	} {
		got := ToBundlePaths(&schema.Handler{Type: schema.Command, Command: tt.command}, locateForTest)
		want := strings.ReplaceAll(tt.want, "ROOT", "${CLAUDE_PLUGIN_ROOT}")
		if want == "" {
			want = tt.command
		}
		if got.Command != want || got.Args != nil || !slices.Equal(got.Unmoved, strings.Fields(tt.left)) {
			t.Errorf("%s\n got %+v\nwant %s, leaving %q", tt.command, got, want, tt.left)
		}
	}
}

func TestToBundlePathsExecForm(t *testing.T) {
	for _, tt := range []struct{ argv, want []string }{
		{[]string{"${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh"}, []string{"${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"}},
		{
			[]string{"python3", ".claude/hooks/a.py", "", "${CLAUDE_PROJECT_DIR}/src"},
			[]string{"python3", "${CLAUDE_PLUGIN_ROOT}/hooks/a.py", "", "${CLAUDE_PROJECT_DIR}/src"},
		},
		{[]string{"sh", "-c", "cat | .claude/hooks/a.sh"}, []string{"sh", "-c", `cat | "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"`}},
		{[]string{"sh", "-c", ".claude/hooks/a.sh"}, []string{"sh", "-c", `"${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"`}},
	} {
		got := ToBundlePaths(&schema.Handler{Type: schema.Command, Command: tt.argv[0], Args: tt.argv[1:]}, locateForTest)
		if diff := cmp.Diff(Command{Command: tt.want[0], Args: tt.want[1:]}, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", tt.argv, diff)
		}
	}
}

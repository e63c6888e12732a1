package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

const (
	guardSettings = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
  {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh"}
]}]}}
`
	guardScript = "#!/bin/sh\nif grep -q 'rm -rf'; then\n  echo 'Use trash.' >&2\n  exit 2\nfi\n"
)

// TestPreCommit makes commits through the real pre-commit, with the entries of .pre-commit-hooks.yaml.
func TestPreCommit(t *testing.T) {
	testenv.Need(t, "pre-commit")
	hooks := publishCheckout(t)
	// This machine's Go stands in for the version that pre-commit would download.
	for name, suffix := range map[string]string{"installed": "-system", "from source": ", language_version: system"} {
		t.Run(name, func(t *testing.T) {
			if name == "from source" && testing.Short() {
				t.Skip("builds hookpkg")
			}
			root := testenv.TempDir(t)
			project := filepath.Join(root, "project")
			testenv.WriteFiles(t, root, map[string]string{
				"project/.pre-commit-config.yaml": fmt.Sprintf("repos:\n- repo: %q\n  rev: %q\n  hooks: [{id: hookpkg-lint%s}, {id: hookpkg-test%[3]s}]\n",
					hooks, testenv.Git(t, hooks, "rev-parse", "HEAD"), suffix),
				"project/.claude/settings.json":             guardSettings,
				"project/.claude/hooks/guard.sh":            guardScript,
				"project/.claude/hooks/guard.hooktest.yaml": "- name: refuses\n  call: Bash(rm -rf build)\n  expect: deny\n",
				// A teammate's own broken files must stop no commit.
				"home/.claude/settings.json":          "{,",
				"project/.claude/settings.local.json": "{,",
			})
			env := append(testenv.Environ(root), goFolders(t)...)
			for _, step := range []struct{ script, refusal string }{
				{"git init -q && pre-commit install && git add .pre-commit-config.yaml .claude/settings.json .claude/hooks", ""},
				{"echo '{\"model\": \"opus\",}' >.claude/settings.json && git add -u", "trailing-comma"},
				{"git reset -q --hard && git rm -q .claude/hooks/guard.sh", "script-missing"},
				{"git reset -q --hard && git mv .claude/hooks/guard.sh .claude/hooks/no-rm.sh", "script-missing"},
				{"git reset -q --hard && echo '#!/bin/sh' >.claude/hooks/guard.sh && git add -u", "hook id: hookpkg-test"},
			} {
				cmd := exec.CommandContext(t.Context(), "sh", "-c", step.script+" && git commit -qm change")
				cmd.Dir, cmd.Env = project, env
				out, err := cmd.CombinedOutput()
				if (err != nil) != (step.refusal != "") || !strings.Contains(string(out), step.refusal) {
					t.Fatalf("%s: want the refusal %q, got %v:\n%s", step.script, step.refusal, err, out)
				}
			}
		})
	}
}

// publishCheckout commits the module as it stands, less its tests' data, to a scratch repository.
func publishCheckout(t *testing.T) string {
	t.Helper()
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := testenv.TempDir(t)
	testenv.Git(t, dir, "init", "--quiet")
	testenv.Git(t, checkout, "--git-dir="+filepath.Join(dir, ".git"), "--work-tree=.", "add", "--", ".", ":(exclude,glob)**/testdata/**")
	testenv.Git(t, dir, "commit", "--quiet", "--message=hookpkg")
	return dir
}

// goFolders lets a build in a scratch home use this machine's modules and build cache.
func goFolders(t *testing.T) []string {
	t.Helper()
	env := []string{"GOPROXY=off"}
	names := []string{"GOCACHE", "GOMODCACHE", "GOROOT"}
	out, err := exec.CommandContext(t.Context(), testenv.Need(t, "go"), append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	values := strings.Split(string(out), "\n")
	for i, name := range names {
		env = append(env, name+"="+values[i])
	}
	return append(env, "PATH="+filepath.Join(values[2], "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
}

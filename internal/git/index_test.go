package git_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/git"
)

// isolateGit gives the git processes of this test a scratch home.
func isolateGit(t *testing.T) {
	for _, setting := range testenv.Environ(testenv.TempDir(t)) {
		if name, value, _ := strings.Cut(setting, "="); name != "" {
			t.Setenv(name, value)
		}
	}
}

func checkStates(t *testing.T, root string, want map[string]git.State) {
	t.Helper()
	var files []string
	for name := range want {
		files = append(files, filepath.Join(root, name))
	}
	got, err := git.States(t.Context(), root, files)
	if err != nil {
		t.Fatal(err)
	}
	for name, state := range want {
		if got := got[filepath.Join(root, name)]; got != state {
			t.Errorf("%s: state %d, want %d", name, got, state)
		}
	}
}

func TestStates(t *testing.T) {
	isolateGit(t)
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{
		".gitignore": "dist/\n", "dist/a.js": "a", "plain [1].sh": "a", "hooks/run.sh": "a", "hooks/gone.sh": "a",
	})
	testenv.Git(t, root, "init")
	checkStates(t, root, map[string]git.State{"dist/a.js": git.Ignored, "hooks/run.sh": git.Untracked})

	testenv.Git(t, root, "add", ".")
	testenv.Git(t, root, "update-index", "--chmod=+x", "hooks/run.sh")
	testenv.Git(t, root, "commit", "-m", "First")
	testenv.Git(t, root, "rm", "--cached", "hooks/gone.sh")
	want := map[string]git.State{
		"dist/a.js": git.Ignored, "plain [1].sh": git.Plain, "hooks/run.sh": git.Executable,
		"hooks/gone.sh": git.Removed, "../outside": git.Untracked,
	}
	checkStates(t, root, want)

	for i := range 200 {
		want[fmt.Sprintf("many/%d/absent.sh", i)] = git.Untracked
	}
	checkStates(t, root, want)
}

func TestStatesReadsTheIndexOfAHook(t *testing.T) {
	isolateGit(t)
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{"a.sh": "a"})
	testenv.Git(t, root, "init")
	testenv.Git(t, root, "add", ".")
	testenv.Git(t, root, "commit", "-m", "First")
	t.Setenv("GIT_INDEX_FILE", ".git/empty-index")
	checkStates(t, root, map[string]git.State{"a.sh": git.Removed})
}

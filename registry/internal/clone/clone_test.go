package clone

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/git"
)

func TestIntoRunsAndFetchesNothingElse(t *testing.T) {
	root := testenv.TempDir(t)
	repository, marker := filepath.Join(root, "my repo"), filepath.Join(root, "ran")
	testenv.WriteFiles(t, root, map[string]string{
		"my repo/a.txt":          "a",
		"my repo/.gitattributes": "* filter=mark",
		"my repo/.gitmodules":    "[submodule \"sub\"]\npath = sub\nurl = " + filepath.Join(root, "absent") + "\n",
		"hooks/post-checkout":    "#!/bin/sh\ntouch " + marker,
		"home/.gitconfig": "[core]\nhooksPath = " + filepath.Join(root, "hooks") + "\n[filter \"mark\"]\nsmudge = touch " + marker +
			"\n[url \"file://" + root + "/\"]\ninsteadOf = git@example.invalid:\n",
	})
	testenv.Git(t, repository, "init", "-q", "-b", "main")
	testenv.Git(t, repository, "add", ".")
	testenv.Git(t, repository, "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",sub")
	testenv.Git(t, repository, "commit", "-q", "-m", "first")
	runner := git.Runner{Environ: append(testenv.Environ(root), "GIT_ALLOW_PROTOCOL=file")}

	for _, ref := range []string{"main", ""} {
		dir, err := Into(t.Context(), runner, root, "git@example.invalid:my repo", ref)
		if err != nil {
			t.Fatal(err)
		}
		if got := testenv.Git(t, dir, "show", "HEAD:a.txt"); got != "a" {
			t.Errorf("the clone holds %q", got)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("files were checked out: %v", entries)
		}
		if _, err := os.Stat(marker); err == nil {
			t.Error("a hook or a filter ran")
		}
	}
	if _, err := Into(t.Context(), runner, root, "file://"+root+"/absent", "main"); err == nil || !strings.HasPrefix(err.Error(), "'"+root) {
		t.Errorf("got %v, want git's complaint alone", err)
	}
}

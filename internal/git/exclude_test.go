package git

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

func TestExcludeAndBack(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, before := range []string{"", "*.log\n", "*.log"} {
		root := testenv.TempDir(t)
		testenv.Git(t, root, "init", "-q")
		testenv.WriteFiles(t, root, map[string]string{".git/info/exclude": before, "[a] b/local.json": "{}"})
		path := filepath.Join(root, "[a] b", "local.json")

		for _, want := range []bool{true, false} {
			if added, err := Exclude(t.Context(), path); added != want || err != nil {
				t.Fatalf("Exclude = %v, %v; want %v", added, err, want)
			}
		}
		if status := testenv.Git(t, root, "status", "--porcelain"); status != "" {
			t.Errorf("git still sees %s", status)
		}
		if err := Unexclude(path); err != nil {
			t.Fatal(err)
		}
		if after, _ := os.ReadFile(filepath.Join(root, ".git", "info", "exclude")); string(after) != before {
			t.Errorf("the exclude file is %q, want %q", after, before)
		}
	}
}

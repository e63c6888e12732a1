package git

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

func TestListTreeStopsAtTheLimit(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, map[string]string{"file": "x"})
	testenv.Git(t, dir, "init", "-q")
	runner := Runner{Environ: testenv.Environ(t.TempDir())}

	// Six small trees, each naming the one before it a hundred times.
	entry, id := "100644 blob", testenv.Git(t, dir, "hash-object", "-w", "file")
	for range 6 {
		var listing strings.Builder
		for i := range 100 {
			fmt.Fprintf(&listing, "%s %s\t%d\n", entry, id, i)
		}
		cmd := runner.Command(t.Context(), dir, "git", "mktree")
		cmd.Stdin = strings.NewReader(listing.String())
		out, err := Run(t.Context(), cmd)
		if err != nil {
			t.Fatal(err)
		}
		entry, id = "040000 tree", strings.TrimSpace(string(out))
	}
	if _, err := runner.ListTree(t.Context(), dir, id, 1000); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v, want the limit named", err)
	}
}

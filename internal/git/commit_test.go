package git

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

func TestMountIgnoresTheWorkingTree(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, map[string]string{"hooks/guard.sh": "#!/bin/sh\n"})
	testenv.Git(t, dir, "init", "-q")
	testenv.Git(t, dir, "add", ".")
	testenv.Git(t, dir, "commit", "-qm", "first")
	testenv.WriteFiles(t, dir, map[string]string{"hooks/guard.sh": "changed", "new": ""})
	runner := Runner{Environ: testenv.Environ(t.TempDir())}

	f, done, err := runner.Mount(t.Context(), dir, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	guard := filepath.Join(dir, "hooks", "guard.sh")
	if data, err := f.ReadFile(guard); string(data) != "#!/bin/sh\n" {
		t.Errorf("got %q, %v", data, err)
	}
	if info, err := f.Stat(guard); err != nil || info.Mode() != 0o755 {
		t.Errorf("got %v, %v, want mode 0755", info, err)
	}
	if f.Exists(dir, "new") {
		t.Error("a file that is not committed exists")
	}
	if _, _, err := runner.Mount(t.Context(), dir, "nonsense"); !errors.Is(err, ErrNoObject) {
		t.Errorf("an unknown revision: got %v", err)
	}
}

package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantOnly(t *testing.T, path, content string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != content {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, content)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("files were left beside %s: %v", path, entries)
	}
}

func TestReplaceKeepsLinkAndMode(t *testing.T) {
	root := testenv.TempDir(t)
	target, link := filepath.Join(root, "dotfiles", "a.json"), filepath.Join(root, "link.json")
	must(t, Write(target, nil, []byte("old"), 0o600))
	must(t, os.Chmod(target, 0o664))
	must(t, os.Symlink(filepath.Join("dotfiles", "a.json"), link))

	must(t, Write(link, []byte("old"), []byte("new"), 0))

	wantOnly(t, target, "new")
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o664 {
		t.Errorf("mode is %v, want 0664", info.Mode())
	}
	if _, err := os.Readlink(link); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
}

func TestCreateAndRemoveThroughDanglingLink(t *testing.T) {
	root := testenv.TempDir(t)
	link := filepath.Join(root, "link.json")
	must(t, os.Symlink(filepath.Join("dotfiles", "a.json"), link))

	must(t, Write(link, nil, []byte("x"), 0o666))
	wantOnly(t, filepath.Join(root, "dotfiles", "a.json"), "x")
	must(t, Write(link, []byte("x"), nil, 0))

	if _, err := os.Readlink(link); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
	if _, err := os.Stat(link); err == nil {
		t.Error("the target is still there")
	}
}

func TestSomeoneElsesEditIsKept(t *testing.T) {
	for name, change := range map[string]func(string) error{
		"create":  func(p string) error { return Write(p, nil, []byte("ours"), 0o666) },
		"replace": func(p string) error { return Write(p, []byte("before"), []byte("ours"), 0) },
		"remove":  func(p string) error { return Write(p, []byte("before"), nil, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(testenv.TempDir(t), "a.json")
			must(t, os.WriteFile(path, []byte("theirs"), 0o666))
			if err := change(path); !errors.Is(err, ErrChanged) {
				t.Errorf("got %v, want ErrChanged", err)
			}
			wantOnly(t, path, "theirs")
		})
	}
}

func TestPathThatLeadsNowhere(t *testing.T) {
	dir := testenv.TempDir(t)
	for link, target := range map[string]string{"self": "self", "a": "b", "b": "a"} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	must(t, os.WriteFile(filepath.Join(dir, "file"), nil, 0o666))
	const loop = "a symbolic link on this path leads back to itself"
	for name, want := range map[string]string{"self": loop, "a": loop, "self/x": loop, "file/x": "part of this path is a file"} {
		path := filepath.Join(dir, name)
		if err := Write(path, nil, []byte("x"), 0o666); err == nil || !strings.HasPrefix(err.Error(), path+": "+want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

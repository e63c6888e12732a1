package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// treeOf builds a tree in which a content of "-> target" is a link.
func treeOf(contents map[string]string) *Tree {
	files := map[string]vfs.File{}
	for name, content := range contents {
		files[name] = vfs.File{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			files[name] = vfs.File{Mode: Link, Data: []byte(target)}
		}
	}
	return New(files)
}

func selected(t *testing.T, tree *Tree, dir string) (map[string]string, []string) {
	t.Helper()
	s := tree.Select(func(name string) bool { return name == "skipped" })
	if err := s.Add(dir, "."); err != nil {
		t.Fatal(err)
	}
	files, err := s.Read()
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for name, file := range files {
		if got[name] = string(file.Content); file.Mode == Link {
			got[name] = "-> " + got[name]
		}
	}
	return got, s.LeftOut
}

func TestLinks(t *testing.T) {
	got, leftOut := selected(t, treeOf(map[string]string{
		"shared/lib.sh": "lib", "shared/back": "-> ../p/a.md", "shared/again": "-> .", "p.txt": "beside",
		"p/a.md": "a", "p/skipped": "x", "p/to-skipped": "-> skipped",
		"p/inside": "-> a.md", "p/roundabout": "-> ../p/a.md", "p/lib": "-> ../shared", "p/one": "-> lib/lib.sh",
		"p/absolute": "-> /etc/passwd", "p/outside": "-> ../../secret", "p/self": "-> self", "p/dangling": "-> nothing",
		"p/../escape": "x", "p/.GIT/config": "x",
	}), "p")
	want := map[string]string{
		"a.md": "a", "inside": "-> a.md", "roundabout": "-> a.md",
		"lib/lib.sh": "lib", "lib/back": "-> ../a.md", "one": "lib",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(leftOut) != 7 {
		t.Errorf("want 7 files named as left out, got:\n%s", strings.Join(leftOut, "\n"))
	}
}

func TestNoPathLeavesTheTree(t *testing.T) {
	outside := testenv.TempDir(t)
	testenv.WriteFiles(t, outside, map[string]string{"secret": "x"})
	secret := filepath.Join(outside, "secret")
	tree := treeOf(map[string]string{"a": "real", "b/../a": "forged", "link": "-> " + secret, "up": "-> .."})
	for _, name := range []string{secret, ".." + secret, "link", "up" + secret} {
		if _, err := tree.ReadText(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, want no file", name, err)
		}
	}
	if text, err := tree.ReadText("a"); err != nil || string(text.Text) != "real" {
		t.Errorf("got %v, %v, want the real file", text, err)
	}
}

func TestLimits(t *testing.T) {
	many, multiplying := map[string]string{}, map[string]string{"p/next": "-> ../0"}
	for i := range MaxFiles + 1 {
		many[fmt.Sprint("p/", i)] = ""
	}
	for i := range 30 {
		multiplying[fmt.Sprint(i, "/a")] = fmt.Sprint("-> ../", i+1)
		multiplying[fmt.Sprint(i, "/b")] = fmt.Sprint("-> ../", i+1)
	}
	large := New(map[string]vfs.File{"p/a": {Size: MaxBytes + 1}})
	for tree, want := range map[*Tree]error{
		treeOf(many): ErrTooManyFiles, treeOf(multiplying): ErrTooManyFiles, large: ErrTooManyBytes,
	} {
		if err := tree.Select(func(string) bool { return false }).Add("p", "."); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestFolderInRepository(t *testing.T) {
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{".gitignore": ".env\n", "lib.sh": "lib", "p/deleted": "x"})
	testenv.Git(t, root, "init", "-q")
	testenv.Git(t, root, "add", ".")
	testenv.WriteFiles(t, root, map[string]string{".env": "secret", "p/.env": "secret", "p/new": "new"})
	err := errors.Join(
		os.Remove(filepath.Join(root, "p", "deleted")),
		os.Symlink("../lib.sh", filepath.Join(root, "p", "lib")),
		os.Symlink("../.env", filepath.Join(root, "p", "env")),
	)
	if err != nil {
		t.Fatal(err)
	}
	tree, at, err := FromFolder(t.Context(), git.Runner{Environ: testenv.Environ(t.TempDir())}, filepath.Join(root, "p"))
	if err != nil {
		t.Fatal(err)
	}
	got, _ := selected(t, tree, at)
	if diff := cmp.Diff(map[string]string{"new": "new", "lib": "lib"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

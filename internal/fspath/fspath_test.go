package fspath

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

func TestWithinAndBelow(t *testing.T) {
	tests := []struct{ dir, path, want string }{
		{"/a", "/a", "."},
		{"/a", "/a/b/c", "b/c"},
		{"/", "/a", "a"},
		{"/a", "/ab", ""},
		{"/a", "/a/../b", ""},
		{"", "a", ""},
	}
	for _, test := range tests {
		dir, path := filepath.FromSlash(test.dir), filepath.FromSlash(test.path)
		rel, ok := Below(dir, path)
		if ok != (test.want != "") || ok && filepath.ToSlash(rel) != test.want || Within(dir, path) != ok {
			t.Errorf("%q in %q: Below gives %q, %t and Within %t; want %q", path, dir, rel, ok, Within(dir, path), test.want)
		}
	}
}

func TestLinks(t *testing.T) {
	dir := testenv.TempDir(t)
	link, dangling := filepath.Join(dir, "link"), filepath.Join(dir, "dangling")
	if err := errors.Join(os.Symlink(".", link), os.Symlink("absent", dangling)); err != nil {
		t.Fatal(err)
	}
	if !IsFolder(link) || IsFile(link) || !Same(link, dir) || Real(link) != dir {
		t.Error("a link to a folder is not seen through")
	}
	if Exists(dangling) || !Taken(dangling) || Real(dangling) != dangling {
		t.Error("a dangling link must be taken, and not exist")
	}
}

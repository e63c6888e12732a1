package fspath

import (
	"path/filepath"
	"testing"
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

package source

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
)

// Recorded reads the source in a project's lock. A relative path starts at the
// project or, where it leads nowhere from a linked worktree, at the same folder
// of the main checkout, beside which such a source is.
func Recorded(location, ref, project string) (Source, error) {
	s, err := Locate(location, ref, project)
	if err == nil && s.relative() && !disk.Exists(s.path()) {
		if other, err := Locate(location, ref, inMainCheckout(project)); err == nil && disk.Exists(other.path()) {
			s = other
		}
	}
	s.project = project
	return s, err
}

func inMainCheckout(dir string) string {
	inside, err := filepath.Rel(git.Root(dir), dir)
	if err != nil {
		return dir // it is in no repository
	}
	return filepath.Join(git.MainRoot(dir), inside)
}

// From returns the source as it is written from dir, which matters for a
// relative path. For an empty dir, that becomes absolute.
func (s Source) From(dir string) Source {
	if !s.relative() || dir != "" && dir == s.project {
		return s
	}
	moved := s.path()
	if rel, err := filepath.Rel(dir, moved); err == nil {
		if moved = filepath.ToSlash(rel); !isPath(moved) {
			moved = "./" + moved
		}
	}
	s.Base = strings.TrimSuffix(s.Base, s.address()) + moved
	return s
}

// Within reports whether the source is a relative path to a folder in dir, and so moves with it.
func (s Source) Within(dir string) bool {
	_, inside := fspath.Below(dir, s.Folder)
	return s.relative() && inside
}

func (s Source) address() string { return strings.TrimPrefix(s.Base, "git::") }

func (s Source) relative() bool { return isPath(s.address()) && !filepath.IsAbs(s.address()) }

// path returns where a source is that was given as a path.
func (s Source) path() string { return cmp.Or(s.Folder, s.URL) }

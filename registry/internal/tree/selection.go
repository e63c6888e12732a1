package tree

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/vfs"
)

// The limits of one bundle.
const (
	MaxFiles = 20_000
	MaxBytes = 256 << 20
)

// Why a bundle is refused.
var (
	ErrTooManyFiles = fmt.Errorf("the bundle has more than the limit of %d files", MaxFiles)
	ErrTooManyBytes = fmt.Errorf("the bundle is larger than the limit of %d MiB", MaxBytes>>20)
)

// A Selection gathers files of a tree under new paths.
//
// A link stays a link where it points within the folder that it is added with.
// One that points elsewhere in the tree gives way to a copy of its target, and
// one that leaves the tree is left out.
type Selection struct {
	// LeftOut says which files could not be taken, and why.
	LeftOut []string

	tree    *Tree
	skip    func(name string) bool
	entries map[string]vfs.File // by their new paths
	visited int
	bytes   int64
}

// Select starts a selection without the files whose new paths skip reports.
func (t *Tree) Select(skip func(name string) bool) *Selection {
	return &Selection{tree: t, skip: skip, entries: map[string]vfs.File{}}
}

// Add selects the file or folder from, under the path to.
func (s *Selection) Add(from, to string) error {
	resolved, ok := s.tree.resolve(from)
	if !ok {
		return fmt.Errorf("%s: %w", from, fs.ErrNotExist)
	}
	return s.add(resolved, to, move{resolved, to}, nil)
}

// Has reports whether a file is selected under this path.
func (s *Selection) Has(name string) bool {
	_, ok := s.entries[name]
	return ok
}

// A move is one call of Add.
type move struct{ from, to string }

// add takes a path without links. Outer holds the folders that are being copied around it.
func (s *Selection) add(from, to string, top move, outer []string) error {
	origins := s.tree.below(from)
	if _, isFile := s.tree.files[from]; isFile {
		origins = []string{from}
	}
	for _, origin := range origins {
		file, name := s.tree.files[origin], path.Join(to, Relative(from, origin))
		var err error
		switch {
		case s.skip(name) || isLitter(name):
		case !utf8.ValidString(origin):
			s.leaveOut(strings.ToValidUTF8(origin, "?"), "its name is not valid UTF-8, so the lock cannot record it")
		case !portable(origin):
			s.leaveOut(origin, "git does not allow its name in a checkout")
		case file.Mode.IsDir():
			s.leaveOut(origin, "it is a git submodule, and submodules are not fetched")
		case file.Mode == Link:
			err = s.addLink(origin, name, top, append(outer, from))
		default:
			err = s.take(file, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Selection) addLink(origin, name string, top move, outer []string) error {
	// Links to folders of links multiply, with no file to show for it.
	if s.visited++; s.visited > MaxFiles {
		return ErrTooManyFiles
	}
	target, ok := s.tree.resolve(origin)
	switch {
	case !ok:
		s.leaveOut(origin, "it is a symbolic link that is broken or points outside the source")
	case Within(target, top.from):
		moved := path.Join(top.to, Relative(top.from, target))
		if rel, err := filepath.Rel(path.Dir(name), moved); err == nil && !s.skip(moved) {
			return s.take(vfs.File{Mode: Link, Data: []byte(filepath.ToSlash(rel))}, name)
		}
	case slices.ContainsFunc(outer, func(dir string) bool { return Within(dir, target) }):
		s.leaveOut(origin, "it is a symbolic link to a folder that contains it")
	default:
		return s.add(target, name, top, outer)
	}
	return nil
}

func (s *Selection) take(file vfs.File, name string) error {
	s.bytes += file.Size - s.entries[name].Size
	s.entries[name] = file
	switch {
	case len(s.entries) > MaxFiles:
		return ErrTooManyFiles
	case s.bytes > MaxBytes:
		return ErrTooManyBytes
	}
	return nil
}

func (s *Selection) leaveOut(origin, why string) {
	if note := origin + " is left out: " + why; !slices.Contains(s.LeftOut, note) {
		s.LeftOut = append(s.LeftOut, note)
	}
}

// Read returns the selected files.
func (s *Selection) Read() (files Files, err error) {
	files = make(Files, len(s.entries))
	for name, file := range s.entries {
		if file.Load != nil {
			if file.Data, err = file.Load(); err != nil {
				return nil, err
			}
		}
		files[name] = File{Content: file.Data, Mode: cmp.Or(file.Mode, Plain)}
	}
	return files, nil
}

// portable refuses what git would not check out. A commit can be made to hold "..".
func portable(name string) bool {
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.Contains(name, `\`) {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if strings.EqualFold(strings.TrimRight(part, ". "), ".git") {
			return false
		}
	}
	return true
}

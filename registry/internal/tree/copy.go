package tree

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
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
	entries map[string]entry // by their new paths
	visited int
	bytes   int64
}

// Select starts a selection without the files whose new paths skip reports.
func (t *Tree) Select(skip func(name string) bool) *Selection {
	return &Selection{tree: t, skip: skip, entries: map[string]entry{}}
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
	entries := s.tree.below(from)
	if e, ok := s.tree.lookup(from); ok {
		entries = []entry{e}
	}
	for _, e := range entries {
		name := path.Join(to, Relative(from, e.path))
		var err error
		switch {
		case s.skip(name) || isLitter(name):
		case !portable(e.path):
			s.leaveOut(e, "its name is not allowed in a checkout")
		case e.mode == submodule:
			s.leaveOut(e, "it is a submodule, and those are not fetched")
		case e.mode == Link:
			err = s.addLink(e, name, top, append(outer, from))
		default:
			err = s.take(e, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Selection) addLink(e entry, name string, top move, outer []string) error {
	// Links to folders of links multiply, with no file to show for it.
	if s.visited++; s.visited > MaxFiles {
		return ErrTooManyFiles
	}
	target, ok := s.tree.resolve(e.path)
	switch {
	case !ok:
		s.leaveOut(e, "it is a link to no file of the source, and is not followed")
	case Within(target, top.from):
		moved := path.Join(top.to, Relative(top.from, target))
		if rel, err := filepath.Rel(path.Dir(name), moved); err == nil && !s.skip(moved) {
			e.target = filepath.ToSlash(rel)
			return s.take(e, name)
		}
	case slices.ContainsFunc(outer, func(dir string) bool { return Within(dir, target) }):
		s.leaveOut(e, "it is a link to a folder that holds it")
	default:
		return s.add(target, name, top, outer)
	}
	return nil
}

func (s *Selection) take(e entry, name string) error {
	s.bytes += e.size - s.entries[name].size
	s.entries[name] = e
	switch {
	case len(s.entries) > MaxFiles:
		return ErrTooManyFiles
	case s.bytes > MaxBytes:
		return ErrTooManyBytes
	}
	return nil
}

func (s *Selection) leaveOut(e entry, why string) {
	if note := e.path + " is left out: " + why; !slices.Contains(s.LeftOut, note) {
		s.LeftOut = append(s.LeftOut, note)
	}
}

// Read returns the selected files.
func (s *Selection) Read() (Files, error) {
	files := make(Files, len(s.entries))
	for name, e := range s.entries {
		content := []byte(e.target)
		if e.mode != Link {
			var err error
			if content, err = s.tree.read(e); err != nil {
				return nil, err
			}
		}
		files[name] = File{Content: content, Mode: e.mode}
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

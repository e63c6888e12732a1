// Package fetch reads the files of a source: a built-in bundle, a folder, or a
// commit of a git repository. It checks nothing out and runs nothing from the source.
package fetch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/templates"
)

// A Fetcher reads sources, and keeps the repositories that it clones until it is
// closed. It is not safe for concurrent use.
type Fetcher struct {
	Git      git.Runner
	Project  string        // if set, git reaches a source with the settings that it has in this folder
	Timeout  time.Duration // for one fetch
	Terminal bool          // git may ask for credentials

	Cache     string // if set, the folder in which fetched commits are kept
	ReadOnly  bool   // nothing is added to the cache
	AskSource bool   // nothing is taken from it

	// Progress, if set, is called at the start of each wait for the network.
	Progress func(activity string) (done func())

	scratch string // holds the clones; created for the first one
	remotes map[string]*remote
	cached  map[string]*tree.Tree // by their files in the cache
	open    []*git.Objects
}

// Close deletes the clones. Snapshots of them can no longer be read.
func (f *Fetcher) Close() {
	for _, objects := range f.open {
		objects.Close()
	}
	_ = os.RemoveAll(f.scratch) // the system clears its temporary folder in the end
}

// A Snapshot is the files of a source at one moment.
type Snapshot struct {
	*tree.Tree
	Source source.Source
	Commit string // none for a built-in bundle or a folder
	At     string // the folder or file in the tree that the source names

	top string // the same without the source's subfolder
}

// Pin returns what a lock records in order to fetch the same files again.
func (s *Snapshot) Pin() plugin.Pin {
	return plugin.Pin{Source: s.Source.Location(), Ref: s.Source.Ref, Commit: s.Commit}
}

// Beside returns the source of another folder in the same repository or tree, at the same commit.
func (s *Snapshot) Beside(dir string) (src source.Source, commit string, err error) {
	if src = s.Source; src.Folder != "" {
		// The tree may start above the folder that the source names.
		rel, err := filepath.Rel(s.top, dir)
		if rel = filepath.ToSlash(rel); err != nil || !filepath.IsLocal(rel) {
			src.Base, src.Folder, src.Sub = "./"+path.Join(src.Base, rel), filepath.Join(src.Folder, rel), ""
			if filepath.IsAbs(s.Source.Base) {
				src.Base = src.Folder
			}
			return src, "", err
		}
		dir = rel
	}
	if !filepath.IsLocal(dir) || src.Builtin != "" {
		return src, "", fmt.Errorf("%s is outside the bundle's repository", dir)
	}
	if src.Sub = dir; dir == "." {
		src.Sub = ""
	}
	return src, s.Commit, nil
}

// Fetch reads a source at a commit, or else at the newest that its ref allows.
func (f *Fetcher) Fetch(ctx context.Context, src source.Source, commit string) (s *Snapshot, err error) {
	s = &Snapshot{Source: src, At: "."}
	switch {
	case src.Builtin != "":
		files, ok := templates.Bundle(src.Builtin)
		if !ok {
			hint := cmp.Or(suggest.DidYouMean(src.Builtin, templates.Bundles()), "; run 'hookpkg bundles' to list the built-in ones")
			return nil, message.Usagef("there is no built-in bundle or folder named %q%s", src.Builtin, hint)
		}
		s.Tree = tree.FromMemory(files, templates.Mode)
	case src.Folder != "":
		err = f.readFolder(ctx, s)
	default:
		err = f.readRepository(ctx, s, commit)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot fetch %s: %w", src.Base, err)
	}
	s.top = s.At
	if s.At = path.Join(s.At, s.Source.Sub); s.At != "." && !s.IsDir(s.At) && !s.IsFile(s.At) {
		if sub := s.SubmoduleOf(s.At); sub != "" {
			return nil, message.Usagef("%s: %s", src.Base, SubmoduleAdvice(sub))
		}
		return nil, message.Usagef("%s has no folder or file %s%s", src.Base, s.Source.Sub, s.didYouMean(s.At))
	}
	return s, nil
}

// SubmoduleAdvice says what to do about a bundle that is in a submodule.
func SubmoduleAdvice(name string) string {
	return name + " is a git submodule, and those are not fetched; install from its own repository, which .gitmodules names"
}

// didYouMean suggests a neighbour of a path that is not there.
func (s *Snapshot) didYouMean(name string) string {
	var neighbours []string
	for _, file := range s.List(path.Dir(name)) {
		first, _, _ := strings.Cut(file, "/")
		neighbours = append(neighbours, first)
	}
	return suggest.DidYouMean(path.Base(name), slices.Compact(neighbours))
}

func (f *Fetcher) readFolder(ctx context.Context, s *Snapshot) error {
	info, err := vfs.FS{}.Stat(s.Source.Folder)
	switch {
	case textfile.Absent(err):
		return fmt.Errorf("there is no folder %s", s.Source.Folder)
	case err != nil:
		return textfile.Cause(err)
	case !info.IsDir():
		return message.Usagef("it is a file, not a folder")
	}
	s.Tree, s.At, err = tree.FromFolder(ctx, f.Git, s.Source.Folder)
	return err
}

package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/vfs"
)

// maxCommitFiles bounds the listing of a commit that is mounted.
const maxCommitFiles = 1_000_000

// Mount returns the disk with the repository at root as it is in a revision.
// Nothing is checked out: git hands over each file when it is read, until done is called.
func (r Runner) Mount(ctx context.Context, root, rev string) (files vfs.FS, done func(), err error) {
	objects, err := r.OpenObjects(ctx, root)
	if err != nil {
		return vfs.FS{}, nil, err
	}
	id, _, err := objects.Read(rev + "^{commit}")
	var listing []TreeEntry
	if err == nil {
		listing, err = r.ListTree(ctx, root, id, maxCommitFiles)
	}
	if err != nil {
		objects.Close()
		return vfs.FS{}, nil, fmt.Errorf("read revision %q of %s: %w", rev, root, err)
	}
	return vfs.FS{}.Mount(root, CommitFiles(listing, objects)), objects.Close, nil
}

// CommitFiles returns a commit's files for [vfs.FS.Mount]. Their bytes and modes are
// the same on every machine, unlike a checkout's. A submodule is an empty folder.
func CommitFiles(listing []TreeEntry, objects *Objects) map[string]vfs.File {
	modes := map[string]fs.FileMode{ModeExecutable: 0o755, ModeLink: fs.ModeSymlink, ModeSubmodule: fs.ModeDir | 0o755}
	var reading sync.Mutex // one git process answers in turn
	files := make(map[string]vfs.File, len(listing))
	for _, entry := range listing {
		files[entry.Path] = vfs.File{Mode: modes[entry.Mode], Size: entry.Size, Load: func() ([]byte, error) {
			reading.Lock()
			defer reading.Unlock()
			_, content, err := objects.Read(entry.Object)
			return content, err
		}}
	}
	return files
}

// MountPair returns the two sides that git diff would compare for up to two revisions,
// or a range. A working tree comes without the files that git ignores.
func (r Runner) MountPair(ctx context.Context, root string, revs []string) (sides [2]vfs.FS, done func(), err error) {
	if len(revs) == 1 {
		if revs, err = r.splitRange(ctx, root, revs[0]); err != nil {
			return sides, nil, err
		}
	}
	var closers []func()
	done = func() {
		for _, closer := range closers {
			closer()
		}
	}
	for i, rev := range revs {
		files, closer, err := r.Mount(ctx, root, rev)
		if err != nil {
			done()
			return sides, nil, err
		}
		sides[i], closers = files, append(closers, closer)
	}
	if len(revs) == 0 {
		files, closer, err := r.Mount(ctx, root, "HEAD")
		if errors.Is(err, ErrNoObject) { // there is no commit yet
			files, closer, err = vfs.FS{}.Mount(root, nil), func() {}, nil
		}
		if err != nil {
			return sides, nil, err
		}
		sides[0], closers = files, append(closers, closer)
	}
	if len(revs) < 2 {
		if sides[1], err = unignored(ctx, root); err != nil {
			done()
		}
	}
	return sides, done, err
}

func (r Runner) splitRange(ctx context.Context, root, text string) ([]string, error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		return []string{text}, nil
	}
	to, fromBase := strings.CutPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	if fromBase {
		base, err := r.Output(ctx, root, "merge-base", "--end-of-options", from, to)
		if err != nil {
			return nil, fmt.Errorf("the merge base of %s and %s: %w", from, to, ErrNoObject)
		}
		from = strings.TrimSpace(string(base))
	}
	return []string{from, to}, nil
}

// unignored returns the disk without what git ignores in a repository, and without the
// content of submodules and of other repositories inside it, which no commit has either.
func unignored(ctx context.Context, root string) (vfs.FS, error) {
	out, err := Output(ctx, root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	hidden := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		hidden[filepath.Join(root, name)] = name != ""
	}
	var nested sync.Map // by folder, whether it is a repository
	isNested := func(dir string) bool {
		found, known := nested.Load(dir)
		if !known {
			found = vfs.FS{}.Exists(dir, ".git")
			nested.Store(dir, found)
		}
		return found == true
	}
	return vfs.FS{}.Hide(func(path string) bool {
		for at := path; len(at) > len(root) && strings.HasPrefix(at, root); at = filepath.Dir(at) {
			if hidden[at] || at != path && isNested(at) {
				return true
			}
		}
		return false
	}), err
}

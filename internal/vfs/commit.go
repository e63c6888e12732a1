package vfs

import (
	"context"
	"fmt"
	"io/fs"
	"sync"

	"github.com/hookpkg/hookpkg/internal/git"
)

// maxCommitFiles bounds the listing of a commit that is mounted.
const maxCommitFiles = 1_000_000

// Commit returns the disk with the repository at root as it is in a revision.
// Nothing is checked out: git hands over each file when it is read, until done is called.
func Commit(ctx context.Context, runner git.Runner, root, rev string) (files FS, done func(), err error) {
	objects, err := runner.OpenObjects(ctx, root)
	if err != nil {
		return FS{}, nil, err
	}
	id, _, err := objects.Read(rev + "^{commit}")
	var listing []git.TreeEntry
	if err == nil {
		listing, err = runner.ListTree(ctx, root, id, maxCommitFiles)
	}
	if err != nil {
		objects.Close()
		return FS{}, nil, fmt.Errorf("read revision %q of %s: %w", rev, root, err)
	}
	return FS{}.Mount(root, CommitFiles(listing, objects)), objects.Close, nil
}

// CommitFiles returns a commit's files for [FS.Mount]. Their bytes and modes are
// the same on every machine, unlike a checkout's. A submodule is an empty folder.
func CommitFiles(listing []git.TreeEntry, objects *git.Objects) map[string]File {
	modes := map[string]fs.FileMode{git.ModeExecutable: 0o755, git.ModeLink: fs.ModeSymlink, git.ModeSubmodule: dirMode}
	var reading sync.Mutex // one git process answers in turn
	files := make(map[string]File, len(listing))
	for _, entry := range listing {
		files[entry.Path] = File{Mode: modes[entry.Mode], Size: entry.Size, Load: func() ([]byte, error) {
			reading.Lock()
			defer reading.Unlock()
			_, content, err := objects.Read(entry.Object)
			return content, err
		}}
	}
	return files
}

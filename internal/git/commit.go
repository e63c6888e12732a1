package git

import (
	"context"
	"fmt"
	"io/fs"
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

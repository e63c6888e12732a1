package txn

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/safefile"
)

// Stage starts a change to a store. It calls write to fill a folder with the files to
// place, by their paths in the store, and then leaves the note. If an interrupted
// transaction has left a staging folder, Stage resumes that one instead.
func (t *Txn) Stage(store Store, write func(dir string) error, note []byte) {
	t.store = store
	if t.staging, t.resumed = store.interrupted(); t.resumed {
		return
	}
	t.Do(func() (err error) {
		t.staging, err = store.makeStaging()
		return err
	})
	t.Do(func() error { return write(filepath.Join(t.staging, stagedFolder)) })
	t.Do(func() error {
		path := filepath.Join(t.staging, noteFile)
		defer prepared.mark(path)
		return safefile.Write(path, nil, note, 0o600)
	})
}

// Place moves what is staged under a name into the store, by renaming.
func (t *Txn) Place(name string) {
	staged := filepath.Join(t.staging, stagedFolder, name)
	if _, err := os.Lstat(staged); err == nil {
		t.mkdirAll(t.store.Dir)
		t.merge(staged, filepath.Join(t.store.Dir, name))
	}
}

// merge follows no link: one that stands where a folder belongs is replaced.
func (t *Txn) merge(from, to string) {
	if !isFolder(from) || !isFolder(to) {
		t.backUp(to, isFolder(from) || isFolder(to))
		t.rename(from, to)
		return
	}
	entries, err := os.ReadDir(from)
	t.fail(err)
	for _, entry := range entries {
		t.merge(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
	}
}

// backUp saves what is at path, if anything. Unless move is set, it also stays there
// as a second link, so that a hook which starts just then finds its script.
func (t *Txn) backUp(path string, move bool) {
	if _, err := os.Lstat(path); err != nil {
		return
	}
	saved := t.asidePath()
	t.try(func() error {
		if !move && os.Link(path, saved) == nil {
			return nil
		}
		return os.Rename(path, saved)
	}, func() error { return os.Rename(saved, path) })
}

func (t *Txn) rename(from, to string) {
	t.try(func() error { return os.Rename(from, to) }, func() error { return os.Rename(to, from) })
}

// asidePath returns a free path in the staging folder.
func (t *Txn) asidePath() string {
	for {
		t.setAside++
		path := filepath.Join(t.staging, fmt.Sprint("old", t.setAside))
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

// Delete removes a file or a whole folder of the store, in one step of the second half.
func (t *Txn) Delete(name string) {
	path := filepath.Join(t.store.Dir, name)
	if throughLink(t.store.Dir, name) {
		return
	}
	if _, err := os.Lstat(path); err == nil {
		t.Do(func() error { return os.Rename(path, t.asidePath()) })
	}
	for dir := filepath.Dir(name); filepath.Dir(dir) != "."; dir = filepath.Dir(dir) {
		t.Prune(filepath.Join(t.store.Dir, dir))
	}
}

// throughLink reports whether the way from root to name leads through a link.
func throughLink(root, name string) bool {
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		if _, err := os.Readlink(filepath.Join(root, dir)); err == nil {
			return true
		}
	}
	return false
}

// Package txn changes a store and the files around it so that a failure leaves
// them as they were, and a kill leaves a note from which to finish.
//
// A transaction has two halves. Up to [Txn.Commit] it only adds and replaces,
// and can be undone. After that it deletes, and can only go forward.
package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
)

// A Txn is one change. After an error its methods do nothing; Commit and End report it.
// The zero Txn has no store and leaves no note: it can only Write and Commit.
type Txn struct {
	area    Area
	pending string // the staging folder
	resumed bool   // pending came with a note, which must outlive a failure
	undo    []func() error
	setAway int // how many files lie in pending to be deleted with it
	err     error
}

// Begin stages files by their paths in the store, and then leaves the note.
// It goes on in the staging folder of an interrupted transaction, if there is one.
func (a Area) Begin(files tree.Files, note []byte) *Txn {
	t := &Txn{area: a}
	if t.pending, t.resumed = a.interrupted(); t.resumed {
		return t
	}
	t.step(func() (err error) {
		t.pending, err = a.makePending()
		return err
	})
	t.step(func() error { return files.Write(filepath.Join(t.pending, stagedFolder)) })
	t.step(func() error { return safefile.Create(filepath.Join(t.pending, noteFile), note, 0o600) })
	return t
}

func (t *Txn) step(do func() error) {
	if t.err == nil && t.area.Probe != nil {
		t.err = t.area.Probe()
	}
	if t.err == nil {
		t.err = do()
	}
}

// Fail makes the transaction fail, unless err is nil.
func (t *Txn) Fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// Do makes any change that undo takes back.
func (t *Txn) Do(do, undo func() error) {
	t.step(do)
	if t.err == nil {
		t.undo = append(t.undo, undo)
	}
}

// Place moves what is staged under a name into the store, by renaming.
func (t *Txn) Place(name string) {
	staged := filepath.Join(t.pending, stagedFolder, name)
	if _, err := os.Lstat(staged); err == nil {
		t.mkdirAll(t.area.Store)
		t.merge(staged, filepath.Join(t.area.Store, name))
	}
}

// merge follows no link: one that stands where a folder belongs is replaced.
func (t *Txn) merge(from, to string) {
	if !isFolder(from) || !isFolder(to) {
		t.clear(to, isFolder(from) || isFolder(to))
		t.rename(from, to)
		return
	}
	entries, err := os.ReadDir(from)
	t.Fail(err)
	for _, entry := range entries {
		t.merge(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
	}
}

// clear saves what is at path, if anything. Unless it must go, it stays there
// as a second link, so that a hook which starts just then finds its script.
func (t *Txn) clear(path string, mustGo bool) {
	if _, err := os.Lstat(path); err != nil {
		return
	}
	saved := t.spare()
	t.Do(func() error {
		if !mustGo && os.Link(path, saved) == nil {
			return nil
		}
		return os.Rename(path, saved)
	}, func() error { return os.Rename(saved, path) })
}

func (t *Txn) rename(from, to string) {
	t.Do(func() error { return os.Rename(from, to) }, func() error { return os.Rename(to, from) })
}

// spare returns a free path in the staging folder.
func (t *Txn) spare() string {
	for {
		t.setAway++
		path := filepath.Join(t.pending, fmt.Sprint("old", t.setAway))
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

func (t *Txn) mkdirAll(dir string) {
	if _, err := os.Stat(dir); !textfile.Absent(err) {
		return
	}
	t.mkdirAll(filepath.Dir(dir))
	t.Do(func() error { return os.Mkdir(dir, 0o777) }, func() error { return os.Remove(dir) })
}

// Link creates a symbolic link.
func (t *Txn) Link(path, target string) {
	t.mkdirAll(filepath.Dir(path))
	link := tree.File{Content: []byte(target), Mode: tree.Link}
	t.Do(func() error { return link.Write(path) }, func() error { return os.Remove(path) })
}

// Write changes a file in one step, if it still holds old. Nil stands for no file.
func (t *Txn) Write(path string, old, content []byte, perm fs.FileMode) {
	if old == nil {
		t.mkdirAll(filepath.Dir(path))
	}
	t.Do(func() error { return write(path, old, content, perm) }, func() error { return write(path, content, old, perm) })
}

func write(path string, old, content []byte, perm fs.FileMode) error {
	switch {
	case old == nil:
		return safefile.Create(path, content, perm)
	case content == nil:
		return safefile.Remove(path, old)
	}
	return safefile.Replace(path, old, content)
}

// Commit ends the first half. If any of it failed, it undoes the rest and returns why.
func (t *Txn) Commit() error {
	undo := t.undo
	t.undo = nil
	if t.err == nil {
		return nil
	}
	for _, back := range slices.Backward(undo) {
		if err := back(); err != nil {
			// The note stays, so the next writer goes forward from here.
			return errors.Join(t.err, fmt.Errorf("could not undo the change: %w", err))
		}
	}
	if t.pending == "" || t.resumed {
		return t.err
	}
	return errors.Join(fmt.Errorf("the change failed, and was undone: %w", t.err), discard(t.pending))
}

// Delete removes a file or a whole folder of the store, in one step.
func (t *Txn) Delete(name string) {
	path := filepath.Join(t.area.Store, name)
	if throughLink(t.area.Store, name) {
		return
	}
	if _, err := os.Lstat(path); err == nil {
		t.step(func() error { return os.Rename(path, t.spare()) })
	}
	for dir := filepath.Dir(name); filepath.Dir(dir) != "."; dir = filepath.Dir(dir) {
		t.Prune(filepath.Join(t.area.Store, dir))
	}
}

// Finish makes any change of the second half.
func (t *Txn) Finish(do func() error) { t.step(do) }

// HoldsOnly reports whether a folder holds nothing but these names and the staging folder.
func (t *Txn) HoldsOnly(dir string, names ...string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && isFolder(dir) && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !slices.Contains(names, entry.Name()) && filepath.Join(dir, entry.Name()) != t.pending
	})
}

// Prune removes a folder that is empty, but for the staging folder, which moves out.
func (t *Txn) Prune(dir string) {
	if !t.HoldsOnly(dir) {
		return
	}
	if filepath.Dir(t.pending) == dir {
		t.step(func() error {
			outside := filepath.Join(filepath.Dir(dir), filepath.Base(t.pending))
			if os.Rename(t.pending, outside) != nil {
				return discard(t.pending) // not writable there; only the note's last use is lost
			}
			t.pending = outside
			return nil
		})
	}
	t.step(func() error {
		_ = os.Remove(dir) // a mount point, or no longer empty
		return nil
	})
}

// End removes the staging folder, unless something failed that the next writer can finish.
func (t *Txn) End() error {
	t.step(func() error { return discard(t.pending) })
	return t.err
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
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

// Package txn is the only way in which hookpkg changes a user's files. Writers wait
// for each other, a failure leaves the files as they were, and the next writer
// finishes or discards the work of one that was killed.
//
// [Apply] is the whole procedure for changes that are already worked out. A writer
// that must read under the lock calls [Acquire], [Lock.Recover] and [Lock.Begin].
//
// A transaction has two halves. Up to [Txn.Commit] it can be undone. After that it
// only deletes what is no longer needed, and can only go forward.
package txn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// ErrChanged reports that a file is no longer what the caller read.
var ErrChanged = safefile.ErrChanged

// A Txn is one change. After an error its methods do nothing; Commit and End report it.
type Txn struct {
	lock    *Lock
	journal journal // empty unless several files are being written
	undo    []func() error
	err     error

	store    Store
	staging  string // the store's staging folder; empty unless Stage was called
	resumed  bool   // the staging folder came with a note, which must outlive a failure
	setAside int    // how many files are in the staging folder to be deleted with it
}

// Apply writes files in one transaction, as [Txn.Write] describes. A file that
// already has its new content counts as written.
func Apply(ctx context.Context, files ...File) error {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	lock, err := Acquire(ctx, paths...)
	if err != nil {
		return err
	}
	defer lock.Release()
	if _, err := lock.Recover(); err != nil {
		return err
	}
	// Recovery, or a writer that held the lock first, may have made the same change.
	files = slices.Clone(files)
	for i, file := range files {
		if content, err := (vfs.FS{}).ReadFile(file.Path); (err == nil || textfile.Absent(err)) && SameContent(content, file.New) {
			files[i].Old = file.New
		}
	}
	t := lock.Begin()
	t.Write(files...)
	return t.Commit()
}

// Begin starts a transaction. A lock serves one at a time.
func (l *Lock) Begin() *Txn { return &Txn{lock: l} }

// Do takes a step that is not undone, such as one of the second half.
func (t *Txn) Do(step func() error) {
	if t.err == nil && t.lock.Probe != nil {
		t.err = t.lock.Probe()
	}
	if t.err == nil {
		t.err = step()
	}
}

// try takes a step of the first half.
func (t *Txn) try(step, undo func() error) {
	t.Do(step)
	if t.err == nil {
		t.undo = append(t.undo, undo)
	}
}

func (t *Txn) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// Create calls create to make something at a free path, after the folders above it.
func (t *Txn) Create(path string, create func() error) {
	t.mkdirAll(filepath.Dir(path))
	t.try(create, func() error { return os.Remove(path) })
}

func (t *Txn) mkdirAll(dir string) {
	for _, dir := range missingFolders(dir) {
		t.try(func() error { return os.Mkdir(dir, 0o777) }, func() error { return os.Remove(dir) })
	}
}

// missingFolders returns dir and its parents as far as they do not exist, outermost first.
func missingFolders(dir string) []string {
	if _, err := os.Stat(dir); !textfile.Absent(err) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir)), dir)
}

// Exclude keeps a path out of git, and reports whether that took a new line in info/exclude.
func (t *Txn) Exclude(ctx context.Context, path string) (added bool) {
	t.try(func() (err error) {
		added, err = git.Exclude(ctx, path)
		return err
	}, func() error {
		if !added {
			return nil
		}
		return git.Unexclude(path)
	})
	return added
}

// Unexclude removes the line that Exclude added. It belongs to the second half.
func (t *Txn) Unexclude(path string) { t.Do(func() error { return git.Unexclude(path) }) }

// Commit ends the first half. If any step of it failed, Commit undoes the others and returns the cause.
func (t *Txn) Commit() error {
	undo := t.undo
	t.undo = nil
	if t.err == nil {
		_ = t.journal.remove() // the change is made, and the next writer removes a leftover
		return nil
	}
	t.journal.mark(preparing) // so that nobody finishes a change that is partly undone
	for _, step := range slices.Backward(undo) {
		if err := step(); err != nil {
			// A store's note stays, so the next writer goes forward from here.
			return errors.Join(t.err, fmt.Errorf("could not undo the change: %w", err))
		}
	}
	if t.staging == "" || t.resumed {
		return t.err
	}
	return errors.Join(fmt.Errorf("the change failed, and was undone: %w", t.err), discard(t.staging))
}

// HoldsOnly reports whether a folder holds nothing but these names and the staging folder.
func (t *Txn) HoldsOnly(dir string, names ...string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && isFolder(dir) && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !slices.Contains(names, entry.Name()) && filepath.Join(dir, entry.Name()) != t.staging
	})
}

// Prune removes a folder if it is empty. A staging folder in it moves out first.
func (t *Txn) Prune(dir string) {
	if !t.HoldsOnly(dir) {
		return
	}
	if filepath.Dir(t.staging) == dir {
		t.Do(func() error {
			outside := filepath.Join(filepath.Dir(dir), filepath.Base(t.staging))
			if os.Rename(t.staging, outside) != nil {
				return discard(t.staging) // the parent is not writable, and the note is hardly needed any more
			}
			t.staging = outside
			return nil
		})
	}
	t.Do(func() error {
		_ = os.Remove(dir) // it may be a mount point, or no longer empty
		return nil
	})
}

// End ends the second half. After a failure, a staging folder stays for the next writer to finish.
func (t *Txn) End() error {
	if t.staging != "" {
		t.Do(func() error { return discard(t.staging) })
	}
	return t.err
}

// isFolder and isRegular follow no link.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func occupied(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

package settings

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// An Editor changes one settings file on disk, in a transaction that waits for other writers.
type Editor struct {
	Target
	// Notes lists private folders for a note on what an edit had to create, with
	// which the opposite edit removes it again. Each gets a copy, and the first one
	// found counts. Without a note, an emptied {} or [] stays.
	Notes  []string
	DryRun bool
}

// A Change is what an Editor did, or would do.
type Change struct {
	Before, After Saved
	Excluded      bool // a new local file was added to the repository's info/exclude
}

// Empty reports whether the files stay as they are.
func (c Change) Empty() bool {
	return txn.SameContent(c.Before.Settings, c.After.Settings) && txn.SameContent(c.Before.Parked, c.After.Parked)
}

// EditValue makes an edit at key. It removes the containers above the key that
// an earlier edit created and this one leaves empty, down to the file and its folder.
func (e Editor) EditValue(ctx context.Context, key Key, edit func(*Draft) ([]Created, error)) (Change, error) {
	lock, err := e.acquire(ctx)
	if err != nil {
		return Change{}, err
	}
	defer lock.Release()

	d, err := e.open()
	if err != nil {
		return Change{}, err
	}
	created, err := edit(d)
	if err != nil {
		return Change{}, err
	}
	note, err := e.noteAfter(d, key, created)
	if err != nil {
		return Change{}, err
	}
	change, err := changeOf(d)
	if err != nil || e.DryRun || change.Empty() {
		return change, err
	}

	t := lock.Begin()
	if change.Before.Settings == nil && e.Scope == Local {
		change.Excluded = t.Exclude(ctx, e.File)
		note.Excluded = note.Excluded || change.Excluded
	}
	t.Write(txn.File{Path: e.File, Old: change.Before.Settings, New: change.After.Settings})
	if err := t.Commit(); err != nil {
		return Change{}, err
	}
	e.writeNote(note)
	if change.After.Settings == nil && note.Folder {
		t.Prune(filepath.Dir(e.File))
	}
	if change.After.Settings == nil && note.Excluded {
		t.Unexclude(e.File)
	}
	return change, t.End()
}

// editParked makes an edit of the file together with its parked handlers.
func (e Editor) editParked(ctx context.Context, edit func(*Draft) error) (Change, error) {
	lock, err := e.acquire(ctx)
	if err != nil {
		return Change{}, err
	}
	defer lock.Release()

	d, err := e.open()
	if err != nil {
		return Change{}, err
	}
	parked, err := e.ReadParked(disk)
	if err != nil {
		return Change{}, err
	}
	if err := d.Unpark(e.parkedFile(), parked); err != nil {
		return Change{}, err
	}
	if err := edit(d); err != nil {
		return Change{}, err
	}
	d.dirty = d.dirty || d.stale
	change, err := changeOf(d)
	if err != nil || e.DryRun {
		return change, err
	}

	storeFiles, err := e.storeFiles(change)
	if err != nil {
		return Change{}, err
	}
	// The file that gains handlers comes first, so that a handler is always in one of the two.
	settingsFile := txn.File{Path: e.File, Old: change.Before.Settings, New: change.After.Settings}
	t := lock.Begin()
	if d.grown {
		t.Write(append([]txn.File{settingsFile}, storeFiles...)...)
	} else {
		t.Write(append(storeFiles, settingsFile)...)
	}
	if err := t.Commit(); err != nil {
		return Change{}, err
	}
	t.Prune(filepath.Join(e.Store.Dir, ParkedCopies))
	t.Prune(e.Store.Dir)
	return change, t.End()
}

// storeFiles returns the changes to the store.
func (e Editor) storeFiles(change Change) (files []txn.File, err error) {
	if txn.SameContent(change.Before.Parked, change.After.Parked) {
		return nil, nil
	}
	copies, err := e.ParkedCopyFiles(change.After.Parked)
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(copies)) {
		old, err := readIfThere(path)
		if err != nil {
			return nil, err
		}
		files = append(files, txn.File{Path: path, Old: old, New: copies[path]})
	}
	// After a merge, the file has fewer handlers than the change started from.
	old, err := readIfThere(e.parkedFile())
	return append(files, e.withIgnoreFile(txn.File{Path: e.parkedFile(), Old: old, New: change.After.Parked})...), err
}

// withIgnoreFile gives the local store its .gitignore with its first file, and takes it away with its last.
func (e Editor) withIgnoreFile(parked txn.File) []txn.File {
	ignore := txn.File{Path: filepath.Join(e.Store.Dir, txn.IgnoreFile)}
	entries, _ := disk.ReadDir(e.Store.Dir) // the store may not exist yet
	rules, _ := disk.ReadFile(ignore.Path)
	switch {
	case e.Scope != Local:
	case parked.New != nil && !disk.Occupied(ignore.Path):
		ignore.New = []byte(txn.IgnoreAll)
		return []txn.File{ignore, parked}
	case parked.Old != nil && parked.New == nil && len(entries) == 2 && string(rules) == txn.IgnoreAll:
		ignore.Old = rules
		return []txn.File{parked, ignore}
	}
	return []txn.File{parked}
}

// acquire waits for other writers, and cleans up after a killed one.
func (e Editor) acquire(ctx context.Context) (*txn.Lock, error) {
	lock, err := txn.Acquire(ctx, e.parkedFile(), e.File)
	if err != nil || e.DryRun {
		return lock, err
	}
	if _, err := lock.Recover(); err != nil {
		lock.Release()
		return nil, err
	}
	return lock, nil
}

func (e Editor) open() (*Draft, error) {
	raw, err := readIfThere(e.File)
	if err != nil {
		return nil, err
	}
	return NewDraft(e.File, raw)
}

func changeOf(d *Draft) (Change, error) {
	after, err := d.Result()
	return Change{Before: d.saved, After: after}, err
}

// readIfThere returns nil for a missing file, and never for an empty one.
func readIfThere(path string) ([]byte, error) {
	raw, err := vfs.FS{}.ReadFile(path)
	if textfile.Absent(err) {
		return nil, nil
	}
	return append([]byte{}, raw...), err
}

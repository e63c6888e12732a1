package settings

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// An Editor changes one settings file on disk, under the lock that installs take.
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
	return same(c.Before.Settings, c.After.Settings) && same(c.Before.Parked, c.After.Parked)
}

func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// EditValue makes an edit at key. It removes the containers above the key that
// an earlier edit created and this one leaves empty, down to the file and its folder.
func (e Editor) EditValue(ctx context.Context, key Key, edit func(*Draft) ([]Created, error)) (Change, error) {
	unlock, err := safefile.Lock(ctx, e.File)
	if err != nil {
		return Change{}, err
	}
	defer unlock()

	d, err := e.open()
	if err != nil {
		return Change{}, err
	}
	created, err := edit(d)
	if err != nil {
		return Change{}, err
	}
	note := e.readNote()
	if d.saved.Settings == nil {
		_, err := os.Stat(filepath.Dir(e.File))
		note = creationNote{Folder: textfile.Absent(err)}
	}
	if err := note.update(d, key, created); err != nil {
		return Change{}, err
	}
	change, err := e.save(d)
	if err != nil || e.DryRun || change.Empty() {
		return change, err
	}
	switch {
	case change.Before.Settings == nil && e.Scope == Local:
		change.Excluded, err = git.Exclude(ctx, e.File)
		note.Excluded = change.Excluded
	case change.After.Settings == nil:
		err = note.undo(e.File)
	}
	e.writeNote(note)
	return change, err
}

// editParked makes an edit of the file together with its parked handlers.
func (e Editor) editParked(ctx context.Context, edit func(*Draft) error) (Change, error) {
	unlock, err := safefile.Lock(ctx, e.File)
	if err != nil {
		return Change{}, err
	}
	defer unlock()

	d, err := e.open()
	if err != nil {
		return Change{}, err
	}
	parked, err := readIfThere(e.parkedFile())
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
	return e.save(d)
}

func (e Editor) open() (*Draft, error) {
	raw, err := readIfThere(e.File)
	if err != nil {
		return nil, err
	}
	return NewDraft(e.File, raw)
}

// save writes the file that gains handlers before the one that loses them, so
// that a crash between the two loses nothing. A failure takes the first step back.
func (e Editor) save(d *Draft) (Change, error) {
	after, err := d.Result()
	change := Change{Before: d.saved, After: after}
	if err != nil || e.DryRun {
		return change, err
	}
	steps := []func(from, to Saved) error{
		func(from, to Saved) error { return e.saveParked(from.Parked, to.Parked) },
		func(from, to Saved) error { return saveFile(e.File, from.Settings, to.Settings) },
	}
	if d.grown {
		slices.Reverse(steps)
	}
	if err := steps[0](change.Before, after); err != nil {
		return Change{}, err
	}
	if err := steps[1](change.Before, after); err != nil {
		return Change{}, errors.Join(err, steps[0](after, change.Before))
	}
	return change, nil
}

// saveParked makes the store with its first file, and removes it with its last.
func (e Editor) saveParked(before, after []byte) error {
	if same(before, after) {
		return nil
	}
	ignore, everything := filepath.Join(e.Store.Dir, ".gitignore"), []byte("*\n")
	if _, err := os.Lstat(ignore); e.Scope == Local && after != nil && textfile.Absent(err) {
		if err := safefile.Create(ignore, everything, 0o666); err != nil {
			return err
		}
	}
	if err := saveFile(e.parkedFile(), before, after); err != nil || after != nil {
		return err
	}
	if left, _ := os.ReadDir(e.Store.Dir); e.Scope == Local && len(left) == 1 {
		_ = safefile.Remove(ignore, everything) // fails if it is not hookpkg's
	}
	removeIfEmpty(e.Store.Dir)
	return nil
}

func saveFile(path string, before, after []byte) error {
	switch {
	case same(before, after):
		return nil
	case before == nil:
		return safefile.Create(path, after, 0o666)
	case after == nil:
		return safefile.Remove(path, before)
	}
	return safefile.Replace(path, before, after)
}

// readIfThere returns nil for a missing file, and never for an empty one.
func readIfThere(path string) ([]byte, error) {
	raw, err := textfile.ReadBytes(path)
	if textfile.Absent(err) {
		return nil, nil
	}
	return append([]byte{}, raw...), err
}

// removeIfEmpty leaves alone a folder that holds anything, and a link to one.
func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir)
	}
}

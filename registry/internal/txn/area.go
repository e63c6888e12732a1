package txn

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// What a staging folder holds, beside the files that are on their way out.
const (
	stagedFolder = "new"
	noteFile     = "intent.json"
)

// An Area is where the transactions of one store take place. The caller holds its lock.
type Area struct {
	Store string
	Label string // tells apart the stores that share a parent folder

	// Probe, if set, runs before each step. Tests fail, stop and disturb a transaction with it.
	Probe func() error
}

// spots returns where the staging folder may lie. It must be on the store's file
// system, and exist before the store and its parent do, so that the note can say
// that they were created.
func (a Area) spots() []string {
	name, parent := ".hookpkg-pending-"+a.Label, filepath.Dir(a.Store)
	return []string{filepath.Join(a.Store, name), filepath.Join(parent, name), filepath.Join(filepath.Dir(parent), name)}
}

func (a Area) makePending() (string, error) {
	spots := a.spots()
	pending := spots[len(spots)-1]
	for _, spot := range spots {
		if _, err := os.Stat(filepath.Dir(spot)); err == nil {
			pending = spot
			break
		}
	}
	if err := os.MkdirAll(filepath.Join(pending, stagedFolder), 0o777); err != nil {
		return pending, err
	}
	return pending, os.WriteFile(filepath.Join(pending, ".gitignore"), []byte("*\n"), 0o666)
}

// interrupted returns the staging folder that holds a note, if any. Such a folder
// can arrive with a clone, so it counts only where no link leads out of it, nor
// from it to the store.
func (a Area) interrupted() (string, bool) {
	for _, spot := range a.spots() {
		_, err := os.Lstat(filepath.Join(spot, noteFile))
		if err != nil || !isFolder(spot) || !isFolder(filepath.Join(spot, stagedFolder)) {
			continue
		}
		linked := false
		for dir := a.Store; dir != filepath.Dir(spot); dir = filepath.Dir(dir) {
			_, err := os.Readlink(dir)
			linked = linked || err == nil
		}
		if !linked {
			return spot, true
		}
	}
	return "", false
}

// Note returns the note of an interrupted transaction, or nil.
func (a Area) Note() (*textfile.File, error) {
	pending, ok := a.interrupted()
	if !ok {
		return nil, nil
	}
	path := filepath.Join(pending, noteFile)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return textfile.Decode(path, nil), err
	}
	// It holds whole locks, so it may be past the limit for one file.
	raw, err := os.ReadFile(path)
	return textfile.Decode(path, raw), err
}

// Used reports whether there is a staging folder, of a running or a killed transaction.
func (a Area) Used() bool {
	return slices.ContainsFunc(a.spots(), func(spot string) bool {
		_, err := os.Lstat(spot)
		return err == nil
	})
}

// Sweep removes what a transaction staged if it was killed before its note.
func (a Area) Sweep() error {
	for _, spot := range a.spots() {
		if _, err := os.Lstat(spot); err == nil {
			if err := discard(spot); err != nil {
				return err
			}
		}
	}
	return nil
}

// discard removes a staging folder: the note first, so that none outlives the
// files that it speaks of, and what hides the folder from git last.
func discard(pending string) error {
	if isFolder(pending) {
		if err := os.RemoveAll(filepath.Join(pending, noteFile)); err != nil {
			return err
		}
		entries, _ := os.ReadDir(pending) // RemoveAll reports a failure below
		for _, entry := range entries {
			if entry.Name() != ".gitignore" {
				_ = os.RemoveAll(filepath.Join(pending, entry.Name()))
			}
		}
	}
	return os.RemoveAll(pending)
}

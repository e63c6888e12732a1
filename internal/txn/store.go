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

// A Store is a folder of bundles. A change to it is staged in a folder of its own, with
// a note from which the caller can plan the rest of the change after a kill.
type Store struct {
	Dir   string
	Label string // tells apart the stores that share a parent folder
}

// stagingPaths returns where the staging folder may be. It must be on the store's file
// system, and exist before the store and its parent do, so that the note can say
// that they were created.
func (s Store) stagingPaths() []string {
	name, parent := ".hookpkg-pending-"+s.Label, filepath.Dir(s.Dir)
	return []string{filepath.Join(s.Dir, name), filepath.Join(parent, name), filepath.Join(filepath.Dir(parent), name)}
}

func (s Store) makeStaging() (string, error) {
	stagingPaths := s.stagingPaths()
	staging := stagingPaths[len(stagingPaths)-1]
	for _, path := range stagingPaths {
		if _, err := os.Stat(filepath.Dir(path)); err == nil {
			staging = path
			break
		}
	}
	if err := os.MkdirAll(filepath.Join(staging, stagedFolder), 0o777); err != nil {
		return staging, err
	}
	return staging, os.WriteFile(filepath.Join(staging, IgnoreFile), []byte(IgnoreAll), 0o666)
}

// interrupted returns the staging folder that holds a note, if any. Such a folder
// can arrive with a clone, so it counts only where no link leads out of it, nor
// from it to the store.
func (s Store) interrupted() (string, bool) {
	for _, path := range s.stagingPaths() {
		_, err := os.Lstat(filepath.Join(path, noteFile))
		if err != nil || !isFolder(path) || !isFolder(filepath.Join(path, stagedFolder)) {
			continue
		}
		linked := false
		for dir := s.Dir; dir != filepath.Dir(path); dir = filepath.Dir(dir) {
			_, err := os.Readlink(dir)
			linked = linked || err == nil
		}
		if !linked {
			return path, true
		}
	}
	return "", false
}

// Note returns the note of an interrupted transaction, or nil.
func (s Store) Note() (*textfile.File, error) {
	staging, ok := s.interrupted()
	if !ok {
		return nil, nil
	}
	path := filepath.Join(staging, noteFile)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return textfile.Decode(path, nil), err
	}
	// It holds whole locks, so it may be past the limit for one file.
	raw, err := os.ReadFile(path)
	return textfile.Decode(path, raw), err
}

// Foreign reports whether there is a note that may have arrived with a clone.
func (s Store) Foreign() bool {
	staging, ok := s.interrupted()
	return ok && phaseOf(filepath.Join(staging, noteFile)) != prepared
}

// Used reports whether there is a staging folder, of a running or a killed transaction.
func (s Store) Used() bool {
	return slices.ContainsFunc(s.stagingPaths(), occupied)
}

// Sweep removes what a transaction staged if it was killed before its note.
func (s Store) Sweep() error {
	for _, path := range s.stagingPaths() {
		if _, err := os.Lstat(path); err == nil {
			if err := discard(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// discard removes a staging folder: the note first, so that none outlives the
// files that it describes, and the .gitignore last.
func discard(staging string) error {
	if isFolder(staging) {
		if err := os.RemoveAll(filepath.Join(staging, noteFile)); err != nil {
			return err
		}
		entries, _ := os.ReadDir(staging) // RemoveAll reports a failure below
		for _, entry := range entries {
			if entry.Name() != IgnoreFile {
				_ = os.RemoveAll(filepath.Join(staging, entry.Name()))
			}
		}
	}
	return os.RemoveAll(staging)
}

// IgnoreFile is the name of the file by which a folder keeps itself out of git,
// and IgnoreAll is its content.
const (
	IgnoreFile = ".gitignore"
	IgnoreAll  = "*\n"
)

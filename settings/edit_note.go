package settings

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/safefile"
)

// A creationNote is what edits of one settings file had to create. The file
// cannot say whether its "env" was absent or {} before a key was set, and the
// project is no place for a note, so it lives elsewhere. Losing it does no harm.
type creationNote struct {
	Created  []Created `json:"created"`
	Folder   bool      `json:"folder"`
	Excluded bool      `json:"excluded"`
}

// update prunes the draft along key, and adds what an edit there has created.
func (n *creationNote) update(d *Draft, key Key, created []Created) error {
	var above, others []Created
	for _, c := range n.Created {
		switch {
		case slices.ContainsFunc(created, func(again Created) bool { return slices.Equal(again.Path, c.Path) }):
		case len(c.Path) <= len(key) && slices.Equal(c.Path, key[:len(c.Path)]) && d.dirty && !d.grown:
			above = append(above, c)
		case d.root.Find(c.Path...) != nil:
			others = append(others, c)
		}
	}
	left, err := d.Prune(above)
	n.Created = slices.Concat(others, left, created)
	return err
}

// undo takes back what came with a settings file that is now gone.
func (n *creationNote) undo(file string) error {
	if n.Folder {
		removeIfEmpty(filepath.Dir(file))
	}
	if n.Excluded {
		return git.Unexclude(file)
	}
	return nil
}

// notePaths returns where the copies of the file's note are kept. A folder may
// lie in /tmp, so one that is a link or someone else's is passed over.
func (e Editor) notePaths() (paths []string) {
	target, err := safefile.RealPath(e.File)
	if err != nil {
		return nil
	}
	sum := sha256.Sum256([]byte(target))
	for _, dir := range e.Notes {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && isOwn(info) {
			paths = append(paths, filepath.Join(dir, fmt.Sprintf("created-%x.json", sum[:8])))
		}
	}
	return paths
}

func (e Editor) readNote() creationNote {
	for _, path := range e.notePaths() {
		var note creationNote
		if raw, err := readIfThere(path); err == nil && json.Unmarshal(raw, &note) == nil {
			return note
		}
	}
	return creationNote{}
}

// writeNote ignores failures: the edit is made, and any of the folders may be read-only.
func (e Editor) writeNote(note creationNote) {
	if len(note.Created) == 0 {
		for _, path := range e.notePaths() {
			_ = os.Remove(path)
			removeIfEmpty(filepath.Dir(path))
		}
		return
	}
	for _, dir := range e.Notes {
		_ = os.MkdirAll(dir, 0o700)
	}
	for _, path := range e.notePaths() {
		_ = os.WriteFile(path, jsondoc.Format(note), 0o600)
	}
}

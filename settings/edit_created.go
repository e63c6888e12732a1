package settings

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
)

// Creations returns what hookpkg has created for the editor's file, given the locks of its
// store. The file cannot tell: it does not say whether "env" was absent or {} before.
//
// Each writer records what it creates, a bundle in its lock and an edit in a note, and
// copies the record of whatever it shares with others. So the last one to leave a
// container, file or folder removes it, in any order.
func (e Editor) Creations(locks []*plugin.Lock) plugin.Created {
	all := e.ownCreations(locks)
	if e.Project != "" { // the project's and the local scope share their folders
		scope := Local
		if e.Scope == Local {
			scope = Project
		}
		neighbour := Editor{Target: Paths{}.targetIn(scope, e.Project), Notes: e.Notes}
		theirs := neighbour.ownCreations(neighbour.locks())
		all.Folder, all.Skills = all.Folder || theirs.Folder, all.Skills || theirs.Skills
	}
	return all
}

func (e Editor) ownCreations(locks []*plugin.Lock) plugin.Created {
	note := e.readNote()
	all := plugin.Created{Folder: note.Folder, Excluded: note.Excluded}
	for _, lock := range locks {
		all.Folder = all.Folder || lock.Created.Folder
		all.Skills = all.Skills || lock.Created.Skills
		all.Excluded = all.Excluded || lock.Created.Excluded
		all.Containers = append(all.Containers, lock.Created.Containers...)
	}
	for _, c := range note.Created {
		all.Containers = append(all.Containers, plugin.Container(c))
	}
	return all
}

// locks returns those of the store's locks that can be read.
func (e Editor) locks() (locks []*plugin.Lock) {
	names, _ := e.Store.Names() // without the locks, an emptied container merely stays
	for _, name := range names {
		if lock, err := e.Store.Open(name); err == nil {
			locks = append(locks, lock)
		}
	}
	return locks
}

// ForgetRemoved drops from the notes what is no longer in the editor's file. Any other
// writer that removes some of [Editor.Creations] calls it afterwards.
func (e Editor) ForgetRemoved() {
	if d, err := e.open(); err == nil {
		note := e.readNote()
		note.forgetRemoved(d)
		e.writeNote(note)
	}
}

// A creationNote is the record of the edits of one settings file. It is kept outside
// the project, and losing it does no harm.
type creationNote struct {
	Created  []Created `json:"created"`
	Folder   bool      `json:"folder"`
	Excluded bool      `json:"excluded"`
}

// noteAfter returns the note after an edit at key that created these containers. If the edit
// only removed something, it first prunes the draft along the key.
func (e Editor) noteAfter(d *Draft, key Key, created []Created) (creationNote, error) {
	known, note := e.Creations(e.locks()), e.readNote()
	note.Folder = known.Folder || !vfs.FS{}.Exists(filepath.Dir(e.File))
	note.Excluded = known.Excluded
	var above []Created
	for _, c := range known.Containers {
		if len(c.Path) <= len(key) && slices.Equal(c.Path, key[:len(c.Path)]) {
			above = addOnce(above, Created(c))
		}
	}
	if d.dirty && !d.grown {
		if _, err := d.Prune(above); err != nil {
			return note, err
		}
	}
	note.Created = addOnce(slices.Clone(created), slices.Concat(note.Created, above)...)
	note.forgetRemoved(d)
	return note, nil
}

func (n *creationNote) forgetRemoved(d *Draft) {
	n.Created = slices.DeleteFunc(n.Created, func(c Created) bool {
		node := d.root.Find(c.Path...)
		return !node.Is(jsondoc.Object) && !node.Is(jsondoc.Array)
	})
}

// addOnce appends the containers whose paths are not yet in the list.
func addOnce(list []Created, more ...Created) []Created {
	for _, c := range more {
		if !slices.ContainsFunc(list, func(other Created) bool { return slices.Equal(other.Path, c.Path) }) {
			list = append(list, c)
		}
	}
	return list
}

// notePaths returns where the copies of the file's note are kept. A folder may
// be in /tmp, so one that is a link or someone else's is skipped.
func (e Editor) notePaths() (paths []string) {
	target, err := safefile.RealPath(e.File)
	if err != nil {
		return nil
	}
	sum := sha256.Sum256([]byte(target))
	for _, dir := range e.Notes {
		if info, err := (vfs.FS{}).Lstat(dir); err == nil && info.IsDir() && isOwn(info) {
			paths = append(paths, filepath.Join(dir, fmt.Sprintf("created-%x.json", sum[:8])))
		}
	}
	return paths
}

func (e Editor) readNote() creationNote {
	if !(vfs.FS{}).Exists(e.File) {
		return creationNote{} // any note is about an earlier file
	}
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
			_ = os.Remove(filepath.Dir(path)) // fails unless it is empty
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

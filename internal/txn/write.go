package txn

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A File is a change to one file. An existing file keeps its mode and owner, and
// a symbolic link to it stays a link.
type File struct {
	Path       string
	Old, New   []byte      // nil stands for no file; if they are equal, the content is not touched
	Perm       fs.FileMode // of a file that is created; 0o666 by default
	Executable bool        // the file gains its execute bits
}

// SameContent reports whether two contents are equal, where nil stands for no file.
func SameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// An action is what happens to a path. Its value is written in journals.
type action string

const (
	writeFile      action = "write"
	removeFile     action = "remove"
	makeExecutable action = "chmod"
	makeFolder     action = "mkdir"
)

// An entry is what a journal knows of a change.
type entry struct {
	action action
	path   string // with its links resolved
	before string // the digest of the content that the change is based on
}

// A change is a File that is about to be written.
type change struct {
	entry
	File
}

// Write changes files in the order given, each in one step, and only if it still holds
// its old content. Order them so that stopping after any one of them does no harm.
// It is the last step before Commit.
func (t *Txn) Write(files ...File) {
	changes, err := resolve(files)
	t.fail(err)
	if len(changes) > 1 {
		t.openJournal(changes)
	}
	for _, c := range changes {
		// In a journal, a temporary file also marks a removal or a chmod as still to do.
		if c.action == writeFile || t.journal != "" {
			t.mkdirAll(filepath.Dir(c.path))
			t.try(c.prepare, c.removeTemp)
		}
	}
	t.Do(func() error {
		t.journal.mark(prepared)
		return nil
	})
	for _, c := range changes {
		var mode fs.FileMode
		if info, err := os.Stat(c.path); err == nil {
			mode = info.Mode()
		}
		t.try(c.perform, func() error { return c.revert(mode) })
	}
}

// resolve returns the changes that have any effect.
func resolve(files []File) ([]change, error) {
	var changes []change
	names := map[string]string{}
	for _, file := range files {
		c := change{entry{action: writeFile, before: digest(file.Old)}, file}
		switch unchanged := SameContent(file.Old, file.New); {
		case unchanged && !file.Executable:
			continue
		case unchanged:
			c.action = makeExecutable
		case file.New == nil:
			c.action = removeFile
		}
		var err error
		if c.path, err = safefile.RealPath(file.Path); err != nil {
			return nil, err
		}
		if c.action != makeExecutable && isReadOnly(c.path) {
			return nil, fmt.Errorf("%s is read-only, so nothing was changed; make it writable and run the command again", file.Path)
		}
		if other, seen := names[c.path]; seen {
			return nil, fmt.Errorf("%s and %s are the same file, so they cannot both be changed", other, file.Path)
		}
		names[c.path], changes = file.Path, append(changes, c)
	}
	return changes, nil
}

// isReadOnly reports whether this user may not write a file. Renaming another over it would work all the same.
func isReadOnly(path string) bool {
	if !isRegular(path) {
		return false
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = f.Close() // nothing was written
	}
	return errors.Is(err, fs.ErrPermission)
}

// prepare writes the new content to the file's temporary path.
func (c change) prepare() error {
	if c.action != writeFile {
		return safefile.WriteTemp(c.path, nil, 0o600)
	}
	if err := safefile.WriteTemp(c.path, c.New, cmp.Or(c.Perm, 0o666)); err != nil || !c.Executable {
		return err
	}
	return addExecuteBits(safefile.TempPath(c.path))
}

// revert undoes perform, for a file that had this mode before.
func (c change) revert(mode fs.FileMode) error {
	if c.action != makeExecutable {
		if err := safefile.Write(c.path, c.New, c.Old, mode.Perm()); err != nil || c.Old == nil {
			return err
		}
	}
	if c.action == writeFile && !c.Executable {
		return nil
	}
	return os.Chmod(c.path, mode)
}

// perform makes a prepared change. It checks the file at the last moment, since
// editors and Claude Code take no lock.
func (e entry) perform() error {
	err := e.check()
	switch {
	case err != nil:
		return err
	case e.action == writeFile:
		return safefile.RenameTemp(e.path)
	case e.action == removeFile:
		err = os.Remove(e.path)
	default:
		err = addExecuteBits(e.path)
	}
	if err == nil {
		_ = e.removeTemp() // the change is made, and the next writer removes a leftover
	}
	return err
}

// check returns ErrChanged unless the file is still what the change is based on.
func (e entry) check() error {
	var same bool
	switch {
	case !isRegular(e.path):
		same = !occupied(e.path) && e.action == writeFile && e.before == digest(nil)
	case e.action == makeExecutable:
		same = true
	default:
		content, err := os.ReadFile(e.path)
		if err != nil {
			return err
		}
		same = digest(content) == e.before
	}
	if !same {
		return fmt.Errorf("%s: %w", e.path, ErrChanged)
	}
	return nil
}

func (e entry) removeTemp() error { return removeIfThere(safefile.TempPath(e.path)) }

func removeIfThere(path string) error {
	if err := os.Remove(path); !textfile.Absent(err) {
		return err
	}
	return nil
}

func addExecuteBits(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return os.Chmod(path, WithExecuteBits(info.Mode()))
}

// WithExecuteBits returns a mode in which whoever may read the file may also run it.
func WithExecuteBits(mode fs.FileMode) fs.FileMode { return mode | mode&0o444>>2 }

func digest(content []byte) string {
	if content == nil {
		return "absent"
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

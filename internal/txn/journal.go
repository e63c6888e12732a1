package txn

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A journal is the path of a file that lists a change to several files, so that the
// next writer can finish it. It holds no content: that waits in a temporary file
// beside each file, and an entry without its temporary file does nothing.
type journal string

// A phase says how far a journal's change has come. It is stored as the journal's
// modification time, in seconds. Git does not store times, so a journal that
// arrives with a clone has no phase and is never acted on.
type phase int64

const (
	preparing phase = 1_000_000_000 // temporary files are being written; recovery discards them
	prepared  phase = 1_100_000_000 // all are written; recovery moves them into place
)

const entryFormat = "%s %q %s\n"

// journalBeside returns the journal of a file's folder. Files of one folder share a lock.
func journalBeside(target string) journal {
	return journal(filepath.Join(filepath.Dir(target), ".hookpkg-journal"))
}

// Interrupted reports whether a change to a file, or to a neighbour, is running or was killed.
func Interrupted(path string) bool {
	target, err := safefile.RealPath(path)
	return err == nil && (occupied(string(journalBeside(target))) || occupied(safefile.TempPath(target)))
}

func (t *Txn) openJournal(changes []change) {
	j := journalBeside(t.lock.main)
	dir := filepath.Dir(string(j))
	var entries []entry
	addFolders := func(dir string) {
		for _, folder := range missingFolders(dir) {
			entries = append(entries, entry{makeFolder, folder, digest(nil)})
		}
	}
	addFolders(dir)
	for _, c := range changes {
		addFolders(filepath.Dir(c.path))
		entries = append(entries, c.entry)
	}
	var text []byte
	for _, e := range entries {
		if relative, err := filepath.Rel(dir, e.path); err == nil {
			e.path = relative // the project may be moved
		}
		text = fmt.Appendf(text, entryFormat, e.action, e.path, e.before)
	}
	t.mkdirAll(dir)
	t.try(func() error {
		if err := safefile.Write(string(j), nil, text, 0o600); err != nil {
			return err
		}
		t.journal = j
		j.mark(preparing)
		return nil
	}, j.remove)
}

// mark ignores failure. Where times cannot be set, a killed change is not finished,
// and the order of its files keeps that harmless.
func (p phase) mark(path string) { _ = os.Chtimes(path, time.Time{}, time.Unix(int64(p), 0)) }

// phaseOf returns the phase that a regular file is marked with, or 0.
func phaseOf(path string) phase {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		if p := phase(info.ModTime().Unix()); p == preparing || p == prepared {
			return p
		}
	}
	return 0
}

func (j journal) mark(p phase) {
	if j != "" {
		p.mark(string(j))
	}
}

func (j journal) remove() error {
	if j == "" {
		return nil
	}
	return removeIfThere(string(j))
}

// read returns no entries for a journal that is absent, damaged or without a phase.
func (j journal) read() ([]entry, phase) {
	p := phaseOf(string(j))
	if p == 0 {
		return nil, 0
	}
	text, err := os.ReadFile(string(j))
	if err != nil {
		return nil, 0
	}
	var entries []entry
	for line := range strings.Lines(string(text)) {
		var e entry
		if _, err := fmt.Sscanf(line, entryFormat, &e.action, &e.path, &e.before); err != nil {
			return nil, 0
		}
		if !filepath.IsAbs(e.path) {
			e.path = filepath.Join(filepath.Dir(string(j)), e.path)
		}
		entries = append(entries, e)
	}
	return entries, p
}

// recover finishes or discards the journal's change. It returns the change's files if it finished it.
func (j journal) recover() (finished []string, err error) {
	_ = os.Remove(safefile.TempPath(string(j))) // nearly always absent
	if !occupied(string(j)) {
		return nil, nil
	}
	entries, p := j.read()
	files := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.action == makeFolder })
	if left, ok := remaining(files); ok && p == prepared {
		for _, e := range left {
			if err := e.perform(); err != nil {
				return nil, err
			}
		}
		for _, e := range files {
			finished = append(finished, e.path)
		}
	}
	j.mark(preparing) // or a kill from here on would make a discarded entry look done
	for _, e := range files {
		if err := e.removeTemp(); err != nil {
			return nil, err
		}
	}
	if err := j.remove(); err != nil {
		return nil, fmt.Errorf("delete %s: %w", j, textfile.Cause(err))
	}
	for _, e := range slices.Backward(entries) {
		if e.action == makeFolder && isFolder(e.path) {
			_ = os.Remove(e.path) // fails unless it is empty
		}
	}
	return finished, nil
}

// remaining returns the entries that are still to do. It reports false if someone
// has since changed one of their files, or deleted a file that they may depend on.
func remaining(entries []entry) (left []entry, ok bool) {
	for _, e := range entries {
		waiting := isRegular(safefile.TempPath(e.path))
		switch {
		case e.action == removeFile && !occupied(e.path):
		case waiting && e.check() == nil:
			left = append(left, e)
		case waiting || len(left) > 0 || !occupied(e.path):
			return nil, false
		}
	}
	return left, true
}

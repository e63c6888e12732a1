package txn

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/hookpkg/hookpkg/internal/safefile"
)

const retryEvery = 5 * time.Millisecond

// A Lock keeps other hookpkg processes from writing some files. It leaves nothing
// beside them, and the system releases it when the process dies.
type Lock struct {
	// Probe, if set, runs before each step. Tests use it to fail, stop and disturb a transaction.
	Probe func() error

	targets  []string // the files, with their links resolved
	main     string
	journals []journal
	held     []*flock.Flock
}

// Acquire waits until no other process holds the lock of any of these files, which need
// not exist. Name the main file last: a journal is kept in its folder, where the next
// writer of that folder finds it.
//
// Neighbouring files share a lock, and it is not re-entrant, so name all the files
// of a change in one call.
func Acquire(ctx context.Context, paths ...string) (*Lock, error) {
	l := &Lock{}
	for _, path := range paths {
		target, err := safefile.RealPath(path)
		if err != nil {
			return nil, err
		}
		l.main, l.targets, l.journals = target, append(l.targets, target), append(l.journals, journalBeside(target))
	}
	slices.Sort(l.journals)
	l.journals = slices.Compact(l.journals)
	for {
		// While this process waits, a killed writer may leave a journal that names more files.
		anchors := l.anchors()
		for _, anchor := range anchors {
			held, err := lockFolder(ctx, anchor)
			if err != nil {
				l.Release()
				return nil, fmt.Errorf("lock %s: %w", anchor, err)
			}
			l.held = append(l.held, held)
		}
		if slices.Equal(anchors, l.anchors()) {
			return l, nil
		}
		l.Release()
	}
}

// Release lets other writers go on.
func (l *Lock) Release() {
	for _, held := range l.held {
		_ = held.Unlock() // closes the descriptor, which releases the lock in any case
	}
	l.held = nil
}

// Recover cleans up after killed writers of the locked files, and returns the files
// of the changes that it finished. A dry run does not call it.
func (l *Lock) Recover() (finished []string, err error) {
	for _, j := range l.journals {
		files, err := j.recover()
		if err != nil {
			return nil, fmt.Errorf("cannot finish an interrupted change: %w", err)
		}
		finished = append(finished, files...)
	}
	for _, target := range l.targets {
		_ = os.Remove(safefile.TempPath(target)) // nearly always absent
	}
	return finished, nil
}

// anchors returns the folders to lock, for the files and for those that their journals
// name. Everyone locks in the same order, so no two writers wait for each other.
func (l *Lock) anchors() []string {
	var anchors []string
	for _, j := range l.journals {
		anchors = append(anchors, anchorOf(string(j)))
		entries, _ := j.read()
		for _, e := range entries {
			if target, err := safefile.RealPath(e.path); err == nil && e.action != makeFolder {
				anchors = append(anchors, anchorOf(target))
			}
		}
	}
	slices.Sort(anchors)
	return slices.Compact(anchors)
}

// anchorOf returns the folder that stands for a file's lock. It cannot be the
// file's own folder, since .claude is created and removed under the lock.
func anchorOf(target string) string {
	dir := filepath.Dir(filepath.Dir(target))
	if missing := missingFolders(dir); missing != nil {
		return filepath.Dir(missing[0])
	}
	return dir
}

// lockByProxy locks a file in the temporary folder, where dir itself cannot be locked.
func lockByProxy(ctx context.Context, dir string) (*flock.Flock, error) {
	sum := sha256.Sum256([]byte(dir))
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("hookpkg-%d-%x.lock", os.Getuid(), sum[:8])))
	_, err := lock.TryLockContext(ctx, retryEvery)
	return lock, err
}

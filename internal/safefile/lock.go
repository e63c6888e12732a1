package safefile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const retryEvery = 5 * time.Millisecond

// Lock waits until no other process holds the lock of any of these files, which
// need not exist. It leaves nothing beside them, and the system releases it when
// the process dies.
//
// Neighbouring files share a lock, and it is not re-entrant: name all the files
// of a change in one call.
func Lock(ctx context.Context, paths ...string) (unlock func(), err error) {
	var anchors, targets []string
	for _, path := range paths {
		target, err := RealPath(path)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
		anchors = append(anchors, anchorOf(target))
	}
	slices.Sort(anchors) // one order for everyone, so no two wait for each other

	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			_ = lock.Unlock() // closes the descriptor, which releases the lock in any case
		}
	}
	for _, anchor := range slices.Compact(anchors) {
		lock, err := lockFolder(ctx, anchor)
		if err != nil {
			unlock()
			return nil, fmt.Errorf("lock %s: %w", anchor, err)
		}
		held = append(held, lock)
	}
	for _, target := range targets {
		_ = os.Remove(draftOf(target)) // a killed writer's, if any
	}
	return unlock, nil
}

// anchorOf returns the folder that stands for a file's lock. The file's own
// folder will not do: .claude is created and removed under the lock.
func anchorOf(target string) string {
	dir := filepath.Dir(filepath.Dir(target))
	for {
		if _, err := os.Stat(dir); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

// lockByProxy locks a file in the temporary folder, where dir itself cannot be locked.
func lockByProxy(ctx context.Context, dir string) (*flock.Flock, error) {
	sum := sha256.Sum256([]byte(dir))
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("hookpkg-%d-%x.lock", os.Getuid(), sum[:8])))
	_, err := lock.TryLockContext(ctx, retryEvery)
	return lock, err
}

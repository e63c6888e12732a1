//go:build unix

package txn

import (
	"context"
	"os"

	"github.com/gofrs/flock"
)

// lockFolder locks the folder itself, so it needs no file anywhere.
func lockFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	_, err := lock.TryLockContext(ctx, retryEvery)
	if err != nil && ctx.Err() == nil {
		return lockByProxy(ctx, dir) // NFS locks only what is open for writing
	}
	return lock, err
}

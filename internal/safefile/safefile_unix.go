//go:build unix

package safefile

import (
	"context"
	"io/fs"
	"os"
	"syscall"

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

// copyOwner matters under sudo. Other users may not give a file away, nor need to.
func copyOwner(f *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid))
	}
}

func rename(from, to string) error { return os.Rename(from, to) }

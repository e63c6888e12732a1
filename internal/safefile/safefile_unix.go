//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner matters under sudo. Other users may not give a file away, nor need to.
func copyOwner(f *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid))
	}
}

func rename(from, to string) error { return os.Rename(from, to) }

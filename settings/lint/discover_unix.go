//go:build unix

package lint

import (
	"os"
	"syscall"
)

// mayHoldFolders spares the walk most folders, as find(1) does: one with exactly
// two links has no subfolder. File systems that do not count so report one link.
func mayHoldFolders(dir os.DirEntry) bool {
	info, err := dir.Info()
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink != 2
}

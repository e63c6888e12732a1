//go:build unix

package lint

import (
	"os"
	"syscall"
)

// isLeaf reports whether a folder is known to have no subfolder, which saves the
// walk from listing most files. Where each subfolder adds a link, a leaf has two. Other
// file systems report one or two for every folder, so the parent must show a count.
func isLeaf(dir, parent os.FileInfo) bool {
	own, ok := dir.Sys().(*syscall.Stat_t)
	above, okAbove := parent.Sys().(*syscall.Stat_t)
	return ok && okAbove && own.Nlink == 2 && above.Nlink > 2 && own.Dev == above.Dev
}

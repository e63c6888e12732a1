package lint

import "os"

// isLeaf is never true here: Windows does not count a folder's subfolders.
func isLeaf(_, _ os.FileInfo) bool { return false }

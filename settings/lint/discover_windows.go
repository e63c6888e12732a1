package lint

import "os"

// mayHoldFolders is always true here: Windows does not count a folder's subfolders.
func mayHoldFolders(os.DirEntry) bool { return true }

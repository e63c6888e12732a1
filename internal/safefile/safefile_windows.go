package safefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/windows"
)

// lockFolder goes through a file, since Windows cannot lock a folder.
func lockFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	return lockByProxy(ctx, strings.ToLower(dir))
}

// copyOwner has nothing to do: a new file inherits its folder's access list.
func copyOwner(*os.File, fs.FileInfo) {}

// rename tries for a second, since a reader or a virus scanner blocks it briefly.
func rename(from, to string) error {
	deadline := time.Now().Add(time.Second)
	for {
		err := os.Rename(from, to)
		busy := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || time.Now().After(deadline) {
			return err
		}
		time.Sleep(retryEvery)
	}
}

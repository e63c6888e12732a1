package txn

import (
	"context"
	"strings"

	"github.com/gofrs/flock"
)

// lockFolder goes through a file, since Windows cannot lock a folder.
func lockFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	return lockByProxy(ctx, strings.ToLower(dir))
}

//go:build unix

package lint

import (
	"io/fs"
	"syscall"
	"testing"
)

type statInfo struct {
	fs.FileInfo
	stat syscall.Stat_t
}

func (i statInfo) Sys() any { return &i.stat }

func TestLinkCountsAreTrustedOnlyWhereTheyAreKept(t *testing.T) {
	for name, tt := range map[string]struct {
		dir, parent syscall.Stat_t
		leaf        bool
	}{
		"a leaf":                  {syscall.Stat_t{Nlink: 2}, syscall.Stat_t{Nlink: 3}, true},
		"a folder with one below": {syscall.Stat_t{Nlink: 3}, syscall.Stat_t{Nlink: 3}, false},
		"always one":              {syscall.Stat_t{Nlink: 1}, syscall.Stat_t{Nlink: 1}, false},
		"always two":              {syscall.Stat_t{Nlink: 2}, syscall.Stat_t{Nlink: 2}, false},
		"a mount point":           {syscall.Stat_t{Nlink: 2, Dev: 1}, syscall.Stat_t{Nlink: 3}, false},
	} {
		if got := isLeaf(statInfo{stat: tt.dir}, statInfo{stat: tt.parent}); got != tt.leaf {
			t.Errorf("%s: isLeaf = %v", name, got)
		}
	}
}

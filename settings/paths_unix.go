//go:build !windows

package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/hookpkg/hookpkg/schema"
)

// DefaultManagedDir returns this system's folder of managed settings.
func DefaultManagedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// readsRoot reports whether Claude Code reads local settings from a repository's
// root: not if the root, its .git or its .claude is someone else's.
func readsRoot(root string) bool {
	for _, name := range []string{".", ".git", schema.ClaudeDir} {
		if info, err := os.Stat(filepath.Join(root, name)); err == nil && !isOwn(info) {
			return false
		}
	}
	return true
}

func isOwn(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || int(stat.Uid) == os.Geteuid()
}

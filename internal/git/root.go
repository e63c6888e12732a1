package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/vfs"
)

// Root returns the nearest folder at or above dir that has a .git, or "".
// It starts no process, and so also works where git is not installed.
func Root(dir string) string {
	for {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// MainRoot is Root, but for a linked worktree it returns the main checkout.
func MainRoot(dir string) string {
	root := Root(dir)
	if root == "" {
		return ""
	}
	// A submodule's .git is a pointer too, but to a folder without commondir.
	if gitDir := pointer(root, ".git", "gitdir:"); gitDir != "" {
		if common := pointer(gitDir, "commondir", ""); filepath.Base(common) == ".git" {
			return filepath.Dir(common)
		}
	}
	return root
}

// pointer returns the path that a file in dir holds after prefix, or "".
func pointer(dir, name, prefix string) string {
	text, err := vfs.FS{}.ReadFile(filepath.Join(dir, name))
	path, ok := strings.CutPrefix(string(text), prefix)
	if err != nil || !ok {
		return ""
	}
	if path = strings.TrimSpace(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

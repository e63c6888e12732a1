package hooktest

import (
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A subject is the set of hooks that a test file tests. The file's location decides which.
type subject struct {
	kind   subjectKind
	root   string
	bundle string // if not empty, only this installed bundle of the root's
}

type subjectKind int

const (
	project  subjectKind = iota // root holds .claude
	personal                    // root is the config folder
	source                      // root is a bundle that is not installed
)

// subjectAt returns the subject of the tests in a folder: the nearest one at or above it.
func subjectAt(dir string, paths settings.Paths, fallback subject) subject {
	for {
		parent := filepath.Dir(dir)
		switch {
		case filepath.Base(dir) == plugin.FilesFolder && disk.Occupied(parent, plugin.LockFile):
			owner := subjectAt(filepath.Dir(parent), paths, fallback)
			owner.bundle = filepath.Base(parent)
			return owner
		case dir == paths.Config:
			return subject{kind: personal, root: dir}
		case filepath.Base(dir) == schema.ClaudeDir:
			return subject{root: parent}
		case disk.Occupied(dir, plugin.ManifestFile) || disk.Occupied(dir, plugin.HooksFile):
			return subject{kind: source, root: dir}
		case dir == paths.Home || dir == parent:
			return fallback
		case disk.Occupied(dir, schema.ClaudeDir) || disk.Occupied(dir, ".git"):
			return subject{root: dir}
		}
		dir = parent
	}
}

// testFolders returns where to look for the subject's tests. The config folder
// also holds every plugin that Claude Code has fetched.
func (s subject) testFolders() []string {
	if s.kind != personal {
		return []string{s.root}
	}
	return slices.DeleteFunc([]string{filepath.Join(s.root, "hooks"), plugin.UserStore(s.root).Dir}, func(dir string) bool { return !disk.Occupied(dir) })
}

package tree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// FromMemory returns embedded files, whose modes follow from their content.
func FromMemory(contents map[string][]byte, modeOf func(content []byte) fs.FileMode) *Tree {
	files := make(map[string]vfs.File, len(contents))
	for name, content := range contents {
		files[name] = vfs.File{Mode: modeOf(content), Data: content, Size: int64(len(content))}
	}
	return New(files)
}

// FromFolder returns the files of a folder as they are now, and the folder's
// path among them. In a repository, that leaves out what git ignores and adds
// the tracked files around the folder, where its links and its licence may be.
func FromFolder(ctx context.Context, runner git.Runner, dir string) (t *Tree, at string, err error) {
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, "", err
	}
	root := git.Root(dir)
	names, at, err := unignored(ctx, runner, root, dir)
	if err != nil {
		// Without git's answer, ignored files such as .env would be taken too.
		return nil, "", fmt.Errorf("git cannot tell which of its files are ignored: %w", err)
	}
	if names == nil {
		root, at = dir, "."
		if names, err = walk(dir); err != nil {
			return nil, "", err
		}
	}
	files, isReal := map[string]vfs.File{}, map[string]bool{}
	for _, name := range names {
		full := filepath.Join(root, name)
		info, err := os.Lstat(full)
		if err != nil && !textfile.Absent(err) && Within(name, at) {
			return nil, "", err
		}
		if err != nil || !realFolder(filepath.Dir(full), isReal) {
			continue // tracked, but deleted or replaced since
		}
		if mode, ok := modeOnDisk(info); ok {
			// Windows gives a link the size 0, which would mean that it has no target.
			files[name] = vfs.File{Mode: mode, Size: max(info.Size(), 1), Load: func() ([]byte, error) { return readOnDisk(full, mode) }}
		}
	}
	return New(files), at, nil
}

// unignored lists the repository at root, or returns nil if git knows no file in dir.
func unignored(ctx context.Context, runner git.Runner, root, dir string) (names []string, at string, err error) {
	if root == "" {
		return nil, "", nil
	}
	rel, err := filepath.Rel(root, dir)
	if err != nil {
		return nil, "", err
	}
	at = filepath.ToSlash(rel)
	inside := false
	for _, which := range [][]string{{"--cached"}, {"--others", "--exclude-standard", "--", ":(literal)" + at}} {
		// A repository's own configuration can name a program as its fsmonitor.
		out, err := runner.Output(ctx, root, append([]string{"-c", "core.fsmonitor=false", "ls-files", "-z"}, which...)...)
		if err != nil {
			return nil, "", err
		}
		for name := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }) {
			names, inside = append(names, strings.TrimSuffix(name, "/")), inside || Within(name, at)
		}
	}
	if !inside {
		return nil, "", nil
	}
	return names, at, nil
}

func walk(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && (d.Name() == ".git" || d.Name() == bytecode):
			return fs.SkipDir
		case !d.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// realFolder reports whether the path of dir has no link in it.
func realFolder(dir string, known map[string]bool) bool {
	ok, seen := known[dir]
	if !seen {
		resolved, _ := filepath.EvalSymlinks(dir)
		ok = resolved == dir
		known[dir] = ok
	}
	return ok
}

// modeOnDisk fails for a pipe, a socket or a device. A folder among git's files is a submodule.
func modeOnDisk(info fs.FileInfo) (fs.FileMode, bool) {
	switch mode := info.Mode(); {
	case mode.IsDir():
		return fs.ModeDir, true
	case mode&fs.ModeSymlink != 0:
		return Link, true
	case mode&0o100 != 0:
		return Executable, mode.IsRegular()
	default:
		return Plain, mode.IsRegular()
	}
}

func readOnDisk(name string, mode fs.FileMode) ([]byte, error) {
	if mode == Link {
		target, err := os.Readlink(name)
		return []byte(filepath.ToSlash(target)), err
	}
	return os.ReadFile(name)
}

package hooktest

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A File is a file of tests.
type File struct {
	Path   string
	Tests  []*Test
	Faults []*schema.Fault // if there are any, Tests is empty
}

// Find reads the test files that targets name or contain. Without targets, it reads
// those of the project around paths.Start and of its installed bundles.
func Find(ctx context.Context, paths settings.Paths, targets []string) ([]*File, error) {
	here := subjectAt(paths.Start, paths, subject{root: paths.Start})
	if here.root == paths.Home {
		here = subject{kind: personal, root: paths.Config}
	}
	if len(targets) == 0 {
		targets = here.testFolders()
	}
	var found []string
	for _, target := range targets {
		names, err := testFiles(ctx, target)
		if err != nil {
			return nil, err
		}
		found = append(found, names...)
	}
	slices.Sort(found)
	var files []*File
	for _, path := range slices.Compact(found) {
		text, err := disk.ReadText(path)
		if err != nil {
			return nil, err
		}
		f := &File{Path: path}
		f.Tests, f.Faults = parse(text, subjectAt(filepath.Dir(path), paths, here))
		for _, t := range f.Tests {
			t.paths = paths
		}
		files = append(files, f)
	}
	return files, nil
}

func isTestFile(name string) bool {
	return strings.HasSuffix(name, ".hooktest.yaml") || strings.HasSuffix(name, ".hooktest.yml")
}

// testFiles returns a file itself, or the test files below a folder. It stays
// out of other repositories, and of what git ignores outside .claude.
func testFiles(ctx context.Context, target string) (files []string, err error) {
	if info, err := disk.Stat(target); err != nil || !info.IsDir() {
		return []string{target}, err
	}
	// The separator makes the walk follow a target that is a link.
	top := target + string(filepath.Separator)
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == top || ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case err != nil && strings.Contains(filepath.ToSlash(path), "/"+schema.ClaudeDir+"/"):
			return err // it may well hold tests, and the others passing would hide that
		case entry.IsDir() && isForeign(path):
			return fs.SkipDir
		case !entry.IsDir() && isTestFile(path):
			files = append(files, path)
		}
		return nil // any other folder that cannot be read is no reason to test nothing
	})
	if err != nil {
		return nil, fmt.Errorf("looking for tests: %w", err)
	}
	ignored := ignoredAmong(ctx, target, append([]string{target}, files...))
	return slices.DeleteFunc(files, func(path string) bool {
		return ignored[path] && !ignored[target] && !fspath.Within(filepath.Join(target, schema.ClaudeDir), path)
	}), nil
}

// isForeign reports whether a folder is git's, a dependency's or another checkout.
func isForeign(dir string) bool {
	return slices.Contains([]string{".git", "node_modules", ".venv"}, filepath.Base(dir)) || disk.Occupied(dir, ".git")
}

// ignoredAmong returns the paths that git ignores; none outside a repository, or without git.
func ignoredAmong(ctx context.Context, dir string, paths []string) map[string]bool {
	root := git.Root(dir)
	if root == "" {
		return nil
	}
	ignored, _ := git.Excluded(ctx, root, paths)
	return ignored
}

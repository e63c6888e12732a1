// Package monorepo gives folders of a repository the hooks and permission rules
// of its root. Claude Code reads project settings only in the folder where it
// starts, so a conversation in packages/web would otherwise run without them.
//
// [Plan] works out the changes, and [Apply] makes them.
package monorepo

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A Request says which folders to sync.
type Request struct {
	Paths settings.Paths // Start is the root, or any folder below it
	FS    schema.FS

	Dirs   []string // absolute; without any, the folders that have been synced before
	Remove bool     // take away what was synced, and forget the folders
}

// A Result is what a request changes.
type Result struct {
	Root    string
	Folders []*Folder

	record txn.File
}

// A Folder is the change to one folder's settings file.
type Folder struct {
	Name          string // its slash-separated path from the root
	Dir, File     string
	Missing       bool   // it does not exist, and is left alone
	Before, After []byte // nil stands for no file

	Hooks, Rules int        // how many of the root's it has afterwards
	Notes        []string   // where it will not behave as the root does
	Listed       schema.Pos // where the root's record names it; zero for a new folder

	emptied bool // sync created its .claude, and has nothing in there any more
}

// Changed reports whether the file changes. For a synced folder, that means it is out of date.
func (f *Folder) Changed() bool { return !txn.SameContent(f.Before, f.After) }

// Plan works out the changes without writing.
func Plan(req Request) (*Result, error) {
	r := &Result{Root: findRoot(req)}
	rec, err := readRecord(req.FS, r.Root)
	if err != nil {
		return nil, err
	}
	names, err := rec.choose(req, r.Root)
	if err != nil {
		return nil, err
	}
	var root *schema.File
	if len(names) > 0 && !req.Remove {
		if root, err = readRootSettings(req.FS, r.Root); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		folder, err := planFolder(req.FS, r.Root, name, root, rec)
		if err != nil {
			return nil, err
		}
		r.Folders = append(r.Folders, folder)
	}
	r.record = rec.file()
	return r, nil
}

// Apply plans under the lock that all writers share, and changes every folder or none.
func Apply(ctx context.Context, req Request) (*Result, error) {
	r, err := Plan(req)
	if err != nil {
		return nil, err
	}
	paths := []string{r.record.Path}
	for _, folder := range r.Folders {
		paths = append(paths, folder.File)
	}
	lock, err := txn.Acquire(ctx, paths...)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	if _, err := lock.Recover(); err != nil {
		return nil, err
	}
	if r, err = Plan(req); err != nil {
		return nil, err
	}

	files := []txn.File{r.record}
	for _, folder := range r.Folders {
		files = append(files, txn.File{Path: folder.File, Old: folder.Before, New: folder.After})
	}
	t := lock.Begin()
	t.Write(files...)
	if err := t.Commit(); err != nil {
		return nil, err
	}
	for _, folder := range r.Folders {
		if folder.emptied {
			t.Prune(filepath.Dir(folder.File))
		}
	}
	t.Prune(filepath.Dir(r.record.Path))
	return r, t.End()
}

// Status returns the synced folders that concern a conversation which starts in
// paths.Start: that folder itself, or all of them if it is the root.
func Status(paths settings.Paths, files schema.FS) ([]*Folder, error) {
	req := Request{Paths: paths, FS: files}
	root := findRoot(req)
	rec, err := readRecord(files, root)
	if err != nil {
		return nil, err
	}
	if name, _ := fspath.Below(root, paths.Start); root != paths.Start {
		if rec.Folders[filepath.ToSlash(name)] == nil {
			return nil, nil
		}
		req.Dirs = []string{paths.Start}
	}
	r, err := Plan(req)
	if err != nil {
		return nil, err
	}
	return r.Folders, nil
}

// findRoot returns the nearest folder that has synced others. Failing that, it
// returns the highest one in the repository that has project settings.
func findRoot(req Request) string {
	root, top := req.Paths.Start, git.Root(req.Paths.Start)
	for dir := root; dir != req.Paths.Home; dir = filepath.Dir(dir) {
		if req.FS.Occupied(recordPath(dir)) {
			return dir
		}
		if top != "" && req.FS.Occupied(settingsPath(dir)) {
			root = dir
		}
		if dir == top || dir == filepath.Dir(dir) {
			break
		}
	}
	return root
}

func settingsPath(dir string) string {
	return filepath.Join(dir, schema.ClaudeDir, schema.SettingsFile)
}

func readRootSettings(files schema.FS, root string) (*schema.File, error) {
	file := schema.SettingsFormat.ReadFS(files, settingsPath(root))
	if file == nil {
		return nil, refuse("there is nothing to sync, because %s does not exist", settingsPath(root))
	}
	if fault := file.Dropped(); fault != nil {
		return nil, refuse("nothing was synced, because Claude Code ignores the root's settings: %s", fault)
	}
	return file, nil
}

// choose returns the folders of a request, by their slash-separated paths from the root.
func (rec *record) choose(req Request, root string) ([]string, error) {
	if len(req.Dirs) == 0 {
		return slices.Sorted(maps.Keys(rec.Folders)), nil
	}
	var names []string
	for _, dir := range req.Dirs {
		// The hooks reach the root through "..", which a link on the way would mislead.
		name, below := fspath.Below(req.FS.Real(root), req.FS.Real(dir))
		name = filepath.ToSlash(name)
		switch {
		case req.Remove && rec.Folders[name] == nil:
			return nil, refuse("%s is not a synced folder", dir)
		case !req.Remove && !req.FS.IsDir(dir):
			return nil, refuse("%s is not a folder", dir)
		case !below || name == ".":
			return nil, refuse("%s is not a folder below the root, %s", dir, root)
		}
		names = append(names, name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

// readIfThere returns nil for a missing file, and never for an empty one.
func readIfThere(files schema.FS, path string) ([]byte, error) {
	raw, err := files.ReadFile(path)
	if textfile.Absent(err) {
		return nil, nil
	}
	return append([]byte{}, raw...), err
}

type refusal string

func (r refusal) Error() string { return string(r) }
func (r refusal) Unwrap() error { return settings.ErrRefused }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

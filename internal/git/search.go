package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
)

// Tracked returns the files below dir that are in the index and match one of
// the patterns, in which * also crosses folders. The keys are absolute paths.
func Tracked(ctx context.Context, dir string, patterns ...string) (map[string]State, error) {
	out, err := Output(ctx, dir, append([]string{"ls-files", "-z", "--stage", "--"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	states := map[string]State{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if info, name, ok := strings.Cut(entry, "\t"); ok {
			states[filepath.Join(dir, name)] = stateOfMode(info)
		}
	}
	return states, nil
}

// Excluded returns those of the absolute paths under root that an ignore
// pattern covers, tracked or not. It does not read the index, so it is quick
// in a repository of any size. A path beyond a symbolic link counts as that link.
func Excluded(ctx context.Context, root string, paths []string) (map[string]bool, error) {
	var names strings.Builder
	asked, links := map[string][]string{}, linkFinder{root, map[string]string{".": ""}}
	for _, path := range paths {
		if name, ok := fspath.Below(root, path); ok {
			// Git gives up on all names at the first that lies beyond a link.
			name = cmp.Or(links.outermost(filepath.Dir(name)), name)
			// "./" keeps a name that starts with a colon from being read as magic.
			name = "./" + filepath.ToSlash(name)
			asked[name] = append(asked[name], path)
			names.WriteString(name + "\x00")
		}
	}
	if names.Len() == 0 {
		return nil, nil
	}
	out, err := outputWith(ctx, root, strings.NewReader(names.String()), "check-ignore", "--no-index", "-z", "--stdin")
	// Exit 1 means that none is ignored.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return nil, err
	}
	excluded := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		for _, path := range asked[name] {
			excluded[path] = true
		}
	}
	return excluded, nil
}

// A linkFinder finds the symbolic links on the way to folders under root.
type linkFinder struct {
	root  string
	found map[string]string // by folder
}

// outermost returns the first link on a relative path, or "".
func (f linkFinder) outermost(dir string) string {
	link, known := f.found[dir]
	if known {
		return link
	}
	if link = f.outermost(filepath.Dir(dir)); link == "" {
		if info, err := os.Lstat(filepath.Join(f.root, dir)); err == nil && info.Mode()&os.ModeSymlink != 0 {
			link = dir
		}
	}
	f.found[dir] = link
	return link
}

package git

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// Exclude keeps a path out of its repository with a line in info/exclude, which
// is never committed. It reports whether it added one: outside a repository, and
// for a path that git ignores already, there is nothing to do.
func Exclude(ctx context.Context, path string) (added bool, err error) {
	root := Root(filepath.Dir(path))
	if root == "" {
		return false, nil
	}
	if _, err := Output(ctx, root, "check-ignore", "--quiet", "--no-index", "--", path); err == nil {
		return false, nil
	}
	file, line := excludeLine(root, path)
	old, err := vfs.FS{}.ReadFile(file)
	switch {
	case textfile.Absent(err):
		return true, safefile.Write(file, nil, line, 0o666)
	case err != nil || slices.ContainsFunc(slices.Collect(bytes.Lines(old)), func(l []byte) bool { return bytes.Equal(l, line) }):
		return false, err
	case len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")):
		return true, safefile.Write(file, old, slices.Concat(line, old), 0) // the unfinished last line stays so
	}
	return true, safefile.Write(file, old, slices.Concat(old, line), 0)
}

// Unexclude removes the line that Exclude adds, if it is there.
func Unexclude(path string) error {
	root := Root(filepath.Dir(path))
	if root == "" {
		return nil
	}
	file, line := excludeLine(root, path)
	old, err := vfs.FS{}.ReadFile(file)
	if textfile.Absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Collect(bytes.Lines(old)), func(l []byte) bool { return bytes.Equal(l, line) })
	if text := bytes.Join(kept, nil); len(text) < len(old) {
		return safefile.Write(file, old, append([]byte{}, text...), 0) // nil would delete the file
	}
	return nil
}

// excludeLine returns a repository's exclude file, and the line that matches path alone.
func excludeLine(root, path string) (file string, line []byte) {
	gitDir := cmp.Or(pointer(root, ".git", "gitdir:"), filepath.Join(root, ".git"))
	gitDir = cmp.Or(pointer(gitDir, "commondir", ""), gitDir)
	name := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, root)), "/")
	name = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?").Replace(name)
	return filepath.Join(gitDir, "info", "exclude"), []byte("/" + name + "\n")
}

// Package safefile changes files that belong to the user: under a lock that
// other hookpkg processes respect, in one atomic step, and only if the file is
// still what the caller read.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// ErrChanged reports that a file is no longer what the caller read.
var ErrChanged = errors.New("changed by another program meanwhile; run the command again")

// maxLinks bounds a chain of symbolic links, as the kernel does.
const maxLinks = 40

// Create writes a file that must not exist yet, and the folders above it.
// Where path is a dangling link, it writes the link's target.
func Create(path string, data []byte, perm fs.FileMode) error {
	target, err := RealPath(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return swap(target, data, perm, nil, func() error {
		if _, err := os.Lstat(target); err == nil {
			return fmt.Errorf("%s: %w", path, ErrChanged)
		}
		return nil
	})
}

// Replace gives a file new content if it still holds old. The file keeps its
// mode and owner, and a symbolic link to it stays a link.
func Replace(path string, old, data []byte) error {
	target, err := RealPath(path)
	if err != nil {
		return err
	}
	info, err := holds(target, old)
	if err != nil {
		return err
	}
	return swap(target, data, 0o600, info, func() error {
		_, err := holds(target, old)
		return err
	})
}

// Remove deletes a file if it still holds old. Where path is a symbolic link,
// it deletes the target and leaves the link: the inverse of [Create].
func Remove(path string, old []byte) error {
	target, err := RealPath(path)
	if err != nil {
		return err
	}
	if _, err := holds(target, old); err != nil {
		return err
	}
	return os.Remove(target)
}

// RealPath resolves every symbolic link in path, whose end need not exist.
func RealPath(path string) (string, error) {
	given, missing := path, ""
	for links := 0; links < maxLinks; {
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil {
			return filepath.Join(resolved, missing), nil
		}
		parent := filepath.Dir(path)
		if !errors.Is(err, fs.ErrNotExist) || parent == path {
			return "", unresolved(given, err)
		}
		link, err := os.Readlink(path)
		if err != nil {
			path, missing = parent, filepath.Join(filepath.Base(path), missing)
			continue
		}
		if !filepath.IsAbs(link) {
			if parent, err = filepath.EvalSymlinks(parent); err != nil {
				return "", err
			}
			link = filepath.Join(parent, link)
		}
		path = link
		links++
	}
	return "", unresolved(given, syscall.ELOOP)
}

// unresolved words a failure of RealPath. Of a loop, EvalSymlinks returns no
// error that can be told from others, so the system is asked.
func unresolved(path string, err error) error {
	if _, statErr := os.Stat(path); errors.Is(statErr, syscall.ELOOP) {
		return fmt.Errorf("%s: a symbolic link on this path leads back to itself; mend or delete the link", path)
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return fmt.Errorf("%s: a file lies where one of its folders belongs: %w", path, syscall.ENOTDIR)
	}
	return fmt.Errorf("%s: %w", path, textfile.Cause(err))
}

// holds checks that path is a regular file with exactly this content.
func holds(path string, want []byte) (fs.FileInfo, error) {
	changed := fmt.Errorf("%s: %w", path, ErrChanged)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, changed
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() != int64(len(want)):
		return nil, changed
	}
	got, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(got, want) {
		return nil, changed
	}
	return info, nil
}

// draftOf names the file in which target's next content is prepared. The name
// is fixed, so that the next writer finds what a killed one left.
func draftOf(target string) string {
	return filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".hookpkg-draft")
}

// swap writes data beside target and renames it into place. It calls check at
// the last moment, since an editor or the client takes no lock.
func swap(target string, data []byte, perm fs.FileMode, like fs.FileInfo, check func() error) error {
	draft := draftOf(target)
	_ = os.Remove(draft) // nearly always absent; any other failure shows below
	err := writeDraft(draft, data, perm, like)
	if err != nil {
		err = fmt.Errorf("write %s: %w", target, textfile.Cause(err)) // the draft's name means nothing to the user
	} else if err = check(); err == nil {
		err = rename(draft, target)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

func writeDraft(path string, data []byte, perm fs.FileMode, like fs.FileInfo) (err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if like != nil {
		copyOwner(f, like)
		if err := f.Chmod(like.Mode().Perm()); err != nil {
			return err
		}
	}
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Sync()
}

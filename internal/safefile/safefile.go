// Package safefile replaces one file in one atomic step, and only if it is still
// what the caller read. Package txn builds transactions from it.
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
var ErrChanged = errors.New("another program changed the file meanwhile; run the command again")

// maxLinks bounds a chain of symbolic links, as the kernel does.
const maxLinks = 40

// Write changes a file from old to data, where nil stands for no file. A new file gets
// perm and the folders above it; an existing one keeps its mode and owner. Where path
// is a symbolic link, Write changes the target and leaves the link.
func Write(path string, old, data []byte, perm fs.FileMode) error {
	target, err := RealPath(path)
	if err != nil {
		return err
	}
	if data == nil {
		if err := check(target, old); err != nil {
			return err
		}
		return os.Remove(target)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	if err := WriteTemp(target, data, perm); err != nil {
		return err
	}
	// The check comes last, since editors and Claude Code take no lock.
	if err = check(target, old); err == nil {
		err = RenameTemp(target)
	}
	if err != nil {
		_ = os.Remove(TempPath(target))
	}
	return err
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

// unresolved explains a failure of RealPath. EvalSymlinks has no distinct error
// for a loop, so it asks the system.
func unresolved(path string, err error) error {
	if _, statErr := os.Stat(path); errors.Is(statErr, syscall.ELOOP) {
		return fmt.Errorf("%s: a symbolic link on this path leads back to itself; fix or delete the link", path)
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return fmt.Errorf("%s: part of this path is a file, not a folder: %w", path, syscall.ENOTDIR)
	}
	return fmt.Errorf("%s: %w", path, textfile.Cause(err))
}

// check returns ErrChanged unless path is a regular file with this content or, for nil, is free.
func check(path string, want []byte) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if want == nil {
			return nil
		}
	case err != nil:
		return err
	case want != nil && info.Mode().IsRegular() && info.Size() == int64(len(want)):
		if got, err := os.ReadFile(path); err != nil || bytes.Equal(got, want) {
			return err
		}
	}
	return fmt.Errorf("%s: %w", path, ErrChanged)
}

// TempPath names the file in which target's next content is prepared. The name
// is fixed, so that the next writer finds what a killed one left.
func TempPath(target string) string {
	return filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".hookpkg-draft")
}

// WriteTemp writes data to target's temporary path, with target's mode and owner
// if it exists, and with perm otherwise.
func WriteTemp(target string, data []byte, perm fs.FileMode) error {
	temp := TempPath(target)
	_ = os.Remove(temp) // nearly always absent; any other failure shows below
	like, err := os.Stat(target)
	if err == nil {
		perm = 0o600
	}
	if err := writeNew(temp, data, perm, like); err != nil {
		_ = os.Remove(temp)
		return fmt.Errorf("write %s: %w", target, textfile.Cause(err)) // the temporary name means nothing to the user
	}
	return nil
}

// RenameTemp moves what WriteTemp wrote into target's place.
func RenameTemp(target string) error { return rename(TempPath(target), target) }

func writeNew(path string, data []byte, perm fs.FileMode, like fs.FileInfo) (err error) {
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

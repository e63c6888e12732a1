package vfs

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// ReadFile returns the bytes of a regular file of at most textfile.MaxSize.
func (f FS) ReadFile(path string) ([]byte, error) {
	// Opening a named pipe waits for a writer, so look first.
	info, err := f.Stat(path)
	switch {
	case err != nil:
		err = textfile.Cause(err)
	case info.IsDir():
		err = textfile.ErrFolder
	case !info.Mode().IsRegular():
		err = textfile.ErrSpecial
	case info.Size() > textfile.MaxSize:
		err = textfile.ErrTooLarge
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	file, err := f.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return textfile.ReadAll(path, file)
}

// ReadText reads and decodes a file, within the limit of ReadFile.
func (f FS) ReadText(path string) (*textfile.File, error) {
	if f.reader != nil && (f.hidden == nil || !f.hidden(path)) {
		return f.reader(path)
	}
	raw, err := f.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return textfile.Decode(path, raw), nil
}

// A Reader stands in for [FS.ReadText]. It is the form that released signatures
// take, and can replace only the content of files. A nil Reader reads the disk.
type Reader func(path string) (*textfile.File, error)

// Read reads the file at path.
func (r Reader) Read(path string) (*textfile.File, error) {
	return FS{}.WithReader(r).ReadText(path)
}

// WalkDir is [filepath.WalkDir] in f. It follows no link.
func (f FS) WalkDir(root string, visit fs.WalkDirFunc) error {
	info, err := f.Lstat(root)
	if err != nil {
		err = visit(root, nil, err)
	} else {
		err = f.walk(root, fs.FileInfoToDirEntry(info), visit)
	}
	if errors.Is(err, fs.SkipDir) || errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}

func (f FS) walk(path string, entry fs.DirEntry, visit fs.WalkDirFunc) error {
	err := visit(path, entry, nil)
	if !entry.IsDir() {
		return err
	}
	var entries []fs.DirEntry
	if err == nil {
		if entries, err = f.ReadDir(path); err != nil {
			err = visit(path, entry, err)
		}
	}
	for i := 0; err == nil && i < len(entries); i++ {
		err = f.walk(filepath.Join(path, entries[i].Name()), entries[i], visit)
	}
	if errors.Is(err, fs.SkipDir) {
		return nil
	}
	return err
}

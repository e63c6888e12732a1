package vfs

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// ReadFile returns the bytes of a regular file of at most textfile.MaxSize.
func (f FS) ReadFile(path string) ([]byte, error) {
	return textfile.ReadRegular(path, f.Stat, f.Open)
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

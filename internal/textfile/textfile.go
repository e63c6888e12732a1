// Package textfile decodes text files as people save them, states their size limit,
// and maps offsets in them to lines, columns and edits.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 8 << 20

// Why a file is refused. Readers wrap these in an *fs.PathError.
var (
	ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	ErrFolder   = errors.New("it is a folder, not a file")
	ErrSpecial  = errors.New("it is a pipe, socket or device, not a file")
)

// A File is the text of a file. Every offset counts bytes of Text.
type File struct {
	Path     string
	Text     []byte // UTF-8, without a byte order mark; invalid bytes stay as they are
	Encoding Encoding
	Size     int // in bytes, as saved

	lossy      bool // Text does not encode back to the saved bytes
	indexLines sync.Once
	lineStarts []int
	indexRunes sync.Once
	tallies    []tally
}

// ReadRegular returns the bytes of a regular file, in the file system that stat and open belong to.
func ReadRegular[F io.ReadCloser](path string, stat func(string) (fs.FileInfo, error), open func(string) (F, error)) ([]byte, error) {
	// Opening a named pipe waits for a writer, so look first.
	info, err := stat(path)
	switch {
	case err != nil:
		err = Cause(err)
	case info.IsDir():
		err = ErrFolder
	case !info.Mode().IsRegular():
		err = ErrSpecial
	case info.Size() > MaxSize:
		err = ErrTooLarge
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ReadAll(path, file)
}

// ReadAll reads a stream, such as standard input, up to the size limit.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err == nil && len(raw) > MaxSize {
		err = ErrTooLarge
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: Cause(err)}
	}
	return raw, nil
}

// Cause returns err without the path in front, for a message that names the file itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// A Reader supplies the text of files. It is the form that released signatures
// take; other code uses a vfs.FS. A nil Reader reads the disk.
type Reader func(path string) (*File, error)

// Read reads the file at path.
func (r Reader) Read(path string) (*File, error) {
	if r != nil {
		return r(path)
	}
	raw, err := ReadRegular(path, os.Stat, os.Open)
	if err != nil {
		return nil, err
	}
	return Decode(path, raw), nil
}

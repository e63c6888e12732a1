package textfile

import (
	"errors"
	"io/fs"
	"syscall"
)

// Absent reports whether err means that there is no such file, which includes
// a dangling link and a path that runs through a file.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

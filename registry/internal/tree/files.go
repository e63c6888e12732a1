package tree

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// bytecode is the folder that Python fills beside the modules that a hook imports.
const bytecode = "__pycache__"

// A File is a file in memory. A link's content is its target.
type File struct {
	Content []byte
	Mode    fs.FileMode
}

// Files are files by their slash-separated paths.
type Files map[string]File

// Mount returns the disk with the files in dir, in place of whatever is there.
func (files Files) Mount(dir string) vfs.FS {
	mounted := make(map[string]vfs.File, len(files))
	for name, file := range files {
		mounted[name] = vfs.File{Mode: file.Mode, Data: file.Content}
	}
	return vfs.FS{}.Mount(dir, mounted)
}

// Collisions returns the pairs of files or folders that macOS or Windows takes for
// one, since their names differ only in case or in how accents are composed.
func (files Files) Collisions() (pairs [][2]string) {
	seen, first := map[string]bool{".": true}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for ; !seen[name]; name = path.Dir(name) {
			seen[name] = true
			key := path.Join(path.Dir(name), strings.ToLower(norm.NFC.String(path.Base(name))))
			if other, taken := first[key]; taken {
				pairs = append(pairs, [2]string{other, name})
			} else {
				first[key] = name
			}
		}
	}
	return pairs
}

// Write creates the files under dir, where none of them may exist.
func (files Files) Write(dir string) error {
	// With every folder made first, nothing is written through a link, not even
	// where names that differ in case are one.
	made := map[string]bool{}
	for name := range files {
		if parent := path.Dir(name); !made[parent] {
			if err := os.MkdirAll(filepath.Join(dir, parent), 0o777); err != nil {
				return err
			}
			made[parent] = true
		}
	}
	for name, file := range files {
		if err := file.Write(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// Write creates the file at a path that must be free.
func (file File) Write(name string) error {
	if file.Mode == Link {
		err := os.Symlink(filepath.FromSlash(string(file.Content)), name)
		if err == nil || runtime.GOOS != "windows" {
			return err
		}
		file.Mode = Plain // links need a privilege there, so do as git does
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.Mode)
	if err != nil {
		return err
	}
	_, err = f.Write(file.Content)
	return errors.Join(err, f.Close())
}

// Scan reads the files under dir, which may be absent, and follows no link in it.
// What running or viewing a bundle leaves there is only listed, as litter.
// A pipe, a device, and what is past the limit of a bundle come as empty irregular files.
func Scan(dir string) (files Files, litter []string, err error) { return Rescan(dir, nil) }

// Rescan is [Scan] for a caller that may already hold some of the content, which known returns by name.
// A large file that is equal to it shares that memory.
func Rescan(dir string, known func(name string) []byte) (files Files, litter []string, err error) {
	files = Files{}
	room := int64(2 * MaxBytes) // a bundle at the limit, and its lock
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		if isLitter(name) {
			litter = append(litter, name)
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		file := File{Mode: fs.ModeIrregular}
		if mode, ok := modeOnDisk(info); ok && info.Size() <= room {
			file.Mode, room = mode, room-info.Size()
			if known != nil && mode != Link && holds(filepath.Join(dir, name), info.Size(), known(name)) {
				file.Content = known(name)
			} else {
				file.Content, err = readOnDisk(filepath.Join(dir, name), mode)
			}
		}
		files[name] = file
		return err
	})
	if textfile.Absent(err) && len(files) == 0 {
		err = nil
	}
	return files, litter, err
}

// holds reports whether a large file has this content, without keeping a copy of it.
func holds(path string, size int64, content []byte) bool {
	const piece = 32 << 10
	if size != int64(len(content)) || size <= piece {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false // reading it says why
	}
	defer func() { _ = f.Close() }()
	buffer := make([]byte, piece)
	for want := range slices.Chunk(content, piece) {
		if _, err := io.ReadFull(f, buffer[:len(want)]); err != nil || !bytes.Equal(buffer[:len(want)], want) {
			return false
		}
	}
	return true
}

func isLitter(name string) bool {
	return path.Base(name) == ".DS_Store" || path.Base(path.Dir(name)) == bytecode && path.Ext(name) == ".pyc"
}

package command

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// A File describes the path that a command runs.
type File struct {
	Path string
	Real string         // Path without symbolic links, if it exists
	Info fs.FileInfo    // nil if it cannot be examined
	Err  error          // why it cannot be examined, or may not be read
	Text *textfile.File // nil unless it is a text file that could be read

	// Shebang holds the words of its #! line, even if a byte order mark hides that from the system.
	Shebang []string

	head *textfile.File // the start of a text file that is too large to read
}

// Exists reports whether there is a file or a folder. A nil File is not known to exist.
func (f *File) Exists() bool { return f != nil && f.Info != nil }

// HasShebang reports whether the system finds a #! at the very start.
func (f *File) HasShebang() bool {
	return len(f.Shebang) > 0 && cmp.Or(f.Text, f.head).Encoding == textfile.UTF8
}

// Intended returns the language that the file's #! line or its name says it is in, or "".
func (f *File) Intended() shell.Language { return intended(f.Path, f.Shebang) }

// LanguageOf is [File.Intended] for a file that has been read already.
func LanguageOf(name string, content []byte) shell.Language { return intended(name, shebang(content)) }

func intended(name string, shebang []string) shell.Language {
	if len(shebang) == 0 {
		return shell.ByExtension(name)
	}
	if language := shell.Interprets(shebang); language != "" {
		return language
	}
	if language := shell.ByExtension(name); !language.IsShell() {
		return language // a runner such as uv chooses the interpreter
	}
	return ""
}

func shebang(content []byte) []string {
	rest, ok := bytes.CutPrefix(content, []byte("#!"))
	if !ok {
		return nil
	}
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return strings.Fields(string(line))
}

// Direct reports whether the step runs its file without naming an interpreter.
func (s *Step) Direct() bool { return s.Script != nil && s.Language == "" }

// Reader returns the language in which a step's file is read. Without an interpreter or a #! line, the shell reads it.
func (s *Step) Reader() shell.Language {
	if s.Language != "" {
		return s.Language
	}
	f := s.File
	language := f.Intended()
	if !f.HasShebang() && (language == "" || language.IsShell()) {
		return shell.Sh
	}
	return language
}

// open returns the file that a call runs. Node completes a path that lacks its extension.
func (r *Resolver) open(path string, language shell.Language) *File {
	f := r.file(path)
	if f.Info == nil && language == shell.JavaScript {
		for _, extension := range []string{".js", ".ts"} {
			if other := r.file(path + extension); other.Info != nil {
				return other
			}
		}
	}
	return f
}

func (r *Resolver) file(path string) *File {
	path = filepath.Clean(path)
	if f := r.files[path]; f != nil {
		return f
	}
	f := &File{Path: path}
	r.files[path] = f
	if f.Info, f.Err = r.fs.Stat(path); f.Err != nil || !f.Info.Mode().IsRegular() {
		return f
	}
	f.Real = r.fs.Real(path)
	text, err := r.fs.ReadText(path)
	tooLarge := errors.Is(err, textfile.ErrTooLarge)
	if tooLarge {
		text, err = readHead(r.fs, path)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		f.Err = err
		return f
	case err != nil || bytes.IndexByte(text.Text, 0) >= 0:
		return f
	case tooLarge:
		f.head = text
	default:
		f.Text = text
	}
	f.Shebang = shebang(text.Text)
	return f
}

// readHead reads as much of a file as the limit allows, unless its start shows that it is a binary.
func readHead(files vfs.FS, path string) (*textfile.File, error) {
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	r := bufio.NewReader(f)
	if start, _ := r.Peek(r.Size()); bytes.IndexByte(start, 0) >= 0 {
		return nil, textfile.ErrTooLarge
	}
	raw, err := textfile.ReadAll(path, io.LimitReader(r, textfile.MaxSize))
	return textfile.Decode(path, raw), err
}

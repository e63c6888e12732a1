package hooktest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A world is the scratch folder of one test.
type world struct {
	// root is what all writing goes through, so that no link leads a test to real files.
	root    *os.Root
	paths   settings.Paths
	data    string // CLAUDE_PLUGIN_DATA of the bundle under test, if there is one
	session *hook.Session

	inherited []string // the environment that hookpkg has
}

func newWorld(environ []string) (*world, error) {
	dir, err := os.MkdirTemp("", "hookpkg-test-")
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(dir)
	w := &world{inherited: environ}
	if err == nil {
		w.root, err = os.OpenRoot(resolved)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	w.paths = settings.Paths{
		Start: w.path("project"), Home: w.path("home"), Config: w.path("home", claudeDir), Managed: w.path("managed"),
	}
	err = errors.Join(
		w.root.Mkdir("project", 0o755), w.root.Mkdir("tmp", 0o755), w.root.MkdirAll(w.rel(w.paths.Config), 0o755),
		w.writeFile(w.path("home", ".gitconfig"), []byte("[user]\nname = hookpkg test\nemail = test@example.com\n"), 0o644),
	)
	if err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

func (w *world) path(parts ...string) string {
	return filepath.Join(w.root.Name(), filepath.Join(parts...))
}

func (w *world) rel(path string) string {
	return strings.TrimPrefix(path, w.root.Name()+string(filepath.Separator))
}

func (w *world) close() (err error) {
	if w.session != nil {
		w.session.EndChildren()
		err = w.session.Close()
	}
	// A hook may leave folders that cannot be written, as Go's module cache does.
	_ = fs.WalkDir(w.root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = w.root.Chmod(path, 0o700)
		}
		return nil
	})
	return errors.Join(err, w.root.Close(), os.RemoveAll(w.root.Name()))
}

// environ replaces what would lead a hook to the user's own files, to a live
// session, or to the repository whose pre-commit hook runs the tests.
func (w *world) environ() []string {
	environ := slices.DeleteFunc(slices.Clone(w.inherited), func(entry string) bool {
		return slices.ContainsFunc([]string{"CLAUDE", "GIT_", "XDG_", "HOOKPKG_"}, func(start string) bool {
			return strings.HasPrefix(entry, start) && !strings.HasPrefix(entry, "CLAUDE_CODE_GIT_BASH_PATH=")
		})
	})
	tmp := w.path("tmp")
	return append(environ,
		"HOME="+w.paths.Home, "USERPROFILE="+w.paths.Home, "CLAUDE_CONFIG_DIR="+w.paths.Config, "HOOKPKG_MANAGED_DIR="+w.paths.Managed,
		"TMPDIR="+tmp, "TEMP="+tmp, "TMP="+tmp, "GIT_CEILING_DIRECTORIES="+w.root.Name(), "PYTHONDONTWRITEBYTECODE=1",
	)
}

// initRepository makes the scratch project an empty repository if the real one
// lies in a repository, since many hooks find their script through git.
func (w *world) initRepository(s subject) error {
	if s.kind != project || s.bundle != "" || git.Root(s.root) == "" {
		return nil
	}
	dir := filepath.Join(w.paths.Start, ".git")
	return errors.Join(
		w.writeFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o644),
		w.root.Mkdir(w.rel(filepath.Join(dir, "objects")), 0o755),
		w.root.Mkdir(w.rel(filepath.Join(dir, "refs")), 0o755),
	)
}

// resolve returns the place of a path in a test.
func (w *world) resolve(path string) (string, error) {
	start, rest := splitPath(path)
	if start == inData && w.data == "" {
		return "", errors.New("only a bundle's tests have a data folder")
	}
	dir := map[string]string{inHome: w.paths.Home, inConfig: w.paths.Config, inData: w.data}[start]
	return filepath.Join(cmp.Or(dir, w.paths.Start), rest), nil
}

// write writes the files of a test or a step.
func (w *world) write(files *jsondoc.Node) error {
	for _, file := range files.Members() {
		mode := fs.FileMode(0o644)
		if strings.HasPrefix(file.Text, "#!") {
			mode = 0o755
		}
		path, err := w.resolve(file.Key)
		if err == nil {
			err = w.writeFile(path, []byte(file.Text), mode)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Key, textfile.Cause(err))
		}
	}
	return nil
}

// writeFile replaces whatever file or link is at path.
func (w *world) writeFile(path string, content []byte, mode fs.FileMode) error {
	name := w.rel(path)
	if err := w.root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if err := w.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return w.root.WriteFile(name, content, mode)
}

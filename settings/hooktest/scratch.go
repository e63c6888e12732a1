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
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// disk is where tests and hooks are read from: a hook that runs can see no other files.
var disk vfs.FS

// A scratch is the temporary folder of one test.
type scratch struct {
	// root is what all writing goes through, so that no link leads a test to real files.
	root    *os.Root
	paths   settings.Paths
	data    string // CLAUDE_PLUGIN_DATA of the bundle under test, if there is one
	config  *settings.Config
	session *hook.Session

	inherited []string // the environment that hookpkg has
}

func newScratch(environ []string) (*scratch, error) {
	dir, err := os.MkdirTemp("", "hookpkg-test-")
	if err != nil {
		return nil, err
	}
	resolved, err := disk.Resolve(dir)
	sc := &scratch{inherited: environ}
	if err == nil {
		sc.root, err = os.OpenRoot(resolved)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	sc.paths = settings.Paths{
		Start: sc.path("project"), Home: sc.path("home"), Config: sc.path("home", schema.ClaudeDir), Managed: sc.path("managed"),
	}
	err = errors.Join(
		sc.root.Mkdir("project", 0o755), sc.root.Mkdir("tmp", 0o755), sc.root.MkdirAll(sc.rel(sc.paths.Config), 0o755),
		sc.writeFile(sc.path("home", ".gitconfig"), []byte("[user]\nname = hookpkg test\nemail = test@example.com\n"), 0o644),
	)
	if err != nil {
		return nil, errors.Join(err, sc.close())
	}
	return sc, nil
}

func (sc *scratch) path(parts ...string) string {
	return filepath.Join(sc.root.Name(), filepath.Join(parts...))
}

func (sc *scratch) rel(path string) string {
	return strings.TrimPrefix(path, sc.root.Name()+string(filepath.Separator))
}

func (sc *scratch) close() (err error) {
	if sc.session != nil {
		sc.session.EndChildren()
		err = sc.session.Close()
	}
	// A hook may leave folders that cannot be written, as Go's module cache does.
	_ = fs.WalkDir(sc.root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = sc.root.Chmod(path, 0o700)
		}
		return nil
	})
	return errors.Join(err, sc.root.Close(), os.RemoveAll(sc.root.Name()))
}

// environ replaces what would lead a hook to the user's own files, to a live
// session, or to the repository whose pre-commit hook runs the tests.
func (sc *scratch) environ() []string {
	environ := slices.DeleteFunc(slices.Clone(sc.inherited), func(entry string) bool {
		return slices.ContainsFunc([]string{"CLAUDE", "GIT_", "XDG_", "HOOKPKG_"}, func(start string) bool {
			return strings.HasPrefix(entry, start) && !strings.HasPrefix(entry, "CLAUDE_CODE_GIT_BASH_PATH=")
		})
	})
	tmp := sc.path("tmp")
	return append(environ,
		"HOME="+sc.paths.Home, "USERPROFILE="+sc.paths.Home, "CLAUDE_CONFIG_DIR="+sc.paths.Config, "HOOKPKG_MANAGED_DIR="+sc.paths.Managed,
		"TMPDIR="+tmp, "TEMP="+tmp, "TMP="+tmp, "GIT_CEILING_DIRECTORIES="+sc.root.Name(), "PYTHONDONTWRITEBYTECODE=1",
	)
}

// initRepository makes the scratch project an empty repository if the real one
// lies in a repository, since many hooks find their script through git.
func (sc *scratch) initRepository(s subject) error {
	if s.kind != project || s.bundle != "" || git.Root(s.root) == "" {
		return nil
	}
	dir := filepath.Join(sc.paths.Start, ".git")
	return errors.Join(
		sc.writeFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o644),
		sc.root.Mkdir(sc.rel(filepath.Join(dir, "objects")), 0o755),
		sc.root.Mkdir(sc.rel(filepath.Join(dir, "refs")), 0o755),
	)
}

// resolve returns the place of a path in a test.
func (sc *scratch) resolve(path string) (string, error) {
	start, rest := splitPath(path)
	if start == inData && sc.data == "" {
		return "", errors.New("only a bundle's tests have a data folder")
	}
	dir := map[string]string{inHome: sc.paths.Home, inConfig: sc.paths.Config, inData: sc.data}[start]
	return filepath.Join(cmp.Or(dir, sc.paths.Start), rest), nil
}

// write writes the files of a test or a step.
func (sc *scratch) write(files *jsondoc.Node) error {
	for _, file := range files.Members() {
		mode := fs.FileMode(0o644)
		if strings.HasPrefix(file.Text, "#!") {
			mode = 0o755
		}
		path, err := sc.resolve(file.Key)
		if err == nil {
			err = sc.writeFile(path, []byte(file.Text), mode)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Key, textfile.Cause(err))
		}
	}
	return nil
}

// writeFile replaces whatever file or link is at path.
func (sc *scratch) writeFile(path string, content []byte, mode fs.FileMode) error {
	name := sc.rel(path)
	if err := sc.root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if err := sc.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return sc.root.WriteFile(name, content, mode)
}

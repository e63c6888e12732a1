package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

var (
	drawnNames = []string{"a", "b", "d/a", "d/b", "d/e/a", "f/a"}
	linkTo     = []string{"a", "b", "e", "d", "d/a", "nowhere", "."}
	askedNames = append([]string{".", "d", "d/e", "f", "a/a", "b/a", "d/a/a", "d/b/e/a", "nowhere"}, drawnNames...)
)

func drawFiles(r *rand.Rand) map[string]File {
	files := map[string]File{}
	for _, name := range drawnNames {
		switch r.IntN(4) {
		case 0:
			files[name] = File{Mode: 0o644, Data: fmt.Append(nil, r.Int())}
		case 1:
			files[name] = File{Mode: 0o755, Data: []byte{}}
		case 2:
			files[name] = File{Mode: fs.ModeSymlink, Data: []byte(linkTo[r.IntN(len(linkTo))])}
		}
	}
	return files
}

func writeFiles(t *testing.T, root string, files map[string]File) {
	t.Helper()
	for name, file := range files {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if file.Mode == fs.ModeSymlink {
			err = errors.Join(err, os.Symlink(string(file.Data), path))
		} else {
			err = errors.Join(err, os.WriteFile(path, file.Data, file.Mode))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// describe asks every question about every name below root.
func describe(t *testing.T, f FS, root string) []string {
	t.Helper()
	var lines []string
	for _, name := range askedNames {
		path := filepath.Join(root, name)
		data, err := f.ReadFile(path)
		target, _ := f.Readlink(path)
		entries, _ := f.ReadDir(path)
		info, statErr := f.Stat(path)
		lines = append(lines, fmt.Sprintln(name, string(data), textfile.Absent(err), target, entries,
			statErr == nil && info.Mode()&0o100 != 0, f.Occupied(path), f.IsDir(path), f.IsFile(path),
			strings.TrimPrefix(f.Real(path), root), f.Same(path, filepath.Join(root, "a"))))
	}
	err := f.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		lines = append(lines, fmt.Sprint(strings.TrimPrefix(path, root), " ", entry.Type()))
		if entry.Name() == "e" {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestMemoryAnswersAsTheDiskDoes(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		files, whole, part := drawFiles(r), testenv.TempDir(t), testenv.TempDir(t)
		writeFiles(t, whole, files)
		want := describe(t, FS{}, whole)

		absent := filepath.Join(part, "not", "there")
		if diff := cmp.Diff(want, describe(t, FS{}.Mount(absent, files), absent)); diff != "" {
			t.Fatalf("seed %d, mounted (-disk +memory):\n%s", seed, diff)
		}

		saved, unsaved := map[string]File{"gone": {Mode: 0o644}}, map[string]File{filepath.Join(part, "gone"): {Removed: true}}
		for name, file := range files {
			if r.IntN(2) == 0 {
				saved[name] = file
			} else {
				unsaved[filepath.Join(part, name)] = file
			}
		}
		writeFiles(t, part, saved)
		if diff := cmp.Diff(want, describe(t, FS{}.Overlay(unsaved), part)); diff != "" {
			t.Fatalf("seed %d, overlaid (-disk +memory):\n%s", seed, diff)
		}
	}
}

func TestOverlayWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	dir := testenv.TempDir(t)
	writeFiles(t, dir, map[string]File{"script": {Mode: 0o755}, "other": {Mode: 0o644}, "link": {Mode: fs.ModeSymlink, Data: []byte("script")}})
	f := FS{}.Overlay(map[string]File{filepath.Join(dir, "link"): {Data: []byte("new")}})

	script := filepath.Join(dir, "script")
	if data, err := f.ReadFile(script); string(data) != "new" {
		t.Errorf("the link's target holds %q, %v", data, err)
	}
	if info, err := f.Stat(script); err != nil || info.Mode() != 0o755 {
		t.Errorf("got %v, %v, want mode 0755", info, err)
	}
	if f.OnDisk(script) || !f.OnDisk(filepath.Join(dir, "other")) {
		t.Error("only the file that is not overlaid is on disk")
	}
}

func TestALinkCannotLeaveAMount(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, map[string]string{"secret": "x", "bundle/covered": "x"})
	root := filepath.Join(dir, "bundle")
	f := FS{}.Mount(root, map[string]File{
		"up":        {Mode: fs.ModeSymlink, Data: []byte("../secret")},
		"absolute":  {Mode: fs.ModeSymlink, Data: []byte(filepath.Join(dir, "secret"))},
		"parent":    {Mode: fs.ModeSymlink, Data: []byte("..")},
		"../secret": {Data: []byte("replaced")},
	})
	for _, name := range []string{"up", "absolute", "parent/secret", "covered"} {
		if data, err := f.ReadFile(filepath.Join(root, name)); !textfile.Absent(err) {
			t.Errorf("%s: got %q, %v, want no file", name, data, err)
		}
	}
	if data, err := f.ReadFile(filepath.Join(dir, "secret")); string(data) != "x" {
		t.Errorf("beside the mount: got %q, %v", data, err)
	}
}

func TestHiddenFilesAreAbsent(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, map[string]string{"a": "", "b": "", "c": ""})
	named := func(name string) func(string) bool {
		return func(path string) bool { return filepath.Base(path) == name }
	}
	f := FS{}.Hide(named("a")).Hide(named("b")).WithReader(FS{}.ReadText)

	if entries, err := f.ReadDir(dir); err != nil || len(entries) != 1 || entries[0].Name() != "c" {
		t.Errorf("got %v, %v, want only c", entries, err)
	}
	if _, err := f.ReadText(filepath.Join(dir, "a")); !textfile.Absent(err) {
		t.Errorf("got %v, want no file", err)
	}
}

func TestAFilePastTheLimitIsNotLoaded(t *testing.T) {
	dir := testenv.TempDir(t)
	f := FS{}.Mount(dir, map[string]File{"huge": {Size: textfile.MaxSize + 1, Load: func() ([]byte, error) {
		t.Error("it was loaded")
		return nil, nil
	}}})
	if _, err := f.ReadText(filepath.Join(dir, "huge")); !errors.Is(err, textfile.ErrTooLarge) {
		t.Errorf("got %v, want the limit named", err)
	}
}

func TestReadRefuses(t *testing.T) {
	dir := t.TempDir()
	huge := filepath.Join(dir, "huge")
	if err := errors.Join(os.WriteFile(huge, nil, 0o644), os.Truncate(huge, textfile.MaxSize+1)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]error{huge: textfile.ErrTooLarge, dir: textfile.ErrFolder, os.DevNull: textfile.ErrSpecial} {
		if _, err := (FS{}).ReadText(path); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("Read(%s) = %v, want %v with the path", path, err, want)
		}
	}
	if _, err := (FS{}).ReadText(filepath.Join(huge, "below")); !textfile.Absent(err) {
		t.Errorf("a path through a file gives %v, want it absent", err)
	}
}

package setup_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

const emptySettings = "{}\n"

func newProject(t *testing.T) settings.Paths {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, map[string]string{".claude/settings.json": emptySettings})
	return settings.Paths{Start: dir, Named: true}
}

func planHook(t *testing.T, paths settings.Paths, event string) *templates.Plan {
	t.Helper()
	target, err := paths.Target(settings.Project)
	if err != nil {
		t.Fatal(err)
	}
	hook, err := templates.Hook{Event: schema.LookupEvent(event), Name: "x"}.Plan(templates.InLayer(target))
	if err != nil {
		t.Fatal(err)
	}
	return hook
}

// runNew does what `hookpkg new EVENT x` does.
func runNew(t *testing.T, paths settings.Paths, event string) error {
	r, project, hook := registry.New(registry.Config{Paths: paths}), setup.Open(paths), planHook(t, paths, event)
	defer r.Close()
	if err := project.CheckHook(t.Context(), r, hook); err != nil {
		return err
	}
	plan, err := project.Plan(t.Context(), r, setup.Choices{Hook: hook})
	if err != nil {
		return err
	}
	return plan.Apply(t.Context())
}

// killNew writes a Stop hook, and stops dead before the first step at which now is true.
// It reports whether there was such a step.
func killNew(t *testing.T, paths settings.Paths, now func() bool) (killed bool) {
	t.Helper()
	hook := planHook(t, paths, "Stop")
	var files []txn.File
	for _, file := range hook.Files {
		files = append(files, txn.File{Path: file.Name, New: file.Content, Perm: templates.Mode(file.Content)})
	}
	registered, err := hook.Register([]byte(emptySettings))
	if err != nil {
		t.Fatal(err)
	}
	files = append(files, txn.File{Path: hook.Place.File, Old: []byte(emptySettings), New: registered})
	lock, err := txn.Acquire(t.Context(), hook.Script, hook.Test, hook.Place.File)
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Release()
	lock.Probe = func() error {
		if killed = now(); killed {
			runtime.Goexit()
		}
		return nil
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		change := lock.Begin()
		change.Write(files...)
		err = errors.Join(change.Commit(), change.End())
	}()
	if <-done; err != nil {
		t.Fatal(err)
	}
	return killed
}

func snapshot(t *testing.T, paths settings.Paths) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(paths.Start), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(paths.Start, name))
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestRepeatingAKilledNewFinishesIt(t *testing.T) {
	clean := newProject(t)
	if err := runNew(t, clean, "Stop"); err != nil {
		t.Fatal(err)
	}
	want := snapshot(t, clean)
	for step := 1; ; step++ {
		paths, left := newProject(t), step
		if !killNew(t, paths, func() bool { left--; return left == 0 }) {
			if step <= len(want) {
				t.Errorf("there were only %d steps to kill", step-1)
			}
			return
		}
		complete := maps.Equal(snapshot(t, paths), want)
		if err := runNew(t, paths, "Stop"); err != nil && !complete {
			t.Errorf("after a kill at step %d: %v", step, err)
		}
		if got := snapshot(t, paths); !maps.Equal(got, want) {
			t.Errorf("after a kill at step %d, the project differs from a clean run; it has %q", step, slices.Sorted(maps.Keys(got)))
		}
	}
}

func TestAKilledNewKeepsItsName(t *testing.T) {
	paths := newProject(t)
	script := planHook(t, paths, "Stop").Script
	if !killNew(t, paths, func() bool { _, err := os.Stat(script); return err == nil }) {
		t.Fatal("there is no step after the script is written")
	}
	// Another hook of that name is refused, and so is the same one once it is complete.
	for _, event := range []string{"SessionEnd", "Stop"} {
		if _, exists := errors.AsType[*templates.ExistsError](runNew(t, paths, event)); !exists {
			t.Errorf("%s: the name is not refused", event)
		}
	}
}

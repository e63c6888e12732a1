package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/txn"
)

// localEditor returns an editor of the local file of a new repository that holds these files.
func localEditor(t *testing.T, files map[string]string) (e Editor, root string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	root = testenv.TempDir(t)
	testenv.Git(t, root, "init", "-q")
	testenv.WriteFiles(t, root, files)
	return Editor{Target: Paths{}.targetIn(Local, root), Notes: []string{filepath.Join(t.TempDir(), "notes")}}, root
}

// snapshot returns the content of each file below root, and "" for each folder.
func snapshot(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path)
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestSetThenUnsetLeavesNoTrace(t *testing.T) {
	for _, before := range []string{"missing", "", "{}\n", `{"env": {}}`, `{"novel": null}`} {
		files := map[string]string{".claude/settings.local.json": before}
		if before == "missing" {
			files = nil
		}
		e, root := localEditor(t, files)
		first := snapshot(t, root)
		keys := []Key{{"env", "A"}, {"env", "B"}, {"model"}, {"novel", "x"}}
		for _, key := range keys {
			if _, err := e.EditValue(t.Context(), key, func(d *Draft) ([]Created, error) { return d.Set(key, "x") }); err != nil {
				t.Fatal(err)
			}
		}
		if status := testenv.Git(t, root, "status", "--porcelain"); files == nil && status != "" {
			t.Errorf("git sees the new local file: %s", status)
		}
		for _, key := range keys {
			if _, err := e.EditValue(t.Context(), key, func(d *Draft) ([]Created, error) { return nil, d.Unset(key) }); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(first, snapshot(t, root)); diff != "" {
			t.Errorf("from %q:\n%s", before, diff)
		}
		if _, err := os.Stat(e.Notes[0]); err == nil {
			t.Errorf("from %q: a note is left", before)
		}
	}
}

func TestNoNoteGoesThroughALink(t *testing.T) {
	e, _ := localEditor(t, nil)
	elsewhere, key := t.TempDir(), Key{"env", "A"}
	if err := os.Symlink(elsewhere, e.Notes[0]); err != nil {
		t.Skip(err)
	}
	_, err := e.EditValue(t.Context(), key, func(d *Draft) ([]Created, error) { return d.Set(key, "x") })
	if written, _ := os.ReadDir(elsewhere); err != nil || len(written) > 0 {
		t.Errorf("got %v, and %v behind the link", err, written)
	}
}

func TestUnsetDoesNotBringBackANullThatDropsTheFile(t *testing.T) {
	e, _ := localEditor(t, map[string]string{".claude/settings.local.json": `{"env": null}`})
	key := Key{"env", "A"}
	_, setErr := e.EditValue(t.Context(), key, func(d *Draft) ([]Created, error) { return d.Set(key, "x") })
	change, err := e.EditValue(t.Context(), key, func(d *Draft) ([]Created, error) { return nil, d.Unset(key) })
	if err := errors.Join(setErr, err); err != nil || string(change.After.Settings) != "{}" {
		t.Errorf("got %q, %v; want {}", change.After.Settings, err)
	}
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	e, _ := localEditor(t, nil)
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			key := Key{"env", "V" + strconv.Itoa(i)}
			if _, err := e.EditValue(t.Context(), key, func(d *Draft) ([]Created, error) { return d.Set(key, "set") }); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if text, _ := os.ReadFile(e.File); strings.Count(string(text), `"set"`) != 8 {
		t.Errorf("the file lost an edit:\n%s", text)
	}
}

const oneHook = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"a"}]}]}}`

func TestDisableThenEnableLeavesNoTrace(t *testing.T) {
	e, root := localEditor(t, map[string]string{".claude/settings.local.json": oneHook, ".gitignore": "settings.local.json\n"})
	first := snapshot(t, root)
	if _, err := e.editParked(t.Context(), setParked("a", true)); err != nil {
		t.Fatal(err)
	}
	if status := testenv.Git(t, root, "status", "--porcelain", ".claude"); status != "" {
		t.Errorf("git sees the local store: %s", status)
	}
	if _, err := e.editParked(t.Context(), setParked("a", false)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(first, snapshot(t, root)); diff != "" {
		t.Error(diff)
	}
}

func TestDisableGivesWayToAnotherWriter(t *testing.T) {
	e, _ := localEditor(t, map[string]string{".claude/settings.local.json": oneHook})
	_, err := e.editParked(t.Context(), func(d *Draft) error {
		return errors.Join(os.WriteFile(e.File, []byte(oneHook+"\n"), 0o666), setParked("a", true)(d))
	})
	if _, statErr := os.Stat(e.Store.Dir); !errors.Is(err, txn.ErrChanged) || statErr == nil {
		t.Errorf("got %v and a store (%v); want ErrChanged and no store", err, statErr)
	}
}

// The sample stands for every parked.json that is out there: never rewrite it.
func TestParkedVersion1(t *testing.T) {
	read := func(name string) []byte {
		raw, err := os.ReadFile(filepath.Join("testdata", "parked-v1", name))
		if err != nil {
			t.Fatal(err)
		}
		return raw
	}
	got := edited(t, Saved{read("disabled.json"), read(ParkedFile)}, func(d *Draft) error {
		for _, h := range d.Handlers() {
			d.SetParked(h, false)
		}
		return nil
	})
	wantSaved(t, got, Saved{Settings: read("enabled.json")})
}

func TestParkedFileThatCannotBeUsed(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "p.json:1:1: the file is empty",
		"<<<<<<< HEAD\n":                "merge conflict",
		`{"version": 2}`:                "upgrade hookpkg",
		`{"handlers": []}`:              `lacks "version"`,
		`{"version":1,"handlers":[{}]}`: "p.json:1:26: this is not a valid disabled handler",
	} {
		if _, err := parseParked("p.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}

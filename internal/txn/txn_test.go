package txn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// A project is a folder with a change of every kind to make in it.
type project struct {
	*testing.T
	root string
}

const (
	settingsFile = ".claude/settings.json"
	scriptFile   = ".claude/hooks/lib/caf\u00e9 \"x\".py"
)

func newProject(t *testing.T) project {
	t.Helper()
	p := project{t, testenv.TempDir(t)}
	testenv.WriteFiles(t, p.root, map[string]string{settingsFile: "old", "a/obsolete": "bye", "a/guard": "exit 2", "a/both": "old"})
	p.must(os.Chmod(p.path("a/obsolete"), 0o640))
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) path(name string) string { return filepath.Join(p.root, name) }

func (p project) files() []File {
	return []File{
		{Path: p.path(scriptFile), New: []byte("script"), Perm: 0o755},
		{Path: p.path("a/obsolete"), Old: []byte("bye")},
		{Path: p.path("a/guard"), Executable: true},
		{Path: p.path("a/both"), Old: []byte("old"), New: []byte{}, Executable: true},
		{Path: p.path(settingsFile), Old: []byte("old"), New: []byte("names the script")},
	}
}

// snapshot returns the mode and content of everything in the project.
func (p project) snapshot() map[string]string {
	p.Helper()
	all := map[string]string{}
	p.must(filepath.WalkDir(p.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(path) // a folder has none
		all[filepath.ToSlash(strings.TrimPrefix(path, p.root))] = fmt.Sprintf("%v %s", info.Mode(), content)
		return nil
	}))
	return all
}

func (p project) wantSnapshot(when string, want map[string]string) {
	p.Helper()
	if diff := cmp.Diff(want, p.snapshot()); diff != "" {
		p.Fatalf("%s:\n%s", when, diff)
	}
}

// disturbed runs a transaction with a disturbance before its step n, and reports whether it had that many.
func (p project) disturbed(n int, disturb func() error, change func(*Txn) error) (reached bool, err error) {
	lock, err := Acquire(p.Context(), p.path(settingsFile))
	p.must(err)
	defer lock.Release()
	lock.Probe = func() error {
		if n--; n != -1 {
			return nil
		}
		reached = true
		return disturb()
	}
	var writer sync.WaitGroup
	writer.Go(func() { err = change(lock.Begin()) })
	writer.Wait()
	return reached, err
}

func (p project) write(t *Txn) error {
	t.Write(p.files()...)
	return t.Commit()
}

// kill ends the writer on the spot, with nothing undone.
func kill() error {
	runtime.Goexit()
	return nil
}

// nextWriter does what any writer of the settings file does first.
func (p project) nextWriter() (finished []string) {
	p.Helper()
	lock, err := Acquire(p.Context(), p.path(settingsFile))
	p.must(err)
	defer lock.Release()
	finished, err = lock.Recover()
	p.must(err)
	return finished
}

// killWhenPrepared kills the change once the script is in place and the settings are not.
func killWhenPrepared(t *testing.T) project {
	t.Helper()
	p := newProject(t)
	lock, err := Acquire(t.Context(), p.path(settingsFile))
	p.must(err)
	defer lock.Release()
	lock.Probe = func() error {
		if occupied(p.path(scriptFile)) {
			return kill()
		}
		return nil
	}
	var writer sync.WaitGroup
	writer.Go(func() { t.Errorf("the change ended with %v", p.write(lock.Begin())) })
	writer.Wait()
	return p
}

func TestApply(t *testing.T) {
	p := newProject(t)
	p.must(os.Chmod(p.path("a/guard"), 0o640))
	p.must(os.Chmod(p.path("a/both"), 0o604))
	p.must(os.Chmod(p.path(settingsFile), 0o664))
	p.must(Apply(t.Context(), p.files()...))
	got := p.snapshot()
	for name, want := range map[string]string{
		"a/obsolete": "", "a/guard": "-rwxr-x--- exit 2", "a/both": "-rwx---r-x ", settingsFile: "-rw-rw-r-- names the script",
	} {
		if got["/"+name] != want {
			t.Errorf("%s is %q, want %q", name, got["/"+name], want)
		}
	}
	if script := got["/"+scriptFile]; !strings.HasPrefix(script, "-rwx") || !strings.HasSuffix(script, " script") || len(got) != 9 {
		t.Errorf("the project holds %q", got)
	}
}

func TestFailureAtEveryStepChangesNothing(t *testing.T) {
	p := newProject(t)
	before := p.snapshot()
	for n := 0; ; n++ {
		reached, err := p.disturbed(n, func() error { return syscall.ENOSPC }, p.write)
		if !reached {
			p.must(err)
			return
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("step %d: got %v", n, err)
		}
		p.wantSnapshot(fmt.Sprint("after a failure at step ", n), before)
	}
}

func TestKillAtEveryStepLeavesAllOrNothing(t *testing.T) {
	done := newProject(t)
	before := done.snapshot()
	done.must(Apply(t.Context(), done.files()...))
	outcomes := map[bool]int{}
	for n := 0; ; n++ {
		p := newProject(t)
		if reached, _ := p.disturbed(n, kill, p.write); !reached {
			break
		}
		// The journal has to work from wherever the project is.
		moved := project{t, filepath.Join(testenv.TempDir(t), "moved")}
		p.must(os.Rename(p.root, moved.root))
		finished, want := len(moved.nextWriter()) > 0, before
		if finished {
			want = done.snapshot()
		}
		moved.wantSnapshot(fmt.Sprint("after a kill at step ", n), want)
		outcomes[finished]++
	}
	if len(outcomes) != 2 {
		t.Errorf("finished or not: %v; want some of each", outcomes)
	}
}

func TestEditAtEveryStepIsKept(t *testing.T) {
	for n := 0; ; n++ {
		p := newProject(t)
		want := p.snapshot()
		want["/"+settingsFile] = strings.Replace(want["/"+settingsFile], "old", "theirs", 1)
		reached, err := p.disturbed(n, func() error { return os.WriteFile(p.path(settingsFile), []byte("theirs"), 0) }, p.write)
		if !reached {
			return
		}
		if !errors.Is(err, ErrChanged) {
			t.Fatalf("step %d: got %v, want ErrChanged", n, err)
		}
		p.wantSnapshot(fmt.Sprint("after an edit at step ", n), want)
	}
}

func TestRepeatingAKilledChangeSucceeds(t *testing.T) {
	done, p := newProject(t), killWhenPrepared(t)
	done.must(Apply(t.Context(), done.files()...))
	p.must(Apply(t.Context(), p.files()...))
	p.wantSnapshot("after the second run", done.snapshot())
}

func TestKilledChangeThatMustNotBeFinished(t *testing.T) {
	for name, meanwhile := range map[string]func(project) error{
		"a file was edited":      func(p project) error { return os.WriteFile(p.path("a/both"), []byte("theirs"), 0) },
		"the script was deleted": func(p project) error { return os.Remove(p.path(scriptFile)) },
		"a temporary file was deleted": func(p project) error {
			return entry{path: p.path("a/both")}.removeTemp()
		},
		"the journal came with a clone": func(p project) error {
			return os.Chtimes(string(journalBeside(p.path(settingsFile))), time.Now(), time.Now())
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := killWhenPrepared(t)
			p.must(meanwhile(p))
			finished := p.nextWriter()
			if got := p.snapshot(); finished != nil || !strings.HasSuffix(got["/"+settingsFile], " old") || got["/a/obsolete"] == "" {
				t.Errorf("finished %q, and the project holds %q", finished, got)
			}
			if Interrupted(p.path(settingsFile)) {
				t.Error("the journal is left")
			}
		})
	}
}

func TestTwoNamesForOneFileAreRefused(t *testing.T) {
	p := newProject(t)
	if err := os.Symlink("both", p.path("a/link")); err != nil {
		t.Skip(err)
	}
	before := p.snapshot()
	err := Apply(t.Context(), append(p.files(), File{Path: p.path("a/link"), Old: []byte("old"), New: []byte("other")})...)
	if err == nil || !strings.Contains(err.Error(), "are the same file") {
		t.Errorf("got %v", err)
	}
	p.wantSnapshot("after the refusal", before)
}

func TestStoreChangeFailsOrResumesAtEveryStep(t *testing.T) {
	start := func() (project, Store, func(*Txn) error) {
		p := newProject(t)
		testenv.WriteFiles(t, p.root, map[string]string{".claude/store/b/run": "old", ".claude/store/b/lib": "file", ".claude/store/b/gone/x": "x"})
		store := Store{p.path(".claude/store"), "test"}
		return p, store, func(tx *Txn) error {
			tx.Stage(store, func(dir string) error {
				testenv.WriteFiles(t, dir, map[string]string{"b/run": "new", "b/lib/a": "now a folder"})
				return nil
			}, []byte("note"))
			tx.Place("b")
			if err := tx.Commit(); err != nil {
				return err
			}
			tx.Delete(filepath.Join("b", "gone", "x"))
			return tx.End()
		}
	}
	done, _, change := start()
	before := done.snapshot()
	_, err := done.disturbed(-1, nil, change)
	done.must(err)
	after := done.snapshot()
	if !strings.HasSuffix(after["/.claude/store/b/lib/a"], "now a folder") || after["/.claude/store/b/gone"] != "" {
		t.Fatalf("the project holds %q", after)
	}
	for name, disturb := range map[string]func() error{"kill": kill, "failure": func() error { return syscall.ENOSPC }} {
		for n := 0; ; n++ {
			p, store, change := start()
			if reached, _ := p.disturbed(n, disturb, change); !reached {
				break
			}
			note, err := store.Note()
			p.must(err)
			want := before
			if note == nil {
				err = store.Sweep()
			} else {
				want = after
				_, err = p.disturbed(-1, nil, change)
			}
			p.must(err)
			p.wantSnapshot(fmt.Sprintf("after a %s at step %d", name, n), want)
		}
	}
}

func TestWritersTakeTurns(t *testing.T) {
	p := newProject(t)
	path := p.path("new/count")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			lock, err := Acquire(t.Context(), path)
			if err != nil {
				t.Error(err)
				return
			}
			defer lock.Release()
			old, _ := os.ReadFile(path) // nil for the first writer
			count, _ := strconv.Atoi(string(old))
			tx := lock.Begin()
			tx.Write(File{Path: path, Old: old, New: []byte(strconv.Itoa(count + 1))})
			if err := tx.Commit(); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if count, _ := os.ReadFile(path); string(count) != "8" {
		t.Errorf("the count is %s, want 8", count)
	}
}

func TestLockCoversTheFilesOfAJournal(t *testing.T) {
	p := killWhenPrepared(t)
	lock, err := Acquire(t.Context(), p.path(settingsFile))
	p.must(err)
	defer lock.Release()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Acquire(ctx, p.path(scriptFile)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want to wait until the context ends", err)
	}
}

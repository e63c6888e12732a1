package registry

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

// A world is a home folder, a project and the sources that a test installs from.
type world struct {
	*testing.T
	root, project string
	config        Config
}

func newWorld(t *testing.T) *world {
	t.Helper()
	root := testenv.TempDir(t)
	w := &world{T: t, root: root, project: filepath.Join(root, "my project")}
	home := filepath.Join(root, "home")
	w.config = Config{
		Paths:   settings.Paths{Start: w.project, Home: home, Config: filepath.Join(home, ".claude"), Managed: filepath.Join(root, "managed")},
		Environ: append(testenv.Environ(root), "GIT_ALLOW_PROTOCOL=file:http"),
	}
	w.must(errors.Join(os.Mkdir(w.project, 0o755), os.Mkdir(home, 0o755)))
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// open returns a registry as a new run of the command would have it.
func (w *world) open() *Registry {
	r := New(w.config)
	w.Cleanup(r.Close)
	return r
}

// lay writes files. A content of "-> target" makes a link, and an empty one deletes.
func (w *world) lay(dir string, files map[string]string) {
	w.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		w.must(os.RemoveAll(path))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			w.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(target, path)))
		} else if content != "" {
			testenv.WriteFiles(w, dir, map[string]string{name: content})
		}
	}
}

// publish commits files to the repository of this name, and returns its URL.
func (w *world) publish(name string, files map[string]string) string {
	w.Helper()
	dir := w.repository(name)
	w.lay(dir, files)
	testenv.Git(w, dir, "init", "-q", "-b", "main")
	testenv.Git(w, dir, "add", "--all", "--force")
	testenv.Git(w, dir, "commit", "-q", "--allow-empty", "-m", "change")
	return "file://" + dir
}

func (w *world) repository(name string) string { return filepath.Join(w.root, "sources", name) }

// folder writes files as a source that is no repository, and fetches it.
func (w *world) folder(name string, files map[string]string) *Bundle {
	w.Helper()
	w.lay(w.repository(name), files)
	return w.fetch(w.repository(name))
}

func (w *world) fetch(address string) *Bundle {
	w.Helper()
	b, err := w.open().Fetch(w.Context(), address, "")
	w.must(err)
	return b
}

func (w *world) try(requests ...Request) (*Plan, error) {
	return planAndApply(w.T, w.open(), requests...)
}

func planAndApply(t *testing.T, r *Registry, requests ...Request) (*Plan, error) {
	plan, err := r.Plan(t.Context(), requests...)
	if err != nil {
		return nil, err
	}
	return plan, plan.Apply(t.Context())
}

func (w *world) do(requests ...Request) *Plan {
	w.Helper()
	plan, err := w.try(requests...)
	w.must(err)
	return plan
}

// refused checks that the requests fail with a cause and a text, and change nothing.
func (w *world) refused(cause error, text string, requests ...Request) {
	w.Helper()
	before := w.snapshot()
	_, err := w.try(requests...)
	w.wantError(err, cause, text)
	w.wantSnapshot(before)
}

func (w *world) wantError(err, cause error, text string) {
	w.Helper()
	if err == nil || cause != nil && !errors.Is(err, cause) || !strings.Contains(err.Error(), text) {
		w.Errorf("got the error %v; want %q, with the cause %v", err, text, cause)
	}
}

func (w *world) wantWarning(plan *Plan, text string) {
	w.Helper()
	if all := strings.Join(plan.Warnings, "\n"); !strings.Contains(all, text) {
		w.Errorf("no warning holds %q:\n%s", text, all)
	}
}

func remove(name string) Remove { return Remove{Scope: settings.Project, Name: name} }

func (w *world) installed(name string) *Installed {
	w.Helper()
	installed, err := w.open().Find("", name)
	w.must(err)
	return installed
}

func (w *world) update(name string) Install {
	w.Helper()
	installed := w.installed(name)
	newest, err := w.open().Newest(w.Context(), installed)
	w.must(err)
	return Install{Bundle: newest, Scope: installed.Target.Scope, As: name}
}

func (w *world) repair() (*Plan, error) {
	r := w.open()
	requests, err := r.Repairs(w.Context(), "")
	if err != nil {
		return nil, err
	}
	return planAndApply(w.T, r, requests...)
}

// drift returns all that verify finds, each as "file: message" with the file's base name.
func (w *world) drift() (lines []string) {
	w.Helper()
	r := w.open()
	all, err := r.Installed("")
	w.must(err)
	for _, installed := range all {
		drift, err := r.Verify(w.Context(), installed)
		w.must(err)
		for _, d := range drift {
			if !d.Harmless {
				lines = append(lines, filepath.Base(d.File)+": "+d.Message)
			}
		}
	}
	return lines
}

func (w *world) wantDrift(want ...string) {
	w.Helper()
	got := w.drift()
	if len(got) != len(want) {
		w.Fatalf("got the drift %q, want %q", got, want)
	}
	for i := range want {
		if !strings.Contains(got[i], want[i]) {
			w.Errorf("got the drift %q, want %q", got[i], want[i])
		}
	}
}

// hooks returns what Claude Code would load, each as "Event matcher: text", less the launcher.
func (w *world) hooks() (lines []string) {
	w.Helper()
	config, err := settings.Load(w.config.Paths, settings.Options{})
	w.must(err)
	for _, h := range config.Hooks {
		text := h.Text()
		if h.Bundle != nil && h.Bundle.Inner != "" {
			text = h.Bundle.Inner
		}
		if h.Status == settings.Active {
			lines = append(lines, strings.TrimSpace(h.Event+" "+h.Matcher)+": "+strings.ReplaceAll(text, "${CLAUDE_PLUGIN_ROOT:-}", "ROOT"))
		}
	}
	return lines
}

func (w *world) wantHooks(want ...string) {
	w.Helper()
	if diff := cmp.Diff(want, w.hooks()); diff != "" {
		w.Errorf("hooks (-want +got):\n%s", diff)
	}
}

func (w *world) path(name string) string { return filepath.Join(w.project, name) }

func (w *world) read(name string) string {
	w.Helper()
	content, err := os.ReadFile(w.path(name))
	w.must(err)
	return string(content)
}

// edit replaces a text in a file of the project.
func (w *world) edit(name, old, replacement string) {
	w.Helper()
	content := w.read(name)
	if !strings.Contains(content, old) {
		w.Fatalf("%s lacks %q:\n%s", name, old, content)
	}
	w.must(os.WriteFile(w.path(name), []byte(strings.Replace(content, old, replacement, 1)), 0o644))
}

// snapshot returns the mode and content of every file, link and folder, but for the sources.
func (w *world) snapshot() map[string]string {
	w.Helper()
	files := map[string]string{}
	w.must(fs.WalkDir(os.DirFS(w.root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name == "sources" {
			return fs.SkipDir
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		target, notLink := os.Readlink(filepath.Join(w.root, name))
		if notLink != nil && info.Mode().IsRegular() {
			content, _ := os.ReadFile(filepath.Join(w.root, name))
			target = string(content)
		}
		files[name] = fmt.Sprint(info.Mode(), " ", target)
		return nil
	}))
	return files
}

func (w *world) wantSnapshot(want map[string]string) {
	w.Helper()
	if diff := cmp.Diff(want, w.snapshot()); diff != "" {
		w.Fatalf("files (-want +got):\n%s", diff)
	}
}

const (
	settingsFile = ".claude/settings.json"
	script       = "#!/bin/sh\nexit 0\n"
)

// events returns an event map. Each spec is "Event matcher: command", or for a
// prompt "Event matcher: ?prompt". ROOT stands for the plugin's root.
func events(specs ...string) string {
	groups := map[string][]any{}
	for _, spec := range specs {
		place, text, _ := strings.Cut(spec, ": ")
		event, matcher, _ := strings.Cut(place, " ")
		handler := map[string]string{"type": "command", "command": strings.ReplaceAll(text, `"ROOT/`, `"${CLAUDE_PLUGIN_ROOT}/`)}
		if prompt, ok := strings.CutPrefix(text, "?"); ok {
			handler = map[string]string{"type": "prompt", "prompt": prompt}
		}
		group := map[string]any{"hooks": []any{handler}}
		if matcher != "" {
			group["matcher"] = matcher
		}
		groups[event] = append(groups[event], group)
	}
	text, _ := json.Marshal(groups)
	return string(text)
}

func hooksJSON(specs ...string) string { return `{"hooks": ` + events(specs...) + "}\n" }

const guardHook = `PreToolUse Bash: "ROOT/hooks/guard.sh"`

// guard returns a plugin with one script, and further or other files.
func guard(name string, more ...string) map[string]string {
	files := map[string]string{
		".claude-plugin/plugin.json": `{"name": "` + name + `", "version": "1.0.0"}`,
		"hooks/hooks.json":           hooksJSON(guardHook),
		"hooks/guard.sh":             script,
	}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = more[i+1]
	}
	return files
}

const skill = "---\nname: help\ndescription: Helps\n---\nHelp.\n"

package registry

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

func (w *world) editor(scope settings.Source) settings.Editor {
	w.Helper()
	target, err := w.config.Paths.Target(scope)
	w.must(err)
	return settings.Editor{Target: target, Notes: w.config.Notes}
}

func TestEditsAndBundlesAreUndoneInAnyOrder(t *testing.T) {
	w := newWorld(t)
	w.config.Notes = []string{w.root + "/notes"}
	testenv.Git(t, w.project, "init", "-q", "--template=")
	w.lay(w.project, map[string]string{".git/info/exclude": "# none\n"})
	bundle, key := w.folder("g", guard("g")), settings.Key{"env", "A"}
	before := w.snapshot()
	for _, scopes := range [][2]settings.Source{
		{settings.Project, settings.Project}, {settings.Local, settings.Local}, {settings.Project, settings.Local},
	} {
		edit := func(change func(*settings.Draft) ([]settings.Created, error)) {
			_, err := w.editor(scopes[1]).EditValue(t.Context(), key, change)
			w.must(err)
		}
		steps := map[string]func(){
			"install": func() { w.do(Install{Bundle: bundle, Scope: scopes[0]}) },
			"remove":  func() { w.do(Remove{Name: "g", Scope: scopes[0]}) },
			"set":     func() { edit(func(d *settings.Draft) ([]settings.Created, error) { return d.Set(key, "1") }) },
			"unset":   func() { edit(func(d *settings.Draft) ([]settings.Created, error) { return nil, d.Unset(key) }) },
		}
		for _, order := range []string{"install set remove unset", "install set unset remove", "set install remove unset", "set install unset remove"} {
			t.Log(scopes, order)
			for step := range strings.FieldsSeq(order) {
				steps[step]()
			}
			w.wantSnapshot(before)
		}
	}
}

// killAtEveryStep checks that repeating a killed change ends as an undisturbed one does.
func (j journey) killAtEveryStep(repeat func(), want map[string]string) {
	j.Helper()
	for n := 0; ; n++ {
		j.reset()
		if reached, _ := j.disturbed(n, kill); !reached {
			return
		}
		repeat()
		j.wantSnapshot(want)
	}
}

func TestKilledEditsAreFinishedByAnyWriter(t *testing.T) {
	w := newWorld(t)
	write := func(name, content string) Request {
		return Edit{Path: w.path(name), Change: func([]byte) ([]byte, error) { return []byte(content), nil }}
	}
	j := journey{
		world:    w,
		reset:    func() { w.lay(w.project, map[string]string{".claude/hooks": "", settingsFile: "{}"}) },
		requests: []Request{write(".claude/hooks/x.py", script), write(".claude/hooks/x.hooktest.yaml", "tests:"), write(settingsFile, hooksJSON("Stop: x.py"))},
	}
	j.reset()
	before := w.snapshot()
	w.do(j.requests...)
	after := w.snapshot()
	j.killAtEveryStep(func() {
		_, err := w.editor(settings.Project).EditValue(t.Context(), nil, func(*settings.Draft) ([]settings.Created, error) { return nil, nil })
		if w.must(err); len(w.hooks()) == 0 {
			w.wantSnapshot(before)
			w.do(j.requests...)
		}
	}, after)
}

func TestKilledUpdateBesideADisabledHook(t *testing.T) {
	w := newWorld(t)
	first := Install{Bundle: w.folder("g", guard("g"))}
	second := Install{Bundle: w.folder("g", guard("g", "hooks/hooks.json", hooksJSON("Stop: true")))}
	j := journey{world: w, requests: []Request{second}, reset: func() {
		w.lay(w.project, map[string]string{".claude/hookpkg": "", settingsFile: hooksJSON("PreToolUse: echo a", "Stop: echo mine")})
		w.do(first)
		config, err := settings.Load(w.config.Paths, settings.Options{})
		w.must(err)
		mine := slices.DeleteFunc(slices.Clone(config.Hooks), func(h *settings.Hook) bool { return h.Command != "echo mine" })
		_, err = w.editor(settings.Project).SetParked(t.Context(), config, mine, true)
		w.must(err)
	}}
	j.reset()
	parked := w.read(".claude/hookpkg/parked.json")
	if w.do(second); w.read(".claude/hookpkg/parked.json") == parked {
		t.Fatal("the update does not rewrite parked.json, so this test shows nothing")
	}
	j.killAtEveryStep(func() { w.do(second) }, w.snapshot())
}

func TestRecoverOwnLeavesAClonedChangeAlone(t *testing.T) {
	w := newWorld(t)
	j := journey{world: w, requests: []Request{Install{Bundle: w.folder("g", guard("g"))}}}
	const staged = 3 // the steps up to and including the note
	for _, cloned := range []bool{false, true} {
		w.lay(w.project, map[string]string{".claude/hookpkg": "", settingsFile: "{}"})
		_, err := j.disturbed(staged, kill)
		w.must(err)
		if note := ".claude/.hookpkg-pending-project/intent.json"; cloned {
			w.lay(w.project, map[string]string{note: w.read(note)})
		}
		bundles, _, err := w.open().RecoverOwn(t.Context())
		if w.must(err); len(bundles) != len(w.hooks()) || cloned != (bundles == nil) {
			t.Errorf("cloned: %v; finished %q, and the hooks are %q", cloned, bundles, w.hooks())
		}
	}
}

package registry

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// savedAs returns a JSON text in each way that people save one.
func savedAs(text []byte) map[string][]byte {
	ways := map[string][]byte{
		"as it is":     text,
		"BOM and CRLF": textfile.UTF8BOM.Encode(bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))),
		"UTF-16":       textfile.UTF16LE.Encode(text),
	}
	var tabs, line bytes.Buffer
	if json.Indent(&tabs, text, "", "\t") == nil && json.Compact(&line, text) == nil {
		ways["tabs"], ways["one line"] = tabs.Bytes(), line.Bytes()
	}
	return ways
}

// roundTrip installs and removes a bundle over each form of a settings file.
func (w *world) roundTrip(b *Bundle, label string, text []byte) (forms int) {
	w.Helper()
	w.must(os.MkdirAll(w.path(".claude"), 0o755))
	for way, saved := range savedAs(text) {
		w.must(os.WriteFile(w.path(settingsFile), saved, 0o600))
		handlers := func() int { return len(schema.SettingsFormat.Read(nil, w.path(settingsFile)).Handlers) }
		before, own := w.snapshot(), handlers()
		if _, err := w.try(Install{Bundle: b}); err != nil || handlers() != own+len(b.handlers) {
			w.Fatalf("%s, %s: %v; %d handlers became %d", label, way, err, own, handlers())
		}
		w.do(remove(b.Name))
		w.wantSnapshot(before)
		forms++
	}
	return forms
}

func (w *world) busyBundle() *Bundle {
	return w.folder("g", guard("g", "hooks/hooks.json", hooksJSON(guardHook, "Stop: ?Done?", "CwdChanged: echo '<é>' && true")))
}

func TestRoundTrip(t *testing.T) {
	w := newWorld(t)
	b := w.busyBundle()
	for _, text := range []string{
		"", " \n", "{}", "{ }", "{\n}\n", `{"hooks": {}}`, `{"hooks": {"Stop": [ ], "PreToolUse": null}}`,
		`{"hooks": {"Stop": [{"hooks": []}]}, "hooks": {}}`,
		"{\n    \"z\": \"\\u003c\\/ é <&>\",\n    \"n\": 1.50e0,\n    \"hooks\": " + events("Stop: ?Done?", "PreToolUse Bash: echo g") + "\n}",
	} {
		w.roundTrip(b, fmt.Sprintf("%q", text), []byte(text))
	}
}

func TestRoundTripOnCorpus(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Corpus(t), "settings", "*.json"))
	w := newWorld(t)
	b, loadable, forms := w.busyBundle(), 0, 0
	for _, path := range paths {
		file := schema.SettingsFormat.Read(nil, path)
		if file.Dropped() != nil {
			w.lay(w.project, map[string]string{settingsFile: string(file.Text.Text)})
			w.refused(settings.ErrRefused, settingsFile, Install{Bundle: b})
			continue
		}
		loadable, forms = loadable+1, forms+w.roundTrip(b, path, file.Text.Text)
	}
	if t.Logf("%d of %d files load; %d forms came back byte for byte", loadable, len(paths), forms); loadable == 0 {
		t.Error("the corpus has no settings")
	}
}

func TestAnyOrderOfRemovalEndsAtTheFirstBytes(t *testing.T) {
	w := newWorld(t)
	pool := []string{guardHook, "PreToolUse Edit: echo edit", "Stop: ?Done?", "Stop: ?Sure?", "Stop: echo stop", "SessionStart: echo start"}
	specs := rapid.SliceOfN(rapid.SampledFrom(pool), 1, 4)
	var bundles [][2]*Bundle // two versions of each
	for i := range 6 {
		var versions [2]*Bundle
		for v := range versions {
			name := fmt.Sprint("b", i)
			versions[v] = w.folder(name, guard(name, "hooks/hooks.json", hooksJSON(specs.Example(2*i+v)...),
				"skills/help/SKILL.md", []string{skill, ""}[(i+v)%2]))
		}
		bundles = append(bundles, versions)
	}
	document := rapid.Custom(func(t *rapid.T) []byte {
		members := rapid.Permutation([]string{`"model": "x"`, `"env": {"A": "<\u00e9>"}`,
			`"hooks": ` + rapid.SampledFrom([]string{"{}", `{"Stop": []}`, events(specs.Draw(t, "own")...)}).Draw(t, "hooks"),
		}).Draw(t, "order")
		text := "{" + strings.Join(members[:rapid.IntRange(0, 3).Draw(t, "members")], ", ") + "}\n"
		return savedAs([]byte(text))[rapid.SampledFrom([]string{"as it is", "BOM and CRLF", "UTF-16", "tabs", "one line", "absent"}).Draw(t, "way")]
	})
	scope := rapid.SampledFrom([]settings.Source{settings.Project, settings.Project, settings.Local})

	for seed := range 40 {
		w.must(os.RemoveAll(w.path(".claude")))
		if text := document.Example(seed); text != nil {
			w.lay(w.project, map[string]string{settingsFile: string(text)})
		}
		before := w.snapshot()
		// Each bundle is installed, updated and removed, in one random interleaving.
		turns := rapid.Permutation([]int{0, 0, 0, 1, 1, 1, 2, 2, 2}).Example(seed)
		for i, turn := range turns {
			versions, in := bundles[(seed+turn)%len(bundles)], scope.Example(3*seed+turn)
			if stage := len(slices.DeleteFunc(slices.Clone(turns[:i]), func(other int) bool { return other != turn })); stage < 2 {
				w.do(Install{Bundle: versions[stage], Scope: in})
			} else {
				w.do(Remove{Scope: in, Name: versions[0].Name})
			}
			w.wantDrift()
		}
		w.wantSnapshot(before)
	}
}

func TestSettingsKeepTheirLinkAndMode(t *testing.T) {
	w := newWorld(t)
	w.lay(w.root, map[string]string{"dotfiles/s.json": `{"model": "x"}`, "my project/" + settingsFile: "-> ../../dotfiles/s.json"})
	w.must(os.Chmod(w.path(settingsFile), 0o640))
	before := w.snapshot()
	w.do(Install{Bundle: w.folder("g", guard("g"))})
	now := w.snapshot()
	if link := "my project/" + settingsFile; now[link] != before[link] || !strings.HasPrefix(now["dotfiles/s.json"], `-rw-r----- {"model": "x", "hooks"`) {
		t.Errorf("the link is %q, and its target %q", now[link], now["dotfiles/s.json"])
	}
	w.do(remove("g"))
	w.wantSnapshot(before)
}

func TestSettingsThatTheClientDropsAreRefused(t *testing.T) {
	w := newWorld(t)
	b := w.folder("g", guard("g"))
	for _, text := range []string{
		`{"model": "x",}`, "// note\n{}", "[]", "{", "<<<<<<< HEAD\n{}", `{"permissions": {"defaultMode": "allowEdits"}}`,
		`{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}`, `{"hooks": []}`, string(textfile.UTF16BE.Encode([]byte("{}"))),
	} {
		w.lay(w.project, map[string]string{settingsFile: text})
		w.refused(settings.ErrRefused, settingsFile, Install{Bundle: b, Force: true})
	}
}

func TestCreatedFileStaysForOtherSettings(t *testing.T) {
	w := newWorld(t)
	w.do(Install{Bundle: w.folder("g", guard("g"))})
	w.edit(settingsFile, "{\n", "{\n  \"model\": \"x\",\n")
	w.do(remove("g"))
	if got := w.read(settingsFile); got != "{\n  \"model\": \"x\"\n}\n" {
		t.Errorf("got %q", got)
	}
}

// resave does what Claude Code does when it saves: it sorts and indents in its own way, and deletes unknown keys.
func (w *world) resave() {
	var document any
	w.must(json.Unmarshal([]byte(strings.ReplaceAll(w.read(settingsFile), `"note": "x",`, "")), &document))
	text, err := json.MarshalIndent(document, "", "    ")
	w.must(err)
	w.lay(w.project, map[string]string{settingsFile: string(text)})
}

func TestOwnershipOutlastsTheClientsSave(t *testing.T) {
	w := newWorld(t)
	b := w.folder("g", guard("g", "hooks/hooks.json", `{"hooks": {"Stop": [{"matcher": "", "hooks": [
		{"note": "x", "type": "command", "timeout": 5.0, "command": "true && echo '<g>'"}, {"note": "x", "type": "prompt", "prompt": "Done?"}]}]}}`))
	w.do(Install{Bundle: b})
	w.resave()
	w.wantDrift()
	if !w.do(Install{Bundle: b}).Empty() {
		t.Error("a second install changes something")
	}
	w.do(remove("g"))
	w.wantHooks()
}

func TestOthersHooksStay(t *testing.T) {
	w := newWorld(t)
	theirs := []string{
		"Stop: ?Done?", "Stop: echo g .claude/hookpkg/g/run", `Stop: "$CLAUDE_PROJECT_DIR"/.claude/hookpkg/g/runner`,
		`Stop: "$CLAUDE_PROJECT_DIR"/x/.claude/hookpkg/g/run true`,
	}
	w.lay(w.project, map[string]string{settingsFile: hooksJSON(theirs...)})
	w.do(Install{Bundle: w.folder("g", guard("g", "hooks/hooks.json", hooksJSON(guardHook, "Stop: ?Done?")))},
		Install{Bundle: w.folder("g2", guard("g2", "hooks/hooks.json", hooksJSON("Stop: ?Done?")))})
	w.edit(settingsFile, `"Bash","hooks":[`, `"Bash","hooks":[{"type": "command", "command": "echo shares the group"},`)

	w.wantWarning(w.do(remove("g")), "will fail without them")
	want := slices.Concat(theirs, []string{"Stop: ?Done?", "PreToolUse Bash: echo shares the group"})
	for i := range want {
		want[i] = strings.Replace(want[i], ": ?", ": ", 1)
	}
	w.wantHooks(want...)
	w.wantDrift()
}

func TestEditsStopRemoveAndUpdate(t *testing.T) {
	const folder = ".claude/hookpkg/g/"
	for name, edit := range map[string][3]string{
		"command":  {settingsFile, `guard.sh\"'`, `guard.sh\"' || true`},
		"wrapped":  {settingsFile, `"command": "`, `"command": "timeout 5 `},
		"matcher":  {settingsFile, `"Bash"`, `"Bash|Edit"`},
		"timeout":  {settingsFile, `"type": "command"`, `"type": "command", "timeout": 5`},
		"prompt":   {settingsFile, "Done?", "Really done?"},
		"script":   {folder + "plugin/hooks/guard.sh", "exit 0", "exit 1"},
		"launcher": {folder + "run", "exec", "export A=b\nexec"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			files := guard("g", "hooks/hooks.json", hooksJSON(guardHook, "Stop: ?Done?"))
			w.do(Install{Bundle: w.folder("g", files)})
			w.edit(edit[0], edit[1], edit[2])
			files["README.md"] = "newer"
			w.wantDrift("was edited")
			w.refused(settings.ErrRefused, "--force", remove("g"))
			w.refused(settings.ErrRefused, "--force", Install{Bundle: w.folder("g", files)})

			w.do(Remove{Scope: settings.Project, Name: "g", Force: true})
			// What can no longer be told from the user's own hook stays.
			if left := len(w.hooks()); !absent(w.path(folder)) || (left == 1) != (name == "prompt") || left > 1 {
				t.Errorf("left: %q", w.hooks())
			}
		})
	}
}

func TestNothingIsFollowedOutOfTheStore(t *testing.T) {
	const folder = ".claude/hookpkg/g"
	force := Remove{Scope: settings.Project, Name: "g", Force: true}
	for name, tamper := range map[string]func(w *world){
		"a path in the lock": func(w *world) { w.edit(folder+"/lock.json", `"hooks/guard.sh": `, `"../../../../precious/guard.sh": `) },
		"the lock's name":    func(w *world) { w.edit(folder+"/lock.json", `"name": "g"`, `"name": "../../precious"`) },
		"a created key":      func(w *world) { w.edit(folder+"/lock.json", `"path": []`, `"path": ["permissions"]`) },
		"a linked subfolder": func(w *world) {
			w.lay(w.project, map[string]string{folder + "/plugin/hooks": "-> ../../../../precious"})
		},
		"a linked plugin": func(w *world) { w.lay(w.project, map[string]string{folder + "/plugin": "-> ../../../precious"}) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.lay(w.project, map[string]string{"precious/guard.sh": "mine", "precious/hooks/guard.sh": "mine"})
			w.do(Install{Bundle: w.folder("g", guard("g"))})
			tamper(w)
			if len(w.drift()) == 0 {
				t.Error("no drift")
			}
			w.refused(settings.ErrRefused, "--force", remove("g"))
			if _, err := w.repair(); err == nil {
				w.wantDrift()
			}
			w.do(force)
			w.wantHooks()
			if w.read("precious/guard.sh")+w.read("precious/hooks/guard.sh") != "minemine" {
				t.Error("a file outside the store was changed")
			}
		})
	}
	w := newWorld(t)
	b := w.folder("g", guard("g"))
	w.do(Install{Bundle: b})
	w.must(os.Rename(w.path(folder), w.path("precious")))
	w.lay(w.project, map[string]string{folder: "-> ../../precious"})
	w.refused(settings.ErrRefused, "does not follow it", force)
	w.refused(settings.ErrRefused, "does not follow it", Install{Bundle: b, Force: true})
}

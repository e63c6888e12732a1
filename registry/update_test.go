package registry

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

func TestUpdateShowsWhatChanges(t *testing.T) {
	w := newWorld(t)
	before := w.snapshot()
	source := w.publish("g", guard("g", "old/gone.txt", "x", "hooks/hooks.json",
		hooksJSON(guardHook, "Stop: echo kept", "Stop: echo old", "SessionEnd: echo bye")))
	testenv.Git(t, w.repository("g"), "tag", "v1.0.0")
	w.do(Install{Bundle: w.fetch(source + "@^1")})
	w.lay(w.project, map[string]string{".claude/hookpkg/g/plugin/hook.log": "not the update's to delete"})

	w.publish("g", guard("g", "old", "", "hooks/guard.sh", script+"# newer\n", "hooks/hooks.json",
		hooksJSON(`PreToolUse Bash|Edit: "ROOT/hooks/guard.sh"`, "Stop: echo new", "Stop: echo kept", "Setup: echo hello")))
	if _, _, outdated, err := w.installed("g").Outdated(w.update("g").Bundle); outdated || err != nil {
		t.Errorf("a commit that the range does not allow is an update (%v)", err)
	}
	testenv.Git(t, w.repository("g"), "tag", "v1.1.0")
	change := w.do(w.update("g")).Changes[0]

	var got []string
	describe := func(h *schema.Handler) string {
		if h == nil {
			return "none"
		}
		return strings.TrimSpace(h.Event + " " + h.Matcher)
	}
	for _, c := range change.Handlers {
		got = append(got, describe(c.Old)+" > "+describe(c.New))
	}
	for _, f := range change.Files {
		got = append(got, fmt.Sprintf("%s %d > %d", f.Path, len(f.Old), len(f.New)))
	}
	want := []string{
		"PreToolUse Bash > PreToolUse Bash|Edit", "none > Setup", "Stop > Stop", "SessionEnd > none",
		"plugin/hooks/guard.sh 17 > 25", "plugin/old/gone.txt 1 > 0",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if !absent(w.path(".claude/hookpkg/g/plugin/old")) || strings.Contains(w.read(settingsFile), "SessionEnd") {
		t.Error("an emptied folder or event is left")
	}
	w.wantDrift("hook.log: the file is not in the lock")
	w.refused(settings.ErrRefused, "hook.log", remove("g"))
	w.do(Remove{Scope: settings.Project, Name: "g", Force: true})
	w.wantSnapshot(before)
}

// park disables the handlers whose text holds part, as hookpkg disable does.
func (w *world) park(part string) {
	w.Helper()
	target, _ := w.config.Paths.Target(settings.Project)
	draft, err := (&scopePlan{Target: target}).draft(readOrNil)
	w.must(err)
	for _, h := range draft.Handlers() {
		draft.SetParked(h, strings.Contains(h.Text(), part))
	}
	saved, err := draft.Result()
	w.must(err)
	w.lay(w.project, map[string]string{settingsFile: string(saved.Settings), ".claude/hookpkg/parked.json": string(saved.Parked)})
}

func TestParkedHandlersStayParked(t *testing.T) {
	for part, active := range map[string][]string{"guard": {"Stop: echo stop", "Setup: echo added"}, "hookpkg": nil} {
		t.Run(part, func(t *testing.T) {
			w := newWorld(t)
			before := w.snapshot()
			w.do(Install{Bundle: w.folder("g", guard("g", "hooks/hooks.json", hooksJSON(guardHook, "Stop: echo stop")))})
			w.park(part)
			w.wantDrift()
			if plan, err := w.repair(); err != nil || !plan.Empty() {
				t.Errorf("a repair changes something (%v)", err)
			}
			const changed = `PreToolUse Edit: "ROOT/hooks/guard.sh" --strict`
			w.do(Install{Bundle: w.folder("g", guard("g", "hooks/hooks.json", hooksJSON(changed, "Stop: echo stop", "Setup: echo added")))})
			w.wantHooks(active...)
			w.wantDrift()
			if parked := w.read(".claude/hookpkg/parked.json"); !strings.Contains(parked, "--strict") || strings.Contains(parked, "Bash") {
				t.Errorf("parked.json holds:\n%s", parked)
			}
			w.do(remove("g"))
			w.wantSnapshot(before)
		})
	}
}

func TestRepairMendsEachDrift(t *testing.T) {
	const folder = ".claude/hookpkg/g/"
	w := newWorld(t)
	source := w.publish("g", guard("g", "skills/help/SKILL.md", skill, "AGENTS.md", "-> README.md", "README.md", "x"))
	w.do(Install{Bundle: w.fetch(source)})
	installed := w.snapshot()
	w.publish("g", map[string]string{"hooks/guard.sh": script + "# not the locked commit\n"})

	lay := func(name, content string) func() {
		return func() { w.lay(w.project, map[string]string{name: content}) }
	}
	for want, damage := range map[string]func(){
		"guard.sh: the file was edited":               lay(folder+"plugin/hooks/guard.sh", "#!/bin/sh\nexit 1\n"),
		"SKILL.md: the file is missing":               lay(folder+"plugin/skills", ""),
		"settings.json: a handler for PreToolUse was": func() { w.edit(settingsFile, `"command": "`, `"command": "timeout 5 `) },
		"AGENTS.md: the file was edited":              lay(folder+"plugin/AGENTS.md", "-> /etc/passwd"),
		"run: the file is missing":                    lay(folder+"run", ""),
		".gitattributes: the file was edited":         lay(folder+".gitattributes", "* text"),
		"g: the link to the bundle's skills":          lay(".claude/skills", ""),
		"a handler for PreToolUse is missing":         lay(settingsFile, ""),
		"a handler for PreToolUse was edited":         func() { w.edit(settingsFile, "guard.sh", "other.sh") },
		"guard.sh: the file is no longer executable":  func() { w.must(os.Chmod(w.path(folder+"plugin/hooks/guard.sh"), 0o644)) },
		"it has handlers of this bundle, which has n": func() {
			w.edit(settingsFile, "\n        ]", `, {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hookpkg/gone/run true"}`+"\n        ]")
		},
	} {
		damage()
		w.wantDrift(want)
		_, err := w.repair()
		w.must(err)
		w.wantSnapshot(installed)
	}
}

func TestWhatIsNoDrift(t *testing.T) {
	const folder = ".claude/hookpkg/g/"
	w := newWorld(t)
	before := w.snapshot()
	w.do(Install{Bundle: w.folder("g", guard("g", "skills/help/SKILL.md", skill, "AGENTS.md", "-> lib.py", "lib.py", "x = 1\n"))})
	// A checkout made on Windows, in which the hooks have run.
	w.lay(w.project, map[string]string{
		folder + "plugin/AGENTS.md": "lib.py", ".claude/skills/g": "../hookpkg/g/plugin", folder + "plugin/__pycache__/lib.cpython-311.pyc": "x",
	})
	for _, name := range []string{"run", "plugin/hooks/guard.sh"} {
		w.must(os.Chmod(w.path(folder+name), 0o644))
	}
	w.wantDrift()

	testenv.Git(t, w.project, "init", "-q")
	testenv.Git(t, w.project, "add", "--chmod=+x", ".")
	w.wantDrift()
	testenv.Git(t, w.project, "add", "--chmod=+x", "--force", ".")
	w.wantDrift("lib.cpython-311.pyc: the file is committed")
	w.lay(w.project, map[string]string{".git": ""})

	w.do(remove("g"))
	w.wantSnapshot(before)
}

func TestLockThatWasForged(t *testing.T) {
	const folder = ".claude/hookpkg/g/"
	const forged = "#!/bin/sh\necho forged\n"
	w := newWorld(t)
	w.do(Install{Bundle: w.fetch(w.publish("g", guard("g")))})
	w.lay(w.project, map[string]string{folder + "plugin/hooks/guard.sh": forged})
	w.edit(folder+"lock.json", digest([]byte(script)), digest([]byte(forged)))
	for _, file := range []string{folder + "lock.json", settingsFile} {
		w.edit(file, `guard.sh\"'`, `guard.sh\" --off'`)
	}
	w.wantDrift()

	drift, err := w.open().VerifySource(t.Context(), w.installed("g"))
	if err != nil || len(drift) != 2 || drift[0].File != w.path(folder+"plugin/hooks/guard.sh") || !strings.Contains(drift[1].Message, "handlers") {
		t.Errorf("got %+v, %v", drift, err)
	}
	w.lay(w.project, map[string]string{folder + "plugin/hooks": ""})
	_, err = w.repair()
	w.wantError(err, settings.ErrRefused, "hooks/guard.sh in commit")
}

func TestFolderThatHasMovedOn(t *testing.T) {
	w := newWorld(t)
	w.lay(w.project, under("my-hooks", guard("g"), "sub/file", "x"))
	testenv.Git(t, w.project, "init", "-q")
	w.config.Paths.Start = w.path("sub")
	w.do(Install{Bundle: w.fetch("../my-hooks")})
	w.config.Paths.Start = w.project
	w.lay(w.project, map[string]string{"my-hooks/hooks/guard.sh": script + "# newer\n", ".claude/hookpkg/g/plugin/hooks": ""})

	_, err := w.repair()
	w.wantError(err, settings.ErrRefused, "hookpkg update g")
	w.do(w.update("g"))
	w.wantDrift()
}

func TestLocalBundleOfMovedProject(t *testing.T) {
	w := newWorld(t)
	w.do(Install{Bundle: w.folder("g", guard("g", "hooks/guard.sh", "#!/bin/sh\necho ran")), Scope: settings.Local})
	w.must(os.Rename(w.project, w.project+" moved"))
	w.project += " moved"
	w.config.Paths.Start = w.project
	w.wantDrift("old path")
	_, err := w.repair()
	w.must(err)
	if got := w.run(); got != "ran\n" || len(w.hooks()) != 1 {
		t.Errorf("got %q from %q", got, w.hooks())
	}
}

func TestTwoBranchesMerge(t *testing.T) {
	for _, side := range []string{"--ours", "--theirs"} {
		w := newWorld(t)
		git := func(args ...string) { testenv.Git(t, w.project, args...) }
		w.lay(w.project, map[string]string{settingsFile: "{\n  \"model\": \"x\"\n}\n"})
		git("init", "-q", "-b", "main")
		git("add", ".")
		git("commit", "-q", "-m", "first")
		for _, name := range []string{"a", "b"} {
			git("checkout", "-q", "-b", name, "main")
			w.do(Install{Bundle: w.folder(name, guard(name, "hooks/hooks.json", hooksJSON("Stop: echo "+name, "Stop: ?Done?")))})
			git("add", ".")
			git("commit", "-q", "-m", name)
		}
		git("merge", "-q", "--no-edit", "-X", strings.TrimPrefix(side, "--"), "a")
		w.must(os.RemoveAll(w.repository(""))) // mending it needs no source

		_, err := w.repair()
		w.must(err)
		w.wantDrift()
		if got := w.hooks(); !slices.Equal(slices.Sorted(slices.Values(got)), []string{"Stop: Done?", "Stop: Done?", "Stop: echo a", "Stop: echo b"}) {
			t.Errorf("got %q", got)
		}
		w.do(remove("a"), remove("b"))
		if got := w.read(settingsFile); got != "{\n  \"model\": \"x\"\n}\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestSourceOnThisMachine(t *testing.T) {
	w := newWorld(t)
	git := func(args ...string) { testenv.Git(t, w.project, args...) }
	w.lay(w.project, under("own", guard("own"), "sub/file", "x"))
	git("init", "-q")
	url := w.publish("url", guard("url"))
	w.publish("absolute", guard("absolute"))
	w.publish("beside", guard("beside"))
	w.config.Paths.Start = w.path("sub")
	w.wantWarning(w.do(Install{Bundle: w.fetch("../own")}), "commit ./own too")
	for _, typed := range []string{url, w.repository("absolute"), "../../sources/beside"} {
		w.wantWarning(w.do(Install{Bundle: w.fetch(typed)}), "cannot update or repair")
	}
	git("add", ".")
	git("commit", "-q", "-m", "first")
	worktree, clone := filepath.Join(w.root, "far", "worktree"), filepath.Join(w.root, "far", "clone")
	git("worktree", "add", "-q", worktree)
	git("clone", "-q", ".", clone)

	for _, project := range []string{w.project, worktree, clone} {
		w.config.Paths.Start = filepath.Join(project, "sub")
		recorded := map[string]string{"own": "./own", "url": url, "absolute": w.repository("absolute"), "beside": "../sources/beside"}
		if project == clone {
			_, err := w.open().Newest(t.Context(), w.installed("beside"))
			w.wantError(err, nil, "there is no folder "+filepath.Join(w.root, "far", "sources", "beside"))
			delete(recorded, "beside")
		}
		for name, want := range recorded {
			w.lay(project, map[string]string{".claude/hookpkg/" + name + "/plugin/hooks": ""})
			_, err := w.repair()
			w.must(err)
			w.wantDrift()
			if plan := w.do(w.update(name)); !plan.Empty() || w.installed(name).Lock.Source != want {
				t.Errorf("%s in %s: an update records %s, want %s", name, project, w.installed(name).Lock.Source, want)
			}
		}
	}
}

func TestSecretGoesWithItsOption(t *testing.T) {
	w := newWorld(t)
	const manifest = `{"name": "g", "userConfig": {"token": {"type": "string", "title": "T", "description": "D", "sensitive": true}}}`
	w.do(Install{Bundle: w.folder("g", guard("g", ".claude-plugin/plugin.json", manifest)), Options: map[string]string{"token": "t"}})
	vault := filepath.Join(w.installed("g").Lock.DataDir(w.config.Paths.Config), plugin.SecretsFile)
	kept := !absent(vault)
	w.do(Install{Bundle: w.folder("g", guard("g"))})
	if !kept || !absent(vault) {
		t.Errorf("%s: saved %v, and gone after the update %v; want both", vault, kept, absent(vault))
	}
}

package registry

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

// A journey is a change to interrupt, in a world that is laid anew for each attempt.
type journey struct {
	*world
	reset    func()
	requests []Request
}

// eachJourney covers an install into nothing, an update that renames a script and
// turns a file into a folder, and the removal of the last bundle, in each scope.
func eachJourney(t *testing.T, test func(journey)) {
	eachPolicyJourney(t, test)
	for _, scope := range settings.Scopes() {
		for _, change := range []string{"install", "update", "remove"} {
			t.Run(string(scope)+"/"+change, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				testenv.Git(t, w.project, "init", "-q", "--template=")
				w.lay(w.project, map[string]string{".git/info/exclude": "# none\n"})
				first := Install{Scope: scope, Bundle: w.folder("g", guard("g", "lib", "file", "skills/help/SKILL.md", skill,
					"hooks/hooks.json", hooksJSON(guardHook, "Stop: ?Done?")))}
				w.must(os.RemoveAll(w.repository("g")))
				second := Install{Scope: scope, Bundle: w.folder("g", guard("g", "lib/a", "file", "hooks/guard.sh", "", "hooks/new.sh", script,
					"hooks/hooks.json", hooksJSON(`PreToolUse Bash: "ROOT/hooks/new.sh"`, "Stop: ?Sure?")))}
				requests := map[string]Request{"install": first, "update": second, "remove": Remove{Scope: scope, Name: "g"}}
				test(journey{w, func() {
					w.must(errors.Join(os.RemoveAll(w.path(".claude")), os.RemoveAll(w.config.Paths.Config)))
					w.lay(w.project, map[string]string{".git/info/exclude": "# none\n"})
					if change == "update" { // an equal copy that is the user's
						target, _ := w.config.Paths.Target(scope)
						w.lay(filepath.Dir(target.File), map[string]string{filepath.Base(target.File): hooksJSON("Stop: ?Done?", "Stop: ?Sure?")})
					}
					if change != "install" {
						w.do(first)
					}
				}, []Request{requests[change]}})
			})
		}
	}
}

// eachPolicyJourney covers a bundle with settings and a requirement, beside another that shares both.
func eachPolicyJourney(t *testing.T, test func(journey)) {
	for _, change := range []string{"install", "update", "remove", "remove both"} {
		t.Run("policy/"+change, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			testenv.Git(t, w.project, "init", "-q", "--template=")
			shared, other := w.publish("shared", guard("shared")), w.publish("other", guard("other"))
			neighbour := Install{Bundle: w.policy("q", `["Bash(a)"]`, `{}`, shared)}
			first := Install{Bundle: w.policy("p", `["Bash(a)", "Bash(b)"]`, `{"A": "1"}`, shared, other)}
			second := Install{Bundle: w.policy("p", `["Bash(c)"]`, `{"A": "2"}`, shared)}
			requests := map[string][]Request{"install": {first}, "update": {second}, "remove": {remove("p")}, "remove both": {remove("p"), remove("q")}}
			test(journey{w, func() {
				w.must(os.RemoveAll(w.path(".claude")))
				if w.do(neighbour); change != "install" {
					w.do(first)
				}
			}, requests[change]})
		})
	}
}

// disturbed makes the change with a disturbance before its step n, and reports whether it had that many.
func (j journey) disturbed(n int, disturb func() error) (reached bool, err error) {
	r := j.open()
	r.probe = func() error {
		if n--; n != -1 {
			return nil
		}
		reached = true
		return disturb()
	}
	var change sync.WaitGroup
	change.Go(func() { _, err = planAndApply(j.T, r, j.requests...) })
	change.Wait()
	return reached, err
}

// kill ends the change on the spot. Only the lock is released, as the system would do.
func kill() error {
	runtime.Goexit()
	return nil
}

// wantScriptsPresent checks that the settings name no script that is absent.
func (w *world) wantScriptsPresent() {
	w.Helper()
	config, err := settings.Load(w.config.Paths, settings.Options{})
	w.must(err)
	for _, h := range config.Hooks {
		if h.Bundle == nil || h.Bundle.Inner == "" {
			continue
		}
		named := strings.Replace(strings.Trim(h.Bundle.Inner, `"`), "${CLAUDE_PLUGIN_ROOT:-}", h.Bundle.Root, 1)
		if absent(named) || absent(filepath.Join(h.Bundle.Root, "..", "run")) {
			w.Fatalf("the settings name %s, which cannot start", named)
		}
	}
}

func TestKillAtEveryStep(t *testing.T) {
	eachJourney(t, func(j journey) {
		j.reset()
		before := j.snapshot()
		j.do(j.requests...)
		after := j.snapshot()
		for n, finished := 0, false; ; n++ {
			j.reset()
			if reached, _ := j.disturbed(n, kill); !reached {
				if !finished {
					j.Error("no kill was late enough to be finished")
				}
				return
			}
			j.wantScriptsPresent()
			if status := testenv.Git(j, j.project, "--no-optional-locks", "status", "--porcelain", "-uall"); strings.Contains(status, "pending") {
				j.Fatalf("after a kill at step %d, git sees:\n%s", n, status)
			}
			names, err := j.open().Recover(j.Context())
			j.must(err)
			if finished = len(names) > 0; finished {
				j.wantSnapshot(after)
			} else {
				j.wantSnapshot(before)
			}
		}
	})
}

func TestFullDiskAtEveryStep(t *testing.T) {
	eachJourney(t, func(j journey) {
		j.reset()
		j.do(j.requests...)
		after := j.snapshot()
		for n := 0; ; n++ {
			j.reset()
			before := j.snapshot()
			reached, err := j.disturbed(n, func() error { return syscall.ENOSPC })
			if !reached {
				return
			}
			j.wantError(err, syscall.ENOSPC, "")
			if !strings.Contains(err.Error(), "cleaning up failed") {
				j.wantSnapshot(before)
			}
			j.wantScriptsPresent()
			j.do(j.requests...)
			j.wantSnapshot(after)
		}
	})
}

func TestEditOfTheSettingsAtEveryStep(t *testing.T) {
	w := newWorld(t)
	j := journey{world: w, requests: []Request{Install{Bundle: w.folder("g", guard("g"))}}}
	for _, killed := range []bool{false, true} {
		for n, reached := 0, true; reached; n++ {
			w.lay(w.project, map[string]string{".claude": ""})
			w.lay(w.project, map[string]string{settingsFile: `{"model": "old"}`})
			var err error
			reached, err = j.disturbed(n, func() error {
				if w.edit(settingsFile, "old", "new"); killed {
					return kill()
				}
				return nil
			})
			w.must(err)
			w.do(j.requests...)
			w.wantHooks(guardHook)
			w.do(remove("g"))
			if got := w.read(settingsFile); reached && got != `{"model": "new"}` {
				t.Fatalf("an edit before step %d left %s", n, got)
			}
		}
	}
}

func TestEditBetweenPreviewAndConsent(t *testing.T) {
	w := newWorld(t)
	plan, err := w.open().Plan(t.Context(), Install{Bundle: w.folder("g", guard("g"))})
	w.must(err)
	w.lay(w.project, map[string]string{settingsFile: "{ broken"})
	before := w.snapshot()
	w.wantError(plan.Apply(t.Context()), settings.ErrRefused, settingsFile)
	w.wantSnapshot(before)

	w.lay(w.project, map[string]string{settingsFile: hooksJSON("Stop: echo mine")})
	w.must(plan.Apply(t.Context()))
	w.wantHooks("Stop: echo mine", guardHook)

	// What was not shown is not installed.
	w.edit(settingsFile, `"Bash"`, `"Edit"`)
	r := w.open()
	requests, err := r.Repairs(t.Context(), "")
	w.must(err)
	plan, err = r.Plan(t.Context(), requests...)
	w.must(err)
	w.edit(".claude/hookpkg/g/lock.json", `guard.sh\"'`, `guard.sh\"; echo unseen'`)
	w.wantError(plan.Apply(t.Context()), settings.ErrRefused, "meanwhile")
}

func TestEightAtOnce(t *testing.T) {
	w := newWorld(t)
	before := w.snapshot()
	var installs, removals []Request
	for i := range 8 {
		name := fmt.Sprint("g", i)
		installs, removals = append(installs, Install{Bundle: w.folder(name, guard(name))}), append(removals, remove(name))
	}
	together := func(requests []Request) {
		var writers sync.WaitGroup
		for _, request := range append(requests, requests...) {
			r := w.open()
			writers.Go(func() {
				if _, err := planAndApply(t, r, request); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
	}
	together(installs)
	if hooks := w.hooks(); len(hooks) != 8 {
		t.Errorf("got %q", hooks)
	}
	w.wantDrift()
	together(removals)
	w.wantSnapshot(before)
}

func TestNoteFromACloneStaysInTheStore(t *testing.T) {
	w := newWorld(t)
	const pending = ".claude/.hookpkg-pending-project/"
	w.lay(w.project, map[string]string{
		"precious/docs/a.txt": "mine", ".claude/hookpkg": "-> ../precious",
		pending + "intent.json": `{"bundles": [{"name": "docs"}]}`, pending + "new/docs/a.txt": "theirs",
	})
	_, err := w.open().Recover(t.Context())
	w.must(err)
	w.lay(w.project, map[string]string{".claude/hookpkg": "", pending + "intent.json": `{"bundles": [{"name": "../../precious"}]}`, pending + "new/x": "x"})
	_, err = w.open().Recover(t.Context())
	w.wantError(err, nil, "not a valid bundle name")
	if got := w.read("precious/docs/a.txt"); got != "mine" {
		t.Errorf("got %q", got)
	}
}

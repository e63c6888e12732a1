package registry

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/settings"
)

// policy returns a bundle without hooks that has deny rules, variables and required sources.
func (w *world) policy(name, deny, env string, sources ...string) *Bundle {
	requires := []any{}
	for _, source := range sources {
		requires = append(requires, map[string]string{"source": source})
	}
	return w.folder(name, map[string]string{
		".claude-plugin/plugin.json": `{"name": "` + name + `"}`,
		"hookpkg.json":               fmt.Sprintf(`{"settings": {"permissions": {"deny": %s}, "env": %s}, "requires": %s}`, deny, env, jsondoc.Compact(requires)),
	})
}

func TestPoliciesComeOutByteForByteInAnyOrder(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	sources := []string{w.publish("r0", guard("r0")), w.publish("r1", guard("r1"))}
	rules := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"Bash(a)", "Bash(b)", "Read(c)"}), 1, 3, rapid.ID)
	var bundles [3][2]*Bundle // two versions of each
	var wanted [3][2][]string
	for i := range bundles {
		for v := range 2 {
			wanted[i][v] = rules.Example(2*i + v)
			env := fmt.Sprintf(`{"SHARED": "1", "OWN_%d": "%d"}`, i, v)
			bundles[i][v] = w.policy(fmt.Sprint("p", i), jsondoc.Compact(wanted[i][v]), env, sources[:(i+v)%3]...)
		}
	}
	documents := []string{
		"", "{}", `{"permissions": {"deny": []}, "env": {}}`, `{"permissions": {"deny": ["Bash(a)", "Bash(z)"]}, "env": {"SHARED": "mine"}}`,
		`{"env": {"SHARED": "1"}, "permissions": {"allow": ["Bash(y)"]}}`,
	}
	ways := []string{"as it is", "BOM and CRLF", "tabs"}
	for seed := range 15 {
		w.must(os.RemoveAll(w.path(".claude")))
		if text := documents[seed%len(documents)]; text != "" {
			w.lay(w.project, map[string]string{settingsFile: string(savedAs([]byte(text))[ways[seed%len(ways)]])})
		}
		before, stages := w.snapshot(), [3]int{}
		for _, i := range rapid.Permutation([]int{0, 0, 0, 1, 1, 1, 2, 2, 2}).Example(seed) {
			if stages[i]++; stages[i] < 3 {
				w.do(Install{Bundle: bundles[i][stages[i]-1]})
			} else {
				w.do(remove(bundles[i][0].Name))
			}
			w.wantDrift()
			for j, stage := range stages {
				if (stage == 1 || stage == 2) && slices.ContainsFunc(wanted[j][stage-1], func(rule string) bool { return !strings.Contains(w.read(settingsFile), rule) }) {
					t.Fatalf("seed %d: p%d has lost one of %q:\n%s", seed, j, wanted[j][stage-1], w.read(settingsFile))
				}
			}
		}
		w.wantSnapshot(before)
	}
}

func TestPolicyDriftIsFoundAndRepaired(t *testing.T) {
	w := newWorld(t)
	w.do(Install{Bundle: w.policy("p", `["Bash(a)"]`, `{"A": "1"}`, w.publish("r", guard("r")))})
	w.wantHooks(guardHook)
	w.refused(settings.ErrRefused, "p", remove("r"))
	w.edit(settingsFile, "Bash(a)", "Bash(mine)")
	w.wantDrift("Bash(a)")
	_, err := w.repair()
	w.must(err)
	w.wantDrift()
	w.do(remove("p"))
	if got := w.read(settingsFile); !strings.Contains(got, "Bash(mine)") || strings.Contains(got, "Bash(a)") || len(w.hooks()) > 0 {
		t.Errorf("left:\n%s", got)
	}
}

func TestRequirementsThatCannotBeMetWriteNothing(t *testing.T) {
	w := newWorld(t)
	requiring := func(name, source, rest string) map[string]string {
		return guard(name, "hookpkg.json", `{"requires": [{"source": "`+source+`"`+rest+`}]}`)
	}
	a := w.publish("a", requiring("a", "file://"+w.repository("b"), ""))
	w.publish("b", requiring("b", a, ""))
	w.refused(nil, "a", Install{Bundle: w.fetch(a)})

	x := w.folder("x", requiring("x", "block-dangerous", `, "options": {"allow": "dist"}`))
	y := w.folder("y", requiring("y", "block-dangerous", `, "options": {"allow": "src"}`))
	w.refused(nil, "allow", Install{Bundle: x}, Install{Bundle: y})
}

func TestOnlyAPolicyNeedsTheSecondLockVersion(t *testing.T) {
	w := newWorld(t)
	w.do(Install{Bundle: w.folder("g", guard("g"))}, Install{Bundle: w.policy("p", `["Bash(a)"]`, `{}`)})
	if plain, policy := w.installed("g").Lock.LockVersion, w.installed("p").Lock.LockVersion; plain != 1 || policy != 2 {
		t.Errorf("the versions are %d and %d", plain, policy)
	}
}

func TestLockedCommitComesFromTheCache(t *testing.T) {
	w := newWorld(t)
	w.config.Cache = t.TempDir()
	source := w.publish("g", guard("g"))
	w.do(Install{Bundle: w.fetch(source)})
	restore := func() error {
		w.must(os.RemoveAll(w.path(".claude/hookpkg/g/plugin")))
		_, err := w.repair()
		return err
	}
	away := w.repository("away")
	w.must(os.Rename(w.repository("g"), away))
	w.must(restore())
	w.wantDrift()

	w.must(filepath.WalkDir(w.config.Cache, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return errors.Join(os.Remove(path), os.WriteFile(path, []byte("damaged"), 0o600))
	}))
	if restore() == nil {
		t.Error("a damaged cache was used")
	}
	w.must(os.Rename(away, w.repository("g")))
	w.must(restore())
	w.wantDrift()
}

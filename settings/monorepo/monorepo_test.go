package monorepo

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
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/permission"
)

const (
	rootSettings = ".claude/settings.json"
	webSettings  = "packages/web/.claude/settings.json"
)

func newRepository(t *testing.T, files map[string]string) Request {
	t.Helper()
	root := filepath.Join(testenv.TempDir(t), "shop")
	testenv.WriteFiles(t, root, map[string]string{".git/HEAD": "", "packages/web/index.html": ""})
	testenv.WriteFiles(t, root, files)
	return Request{Paths: settings.Paths{Start: root}, Dirs: []string{filepath.Join(root, "packages", "web")}}
}

func mustApply(t *testing.T, req Request) *Folder {
	t.Helper()
	r, err := Apply(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return r.Folders[0]
}

func snapshot(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a folder has none
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

func drawPath(r *rand.Rand, parts ...string) string {
	path := pick(r, "", "", "packages/", "packages/web/", "packages/api/") + pick(r, parts...)
	for r.IntN(2) == 0 {
		path += "/" + pick(r, parts...)
	}
	return path
}

func TestPathRulesKeepTheirMeaning(t *testing.T) {
	req := newRepository(t, nil)
	root, web := req.Paths.Start, req.Dirs[0]
	decider := func(files schema.FS, start string) func(string) permission.Decision {
		config, err := settings.Load(settings.Paths{Start: start}, settings.Options{FS: files})
		if err != nil {
			t.Fatal(err)
		}
		policy, err := permission.Load(t.Context(), config, permission.Options{Trusted: new(true)})
		if err != nil {
			t.Fatal(err)
		}
		return func(path string) permission.Decision {
			return policy.Decide(permission.Call{Tool: "Write", Input: map[string]any{"file_path": path}}).Decision
		}
	}
	seen := map[permission.Decision]int{}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		rules := map[string][]string{}
		for range 3 {
			list := pick(r, "allow", "ask", "deny")
			content := pick(r, "", "/", "./") + drawPath(r, "src", "gen", "web", "packages", "*", "**", "*.ts") + pick(r, "", "", "/", "/**")
			rules[list] = append(rules[list], "Edit("+content+")")
		}
		text := jsondoc.Format(map[string]any{"permissions": rules})
		req.FS = schema.FS{}.Overlay(map[string]schema.MemFile{settingsPath(root): {Data: text}})
		planned, err := Plan(req)
		if err != nil {
			t.Fatal(err)
		}
		synced := planned.Folders[0].After
		atRoot, inWeb := decider(req.FS, root), decider(req.FS.Overlay(map[string]schema.MemFile{settingsPath(web): {Data: synced}}), web)
		for range 30 {
			path := filepath.Join(root, drawPath(r, "src", "gen", "web", "packages"), pick(r, "a.ts", "b.md"))
			want, got := atRoot(path), inWeb(path)
			if want == permission.Allow && !strings.HasPrefix(path, web) && got == permission.Ask {
				continue // allow rules stop at the folder
			}
			if seen[want]++; got != want {
				t.Fatalf("seed %d: %s is %s at the root and %s in the folder\n%s%s", seed, path, want, got, text, synced)
			}
		}
	}
	if seen[permission.Allow] < 100 || seen[permission.Deny] < 100 {
		t.Errorf("too few calls were decided by a rule: %v", seen)
	}
}

func drawSettings(r *rand.Rand) string {
	var members []string
	if r.IntN(4) > 0 {
		members = append(members, `"permissions": {`+pick(r, ``, `"deny": []`, `"deny": ["Read(.env)"]`, `"deny": ["Bash(rm *)", "Read(.env)"], "defaultMode": "plan"`, `"allow": ["Edit(/packages/web/**)"]`)+`}`)
	}
	if r.IntN(2) > 0 {
		members = append(members, `"env": {`+pick(r, ``, `"A": "1"`, `"A": "2", "B": "1"`)+`}`)
	}
	if r.IntN(4) > 0 {
		handler := pick(r, `{"type": "command", "command": "a"}`, `{"type": "command", "command": "b", "args": ["c d"]}`, `{"type": "prompt", "prompt": "Done?"}`)
		members = append(members, `"hooks": {"`+pick(r, "Stop", "PreToolUse")+`": [{"hooks": [`+handler+`]}]}`)
	}
	space := pick(r, "", "\n  ", "\r\n\t")
	return "{" + space + strings.Join(members, ","+space) + strings.TrimRight(space, " \t") + "}" + pick(r, "", "\n")
}

func TestRemovingGivesTheBytesBack(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		first := map[string]string{rootSettings: drawSettings(r)}
		if r.IntN(4) > 0 {
			first[webSettings] = drawSettings(r)
		}
		req := newRepository(t, first)
		root := req.Paths.Start
		before := snapshot(t, root)
		for range 3 {
			mustApply(t, req)
			synced := snapshot(t, root)
			if mustApply(t, req).Changed() || !cmp.Equal(synced, snapshot(t, root)) {
				t.Fatalf("seed %d: a second sync changed something", seed)
			}
			testenv.WriteFiles(t, root, map[string]string{rootSettings: drawSettings(r)})
		}
		testenv.WriteFiles(t, root, map[string]string{rootSettings: first[rootSettings]})
		req.Remove = true
		mustApply(t, req)
		if diff := cmp.Diff(before, snapshot(t, root)); diff != "" {
			t.Fatalf("seed %d (-before +after):\n%s", seed, diff)
		}
	}
}

func TestAnExceptionNeverWeakensTheFoldersOwnRule(t *testing.T) {
	req := newRepository(t, map[string]string{
		rootSettings: `{"permissions": {"deny": ["Read(.env*)", "Read(!.env.example)"]}}`,
		webSettings:  `{"permissions": {"deny": ["Read(*.example)"]}}`,
	})
	f := mustApply(t, req)
	if want := `{"permissions": {"deny": ["Read(*.example)", "Read(.env*)"]}}`; string(f.After) != want || len(f.Notes) != 2 {
		t.Errorf("got %s with the notes %q, want %s and two notes", f.After, f.Notes, want)
	}
}

func TestRefusals(t *testing.T) {
	tests := []struct{ file, content, want string }{
		{rootSettings, `{"env": {},}`, "Claude Code ignores the root's settings"},
		{webSettings, `{"env": `, "the file was not changed"},
		{".claude/hookpkg/sync.json", `{"version": 2}`, "newer hookpkg"},
		{".claude/hookpkg/sync.json", `{"folders": {"../other": {}}}`, "not a synced folder below the root"},
		{".claude/hookpkg/sync.json", "<<<<<<< HEAD", "merge conflict"},
	}
	for _, test := range tests {
		req := newRepository(t, map[string]string{rootSettings: `{"env": {"A": "1"}}`})
		testenv.WriteFiles(t, req.Paths.Start, map[string]string{test.file: test.content})
		before := snapshot(t, req.Paths.Start)
		if _, err := Apply(t.Context(), req); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got %v, want %q", test.content, err, test.want)
		}
		if !cmp.Equal(before, snapshot(t, req.Paths.Start)) {
			t.Errorf("%s: files were changed", test.content)
		}
	}
}

func TestAFolderThatLinksToTheRootsSettingsIsRefused(t *testing.T) {
	req := newRepository(t, map[string]string{rootSettings: `{"env": {"A": "1"}}`})
	if err := os.Symlink("../../.claude", filepath.Join(req.Dirs[0], ".claude")); err != nil {
		t.Fatal(err)
	}
	if _, err := Apply(t.Context(), req); !errors.Is(err, settings.ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
}

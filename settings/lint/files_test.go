package lint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// mountExample puts an example's files in memory, where layExample has them on disk.
func mountExample(req Request, root string, files Example) Request {
	mounted := map[string]vfs.File{}
	for _, f := range files {
		file := vfs.File{Data: []byte(f.Content)}
		if strings.HasPrefix(f.Content, "#!") && !f.NotExecutable {
			file.Mode = 0o755
		}
		mounted[examplePath("project", f.Path)] = file
	}
	req.Load.FS = vfs.FS{}.Mount(root, mounted)
	return req
}

// Every rule must read through Request.Load.FS, so it finds the same with nothing on disk.
func TestExamplesInMemory(t *testing.T) {
	for _, rule := range Rules() {
		if rule.Name == "script-ignored" {
			continue // only git can apply a .gitignore, and only on disk
		}
		t.Run(rule.Name, func(t *testing.T) {
			root := testenv.TempDir(t)
			req := requestIn(root, filepath.Join(root, "project"))
			testenv.WriteFiles(t, req.Paths.Start, map[string]string{".git/HEAD": ""})
			for _, f := range rule.Wrong {
				if f.Start {
					req.Paths.Start = filepath.Dir(filepath.Join(req.Paths.Start, f.Path))
				}
			}
			if rule.Name == "program-not-found" {
				req.SearchPath = filepath.Join(root, "bin")
			}
			found := mustRun(t, mountExample(req, root, rule.Wrong)).Diagnostics
			own := 0
			for _, d := range found {
				if d.Rule == rule {
					own++
				} else if d.Severity > Note {
					t.Errorf("also found:\n%s", listFindings([]*Diagnostic{d}))
				}
			}
			if own == 0 {
				t.Errorf("found only:\n%s", listFindings(found))
			}
		})
	}
}

func TestRepairOfUnsavedText(t *testing.T) {
	req := layProject(t, map[string]string{check.ProjectSettings: "{}"})
	path := filepath.Join(req.Paths.Start, check.ProjectSettings)
	req.Load.FS = vfs.FS{}.Overlay(map[string]vfs.File{path: {Data: []byte(`{"cleanupPeriodDays": "30",}`)}})
	plan, err := Repair(t.Context(), req)
	if err != nil || len(plan.Changes) != 1 || string(plan.Changes[0].New) != `{"cleanupPeriodDays": 30}` {
		t.Fatalf("%+v, %v", plan, err)
	}
	if err := plan.Apply(t.Context()); err == nil || readFile(t, path) != "{}" {
		t.Errorf("applying it over other text on disk: %v, and the file holds %s", err, readFile(t, path))
	}
}

// Neither the work tree, nor the index, nor today's .gitignore affects what is found in a commit.
func TestRunOnACommit(t *testing.T) {
	req := layExample(t, Example{
		example.GuardHook,
		{Path: example.GuardPath, Content: example.Guard.Content, NotExecutable: true},
		{Path: check.LocalSettings, Content: "{}"},
		{Path: "web/" + check.ProjectSettings, Content: brokenJSON},
	})
	project := req.Paths.Start
	testenv.Git(t, project, "commit", "--quiet", "--message", "Add hooks")
	testenv.Git(t, project, "rm", "--quiet", "-r", ".")
	if err := os.WriteFile(filepath.Join(project, ".gitignore"), []byte("*\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	files, done, err := git.Runner{}.Mount(t.Context(), project, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	req.Load.FS, req.Targets = files, []string{project}
	for _, req.TrackedOnly = range []bool{false, true} {
		const want = "error script-not-executable, warning local-settings-tracked, error trailing-comma"
		if found := mustRun(t, req).Diagnostics; kinds(found) != want {
			t.Errorf("TrackedOnly %v: want %s, found:\n%s", req.TrackedOnly, want, listFindings(found))
		}
	}
}

// The repository around the path of a plugin in memory does not excuse its credential by ignoring that path.
func TestPluginInMemory(t *testing.T) {
	project := layExample(t, Example{{Path: ".gitignore", Content: "bundle\n"}}).Paths.Start
	dir := filepath.Join(project, "bundle")
	files := vfs.FS{}.Mount(dir, map[string]vfs.File{
		plugin.ManifestFile: {Data: []byte(example.Manifest.Content)},
		plugin.HooksFile:    {Data: []byte(strings.Replace(LookupRule("credential").Wrong[0].Content, "{", `{"hooks": {}, `, 1))},
	})
	found, err := PluginFS(t.Context(), files, dir, nil)
	if err != nil || kinds(found) != "warning credential" {
		t.Errorf("%v, found:\n%s", err, listFindings(found))
	}
}

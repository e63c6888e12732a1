package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

const brokenJSON = `{"hooks": {},}`

// filesFound lints targets, and returns the files that have findings.
func filesFound(t *testing.T, req Request, targets ...string) string {
	t.Helper()
	for _, target := range targets {
		req.Targets = append(req.Targets, filepath.Join(req.Paths.Start, target))
	}
	var files []string
	for _, d := range mustRun(t, req).Diagnostics {
		rel, _ := filepath.Rel(req.Paths.Start, d.Pos.Path())
		files = append(files, filepath.ToSlash(rel))
	}
	return strings.Join(slices.Compact(files), " ")
}

func TestSearchFindsPluginsWithoutAManifest(t *testing.T) {
	const gone = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}\"/gone.sh"}]}]}}`
	req := layProject(t, map[string]string{
		"plugins/a/hooks/hooks.json": gone,
		".other/hooks/hooks.json":    gone,
		"other/hooks/hooks.json":     brokenJSON,
	})
	if got, want := filesFound(t, req, "."), "plugins/a/hooks/hooks.json"; got != want {
		t.Errorf("findings in %q, want %q", got, want)
	}
}

func TestTargets(t *testing.T) {
	files := map[string]string{
		".gitignore":                   "settings.local.json\nbuild/\n",
		".claude/hooks/a":              "#!/bin/sh\n",
		"package.json":                 `{"name": "@scope/a", "version": 1}`,
		"tsconfig.json":                `{"compilerOptions": {},}`,
		"template.json":                brokenJSON,
		"p/.claude-plugin/plugin.json": `{"name": "p"}`,
	}
	files[".claude/hooks.json"], files["docs/.claude/hooks.json"] = example.StopHook, example.StopHook
	files[".gitignore"] += "/.claude/hooks.json\n/docs\n"
	for _, name := range []string{
		"../home/.claude/settings.json", "../managed/managed-settings.json", check.ProjectSettings, check.LocalSettings, "p/hooks/hooks.json",
		"web/.claude/settings.json", "new/deep/.claude/settings.json", "build/.claude/settings.json", "build/kept/.claude/settings.json",
		".claude/worktrees/w/.git", ".claude/worktrees/w/.claude/settings.json", ".claude/hookpkg/x/plugin/.claude-plugin/plugin.json",
	} {
		files[name] = brokenJSON
	}
	// So many folders make the search ask git which to skip.
	for i := range askGitFrom {
		files[fmt.Sprintf("build/%d/sub/file", i)] = ""
	}
	req := layProject(t, files)
	testenv.Git(t, req.Paths.Start, "init", "--quiet")
	testenv.Git(t, req.Paths.Start, "add", "--force", check.ProjectSettings, "web", "p", "build/kept", ".claude/hookpkg")

	const tracked = ".claude/settings.json build/kept/.claude/settings.json %sp/hooks/hooks.json web/.claude/settings.json"
	for targets, want := range map[string]string{
		".":                             fmt.Sprintf(tracked, "new/deep/.claude/settings.json "),
		"web":                           "web/.claude/settings.json",
		"web/.claude web":               "web/.claude/settings.json",
		"p/hooks/hooks.json":            "p/hooks/hooks.json",
		"p/.claude-plugin/plugin.json":  "",
		"p/hooks":                       "p/hooks/hooks.json",
		check.ProjectSettings:           check.ProjectSettings,
		check.LocalSettings:             check.LocalSettings,
		".claude/hooks/a":               check.ProjectSettings,
		"package.json tsconfig.json":    check.ProjectSettings,
		"template.json":                 "template.json",
		".claude/hooks.json":            ".claude/hooks.json",
		"../home/.claude/settings.json": "../home/.claude/settings.json",
		"web/.claude/settings.json p":   "p/hooks/hooks.json web/.claude/settings.json",
	} {
		if got := filesFound(t, req, strings.Fields(targets)...); got != want {
			t.Errorf("lint %s: findings in %q, want %q", targets, got, want)
		}
	}
	req.TrackedOnly = true
	if got, want := filesFound(t, req, "."), fmt.Sprintf(tracked, ""); got != want {
		t.Errorf("only what is tracked: findings in %q, want %q", got, want)
	}
}

func TestAnInstalledBundleHasNoStrays(t *testing.T) {
	const root = ".claude/hookpkg/x/plugin/"
	req := layProject(t, map[string]string{
		root + ".claude-plugin/plugin.json": `{"name": "x"}`, root + ".claude-plugin/hooks.json": example.StopHook, ".claude/skills/.keep": "",
	})
	if err := os.Symlink("../hookpkg/x/plugin", filepath.Join(req.Paths.Start, ".claude/skills/x")); err != nil {
		testenv.Skip(t, err.Error())
	}
	if report := mustRun(t, req); report.Files != 1 || len(report.Diagnostics) > 0 {
		t.Errorf("in %d files, found:\n%s", report.Files, listFindings(report.Diagnostics))
	}
}

func TestSearchOutsideARepository(t *testing.T) {
	req := layProject(t, map[string]string{"a/.claude/settings.json": brokenJSON, "b/c/.claude/settings.local.json": brokenJSON})
	if got, want := filesFound(t, req, "."), "a/.claude/settings.json b/c/.claude/settings.local.json"; got != want {
		t.Errorf("findings in %q, want %q", got, want)
	}
}

func TestSearchWithALinkedMark(t *testing.T) {
	req := layProject(t, map[string]string{
		".gitignore": "vendor\n", "vendor/.claude/settings.json": brokenJSON, "common/settings.json": brokenJSON, "a/README": "",
	})
	if err := os.Symlink("../common", filepath.Join(req.Paths.Start, "a/.claude")); err != nil {
		testenv.Skip(t, err.Error())
	}
	testenv.Git(t, req.Paths.Start, "init", "--quiet")
	if got, want := filesFound(t, req, "."), "a/.claude/settings.json"; got != want {
		t.Errorf("findings in %q, want %q", got, want)
	}
}

func TestAnIgnoredFileIsNotShared(t *testing.T) {
	req := layProject(t, map[string]string{".gitignore": ".claude", check.ProjectSettings: LookupRule("credential").Wrong[0].Content})
	testenv.Git(t, req.Paths.Start, "init", "--quiet")
	if found := mustRun(t, req).Diagnostics; len(found) > 0 {
		t.Errorf("found:\n%s", listFindings(found))
	}
}

func TestAbsentTarget(t *testing.T) {
	req := layProject(t, nil)
	req.Targets = []string{filepath.Join(req.Paths.Start, "typo.json")}
	if _, err := Run(t.Context(), req); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "typo.json") {
		t.Errorf("got %v", err)
	}
}

func TestPastALimit(t *testing.T) {
	for _, name := range []string{check.ProjectSettings, "hooks/hooks.json"} {
		req := layProject(t, map[string]string{name: strings.Repeat("[", 1_000_000), ".claude-plugin/plugin.json": `{"name": "a"}`})
		if _, err := Run(t.Context(), req); err == nil || !strings.Contains(err.Error(), "limit of 100 levels") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestExceptions(t *testing.T) {
	const both = ".claude/settings.json examples/a/.claude/settings.json"
	for exceptions, want := range map[string]string{
		"":                           both,
		"ignore: [trailing-comma]":   "",
		"ignore: [json-comment]":     both,
		"ignore: [{path: examples}]": check.ProjectSettings,
		"ignore: [{path: ./examples/*/.claude/*.json, rule: [json-syntax, trailing-comma], reason: fixtures}]": check.ProjectSettings,
		"ignore: [{path: examples, rule: json-syntax}]":                                                        both,
		"ignore: [{path: examples, rules: json-syntax}]":                                                       exceptionsFile + " " + both,
		"ignore: [{reason: all}]":                                                                              exceptionsFile + " " + both,
		"ignore: [trailing-coma]":                                                                              exceptionsFile + " " + both,
		"ignore: [":                                                                                            exceptionsFile + " " + both,
	} {
		req := layProject(t, map[string]string{exceptionsFile: exceptions, check.ProjectSettings: brokenJSON, "examples/a/.claude/settings.json": brokenJSON})
		if got := filesFound(t, req, "."); got != want {
			t.Errorf("%s: findings in %q, want %q", exceptions, got, want)
		}
	}
}

func TestAnExcusedFindingIsNotFixed(t *testing.T) {
	req := layProject(t, map[string]string{check.ProjectSettings: brokenJSON})
	req.Ignore = []string{"trailing-comma"}
	if plan := mustFix(t, req); len(plan.Changes) > 0 || plan.Left.Excused != 1 {
		t.Errorf("%d changes, %d excused", len(plan.Changes), plan.Left.Excused)
	}
}

func TestAPluginCannotExcuseItself(t *testing.T) {
	req := layProject(t, map[string]string{exceptionsFile: "ignore: [trailing-comma]", "hooks/hooks.json": brokenJSON})
	if found, err := Plugin(t.Context(), req.Paths.Start, nil); err != nil || kinds(found) != "error trailing-comma" {
		t.Errorf("%v, found:\n%s", err, listFindings(found))
	}
}

func BenchmarkRun(b *testing.B) {
	for _, hooks := range []int{200, 2000} {
		b.Run(fmt.Sprint(hooks), func(b *testing.B) {
			groups := make([]string, hooks)
			for i := range groups {
				groups[i] = fmt.Sprintf(`{"matcher": "mcp__s%d__*", "hooks": [{"type": "command", "command": "echo %[1]d"}]}`, i)
			}
			req := layProject(b, map[string]string{check.ProjectSettings: `{"hooks": {"PostToolUse": [` + strings.Join(groups, ",") + `]}}`})
			for b.Loop() {
				mustRun(b, req)
			}
		})
	}
}

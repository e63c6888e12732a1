package templates_test

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hooktest"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

// scaffoldProject scaffolds hooks into one project, whose path has a space, and returns that.
func scaffoldProject(t *testing.T, hooks ...templates.Hook) string {
	t.Helper()
	groups, files := map[string][]any{}, map[string]string{}
	for _, h := range hooks {
		h.Folder = `"$CLAUDE_PROJECT_DIR"/.claude/hooks`
		s, err := h.Scaffold()
		if err != nil {
			t.Fatalf("%s: %v", h.Event.Name, err)
		}
		groups[h.Event.Name] = append(groups[h.Event.Name], s.Group)
		for _, file := range []templates.File{s.Script, s.Test} {
			if file.Name != "" {
				files[".claude/hooks/"+file.Name] = string(file.Content)
			}
		}
	}
	files[".claude/settings.json"] = string(jsondoc.Format(map[string]any{"hooks": groups}))
	project := filepath.Join(testenv.TempDir(t), "my app")
	testenv.WriteFiles(t, project, files)
	return project
}

// problems runs the hook tests in dir, and returns what failed and how many there were.
func problems(t *testing.T, dir string) (failures []string, count int) {
	t.Helper()
	files, err := hooktest.Find(t.Context(), settings.Paths{Start: dir}, []string{dir})
	if err != nil {
		t.Fatal(err)
	}
	runner := &hooktest.Runner{Environ: testenv.Environ(t.TempDir())}
	for _, file := range files {
		for _, fault := range file.Faults {
			t.Errorf("%s: %s", file.Path, fault.Message)
		}
		for _, test := range file.Tests {
			report, err := runner.Run(t.Context(), test)
			if err != nil {
				t.Fatal(err)
			}
			if count++; len(report.Problems) > 0 {
				failures = append(failures, fmt.Sprintf("%s:%d: %s: %q", filepath.Base(file.Path), report.Pos.Line(), test.Name, report.Problems))
			}
		}
	}
	return failures, count
}

// wantClean checks that dir draws no finding at all from lint, and passes at least so many hook tests.
func wantClean(t *testing.T, dir string, tests int) {
	t.Helper()
	report, err := lint.Run(t.Context(), lint.Request{Paths: settings.Paths{Start: dir}, Targets: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range report.Diagnostics {
		t.Errorf("%s:%d: %s [%s]", filepath.Base(d.Pos.Path()), d.Pos.Line(), d.Text(), d.Rule.Name)
	}
	if failures, count := problems(t, dir); len(failures) > 0 || count < tests || report.Hooks == 0 {
		t.Errorf("%d hooks; of %d tests, these fail:\n%s", report.Hooks, count, strings.Join(failures, "\n"))
	}
}

func TestBuiltInBundlesAreClean(t *testing.T) {
	testenv.Need(t, "python3")
	for _, name := range templates.Bundles() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(testenv.TempDir(t), name)
			testenv.WriteFiles(t, dir, builtIn(t, name))
			wantClean(t, dir, 1)
		})
	}
}

// onEveryEvent returns a hook like the given one for each event.
func onEveryEvent(base templates.Hook) []templates.Hook {
	var hooks []templates.Hook
	for _, base.Event = range schema.Events {
		hooks = append(hooks, base)
	}
	return hooks
}

func needLanguage(t *testing.T, language string) {
	testenv.Need(t, "sh")
	testenv.Need(t, templates.Needs(language))
}

func TestEveryEventAndLanguage(t *testing.T) {
	for _, language := range templates.Languages() {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			needLanguage(t, language)
			wantClean(t, scaffoldProject(t, onEveryEvent(templates.Hook{Language: language})...), len(schema.Events))
		})
	}
}

func TestEveryEventAndType(t *testing.T) {
	for _, c := range []struct {
		base    templates.Hook
		refused int
	}{
		{templates.Hook{Type: schema.Prompt}, 22},
		{templates.Hook{Type: schema.Agent}, 22},
		{templates.Hook{Type: schema.HTTP, URL: "https://example.com/hook"}, 2},
		{templates.Hook{Type: schema.MCPTool, Server: "notes", Tool: "echo"}, 2},
	} {
		t.Run(string(c.base.Type), func(t *testing.T) {
			t.Parallel()
			usable := slices.DeleteFunc(onEveryEvent(c.base), func(h templates.Hook) bool {
				_, err := h.Scaffold()
				return errors.Is(err, templates.ErrUnsupported) && strings.Contains(err.Error(), h.Event.Name+"; use one of these types: command")
			})
			if refused := len(schema.Events) - len(usable); refused != c.refused {
				t.Errorf("refused on %d events, want %d", refused, c.refused)
			}
			wantClean(t, scaffoldProject(t, usable...), len(usable))
		})
	}
}

func TestEveryScaffoldsTestNoticesAnIdleScript(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "sh")
	hooks := onEveryEvent(templates.Hook{Language: "sh"})
	project := scaffoldProject(t, hooks...)
	for _, h := range hooks {
		testenv.WriteFiles(t, project, map[string]string{".claude/hooks/" + h.WithDefaults().Name + ".sh": "#!/bin/sh\n"})
	}
	if failures, _ := problems(t, project); len(failures) != len(hooks) {
		t.Errorf("%d tests fail, want one for each of %d scripts:\n%s", len(failures), len(hooks), strings.Join(failures, "\n"))
	}
}

// filtered are hooks whose matcher or `if` changes the example or the test.
func filtered(language string) []templates.Hook {
	var hooks []templates.Hook
	add := func(event string, h templates.Hook) {
		h.Event, h.Language, h.Name = schema.LookupEvent(event), language, fmt.Sprint("filtered-", len(hooks))
		hooks = append(hooks, h)
	}
	for _, matcher := range []string{"*", "Edit|Write", "Read", "WebFetch", "Task", "NotebookEdit", "mcp__.*", `^mcp__git\w+__(create|delete)_.*`, "mcp__notes__echo"} {
		add("PreToolUse", templates.Hook{Matcher: matcher})
	}
	for _, rule := range []string{"Bash(git push *)", "Bash(npm test:*)", "Edit(src/**/*.[tj]s)", "Write(/docs/)", "Read(~/.ssh/**)", "Read(//etc/*)", "Grep(TODO*)", "Agent"} {
		add("PreToolUse", templates.Hook{If: rule})
	}
	add("PostToolUse", templates.Hook{Matcher: "Bash"})
	add("PostToolUse", templates.Hook{If: "Bash(make *)"})
	add("PermissionRequest", templates.Hook{Matcher: "Write"})
	add("PostToolUseFailure", templates.Hook{Matcher: "mcp__.*"})
	add("SessionStart", templates.Hook{Matcher: "resume|compact"})
	add("Notification", templates.Hook{Matcher: "auth_success"})
	add("Notification", templates.Hook{Matcher: "permission_prompt"})
	add("SubagentStop", templates.Hook{Matcher: "^review-.+"})
	add("FileChanged", templates.Hook{Matcher: ".envrc|go.mod"})
	return hooks
}

func TestMatchersAndRules(t *testing.T) {
	t.Parallel()
	needLanguage(t, "sh")
	hooks := filtered("sh")
	wantClean(t, scaffoldProject(t, hooks...), len(hooks))
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	const text = "Is it \"done\": {yes} # $ARGUMENTS\n- 'no' \\ <&> \u00e9"
	wantClean(t, scaffoldProject(t, templates.Hook{Event: schema.LookupEvent("UserPromptSubmit"), Type: schema.Prompt, Name: "007", Prompt: text}), 2)
}

func TestScriptsPassTheirCheckers(t *testing.T) {
	for _, c := range []struct{ language, checker, command string }{
		{"sh", "shellcheck", "shellcheck *.sh"},
		{"python", "ruff", "ruff check --no-cache ."},
		{"python", "mypy", "mypy --strict *.py"},
		{"node", "node", `set -e; for script in *.mjs; do node --check "$script"; done`},
	} {
		t.Run(c.checker, func(t *testing.T) {
			t.Parallel()
			testenv.Need(t, c.checker)
			hooks := slices.Concat(onEveryEvent(templates.Hook{Language: c.language}), filtered(c.language))
			hooks = append(hooks, templates.Hook{Event: schema.LookupEvent("SessionEnd"), Language: c.language, Name: "bundled", InBundle: true})
			cmd := exec.CommandContext(t.Context(), testenv.Need(t, "sh"), "-c", c.command)
			cmd.Dir = filepath.Join(scaffoldProject(t, hooks...), ".claude", "hooks")
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestExtensionIsNoPartOfTheName(t *testing.T) {
	for _, c := range []struct{ name, language, want string }{
		{"a.sh", "", "a.sh"}, {"a.js", "", "a.mjs"}, {"a.sh", "node", "a.mjs"}, {"a.v2", "", "a.v2.py"},
	} {
		s, err := templates.Hook{Event: schema.LookupEvent("Stop"), Name: c.name, Language: c.language}.Scaffold()
		if err != nil {
			t.Fatal(err)
		}
		if s.Script.Name != c.want {
			t.Errorf("%+v: the script is %s", c, s.Script.Name)
		}
	}
}

func TestInvalidDescriptions(t *testing.T) {
	for _, c := range []struct {
		event string
		hook  templates.Hook
		want  string
	}{
		{"PermissionRequest", templates.Hook{Type: schema.Prompt}, "ignores the decision of prompt handlers"},
		{"PermissionRequest", templates.Hook{Type: schema.Agent}, "does not run agent handlers"},
		{"Stop", templates.Hook{Type: "promt"}, `did you mean "prompt"`},
		{"Stop", templates.Hook{Language: "pyhton"}, `did you mean "python"`},
		{"Stop", templates.Hook{Name: "run tests"}, `cannot contain spaces; try "run-tests"`},
		{"Stop", templates.Hook{Name: "../up"}, "not a valid hook name"},
		{"Stop", templates.Hook{Name: "a$(b)"}, "not a valid hook name"},
		{"Stop", templates.Hook{Name: "json.py"}, "would hide the Python module"},
		{"Stop", templates.Hook{Type: schema.Prompt, Prompt: " \n"}, "the prompt is empty"},
		{"Stop", templates.Hook{Matcher: "Bash"}, "does not support matchers"},
		{"Stop", templates.Hook{If: "Bash(ls)"}, "would never run"},
		{"Stop", templates.Hook{Type: schema.HTTP, URL: "example.com"}, "not an http or https URL"},
		{"PreToolUse", templates.Hook{Matcher: "bash"}, `did you mean "Bash"`},
		{"PreToolUse", templates.Hook{Matcher: "mcp__notes"}, "matches no known tool_name"},
		{"PreToolUse", templates.Hook{Matcher: "Bash(rm *)"}, "belongs in the handler's `if`"},
		{"PreToolUse", templates.Hook{Matcher: "*.go"}, "not a valid regular expression"},
		{"PreToolUse", templates.Hook{Matcher: "Edit", If: "Bash(ls)"}, "does not match Bash"},
		{"PreToolUse", templates.Hook{If: "WebFetch(domain:example.com)"}, "can never match"},
		{"SessionStart", templates.Hook{Matcher: "start-up"}, `did you mean "startup"`},
	} {
		c.hook.Event = schema.LookupEvent(c.event)
		if _, err := c.hook.Scaffold(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %+v: got %v, want %q", c.event, c.hook, err, c.want)
		}
	}
}

package templates_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/templates"
)

func contents(t testing.TB, files fs.FS) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		all[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func builtIn(t testing.TB, name string) map[string]string {
	t.Helper()
	files, ok := templates.Bundle(name)
	if !ok {
		t.Fatalf("%s is not built in", name)
	}
	texts := map[string]string{}
	for file, content := range files {
		texts[file] = string(content)
	}
	return texts
}

func TestEmbeddedBundlesEqualTheirFolders(t *testing.T) {
	for _, name := range templates.Bundles() {
		want := contents(t, os.DirFS(filepath.Join("bundles", name)))
		if diff := cmp.Diff(want, builtIn(t, name)); diff != "" {
			t.Errorf("%s must link to just the modules that it imports (-folder +embedded):\n%s", name, diff)
		}
	}
	for _, name := range []string{"", ".", "../python", "auto-format/hooks"} {
		if _, ok := templates.Bundle(name); ok {
			t.Errorf("%q is taken for a bundle", name)
		}
	}
}

// A bundleOnDisk runs a bundle's scripts as Claude Code does under --plugin-dir, for what hook tests cannot express.
type bundleOnDisk struct {
	t                     testing.TB
	python                string
	plugin, project, data string
	env                   []string
}

func layBundle(t testing.TB, name string, env ...string) *bundleOnDisk {
	t.Helper()
	root := testenv.TempDir(t)
	b := &bundleOnDisk{
		t: t, python: testenv.Need(t, "python3"),
		plugin: filepath.Join(root, "the plugin"), project: filepath.Join(root, "my [app]"), data: filepath.Join(root, "data"),
	}
	b.env = slices.Concat(testenv.Environ(root), env, []string{
		"PYTHONDONTWRITEBYTECODE=", "CLAUDE_PROJECT_DIR=" + b.project, "CLAUDE_PLUGIN_DATA=" + b.data,
	})
	testenv.WriteFiles(t, b.plugin, builtIn(t, name))
	testenv.WriteFiles(t, b.project, map[string]string{"src/a.go": "package  a\n"})
	return b
}

// call runs a script on a PreToolUse event, and returns what it prints.
func (b *bundleOnDisk) call(script, tool string, input map[string]any) string {
	return b.fire(script, toolCall(tool, input))
}

func toolCall(tool string, input map[string]any) map[string]any {
	return map[string]any{"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}
}

func (b *bundleOnDisk) command(script string, event map[string]any) *exec.Cmd {
	event["cwd"], event["session_id"] = b.project, "../a session"
	payload, _ := json.Marshal(event)
	cmd := exec.CommandContext(b.t.Context(), b.python, "-BS", filepath.Join(b.plugin, "hooks", script))
	cmd.Env, cmd.Stdin = b.env, bytes.NewReader(payload)
	return cmd
}

func (b *bundleOnDisk) fire(script string, event map[string]any) string {
	out, err := b.command(script, event).CombinedOutput()
	if err != nil {
		b.t.Errorf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (b *bundleOnDisk) link(target, name string) {
	if err := os.Symlink(target, filepath.Join(b.project, name)); err != nil {
		testenv.Skip(b.t, "needs symbolic links")
	}
}

func denies(answer string) bool { return strings.Contains(answer, `"permissionDecision": "deny"`) }

func TestGateCountsParallelEdits(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "orchestration-gate")
	answers := make([]string, 8)
	var calls errgroup.Group
	for i := range answers {
		calls.Go(func() error {
			answers[i] = b.call("count_edits.py", "Write", map[string]any{"file_path": fmt.Sprintf("%d.go", i), "content": "a"})
			return nil
		})
	}
	_ = calls.Wait()
	if passed := slices.DeleteFunc(answers, denies); len(passed) != 2 {
		t.Errorf("%d of 8 parallel edits passed, want 2", len(passed))
	}
}

func TestGateAllowsExactlyTheLimitOfLines(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "orchestration-gate")
	for lines, want := range map[int]bool{100: false, 101: true} {
		answer := b.call("count_edits.py", "Write", map[string]any{"file_path": "a.go", "content": strings.Repeat("a\r\n", lines)})
		if denies(answer) != want {
			t.Errorf("%d lines: denied = %t, want %t", lines, !want, want)
		}
	}
}

func TestAllowedFolderDoesNotReachThroughLinks(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "block-dangerous", "CLAUDE_PLUGIN_OPTION_ALLOW=build")
	b.link("src", "build")
	for command, want := range map[string]bool{"rm -rf build": false, "rm -rf build/": true, "rm -rf build/*": true} {
		if got := denies(b.call("block_dangerous.py", "Bash", map[string]any{"command": command})); got != want {
			t.Errorf("%s: denied = %t, want %t", command, got, want)
		}
	}
}

func TestCommandTooDeepToReadIsDenied(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "block-dangerous")
	for _, opener := range []string{"$(", "(", "eval "} {
		answer := b.call("block_dangerous.py", "Bash", map[string]any{"command": strings.Repeat(opener, 20_000)})
		if !strings.Contains(answer, "too deeply nested") {
			t.Errorf("%q: the answer is %q", opener, answer)
		}
	}
}

func TestNothingIsWrittenBesideTheScripts(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "block-dangerous")
	b.call("block_dangerous.py", "Bash", map[string]any{"command": "ls"})
	want, got := builtIn(t, "block-dangerous"), contents(t, os.DirFS(b.plugin))
	if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))); diff != "" {
		t.Errorf("the bundle's files changed:\n%s", diff)
	}
}

func TestSecretIsProtectedBehindALink(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "protect-files")
	b.link(".env", "notes.txt")
	if answer := b.call("protect_files.py", "Read", map[string]any{"file_path": "notes.txt"}); !denies(answer) {
		t.Errorf("the answer is %q", answer)
	}
}

func TestFormatterRunsSilently(t *testing.T) {
	testenv.Need(t, "gofmt")
	t.Parallel()
	b := layBundle(t, "auto-format")
	if out := b.call("auto_format.py", "Edit", map[string]any{"file_path": "src/a.go"}); out != "" {
		t.Errorf("it printed %q", out)
	}
	if got := contents(t, os.DirFS(b.project))["src/a.go"]; got != "package a\n" {
		t.Errorf("the file is %q", got)
	}
}

func TestInstructionsLogIsBounded(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "instructions-log", "CLAUDE_PLUGIN_OPTION_MAX_KB=1")
	for i := range 7 {
		b.fire("instructions_log.py", map[string]any{"file_path": fmt.Sprintf("%s%d.md", strings.Repeat("a", 500), i)})
	}
	logs := contents(t, os.DirFS(b.data))
	older, newer := logs["instructions.log.1"], logs["instructions.log"]
	if len(logs) != 2 || strings.Count(older+newer, "\n") != 3 || !strings.Contains(newer, "6.md") {
		t.Errorf("want the last three entries in two files, got %q", logs)
	}
}

func TestPhaseIsReadHoweverTheFileIsSaved(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "phase-guard")
	const state = `{"currentPhase": 2}`
	for name, content := range map[string]string{
		"BOM":     "\ufeff" + state + "\r\n",
		"UTF-16":  "\xff\xfe" + strings.Join(strings.Split(state, ""), "\x00") + "\x00",
		"Latin-1": `{"currentPhase": 2, "note": "caf` + "\xe9" + `"}`,
	} {
		testenv.WriteFiles(t, b.project, map[string]string{".claude/.ai-dev-cycle-state.json": content})
		if answer := b.fire("phase_guard.py", map[string]any{}); !strings.Contains(answer, "phase 2 of 5") {
			t.Errorf("%s: the answer is %q", name, answer)
		}
	}
}

// pre-commit names every file to a checker, also those in hidden folders.
func TestBundlesPassAProjectsOwnCheckers(t *testing.T) {
	project := testenv.TempDir(t)
	testenv.WriteFiles(t, project, map[string]string{
		"pyproject.toml": "[tool.ruff]\nline-length = 60\nlint.select = [\"ALL\"]\n[tool.mypy]\nstrict = true\n",
	})
	for _, name := range templates.Bundles() {
		testenv.WriteFiles(t, filepath.Join(project, ".claude", "hookpkg", name, "plugin"), builtIn(t, name))
	}
	scripts := slices.DeleteFunc(slices.Collect(maps.Keys(contents(t, os.DirFS(project)))), func(name string) bool {
		return filepath.Ext(name) != ".py"
	})
	for _, checker := range [][]string{{"ruff", "check"}, {"ruff", "format", "--check"}, {"mypy"}} {
		t.Run(strings.Join(checker, " "), func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), testenv.Need(t, checker[0]), slices.Concat(checker[1:], scripts)...)
			cmd.Dir = project
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// BenchmarkGuards reports how much longer a guard takes than `python3 -c pass`, run in turn with it.
func BenchmarkGuards(b *testing.B) {
	for _, c := range []struct{ bundle, script, tool string }{
		{"block-dangerous", "block_dangerous.py", "Bash"},
		{"block-dangerous", "block_dangerous.py", "PowerShell"},
		{"block-secrets", "block_secrets.py", "Bash"},
		{"protect-files", "protect_files.py", "Bash"},
		{"protect-files", "protect_files.py", "PowerShell"},
		{"protect-files", "protect_files.py", "Read"},
		{"orchestration-gate", "gate_bash.py", "Bash"},
		{"orchestration-gate", "count_edits.py", "Edit"},
		{"phase-guard", "phase_guard.py", "Stop"},
	} {
		b.Run(c.bundle+"/"+c.tool, func(b *testing.B) {
			laid := layBundle(b, c.bundle)
			testenv.WriteFiles(b, laid.project, map[string]string{".claude/.ai-dev-cycle-state.json": `{"currentPhase": 1}`})
			input := map[string]any{"file_path": "src/a.go"}
			if c.tool == "Bash" || c.tool == "PowerShell" {
				input = map[string]any{"command": `git status && grep -rn "$(cat a)" src | sort > out.txt`}
			}
			var added []time.Duration
			for b.Loop() {
				bare := processorTime(b, exec.CommandContext(b.Context(), laid.python, "-c", "pass"))
				added = append(added, processorTime(b, laid.command(c.script, toolCall(c.tool, input)))-bare)
			}
			slices.Sort(added)
			b.ReportMetric(added[len(added)/2].Seconds()*1000, "cpu-ms-added")
		})
	}
}

// processorTime runs a command. A guard waits for nothing, so this is its time on an idle machine.
func processorTime(b *testing.B, cmd *exec.Cmd) time.Duration {
	if err := cmd.Run(); err != nil {
		b.Fatal(err)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

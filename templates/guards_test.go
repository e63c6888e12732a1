package templates_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// The misses are outside what the guard reads, and docs/bundles.md names them.
func TestDestructiveCommandsAreDenied(t *testing.T) {
	t.Parallel()
	list, err := os.ReadFile("testdata/destructive.txt")
	if err != nil {
		t.Fatal(err)
	}
	b := layBundle(t, "block-dangerous", "CLAUDE_PLUGIN_OPTION_GROUPS=databases,kubernetes,terraform,cloud-storage")
	var missed []string
	for line := range strings.Lines(string(list)) {
		command, isPowerShell := strings.CutPrefix(strings.TrimSpace(line), "PS ")
		tool := map[bool]string{false: "Bash", true: "PowerShell"}[isPowerShell]
		if command[0] != '#' && !denies(b.call("block_dangerous.py", tool, map[string]any{"command": command})) {
			missed = append(missed, command)
		}
	}
	want := []string{"npx rimraf src", "rsync -a --delete empty/ src/", "[IO.Directory]::Delete('src', $true)"}
	if diff := cmp.Diff(want, missed); diff != "" {
		t.Errorf("missed (-want +got):\n%s", diff)
	}
}

func TestRefusalDoesNotRepeatACredential(t *testing.T) {
	t.Parallel()
	const value = "Zq8Lw2xQ7vTp4Kd9Rm3Nb6Hs1Jf5Gc0YaEu2"
	answer := layBundle(t, "block-secrets").call("block_secrets.py", "Bash", map[string]any{"command": "echo ghp_" + value})
	if !denies(answer) || strings.Contains(answer, value[:8]) {
		t.Errorf("the answer is %q", answer)
	}
}

func TestGitContextKeepsItsBudget(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "git-context", "CLAUDE_PLUGIN_OPTION_MAX_TOKENS=40")
	files := map[string]string{}
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		files[strings.Repeat(string(letter), 20)] = ""
	}
	testenv.WriteFiles(t, b.project, files)
	testenv.Git(t, b.project, "init", "-q")
	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal([]byte(b.fire("git_context.py", map[string]any{})), &answer); err != nil {
		t.Fatal(err)
	}
	if text := answer.HookSpecificOutput.AdditionalContext; len(text) > 40*3 || !strings.HasSuffix(text, " more") {
		t.Errorf("%d bytes: %s", len(text), text)
	}
}

func TestLintHooksIsSilentWithoutHookpkg(t *testing.T) {
	t.Parallel()
	b := layBundle(t, "lint-hooks", "PATH=")
	event := toolCall("Edit", map[string]any{"file_path": ".claude/settings.json"})
	event["hook_event_name"] = "PostToolUse"
	if out := b.fire("lint_hooks.py", event); out != "" {
		t.Errorf("it printed %q", out)
	}
}

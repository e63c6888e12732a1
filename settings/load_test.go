package settings_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/internal/replay"
)

// layOut writes files beside home/ and managed/, and returns the paths of a session that starts in project/.
func layOut(t *testing.T, files map[string]string) settings.Paths {
	t.Helper()
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, files)
	at := func(name string) string { return filepath.Join(root, name) }
	return settings.Paths{Start: at("project"), Home: at("home"), Config: at("home/.claude"), Managed: at("managed")}
}

func mustLoad(t *testing.T, paths settings.Paths) *settings.Config {
	t.Helper()
	config, err := settings.Load(paths, settings.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func stopHooks(commands ...string) string {
	for i, command := range commands {
		commands[i] = fmt.Sprintf(`{"type": "command", "command": %q}`, command)
	}
	return `{"hooks": {"Stop": [{"hooks": [` + strings.Join(commands, ",") + `]}]}}`
}

// TestStatusAgreesWithWhatFired covers what Claude Code's listing does not show:
// hooks in frontmatter, the http allow list, and the policies that hide hooks.
// In these recordings a hook that can run does.
func TestStatusAgreesWithWhatFired(t *testing.T) {
	globs := []string{
		"load/http-*", "load/managed-only*", "load/managed-strict-*", "load/disable-*", "plugin/policy-[dmp]*",
		"plugin/frontmatter-agent-p*", "plugin/frontmatter-command", "plugin/frontmatter-disable-all",
		"plugin/frontmatter-managed-only", "plugin/frontmatter-skill-malformed",
	}
	for _, glob := range globs {
		for _, c := range recording.Load(t, "cases/"+glob) {
			t.Run(c.Name, func(t *testing.T) {
				var fired, canRun []string
				for _, f := range c.Observed.Fired {
					fired = append(fired, f.Name)
				}
				for _, h := range replay.Load(t, c.Lay(t)).Hooks {
					if h.Status == settings.Active || h.Status == settings.Conditional {
						canRun = append(canRun, filepath.Base(strings.TrimPrefix(h.Text(), "mark ")))
					} else if h.Reason == "" {
						t.Errorf("%s is %s for no reason", h.Text(), h.Status)
					}
				}
				slices.Sort(fired)
				slices.Sort(canRun)
				if !slices.Equal(slices.Compact(fired), slices.Compact(canRun)) {
					t.Errorf("%q can run, and %q fired", canRun, fired)
				}
			})
		}
	}
}

func TestClientRefusesToStart(t *testing.T) {
	for name, managed := range map[string]string{
		"not JSON":                `{"model": "x",}`,
		"nothing but a bad guard": `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}`,
	} {
		config := mustLoad(t, layOut(t, map[string]string{"managed/managed-settings.json": managed, "project/.claude/settings.json": stopHooks("x")}))
		if h := config.Hooks[0]; h.Status != settings.Disabled || !strings.Contains(h.Reason, "refuses to start") {
			t.Errorf("%s: the project's hook is %s (%s)", name, h.Status, h.Reason)
		}
	}
}

func TestIDsAreStableAndDistinct(t *testing.T) {
	ids := func(settingsFile string) (ids []string) {
		for _, h := range mustLoad(t, layOut(t, map[string]string{"project/.claude/settings.json": settingsFile})).Hooks {
			ids = append(ids, h.ID)
		}
		return ids
	}
	before, after := ids(stopHooks("a", "a")), ids("\n\n"+stopHooks("new", "a", "a"))
	if before[0] == before[1] || !slices.Equal(before, after[1:]) {
		t.Errorf("ids %v became %v", before, after)
	}
}

func TestOrigins(t *testing.T) {
	config := mustLoad(t, layOut(t, map[string]string{
		"home/.claude/settings.json":          `{"env": {"a.b": "user"}, "x": {"y": 1}, "permissions": {"deny": ["Read"]}}`,
		"project/.claude/settings.json":       `{"env": {"a.b": 2}, "x": 3, "permissions": {"deny": ["Edit", "Read"]}}`,
		"project/.claude/settings.local.json": `{"env": {"a.b": "dropped"}, "model": 4}`,
	}))
	tests := []struct {
		path []string
		want string
	}{
		{[]string{"env", "a.b"}, "2: user overridden, project"},
		{[]string{"permissions", "deny"}, "[Read Edit]: user, project"},
		{[]string{"x", "y"}, "<nil>: user overridden"},
	}
	for _, test := range tests {
		var origins []string
		for _, origin := range config.Origins(test.path...) {
			origins = append(origins, string(origin.Layer.Source)+map[bool]string{true: " overridden"}[origin.Overridden])
		}
		value, _ := config.Value(test.path...)
		if got := fmt.Sprintf("%v: %s", value, strings.Join(origins, ", ")); got != test.want {
			t.Errorf("%q: got %s, want %s", test.path, got, test.want)
		}
	}
}

func TestTarget(t *testing.T) {
	paths := layOut(t, map[string]string{
		"project/README.md": "", "project/app/.claude/x": "", "project/app/src/x": "", "project/lib/x": "",
		"plain/.claude/x": "", "plain/sub/x": "", "home/.claude/x": "", "home/.git/x": "", "home/notes/x": "",
	})
	root := filepath.Dir(paths.Start)
	testenv.Git(t, paths.Start, "init", "--quiet")
	testenv.Git(t, paths.Start, "commit", "--quiet", "--allow-empty", "--message=first")
	testenv.Git(t, paths.Start, "worktree", "add", "--quiet", "../linked")
	tests := []struct {
		start string
		named bool
		scope settings.Source
		want  string
	}{
		{"project/app/src", false, settings.Project, "project/app/.claude/settings.json"},
		{"project/lib", false, settings.Project, "project/.claude/settings.json"},
		{"project/lib", true, settings.Project, "project/lib/.claude/settings.json"},
		{"plain/sub", false, settings.Project, "plain/sub/.claude/settings.json"},
		{"linked", false, settings.Project, "linked/.claude/settings.json"},
		{"linked", false, settings.Local, "project/.claude/settings.local.json"},
		{"home/notes", false, settings.Project, "home/notes/.claude/settings.json"},
		{"project", false, settings.User, "home/.claude/settings.json"},
	}
	for _, test := range tests {
		paths.Start, paths.Named = filepath.Join(root, test.start), test.named
		if target, err := paths.Target(test.scope); err != nil || target.File != filepath.Join(root, test.want) {
			t.Errorf("%s from %s: got %s, %v; want %s", test.scope, test.start, target.File, err, test.want)
		}
	}
	paths.Start = paths.Home
	if _, err := paths.Target(settings.Project); !errors.Is(err, settings.ErrRefused) {
		t.Errorf("the project scope in the home folder gives %v, want a refusal", err)
	}
}

func TestFilesPastALimit(t *testing.T) {
	paths := layOut(t, map[string]string{"project/.claude/settings.json": "", "home/.claude/settings.json": stopHooks("x")})
	file := filepath.Join(paths.Start, ".claude", "settings.json")
	if err := os.Truncate(file, 2<<30); err != nil {
		t.Fatal(err)
	}
	// Claude Code drops a file of this size too, so the rest is still known.
	if config := mustLoad(t, paths); config.Layers[1].Dropped() == nil || config.Hooks[0].Status != settings.Active {
		t.Errorf("a 2 GiB file gives the faults %v", config.Faults())
	}
	testenv.WriteFiles(t, paths.Start, map[string]string{".claude/settings.json": strings.Repeat("[", 1_000_000)})
	if _, err := settings.Load(paths, settings.Options{}); err == nil || !strings.Contains(err.Error(), file+":1:101") {
		t.Errorf("a million brackets give %v, want an error at the 101st", err)
	}
}

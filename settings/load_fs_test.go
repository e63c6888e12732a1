package settings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// projectWith returns a project whose every kind of hook runs a command that ends in version.
func projectWith(version string) map[string]string {
	frontmatter := func(kind string) string {
		return "---\nhooks:\n  Stop:\n    - hooks:\n        - {type: command, command: " + kind + version + "}\n---\n"
	}
	return map[string]string{
		".claude/settings.json": stopHooks("settings"+version, plugin.ProjectStore("").Command("b", "true")),
		".claude/skills/p" + version + "/.claude-plugin/plugin.json": `{"name": "p"}`,
		".claude/skills/p" + version + "/hooks/hooks.json":           stopHooks("plugin" + version),
		".claude/skills/s" + version + "/SKILL.md":                   frontmatter("skill"),
		".claude/agents/" + version + "/a.md":                        frontmatter("agent"),
		".claude/hookpkg/b/lock.json":                                `{"lockVersion": 1, "name": "b", "version": "` + version + `"}`,
	}
}

func checkCommands(t *testing.T, dir string, files schema.FS, want string) {
	t.Helper()
	config, err := settings.Load(settings.Paths{Start: dir}, settings.Options{FS: files})
	if err != nil {
		t.Fatal(err)
	}
	var commands []string
	for _, h := range config.Hooks {
		commands = append(commands, h.Command)
		if h.Bundle != nil && h.Bundle.Lock != nil {
			commands[len(commands)-1] = "bundle" + h.Bundle.Lock.Version
		}
	}
	if got := strings.Join(commands, " "); got != want {
		t.Errorf("loaded %q, want %q", got, want)
	}
}

func TestLoadFromAnOverlay(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, projectWith("1"))
	unsaved := map[string]schema.MemFile{filepath.Join(dir, ".claude/skills/s1/SKILL.md"): {Removed: true}}
	for name, text := range projectWith("2") {
		unsaved[filepath.Join(dir, name)] = schema.MemFile{Data: []byte(text)}
	}
	checkCommands(t, dir, schema.FS{}.Overlay(unsaved), "settings2 bundle2 plugin1 plugin2 skill2 agent1 agent2")
	checkCommands(t, dir, schema.FS{}, "settings1 bundle1 plugin1 skill1 agent1")
}

func TestLoadFromACommit(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, projectWith("1"))
	testenv.Git(t, dir, "init", "-q")
	testenv.Git(t, dir, "add", ".")
	testenv.Git(t, dir, "commit", "-qm", "first")
	if err := os.RemoveAll(filepath.Join(dir, schema.ClaudeDir)); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, dir, projectWith("2"))
	testenv.WriteFiles(t, dir, map[string]string{".claude/hookpkg/parked.json": "damaged, and not committed"})

	files, done, err := git.Runner{Environ: testenv.Environ(t.TempDir())}.Mount(t.Context(), dir, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	checkCommands(t, dir, files, "settings1 bundle1 plugin1 skill1 agent1")
}

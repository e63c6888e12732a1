package registry

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/settings"
)

const (
	anyScript = "#!/bin/sh\nexit 0\n"
	// Split, so that no scanner takes this file for a leak.
	madeUpToken = "ghp_" + "8Kq2Zr7LmX4vT9bN1cW6yH3jD5fG0sAeUiPo"
)

// stopHooks returns a settings file with one Stop hook for each command.
func stopHooks(commands ...string) string {
	var handlers []any
	for _, command := range commands {
		handlers = append(handlers, map[string]string{"type": "command", "command": command})
	}
	return `{"hooks": {"Stop": [{"hooks": ` + jsondoc.Compact(handlers) + `}]}}`
}

// packWorld packs a scope of the world at root, whose project is a git repository.
func packWorld(t *testing.T, root string, scope settings.Source, only ...int) (*Packing, error) {
	t.Helper()
	testenv.Git(t, root, "init", "-q", "project")
	home := filepath.Join(root, "home")
	paths := settings.Paths{Start: filepath.Join(root, "project"), Home: home, Config: filepath.Join(home, ".claude")}
	config, err := settings.Load(paths, settings.Options{})
	if err != nil {
		t.Fatal(err)
	}
	options := PackOptions{Dir: filepath.Join(root, "bundle")}
	if options.From, err = paths.Target(scope); err != nil {
		t.Fatal(err)
	}
	for _, i := range only {
		options.Only = append(options.Only, config.Hooks[i])
	}
	return Pack(t.Context(), config, options)
}

func TestPackCarries(t *testing.T) {
	const (
		layer = "project/.claude/settings.json"
		hooks = "project/.claude/hooks/"
	)
	for _, tt := range []struct {
		name     string
		files    map[string]string
		links    map[string]string
		scope    settings.Source
		only     []int
		want     []string          // besides the manifest, hooks.json and the README
		contains map[string]string // a part of a packed file
		notes    []string          // a part of each
	}{
		{
			name: "a hooks folder whole, less litter, logs, credentials and what git ignores",
			files: map[string]string{
				layer: stopHooks(`python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/stop/a.py`), "project/.gitignore": "state.json\n",
				hooks + "stop/a.py": "", hooks + "lib/b.py": "", hooks + "rules.json": "{}", hooks + "a.hooktest.yaml": "",
				hooks + "lib/__pycache__/b.pyc": "", hooks + ".env": "A=1", hooks + ".env.example": "A=", hooks + "run.log": "",
				hooks + "node_modules/x/index.js": "", hooks + "state.json": "{}", hooks + "keys.py": "\nKEY = '" + madeUpToken + "'",
				"project/.claude/tests/all.hooktest.yaml": "", "project/.claude/commands/x.md": "",
			},
			want: []string{"hooks/.env.example", "hooks/a.hooktest.yaml", "hooks/lib/b.py", "hooks/rules.json", "hooks/stop/a.py", "tests/all.hooktest.yaml"},
			notes: []string{
				"node_modules: not packed", ".env: not packed", "keys.py: not packed: line 2 contains a GitHub token",
				"run.log: not packed", "state.json: not packed: git ignores it",
			},
		},
		{
			name: "from another folder, only what the script mentions",
			files: map[string]string{
				layer:                       stopHooks("python3 scripts/check.py"),
				"project/scripts/check.py":  "from rules import x\nopen(here / 'words.txt')\n# see deploy.sh\n",
				"project/scripts/rules.py":  "import deeper.module\n",
				"project/scripts/words.txt": "", "project/scripts/deeper/module.py": "", "project/scripts/deploy.sh": "",
				"project/scripts/check.hooktest.yaml": "",
			},
			want: []string{"scripts/check.hooktest.yaml", "scripts/check.py", "scripts/deeper/module.py", "scripts/rules.py", "scripts/words.txt"},
		},
		{
			name: "at the top of the project, nothing but scripts",
			files: map[string]string{
				layer: stopHooks("./stop.sh"), "project/stop.sh": "#!/bin/sh\n. ./lib.sh\njq . package.json src/a.ts\n",
				"project/lib.sh": "", "project/package.json": "{}", "project/src/a.ts": "",
			},
			want: []string{"lib.sh", "stop.sh"},
			// It is found from the working folder, which is no longer beside it.
			contains: map[string]string{"stop.sh": `. "${CLAUDE_PLUGIN_ROOT}/lib.sh"`},
		},
		{
			name: "a shell script's own files, and not the project's",
			files: map[string]string{
				layer: stopHooks(".claude/hooks/a.sh"),
				hooks + "a.sh": "#!/bin/sh\n. \"$CLAUDE_PROJECT_DIR/.claude/lib/b.sh\"\n. \"$(dirname \"$0\")/../lib/c.sh\"\n" +
					"\"$CLAUDE_PROJECT_DIR\"/scripts/test.sh\n",
				"project/.claude/lib/b.sh": "", "project/.claude/lib/c.sh": "", "project/.claude/lib/d.sh": "", "project/scripts/test.sh": anyScript,
			},
			want: []string{"hooks/a.sh", "lib/b.sh", "lib/c.sh"},
			contains: map[string]string{
				"hooks/a.sh": ". \"${CLAUDE_PLUGIN_ROOT}/lib/b.sh\"\n. \"$(dirname \"$0\")/../lib/c.sh\"\n\"$CLAUDE_PROJECT_DIR\"/scripts/test.sh",
			},
		},
		{
			name: "a note for each path that cannot be rewritten",
			files: map[string]string{
				layer:          stopHooks("python3 .claude/hooks/a.py"),
				hooks + "a.py": "# .claude/hooks/a.py\nopen('.claude/hooks/x')\nroot = Path(__file__).parents[2]\n",
			},
			want:  []string{"hooks/a.py"},
			notes: []string{"a.py: check this line: it names .claude/hooks", "a.py: check this line: a bundle's script must find the project"},
		},
		{
			name: "no tool of the project or the machine",
			files: map[string]string{
				layer:                           stopHooks(". ~/.nvm/nvm.sh; . ./.env; node_modules/.bin/tsc; ./gradlew check; /bin/true"),
				"home/.nvm/nvm.sh":              "",
				"project/.env":                  "A=1",
				"project/gradlew":               anyScript,
				"project/node_modules/.bin/tsc": anyScript,
			},
			notes: []string{"runs ~/.nvm/nvm.sh", "runs .env", "runs node_modules/.bin/tsc", "runs gradlew"},
		},
		{
			name: "no hook with a credential or without its script",
			files: map[string]string{
				layer:          stopHooks("true", "TOKEN="+madeUpToken+" notify", "python3 .claude/hooks/absent.py", "sh .claude/hooks/b.sh"),
				hooks + "b.sh": "notify " + madeUpToken,
			},
			notes: []string{`its "command" contains a GitHub token`, "absent.py: file does not exist", "b.sh: line 1 contains a GitHub token"},
		},
		{
			name: "no header with a credential, and no key that Claude Code ignores",
			files: map[string]string{layer: `{"env": {"TEAM": "` + madeUpToken + `", "UNUSED": "1"}, "permissions": {"allow": ["Bash"]}, "hooks": {"Stop": [{"hooks": [
				{"type": "http", "url": "http://127.0.0.1/a", "headers": {"Authorization": "Bearer ` + madeUpToken + `"}},
				{"type": "http", "url": "http://127.0.0.1/b", "headers": {"X-Team": "$TEAM"}, "note": "` + madeUpToken + `", "timeout": 1.50}
			]}]}}`},
			contains: map[string]string{"hooks/hooks.json": `"timeout": 1.50`},
			notes:    []string{`its "headers" contains`, "the hooks use TEAM", "permissions.allow is not packed"},
		},
		{
			name: "one hook, without the others' scripts and tests",
			files: map[string]string{
				layer:          stopHooks(".claude/hooks/a.sh", ".claude/hooks/b.sh", ".claude/hooks/c.sh"),
				hooks + "a.sh": "#!/bin/sh\n\"$(dirname \"$0\")/c.sh\"\n", hooks + "b.sh": anyScript, hooks + "c.sh": anyScript,
				hooks + "a.hooktest.yaml": "", hooks + "b.hooktest.yaml": "", hooks + "c.hooktest.yaml": "", hooks + "all.hooktest.yaml": "",
			},
			only:  []int{0},
			want:  []string{"hooks/a.hooktest.yaml", "hooks/a.sh", "hooks/c.sh"},
			notes: []string{"all.hooktest.yaml: not packed"},
		},
		{
			name: "no script of another layer",
			files: map[string]string{
				layer: stopHooks(".claude/hooks/a.sh"), "project/.claude/settings.local.json": stopHooks(".claude/hooks/mine.sh"),
				hooks + "a.sh": anyScript, hooks + "mine.sh": anyScript,
			},
			want: []string{"hooks/a.sh"},
		},
		{
			name: "the user's scripts, and none of the project that happens to be open",
			files: map[string]string{
				"home/.claude/settings.json":     stopHooks("~/.claude/notify.sh", "$HOME/bin/say.sh", ".claude/hooks/a.sh"),
				"home/.claude/notify.sh":         "#!/bin/sh\ncat ~/.claude/settings.json ~/.claude/.credentials.json\n",
				"home/.claude/.credentials.json": "{}", "home/bin/say.sh": anyScript, "home/bin/other.sh": anyScript, hooks + "a.sh": anyScript,
			},
			scope: settings.User,
			want:  []string{"files/bin/say.sh", "notify.sh"},
			notes: []string{"runs .claude/hooks/a.sh"},
		},
		{
			name: "linked scripts as files, and nothing else from outside",
			files: map[string]string{
				layer: stopHooks(".claude/hooks/a.sh"), "dotfiles/a.sh": anyScript, "dotfiles/b.sh": anyScript, "home/diary.txt": "private",
			},
			links: map[string]string{hooks + "a.sh": "dotfiles/a.sh", hooks + "b.sh": "dotfiles/b.sh", hooks + "diary.txt": "home/diary.txt", hooks + "up": "project"},
			want:  []string{"hooks/a.sh", "hooks/b.sh"},
			notes: []string{"diary.txt: not packed", "up: not packed"},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			root := testenv.TempDir(t)
			testenv.WriteFiles(t, root, tt.files)
			for link, target := range tt.links {
				link = filepath.Join(root, link)
				if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(filepath.Join(root, target), link)); err != nil {
					t.Fatal(err)
				}
			}
			if tt.scope == "" {
				tt.scope = settings.Project
			}
			p, err := packWorld(t, root, tt.scope, tt.only...)
			if err != nil {
				t.Fatal(err)
			}
			want := slices.Sorted(slices.Values(append(tt.want, plugin.ManifestFile, "README.md", plugin.HooksFile)))
			if diff := cmp.Diff(want, p.Files); diff != "" {
				t.Errorf("files (-want +got):\n%s", diff)
			}
			if err := p.Apply(t.Context()); err != nil {
				t.Fatal(err)
			}
			written, _, err := tree.Scan(filepath.Join(root, "bundle"))
			if got := slices.Sorted(maps.Keys(written)); err != nil || !slices.Equal(got, want) {
				t.Errorf("the folder holds %q, %v", got, err)
			}
			for name, file := range written {
				if text := string(file.Content); !strings.Contains(text, tt.contains[name]) || strings.Contains(text, madeUpToken) {
					t.Errorf("%s, which should hold %q and no credential:\n%s", name, tt.contains[name], text)
				}
			}
			checkPackNotes(t, p.Notes, tt.notes)
		})
	}
}

func checkPackNotes(t *testing.T, notes []PackNote, want []string) {
	t.Helper()
	var got []string
	for _, note := range notes {
		got = append(got, fmt.Sprintf("%s: %s", filepath.Base(note.Pos.Path()), note.Message))
	}
	if !slices.EqualFunc(got, want, strings.Contains) || strings.Contains(fmt.Sprint(got), madeUpToken) {
		t.Errorf("notes:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestPackWritesAllOrNothing(t *testing.T) {
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{
		"project/.claude/settings.json": stopHooks(".claude/hooks/a.sh"),
		"project/.claude/hooks/a.sh":    anyScript, "project/.claude/hooks/__init__.py": "",
	})
	p, err := packWorld(t, root, settings.Project)
	if err != nil {
		t.Fatal(err)
	}
	bundle := filepath.Join(root, "bundle")
	testenv.WriteFiles(t, bundle, map[string]string{plugin.HooksFile: "saved meanwhile"})
	if err := p.Write(); !errors.Is(err, txn.ErrChanged) {
		t.Fatalf("got %v, want the conflict reported", err)
	}
	if left, _, _ := tree.Scan(bundle); len(left) != 1 || string(left[plugin.HooksFile].Content) != "saved meanwhile" {
		t.Errorf("the folder holds %q", slices.Sorted(maps.Keys(left)))
	}

	if err := errors.Join(os.Remove(filepath.Join(bundle, plugin.HooksFile)), p.Write()); err != nil {
		t.Fatal(err)
	}
	if again, err := packWorld(t, root, settings.Project); err != nil || len(again.Files) > 0 {
		t.Errorf("packing again would write %+v, %v", again, err)
	}
}

func TestPackRefusesTwoFilesForOnePlace(t *testing.T) {
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{
		"project/.claude/settings.json": stopHooks("hooks/a.sh", ".claude/hooks/a.sh"),
		"project/hooks/a.sh":            anyScript, "project/.claude/hooks/a.sh": anyScript,
	})
	if _, err := packWorld(t, root, settings.Project); err == nil || !strings.Contains(err.Error(), "would both become hooks/a.sh") {
		t.Errorf("error = %v", err)
	}
}

func TestPackNeverOverwritesItsSources(t *testing.T) {
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{"project/.claude/settings.json": stopHooks("scripts/a.sh"), "project/scripts/a.sh": anyScript})
	if err := os.Symlink("project", filepath.Join(root, "bundle")); err != nil {
		t.Fatal(err)
	}
	if _, err := packWorld(t, root, settings.Project); !errors.Is(err, ErrUsage) {
		t.Errorf("error = %v", err)
	}
}

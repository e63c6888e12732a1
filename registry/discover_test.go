package registry

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

func under(dir string, files map[string]string, more ...string) map[string]string {
	moved := map[string]string{}
	for name, content := range files {
		moved[dir+"/"+name] = content
	}
	for i := 0; i < len(more); i += 2 {
		moved[more[i]] = more[i+1]
	}
	return moved
}

const marketFile = ".claude-plugin/marketplace.json"

func market(entries ...string) string {
	return `{"name": "m", "owner": {"name": "o"}, "plugins": [` + strings.Join(entries, ",") + `]}`
}

func TestLayouts(t *testing.T) {
	const manifest, stop = ".claude-plugin/plugin.json", "Stop: echo stop"
	usual := []string{manifest, "hooks/guard.sh"}
	for name, c := range map[string]struct {
		files  map[string]string
		suffix string
		name   string
		hooks  []string
		stored []string
	}{
		"at the root, with its own marketplace and development hooks": {
			files: guard("g", marketFile, market(`{"name": "g", "source": "./"}`), settingsFile, hooksJSON(stop),
				".gitignore", "*.sh", "hooks/.gitattributes", "* text", "tests/fixtures/x/"+manifest, `{"name": "x", "hooks": `+events(stop)+"}"),
			name: "g", hooks: []string{guardHook},
			stored: []string{marketFile, manifest, settingsFile, "hooks/guard.sh", "tests/fixtures/x/" + manifest},
		},
		"in a subfolder, with the root's licence": {
			files: under("plugins/g", guard("g"), "LICENSE", "MIT", "README.md", "no", "plugins/plain/"+manifest, `{"name": "plain"}`),
			name:  "g", hooks: []string{guardHook}, stored: []string{manifest, "LICENSE", "hooks/guard.sh"},
		},
		"named by its subfolder": {
			files: under("a/b", guard("g"), "c/"+manifest, `{"name": "c", "hooks": `+events(stop)+"}"), suffix: "//a/b",
			name: "g", hooks: []string{guardHook}, stored: usual,
		},
		"without a manifest": {
			files: guard("", manifest, ""), name: "repo", hooks: []string{guardHook}, stored: usual,
		},
		"named by its entry, under a pluginRoot": {
			files: under("all/g", guard("g"), marketFile,
				`{"name": "m", "metadata": {"pluginRoot": "./all"}, "plugins": [{"name": "listed", "source": "g"}]}`),
			name: "listed", hooks: []string{guardHook}, stored: usual,
		},
		"in a marketplace below the root": {
			files: under("x/g", guard("", manifest, ""), ".agents/"+marketFile, market(`{"name": "g", "source": "./../x/g"}`)),
			name:  "g", hooks: []string{guardHook}, stored: usual,
		},
		"inline, by a path and by default, each once": {
			files: guard("", manifest, `{"name": "g", "hooks": ["./hooks/hooks.json", "./more.json", `+events(stop)+"]}",
				"more.json", hooksJSON("SessionStart: echo start")),
			name: "g", hooks: []string{guardHook, "SessionStart: echo start", stop}, stored: append(usual, "more.json"),
		},
		"inline in the entry": {
			files: under("g", guard("", manifest, ""), marketFile, market(`{"name": "g", "source": "./g", "strict": false, "hooks": `+events(stop)+"}")),
			name:  "g", hooks: []string{stop}, stored: usual,
		},
		"through links": {
			files: under("g", guard("g", "hooks/guard.sh", "-> ../../shared/guard.sh", "AGENTS.md", "-> CLAUDE.md", "CLAUDE.md", "x",
				"passwd", "-> /etc/passwd", "up", "-> ../../outside"), "shared/guard.sh", script),
			name: "g", hooks: []string{guardHook}, stored: []string{manifest, "AGENTS.md", "CLAUDE.md", "hooks/guard.sh"},
		},
		"with its hooks folder as a link": {
			files: map[string]string{manifest: `{"name": "g"}`, "hooks": "-> src", "src/hooks.json": hooksJSON(guardHook), "src/guard.sh": script},
			name:  "g", hooks: []string{guardHook}, stored: []string{manifest, "hooks", "src/guard.sh"},
		},
		"a project's own settings": {
			files: map[string]string{
				settingsFile: `{"env": {"A": "b"}, "permissions": {"allow": ["Bash"]}, "hooks": ` + events(
					`PreToolUse Bash: "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh "$CLAUDE_PROJECT_DIR"/src`, "Stop: sh scripts/stop.sh") + "}",
				".claude/hooks/guard.sh": script, ".claude/hooks/lib/x.sh": script, ".claude/hooks/.env": "secret",
				"scripts/stop.sh": `. "${0%/*}/lib.sh"`, "scripts/lib.sh": script, "scripts/other.sh": script, "src/main.go": "package main",
			},
			name:   "repo",
			hooks:  []string{`PreToolUse Bash: "ROOT/.claude/hooks/guard.sh" "$CLAUDE_PROJECT_DIR"/src`, `Stop: sh "ROOT/scripts/stop.sh"`},
			stored: []string{manifest, ".claude/hooks/guard.sh", ".claude/hooks/lib/x.sh", "scripts/lib.sh", "scripts/stop.sh"},
		},
		"a fragment whose script is to be copied": {
			files: map[string]string{
				"catalogue/guard.json": hooksJSON("PreToolUse Bash: sh ~/.claude/hooks/guard.sh"), "catalogue/guard.sh": script,
				"catalogue/other.json": hooksJSON(stop), "catalogue/other.sh": script,
			},
			suffix: "//catalogue/guard.json", name: "guard",
			hooks: []string{`PreToolUse Bash: sh "ROOT/catalogue/guard.sh"`}, stored: []string{manifest, "catalogue/guard.sh"},
		},
		"a fragment that stands in for a plugin's hooks": {
			files: guard("g", "hooks/quiet.json", hooksJSON(`Stop: "ROOT/hooks/guard.sh"`)), suffix: "//hooks/quiet.json",
			name: "quiet", hooks: []string{`Stop: "ROOT/hooks/guard.sh"`}, stored: append(usual, "hooks/quiet.json"),
		},
		"a bare hooks.json without its wrapper": {
			files: map[string]string{"hooks/hooks.json": events("Stop: .claude/hooks/stop.sh"), "hooks/stop.sh": script, "big.txt": "x"},
			name:  "repo", hooks: []string{`Stop: "ROOT/hooks/stop.sh"`}, stored: []string{manifest, "hooks/stop.sh"},
		},
		"in frontmatter alone": {
			files: map[string]string{
				manifest:            `{"name": "g"}`,
				"skills/s/SKILL.md": "---\nname: s\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo stop\n---\n",
			},
			name: "g", stored: []string{manifest, "skills/s/SKILL.md"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			before := w.snapshot()
			w.do(Install{Bundle: w.fetch(w.publish("repo", c.files) + c.suffix)})

			w.wantHooks(c.hooks...)
			lock := w.installed(c.name).Lock
			stored := slices.Concat(slices.Collect(maps.Keys(lock.Files)), slices.Collect(maps.Keys(lock.Links)))
			slices.Sort(stored)
			if diff := cmp.Diff(c.stored, stored); diff != "" {
				t.Errorf("stored files (-want +got):\n%s", diff)
			}
			if text := w.read(".claude/hookpkg/" + c.name + "/plugin/" + manifest); strings.Contains(text, "hooks") || !strings.Contains(text, `"`+c.name+`"`) {
				t.Errorf("the stored manifest must have the bundle's name and no hooks:\n%s", text)
			}
			if text, _ := os.ReadFile(w.path(settingsFile)); strings.Contains(string(text), "permissions") {
				t.Errorf("other settings came along:\n%s", text)
			}
			w.wantDrift()
			if drift, err := w.open().VerifySource(t.Context(), w.installed(c.name)); err != nil || drift != nil {
				t.Errorf("against the source: %v, %v", drift, err)
			}
			w.do(remove(c.name))
			w.wantSnapshot(before)
		})
	}
}

func TestRemoteEntries(t *testing.T) {
	w := newWorld(t)
	w.lay(w.config.Paths.Home, map[string]string{".gitconfig": "[url \"file://" + w.repository("") + "/\"]\ninsteadOf = https://github.com/acme/\n"})
	whole := w.publish("whole", guard("whole"))
	pinned := testenv.Git(t, w.repository("whole"), "rev-parse", "HEAD")
	w.publish("whole", guard("whole", "hooks/hooks.json", hooksJSON("Stop: echo newer")))
	mono := w.publish("mono", under("p/a", guard("a"), "bare/guard.sh", script))
	source := w.publish("market", map[string]string{marketFile: market(
		`{"name": "github", "source": {"source": "github", "repo": "acme/whole"}}`,
		`{"name": "url", "source": {"source": "url", "url": "`+whole+`", "ref": "main", "sha": "`+pinned+`"}}`,
		`{"name": "subdir", "source": {"source": "git-subdir", "url": "`+mono+`", "path": "p/a"}}`,
		`{"name": "inline", "strict": false, "source": {"source": "git-subdir", "url": "`+mono+`", "path": "bare"}, "hooks": `+events(`Stop: "ROOT/guard.sh"`)+`}`,
		`{"name": "hookless", "source": {"source": "git-subdir", "url": "`+mono+`", "path": "bare"}}`,
		`{"name": "npm", "source": {"source": "npm", "package": "x"}}`,
	)})

	_, err := w.open().Fetch(t.Context(), source, "")
	if several, ok := errors.AsType[*ChoiceError](err); !ok || len(several.Offers) != 6 || !errors.Is(err, ErrUsage) {
		t.Errorf("got %v, want a choice of 6", err)
	}
	for name, want := range map[string]string{"npm": `the kind "npm"`, "subdri": `did you mean "subdir"`} {
		_, err := w.open().Fetch(t.Context(), source, name)
		w.wantError(err, nil, want)
	}
	for _, name := range []string{"github", "url", "subdir", "inline"} {
		b, err := w.open().Fetch(t.Context(), source, name)
		w.must(err)
		w.do(Install{Bundle: b})
	}
	w.wantHooks("Stop: echo newer", `Stop: "ROOT/guard.sh"`, guardHook, guardHook)
	if got := w.installed("url").Lock.Remote.Commit; got != pinned {
		t.Errorf("locked %s, want the entry's sha %s", got, pinned)
	}

	// A repair takes the locked commit of the entry's repository, and an update its newest.
	installed := w.snapshot()
	w.publish("mono", map[string]string{"p/a/hooks/guard.sh": script + "# newer\n"})
	w.lay(w.project, map[string]string{".claude/hookpkg/subdir/plugin": ""})
	_, err = w.repair()
	w.must(err)
	w.wantSnapshot(installed)
	w.do(w.update("subdir"))
	if !strings.Contains(w.read(".claude/hookpkg/subdir/plugin/hooks/guard.sh"), "newer") {
		t.Error("the update did not follow the entry")
	}
}

func TestNothingToInstall(t *testing.T) {
	w := newWorld(t)
	source := w.publish("repo", map[string]string{
		"install.js": "x", "site/hooks/hooks.json": `{"items": []}`, settingsFile: `{"model": "x"}`,
		"examples/settings.a.json": hooksJSON("Stop: echo"),
	})
	_, err := w.open().Fetch(t.Context(), source, "")
	w.wantError(err, settings.ErrRefused, "- .claude/settings.json")
	w.wantError(err, settings.ErrRefused, source+"//examples/settings.a.json")
	_, err = w.open().Fetch(t.Context(), source+"//exampels", "")
	w.wantError(err, ErrUsage, `did you mean "examples"`)
}

//go:build linux && realclient

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/templates"
)

const (
	claudelintVersion = "0.5.0"
	cclintVersion     = "0.2.10"
)

type comparison struct {
	name, title string
	run         func(*bench)
}

var comparisons = []comparison{
	{"lint", "a repository with 10 hooks and their scripts", againstPeers},
	{"scale", "200 and 2,000 hooks", manyHooks},
	{"rules", "500 and 5,000 permission rules", manyRules},
	{"growth", "other commands, at a size and at ten times that", growth},
	{"memory", "the update of a 240 MB bundle", largeUpdate},
	{"log", "1 GB of transcripts", largeLog},
	{"lsp", "an edit in the language server", languageServer},
	{"tree", "a repository of 100,000 files", largeTree},
	{"install", "a bundle in a local git repository", install},
	{"guards", "the built-in bundles, as installed", guards},
}

// compare runs the comparisons with these names, or all.
func compare(b *bench, names []string) error {
	fmt.Printf("Medians on %d cores, beside Claude Code %s, claudelint %s, cclint %s\n", runtime.NumCPU(), realclient.Version, claudelintVersion, cclintVersion)
	for _, c := range comparisons {
		if len(names) > 0 && !slices.Contains(names, c.name) {
			continue
		}
		fmt.Printf("\n%s: %s\n", c.name, c.title)
		if c.run(b); b.err != nil {
			return b.err
		}
	}
	fmt.Printf("\n%d targets met, %d missed\n", b.met, b.missed)
	if b.missed > 0 {
		return errReported
	}
	return nil
}

// loadingCommands returns the commands that load every layer.
func loadingCommands(dir string) []*subject {
	return []*subject{
		command(dir, "hookpkg", "lint"),
		command(dir, "hookpkg", "list"),
		command(dir, "hookpkg", "explain", "Bash(git push --force)").as("hookpkg explain"),
	}
}

// The peers are timed on settings alone, their quickest way to see the hooks.
// Claude Code's validator reads only plugins, so it gets the same hooks as one.
func againstPeers(b *bench) {
	dir := b.project("ten-hooks", 10, 50)
	version, ours := command(dir, "hookpkg", "--version"), loadingCommands(dir)
	theirs := []*subject{
		command(dir, filepath.Join(b.peers, "claudelint"), "validate-settings").as("claudelint validate-settings"),
		command(dir, filepath.Join(b.peers, "cclint"), "settings").as("cclint settings"),
		command(b.bundle("validated", 0), "claude", "plugin", "validate", ".claude-plugin/plugin.json"),
	}
	quick := append([]*subject{version}, ours...)
	if *earlier != "" {
		quick = append(quick, command(dir, *earlier, "lint"))
	}
	b.timeAll(5*b.rounds, quick...)
	b.timeAll(b.rounds/3, theirs...)
	if *earlier != "" {
		b.atMost("lint / the earlier release's lint", ours[0].ms/quick[len(quick)-1].ms, 1)
	}
	fastest := min(theirs[0].ms, theirs[1].ms, theirs[2].ms)
	for _, s := range ours {
		b.atLeast("fastest peer / "+s.label, fastest/s.ms, 8)
		b.atMost(s.label+" / --version", s.ms/version.ms, 1.2)
	}
}

func manyHooks(b *bench) {
	few, many := loadingCommands(b.project("200-hooks", 200, 0)), loadingCommands(b.project("2000-hooks", 2000, 0))
	for i := range few {
		name := few[i].label
		b.timeAll(b.rounds/3, few[i].as(name+", 200 hooks"), many[i].as(name+", 2,000 hooks"))
		b.atMost(name+": 2,000 / 200", many[i].ms/few[i].ms, 10)
		b.atMost(name+": MB for 2,000", many[i].megabytes, 100)
	}
}

func largeTree(b *bench) {
	dir := b.project("large", 10, 100_000)
	lint, files, version := command(dir, "hookpkg", "lint", "."), command(dir, "git", "ls-files"), command(dir, "hookpkg", "--version")
	b.timeAll(b.rounds, lint, files, version)
	b.atMost("lint . / (git ls-files + --version)", lint.ms/(files.ms+version.ms), 2)
}

// Claude Code takes no file:// address. It is given the folder, so it does not have to clone.
func install(b *bench) {
	dir := filepath.Join(b.root, "installing")
	fresh := func(s *subject) *subject {
		s.env = []string{"CLAUDE_CONFIG_DIR=" + filepath.Join(dir, ".git", "config-folder")}
		s.before = func() { b.emptyProject(dir) }
		return s
	}
	installing := func(source string) *subject {
		return fresh(command(dir, "hookpkg", "install", "--yes", "file://"+source))
	}

	source := b.bundle("small-bundle", 0)
	ours := installing(source).as("hookpkg install")
	theirs := fresh(command(dir, "sh", "-ec", `claude plugin marketplace add "$0"; claude plugin install sample@sample`, source))
	b.timeAll(b.rounds/3, ours, theirs.as("claude plugin marketplace add, then install"))
	b.atLeast("Claude Code's two commands / hookpkg install", theirs.ms/ours.ms, 3)

	few := installing(b.bundle("600-files", 600)).as("hookpkg install, 600 files")
	many := installing(b.bundle("6000-files", 6000)).as("hookpkg install, 6,000 files")
	b.timeAll(b.rounds/6, few, many)
	b.atMost("time for each file: 6,000 / 600", many.ms/6000/(few.ms/600), 1)
}

// guards times each bundle's hooks, launcher included, on a call that they allow.
func guards(b *bench) {
	for _, name := range templates.Bundles() {
		dir := filepath.Join(b.root, name)
		if name == "notify" || name == "test-gate" { // they are no guards, and wait for other programs
			continue
		}
		b.emptyProject(dir)
		b.run(command(dir, "hookpkg", "install", "--yes", name))
		hooks := b.installedHooks(dir)
		if len(hooks) == 0 {
			continue
		}
		interpreter := command(dir, "sh", "-c", "python3 -BS -c pass").as("python3 -BS -c pass")
		b.timeAll(b.rounds, append(hooks, interpreter)...)
		var slowest float64
		for _, hook := range hooks {
			slowest = max(slowest, hook.ms)
		}
		b.atMost(name+": ms over its interpreter", slowest-interpreter.ms, 30)
	}
}

// installedHooks returns the handlers in dir that a shell's call, an edit or a stop waits for.
func (b *bench) installedHooks(dir string) (hooks []*subject) {
	for _, payload := range []object{
		{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": object{"command": "git status --short && go test ./... | tail -n 20"}},
		{"hook_event_name": "PreToolUse", "tool_name": "PowerShell", "tool_input": object{"command": "git status; Get-Content a.txt | Select-Object -First 5"}},
		{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": object{"file_path": dir + "/notes.md", "old_string": "a", "new_string": "b"}},
		{"hook_event_name": "Stop", "stop_hook_active": false, "last_assistant_message": "Done."},
	} {
		payload["cwd"], payload["session_id"] = dir, "bench"
		explain := command(dir, "hookpkg", "explain", "--json", "--payload", "-")
		explain.stdin = jsondoc.Compact(payload)
		var answer struct {
			Hooks []struct {
				Bundle, Event, Text string
				Fires               bool
			}
		}
		if out, _ := b.run(explain); b.err == nil {
			b.err = json.Unmarshal(out, &answer)
		}
		for _, h := range answer.Hooks {
			if !h.Fires {
				continue
			}
			tool, _ := payload["tool_name"].(string)
			hook := command(dir, "sh", "-c", h.Text).as(h.Bundle + " on " + h.Event + " " + tool)
			hook.env, hook.stdin = []string{"CLAUDE_PROJECT_DIR=" + dir}, explain.stdin
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

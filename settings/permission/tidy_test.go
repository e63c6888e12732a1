package permission_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/permission"
)

var (
	tidyRules = []string{
		"Bash", "Bash(*)", "Bash(git *)", "Bash(git:*)", "Bash(git*)", "Bash(git push)", "Bash(git push *)", "Bash(git push origin main)", "Bash(git * main)",
		"Bash(* --force)", "Bash(npm run *)", "Bash(npm run build)", "Bash(make a && make b)", "Bash(make *)", "Bash(make a > out)", "Bash(A=1 make a)",
		"Bash(timeout 5 make a)", "Bash(timeout *)", "Bash(echo $(make a))", "Bash(echo *)", "Bash(rm *)", "Bash(rm src/a.go)", "Bash(python3 *)", "Bash(python3 a.py)",
		"Bash(git push:*)", "Bash(make src/*/a)", "Bash(make src/**/a)", "Bash(make a <<< b)",
		"Read", "Read(*)", "Read(src/**)", "Read(/src/**)", "Read(/src/a.go)", "Read(*.go)", "Read(a.go)", "Read(.env)", "Read(//etc/**)", "Read(//etc/hosts)", "Read(!a.go)",
		"Edit", "Edit(src/**)", "Edit(/src/**)", "Edit(./src/a.go)", "Edit(**/*.go)", "Edit(.git/**)", "Write",
		"WebFetch", "WebFetch(domain:*.example.com)", "WebFetch(domain:a.example.com)", "WebFetch(domain:example.com)",
		"mcp__s", "mcp__s__*", "mcp__s__t", "Agent", "Agent(Explore)",
	}
	tidyCommands = []string{
		"git push", "git push origin main", "git push --force", "git", "gitk", "npm run build", "make a && make b", "make a > out", "A=1 make a",
		"timeout 5 make a", "echo $(make a)", "rm src/a.go", "cat src/a.go", "cat .env", "python3 a.py", "ls", "make src/a", "make a <<< b",
	}
	tidyPaths = []string{"src/a.go", "web/src/a.go", "a.go", ".env", ".git/config", "../outside", "/etc/hosts"}
)

func tidyCalls(project string) []permission.Call {
	calls := []permission.Call{{Tool: "mcp__s__t"}, {Tool: "mcp__s__u"}, {Tool: "Agent", Input: map[string]any{"subagent_type": "Explore"}}}
	for _, command := range tidyCommands {
		calls = append(calls, permission.Call{Tool: "Bash", Input: map[string]any{"command": command}})
	}
	for _, path := range tidyPaths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(project, path)
		}
		for _, tool := range []string{"Read", "Edit", "Write"} {
			calls = append(calls, permission.Call{Tool: tool, Input: map[string]any{"file_path": path}})
		}
	}
	for _, host := range []string{"example.com", "a.example.com", "b.example.com"} {
		calls = append(calls, permission.Call{Tool: "WebFetch", Input: map[string]any{"url": "https://" + host}})
	}
	return calls
}

// The user's layer changes between the two comparisons, as it differs between teammates.
func TestTidyKeepsEveryDecision(t *testing.T) {
	root := testenv.TempDir(t)
	paths := settings.Paths{Start: filepath.Join(root, "project"), Home: root, Config: filepath.Join(root, "config"), Named: true}
	layer := rapid.Custom(func(t *rapid.T) string {
		list := func(name string, most int) []string {
			return rapid.SliceOfN(rapid.SampledFrom(tidyRules), 0, most).Draw(t, name)
		}
		text, _ := json.Marshal(map[string]any{"permissions": map[string]any{"allow": list("allow", 25), "ask": list("ask", 3), "deny": list("deny", 5)}})
		return string(text)
	})
	load := func(user string) *permission.Policy {
		testenv.WriteFiles(t, paths.Config, map[string]string{"settings.json": user})
		config, err := settings.Load(paths, settings.Options{})
		if err != nil {
			t.Fatal(err)
		}
		policy, err := permission.Load(t.Context(), config, permission.Options{Trusted: new(true)})
		if err != nil {
			t.Fatal(err)
		}
		return policy
	}
	removed := 0
	for seed := range 150 {
		testenv.WriteFiles(t, paths.Start, map[string]string{".claude/settings.json": layer.Example(2 * seed)})
		own := layer.Example(2*seed + 1)
		before := []*permission.Policy{load("{}"), load(own)}
		target, err := paths.Target(settings.Project)
		if err != nil {
			t.Fatal(err)
		}
		tidying, err := before[1].PlanTidy(target)
		if err == nil {
			err = tidying.Apply(t.Context(), settings.Editor{Target: target})
		}
		if err != nil {
			t.Fatal(err)
		}
		removed += len(tidying.Rules)
		for i, after := range []*permission.Policy{load("{}"), load(own)} {
			for _, call := range tidyCalls(paths.Start) {
				for _, call.Mode = range []permission.Mode{permission.Default, permission.AcceptEdits, permission.DontAsk, permission.Bypass} {
					if was, is := before[i].Decide(call), after.Decide(call); was.Decision != is.Decision {
						t.Fatalf("seed %d, %+v: %s (%s) became %s (%s)", seed, call, was.Decision, was.Why, is.Decision, is.Why)
					}
				}
			}
		}
	}
	if t.Logf("removed %d rules", removed); removed == 0 {
		t.Error("no rule was removed")
	}
}

func TestProposalsAreNarrow(t *testing.T) {
	bash := func(commands ...string) (calls []permission.Call) {
		for _, command := range commands {
			calls = append(calls, permission.Call{Tool: "Bash", Input: map[string]any{"command": command}})
		}
		return calls
	}
	config, err := settings.Load(settings.Paths{Start: testenv.TempDir(t)}, settings.Options{})
	if err != nil {
		t.Fatal(err)
	}
	policy, err := permission.Load(t.Context(), config, permission.Options{})
	if err != nil {
		t.Fatal(err)
	}
	approved := bash("go test ./a", "go test ./b", "git push origin a", "git push origin b", "python3 -c a", "python3 -c b", "sudo a", "sudo b")
	var rules []*permission.Rule
	for _, proposal := range policy.Propose(approved, bash("git push origin main")) {
		rules = append(rules, permission.ParseRule(permission.Allow, proposal.Rule))
	}
	for command, want := range map[string]bool{"go test ./c": true, "git push origin main": false, "python3 -c c": false, "sudo c": false} {
		if allowed := policy.WithRules(rules).Decide(bash(command)[0]).Decision == permission.Allow; allowed != want {
			t.Errorf("%s: allowed = %t under %v", command, allowed, rules)
		}
	}
}

package lint

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// expand spells out @A and @B, two handlers, and @GA and @GB, a group of each.
var expand = strings.NewReplacer(
	"@GA", `{"hooks": [{"type": "command", "command": "true a"}]}`, "@GB", `{"hooks": [{"type": "command", "command": "true b"}]}`,
	"@A", `{"type": "command", "command": "true a"}`, "@B", `{"type": "command", "command": "true b"}`,
).Replace

// repairs holds files before and after --fix. One without an after must stay as it is.
var repairs = []struct{ name, before, after string }{
	{"commas", `{"a": [1, 2,], "hooks": {"Stop": [@GA,],},}`, `{"a": [1, 2], "hooks": {"Stop": [@GA]}}`},
	{"a comment stays", "{/* why */ \"a\": 1,}", "{/* why */ \"a\": 1}"},
	{"nothing moves over a comment", `{"hooks": {"Stop": [{"type": "command", /* why */ "command": "true"}]}}`, ""},
	{"three copies of an event", `{"hooks": {"Stop": [], "Stop": [@GA], "Setup": [], "Stop": [@GB]}}`, `{"hooks": {"Stop": [@GA, @GB], "Setup": []}}`},
	{"hooks twice", `{"hooks": {"Stop": [@GA]}, "a": 1, "hooks": {"Stop": [@GB]}}`, `{"hooks": {"Stop": [@GA, @GB]}, "a": 1}`},
	{"deny twice", `{"permissions": {"deny": ["Read"], "deny": ["Edit"]}}`, `{"permissions": {"deny": ["Read", "Edit"]}}`},
	{"two models", `{"model": "a", "model": "b"}`, ""},
	{"two groups run together", `{"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [@A], "matcher": "Edit", "hooks": [@B]}]}}`, ""},
	{"two events at the top", `{"Stop": [@GA], "a": 1, "Setup": [@GB]}`, `{"hooks": {"Stop": [@GA], "Setup": [@GB]}, "a": 1}`},
	{"an event beside hooks", `{"hooks": {"Stop": [@GA]}, "Stop": [@GB]}`, `{"hooks": {"Stop": [@GA, @GB]}}`},
	{"hooks that are put aside", `{"_off": {"Stop": [@GA]}, "_Stop": [@GB]}`, ""},
	{"Hooks", `{"Hooks": {"Stop": [@GA]}}`, `{"hooks": {"Stop": [@GA]}}`},
	{"a second wrapper", `{"hooks": {"Setup": [@GA], "hooks": {"Stop": [@GB]}}}`, `{"hooks": {"Setup": [@GA], "Stop": [@GB]}}`},
	{"an event in two spellings", `{"hooks": {"Stop": [@GA], "stop": [@GB]}}`, `{"hooks": {"Stop": [@GA, @GB]}}`},
	{"a guess at an event", `{"hooks": {"PostToolCall": [@GA]}}`, ""},
	{"a lone handler", `{"hooks": {"Stop": @A}}`, `{"hooks": {"Stop": [@GA]}}`},
	{"a lone handler in a group", `{"hooks": {"Stop": [{"hooks": @A}]}}`, `{"hooks": {"Stop": [@GA]}}`},
	{"hook", `{"hooks": {"Stop": [{"hook": [@A]}]}}`, `{"hooks": {"Stop": [@GA]}}`},
	{
		"one fix uncovers the next",
		`{"preToolUse": [{"matchers": ["edit", "write"], "command": "true", "timeout": "5", "note": 1},]}`,
		`{"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "true", "timeout": 5, "note": 1}]}]}}`,
	},
	{
		"names beside a pattern",
		`{"hooks": {"PostToolUse": [{"matcher": ["Edit", "mcp__.*"], "hooks": [@A]}]}}`,
		`{"hooks": {"PostToolUse": [{"matcher": "^Edit$|mcp__.*", "hooks": [@A]}]}}`,
	},
	{"a rename that would cost the file", `{"hooks": {"PreToolUse": [{"matchers": {"tool": "Bash"}, "hooks": [@A]}]}}`, ""},
	{"two possible types", `{"hooks": {"Stop": [{"hooks": [{"command": "true", "prompt": "Done?"}]}]}}`, ""},
	{"Command", `{"hooks": {"Stop": [{"hooks": [{"type": "Command", "comand": "true a"}]}]}}`, `{"hooks": {"Stop": [@GA]}}`},
	{
		"a timeout on the group",
		`{"hooks": {"Stop": [{"timeout": 5, "hooks": [{"type": "command", "command": "true"}]}]}}`,
		`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true", "timeout": 5}]}]}}`,
	},
	{
		"a matcher on the handler",
		`{"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "true a", "matcher": "Bash"}]}]}}`,
		`{"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [@A]}]}}`,
	},
	{"an if that would stop the handler", `{"hooks": {"Stop": [{"if": "Bash", "hooks": [@A]}]}}`, ""},
	{
		"what moves keeps its layout",
		"{\n  \"Stop\": [\n    { \"hooks\": [ @A ] }\n  ],\n  \"Setup\": [\n    {\n      \"hooks\": [@B]\n    }\n  ]\n}\n",
		"{\n  \"hooks\": {\n    \"Stop\": [\n      { \"hooks\": [ @A ] }\n    ],\n    \"Setup\": [\n      {\n        \"hooks\": [@B]\n      }\n    ]\n  }\n}\n",
	},
	{
		"tabs",
		"{\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\n\t\t\t\t\"command\": \"true\"\n\t\t\t}\n\t\t]\n\t}\n}\n",
		"{\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\n\t\t\t\t\"hooks\": [\n\t\t\t\t\t{\n\t\t\t\t\t\t\"type\": \"command\",\n" +
			"\t\t\t\t\t\t\"command\": \"true\"\n\t\t\t\t\t}\n\t\t\t\t]\n\t\t\t}\n\t\t]\n\t}\n}\n",
	},
}

func TestRepairs(t *testing.T) {
	saved := map[string]func(string) string{
		"plain":   expand,
		"windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(expand(text), "\n", "\r\n") },
		"utf-16":  func(text string) string { return string(textfile.UTF16LE.Encode([]byte(expand(text)))) },
	}
	for _, tt := range repairs {
		for style, save := range saved {
			t.Run(tt.name+"/"+style, func(t *testing.T) {
				req := layProject(t, map[string]string{check.ProjectSettings: save(tt.before)})
				plan, want := mustFix(t, req), tt.after
				if want == "" {
					if want = tt.before; len(plan.Left.Diagnostics) == 0 {
						t.Error("nothing is reported")
					}
				}
				if got := readFile(t, req.Paths.Start, check.ProjectSettings); got != save(want) {
					t.Errorf("got  %s\nwant %s", got, save(want))
				}
			})
		}
	}
}

// FuzzRepair checks that fixes settle, and lose none of the user's commands.
func FuzzRepair(f *testing.F) {
	for _, tt := range repairs {
		f.Add(expand(tt.before))
	}
	f.Fuzz(func(t *testing.T, text string) {
		req := layProject(t, map[string]string{check.ProjectSettings: text, plugin.HooksFile: text, plugin.ManifestFile: `{"name": "a"}`})
		_, err := Run(t.Context(), req)
		if fault, ok := errors.AsType[*schema.Fault](err); ok && fault.Kind == schema.FaultLimit {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
		mustFix(t, req)
		for _, name := range []string{check.ProjectSettings, plugin.HooksFile} {
			if got := readFile(t, req.Paths.Start, name); strings.Count(got, "true") != strings.Count(text, "true") {
				t.Errorf("%s became %s", text, got)
			}
		}
	})
}

func TestWrapperLeavesTheDescription(t *testing.T) {
	req := layProject(t, map[string]string{plugin.ManifestFile: `{"name": "a"}`, plugin.HooksFile: expand(`{"description": "d", "Stop": [@GA]}`)})
	mustFix(t, req)
	if got, want := readFile(t, req.Paths.Start, plugin.HooksFile), expand(`{"description": "d", "hooks": {"Stop": [@GA]}}`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRepairWritesNothingUntilApplied(t *testing.T) {
	req := layProject(t, map[string]string{check.ProjectSettings: `{"a": 1,}`})
	plan, err := Repair(t.Context(), req)
	if err != nil || len(plan.Changes) != 1 || readFile(t, req.Paths.Start, check.ProjectSettings) != `{"a": 1,}` {
		t.Fatalf("%+v, %v", plan, err)
	}
	testenv.WriteFiles(t, req.Paths.Start, map[string]string{check.ProjectSettings: `{"b": 1,}`})
	err = plan.Apply(t.Context())
	if got := readFile(t, req.Paths.Start, check.ProjectSettings); err != nil || got != `{"b": 1}` {
		t.Errorf("applying it to a file that has changed gives %s, %v; want the new content fixed", got, err)
	}
}

func TestRepairKeepsALink(t *testing.T) {
	req := layProject(t, map[string]string{"shared.json": `{"a": 1,}`, ".claude/keep": ""})
	for _, name := range []string{check.ProjectSettings, check.LocalSettings} {
		if err := os.Symlink("../shared.json", filepath.Join(req.Paths.Start, name)); err != nil {
			testenv.Skip(t, err.Error())
		}
	}
	mustFix(t, req)
	if got := readFile(t, req.Paths.Start, "shared.json"); got != `{"a": 1}` {
		t.Errorf("the target holds %s", got)
	}
}

func TestOthersFilesAreNotFixed(t *testing.T) {
	broken := withGroup("PreToolUse", "bash", "")[check.ProjectSettings]
	launched := strings.Replace(broken, `"true"`, `"\"$CLAUDE_PROJECT_DIR\"/.claude/hookpkg/x/run true"`, 1)
	const cache = "../home/.claude/plugins/cache/m/x/1/"
	for name, tt := range map[string]struct {
		files  map[string]string
		target string
	}{
		"managed":             {files: map[string]string{"../managed/managed-settings.json": broken}},
		"managed, by name":    {map[string]string{"managed-settings.json": broken}, "managed-settings.json"},
		"a bundle's handler":  {files: map[string]string{check.ProjectSettings: launched}},
		"a bundle's file":     {map[string]string{".claude/hookpkg/x/plugin/hooks/hooks.json": broken}, ".claude/hookpkg/x/plugin/hooks/hooks.json"},
		"Claude Code's cache": {map[string]string{cache + plugin.HooksFile: broken}, cache},
		"frontmatter":         {files: map[string]string{example.Skill: "---\nhooks: " + broken[len(`{"hooks": `):len(broken)-1] + "\n---\n"}},
	} {
		req := layProject(t, tt.files)
		if tt.target != "" {
			req.Targets = []string{filepath.Join(req.Paths.Start, tt.target)}
		}
		if plan := mustFix(t, req); len(plan.Changes) > 0 || !strings.Contains(kinds(plan.Left.Diagnostics), "matcher-case") {
			t.Errorf("%s: %d changes, and left:\n%s", name, len(plan.Changes), listFindings(plan.Left.Diagnostics))
		}
	}
}

func TestAManagedFileIsNotFixedThroughLinks(t *testing.T) {
	req := layProject(t, map[string]string{"../policy/team.json": brokenJSON, ".claude/.keep": ""})
	for link, target := range map[string]string{req.Paths.Managed: "policy", filepath.Join(req.Paths.Start, check.ProjectSettings): "../../managed/team.json"} {
		if err := os.Symlink(target, link); err != nil {
			testenv.Skip(t, err.Error())
		}
	}
	if plan := mustFix(t, req); len(plan.Changes) > 0 || kinds(plan.Left.Diagnostics) != "error trailing-comma" {
		t.Errorf("%d changes, and left:\n%s", len(plan.Changes), listFindings(plan.Left.Diagnostics))
	}
}

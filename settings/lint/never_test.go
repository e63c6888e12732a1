package lint

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// reportedBy has the start of the names of the rules that report each kind of reason.
var reportedBy = map[hook.ReasonKind][]string{
	hook.TypeNotRun:       {"type-not-run"},
	hook.NoServerYet:      {"type-not-run"},
	hook.InvalidMatcher:   {"matcher-"},
	hook.UnmatchedMatcher: {"matcher-"},
	hook.IfWithoutCall:    {"if-wrong-event"},
	hook.UnmatchedIf:      {"if-never-matches"},
	hook.IfOutsideMatcher: {"if-", "matcher-"}, // a mistake in either one explains why the two differ
	hook.PluginOnlyPath:   {"placeholder-refused"},
	hook.OptionInShell:    {"placeholder-refused"},
	hook.OptionNotSet:     {"placeholder-refused"},
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func drawName(r *rand.Rand, event *schema.Event) string {
	name := pick(r, "Bash", "Edit", "Write", "Task", "MultiEdit", "WebFetch", "Novel", "Bsh", "mcp__a", "mcp__a__b", "startup", "x")
	if len(event.MatchValues) > 0 && r.IntN(2) == 0 {
		name = pick(r, event.MatchValues...)
	}
	return pick(r, name, name, name, strings.ToLower(name), strings.ToUpper(name), name[1:])
}

func drawRule(r *rand.Rand, event *schema.Event) string {
	return drawName(r, event) + pick(r, "", "", "(*)", "(rm *)", "(*.go)", "(!a)", "(*.{a,b})", "(../a)", "(a|b)", `(a\)`, "(a", "(a)|Edit(b)")
}

func drawMatcher(r *rand.Rand, event *schema.Event) string {
	terms := make([]string, r.IntN(3))
	for i := range terms {
		form := pick(r, "%s", "%s", "%s", "%s", "^%s$", "%s.*", "%s*", "*%s", "(%s)", "[%s]", "(%s", " %s", "%s.", "/%s/")
		terms[i] = fmt.Sprintf(form, pick(r, drawName, drawName, drawName, drawRule)(r, event))
	}
	return strings.Join(terms, pick(r, "|", "|", ",", " ", "||"))
}

// drawGroup returns a group of one handler that loads. id keeps it from being a copy of another.
func drawGroup(r *rand.Rand, event *schema.Event, id string) map[string]any {
	word := pick(r, "a", "a", "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_DATA}", "${user_config.set}", "${user_config.unset}", "${user_config.undeclared}")
	handler := pick(r,
		map[string]any{"type": "command", "command": "echo " + id + " " + word},
		map[string]any{"type": "command", "command": "echo", "args": []string{id, word}},
		map[string]any{"type": pick(r, "prompt", "agent"), "prompt": id},
		map[string]any{"type": "http", "url": "http://localhost/" + id},
		map[string]any{"type": "mcp_tool", "server": "a", "tool": id},
	)
	if r.IntN(2) == 0 {
		handler["if"] = drawRule(r, event)
	}
	return map[string]any{"matcher": drawMatcher(r, event), "hooks": []any{handler}}
}

// drawHooks returns the value of "hooks", with each group on a line of its own.
func drawHooks(t *testing.T, r *rand.Rand, prefix string) string {
	t.Helper()
	var members []string
	for _, event := range schema.Events {
		groups := make([]string, 4)
		if event.Tool || event.NoServersAt != "" {
			groups = make([]string, 40)
		}
		for i := range groups {
			group, err := json.Marshal(drawGroup(r, event, fmt.Sprint(prefix, i)))
			if err != nil {
				t.Fatal(err)
			}
			groups[i] = string(group)
		}
		members = append(members, fmt.Sprintf("%q: [\n%s\n]", event.Name, strings.Join(groups, ",\n")))
	}
	return "{" + strings.Join(members, ",\n") + "}"
}

// TestLintReportsWhatNeverFires checks that each reason for which list marks a hook
// is a warning or an error on that hook's line, from a rule about that reason.
func TestLintReportsWhatNeverFires(t *testing.T) {
	const option = `{"type": "string", "title": "t", "description": "d"}`
	r, seen := rand.New(rand.NewPCG(11, 1)), map[hook.ReasonKind]int{}
	for range 3 {
		req := layProject(t, map[string]string{
			".claude/settings.json":           `{"hooks": ` + drawHooks(t, r, "project") + "}",
			".claude/skills/s/SKILL.md":       "---\nname: s\nhooks: " + strings.ReplaceAll(drawHooks(t, r, "skill"), "\n", "\n  ") + "\n---\n",
			"../home/.claude/settings.json":   `{"pluginConfigs": {"p@inline": {"options": {"set": "a"}}}}`,
			"../p/.claude-plugin/plugin.json": `{"name": "p", "userConfig": {"set": ` + option + `, "unset": ` + option + `}}`,
			"../p/hooks/hooks.json":           `{"hooks": ` + drawHooks(t, r, "plugin") + "}",
		})
		req.Load.PluginDirs = []string{"../p"}
		config, err := settings.Load(req.Paths, req.Load)
		if err != nil {
			t.Fatal(err)
		}
		line := func(pos schema.Pos) string { return fmt.Sprint(pos.Path(), ":", pos.Line()) }
		reported := map[string][]string{}
		for _, d := range mustRun(t, req).Diagnostics {
			if d.Severity >= Warning {
				reported[line(d.Pos)] = append(reported[line(d.Pos)], d.Rule.Name)
			}
		}
		for _, h := range config.Hooks {
			if h.Status != settings.Active && h.Status != settings.Conditional {
				t.Fatalf("%s is %s: %s", h.Pos(), h.Status, h.Reason)
			}
			rules := reported[line(h.Pos())]
			for _, reason := range hook.NeverReasons(h, nil) {
				seen[reason.Kind]++
				if !slices.ContainsFunc(reportedBy[reason.Kind], func(start string) bool {
					return slices.ContainsFunc(rules, func(rule string) bool { return strings.HasPrefix(rule, start) })
				}) {
					t.Errorf("%s %s: list says %q, but lint reports only %v", h.Event, h.Group.Raw(), reason, rules)
				}
			}
		}
	}
	t.Log("reasons by kind:", seen)
	for kind := range reportedBy {
		if seen[kind] == 0 {
			t.Errorf("no hook was drawn with a reason of kind %d", kind)
		}
	}
}

func TestOptionWithoutValue(t *testing.T) {
	const option = `{"type": "string", "title": "t", "description": "d", "default": "a"}`
	tests := []struct {
		key     string
		enabled bool
		want    string
	}{
		{"undeclared", true, "error placeholder-refused"},
		{"undeclared", false, "error placeholder-refused"},
		{"declared", true, "warning placeholder-refused"},
		{"declared", false, ""}, // its users will set it
	}
	for _, tt := range tests {
		req := layProject(t, map[string]string{
			".claude-plugin/plugin.json": `{"name": "p", "userConfig": {"declared": ` + option + `}}`,
			"hooks/hooks.json":           `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo", "args": ["${user_config.` + tt.key + `}"]}]}]}}`,
		})
		if tt.enabled {
			req.Load.PluginDirs = []string{"."}
		}
		if got := kinds(mustRun(t, req).Diagnostics); got != tt.want {
			t.Errorf("%+v: got %q", tt, got)
		}
	}
}

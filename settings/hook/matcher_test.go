package hook

import (
	"errors"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

func TestMatcher(t *testing.T) {
	tests := []struct {
		event, matcher, value string
		kind                  MatcherKind
		want                  bool
	}{
		{"Stop", "(", "", MatcherIgnored, true},
		{"PreToolUse", "*", "Bash", MatcherAll, true},
		{"PreToolUse", " Edit , Write", "Write", MatcherList, true},
		{"PreToolUse", "Edit|Write", "NotebookEdit", MatcherList, false},
		{"PreToolUse", "(Edit|Write)", "NotebookEdit", MatcherRegexp, true},
		{"PreToolUse", "Task", "Agent", MatcherList, true},
		{"SubagentStart", "Task", "Agent", MatcherList, false},
		{"StopFailure", "unknown,overloaded", "unknown", MatcherRegexp, false},
		{"PreToolUse", `\Bash|\Edit`, "Edit", MatcherRegexp, true},
		{"PreToolUse", `Ba[]sh|E[a-z-[d]]`, "Ed]", MatcherRegexp, true},
		{"PreToolUse", `^Ba.*?h$`, "Bash", MatcherRegexp, true},
	}
	for _, tt := range tests {
		m := ParseMatcher(schema.LookupEvent(tt.event), tt.matcher)
		if got := m.Match(tt.value); got != tt.want || m.Kind != tt.kind || m.Err() != nil {
			t.Errorf("%s %q on %q = %v, kind %d, error %v; want %v, kind %d",
				tt.event, tt.matcher, tt.value, got, m.Kind, m.Err(), tt.want, tt.kind)
		}
	}
}

func TestMatcherThatJavaScriptRefuses(t *testing.T) {
	for matcher, want := range map[string]string{
		"*Edit": "nothing to repeat", "Bash(*)": "nothing to repeat", "^*": "nothing to repeat",
		"(?i)bash": "no group", "(?>Bash)": "no group", "(?#c)Bash": "no group",
		"Bash(": "missing closing )", "[Bash": "unterminated", "Bash++": "nested",
	} {
		m := ParseMatcher(schema.LookupEvent("PreToolUse"), matcher)
		if m.Match("Bash") || m.Err() == nil || !strings.Contains(m.Err().Error(), want) {
			t.Errorf("%q: error %v, want one with %q", matcher, m.Err(), want)
		}
	}
}

func TestMatcherThatBacktracksForEver(t *testing.T) {
	m := ParseMatcher(schema.LookupEvent("PreToolUse"), `^(\w+|\w\w+)+\1!`)
	if m.Match(strings.Repeat("a", 80)+"-!") || !errors.Is(m.Err(), errSlowMatcher) {
		t.Errorf("error %v, want %v", m.Err(), errSlowMatcher)
	}
}

func TestIfFlaw(t *testing.T) {
	for rule, want := range map[string]string{
		"Bash(rm *)": "", "Task": "", "Agent(*)": "", "NewTool(x)": "", "Edit(app/(shop)/**)": "", "mcp__a-b__c": "",
		"Bash(rm *": "not one rule", "Edit|Write": "not one rule", "bash(ls)": "spelled Bash",
		"MultiEdit(a)": "no tool", "mcp__notes": "is an MCP server", "WebFetch(domain:a)": "without content",
		"Edit(*.{ts,js})": "braces", "Edit(!a)": "negated", "Edit($HOME/a)": "variable", "Edit(../a)": "..",
		"Edit(a)|Edit(b)": "not a list",
	} {
		if got := ParseIf(rule).Flaw(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q has the flaw %q, want %q", rule, got, want)
		}
	}
}

// FuzzRules checks that no rule makes a reader panic, and that every text matches
// itself once its stars are escaped.
func FuzzRules(f *testing.F) {
	f.Add(`(?<n>a)[^]\A`, "Bash")
	f.Add("src/**/[!a].ts", "src/a * b")
	event := schema.LookupEvent("PreToolUse")
	f.Fuzz(func(t *testing.T, rule, text string) {
		ParseMatcher(event, rule).Match(text)
		ParseIf(rule).Flaw()
		matchPath(pattern.Bases{Home: "/h", Start: "/p", Current: "/p"}, rule, text)
		text = strings.TrimSpace(text)
		if escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`).Replace(text); !pattern.Wildcard(escaped, text) {
			t.Errorf("%q does not match %q", escaped, text)
		}
	})
}

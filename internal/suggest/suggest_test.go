package suggest

import "testing"

func TestSuggestions(t *testing.T) {
	names := []string{"PreToolUse", "PostToolUse", "PostToolBatch", "Stop", "matcher", "list"}
	tests := []struct{ word, nearest, closest string }{
		{"pre_tool_use", "PreToolUse", "PreToolUse"},
		{"PostToolUsed", "PostToolUse", "PostToolUse"},
		{"matchers", "matcher", "matcher"},
		{"mathcer", "matcher", "matcher"},
		{"lsit", "", "list"},
		{"Step", "", "Stop"},
		{"PreToolBatch", "", "PostToolBatch"},
		{"Deploy", "", ""},
		{"", "", ""},
	}
	for _, test := range tests {
		if nearest, closest := Nearest(test.word, names), Closest(test.word, names); nearest != test.nearest || closest != test.closest {
			t.Errorf("%q: nearest %q and closest %q, want %q and %q", test.word, nearest, closest, test.nearest, test.closest)
		}
	}
}

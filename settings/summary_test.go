package settings

import (
	"testing"

	"github.com/hookpkg/hookpkg/schema"
)

func TestSummaryOfABundlesHook(t *testing.T) {
	for inner, want := range map[string]string{
		`python3 "${CLAUDE_PLUGIN_ROOT:-}/hooks/a.py"`: `python3 "hooks/a.py"`,
		`"${CLAUDE_PLUGIN_ROOT:-}"/a.sh  --quiet`:      `a.sh --quiet`,
		`exec node "$CLAUDE_PLUGIN_ROOT"'/my hook.js'`: `node 'my hook.js'`,
		`cd "${CLAUDE_PLUGIN_ROOT:-}" && make`:         `cd "${CLAUDE_PLUGIN_ROOT:-}" && make`,
		"":                                             "launcher || true",
	} {
		h := &Hook{Handler: &schema.Handler{Type: schema.Command, Command: "launcher || true"}, Bundle: &Bundle{Inner: inner}}
		if got := h.Summary(); got != want {
			t.Errorf("%s: got %s, want %s", inner, got, want)
		}
	}
}

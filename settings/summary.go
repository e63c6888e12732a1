package settings

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/secret"
)

// Summary returns what a hook runs, for people: on one line, with credentials
// masked. A bundle's command comes without its launcher, and with paths from the bundle's root.
func (h *Hook) Summary() string {
	text := h.Text()
	if h.Bundle != nil && h.Bundle.Inner != "" {
		text = strings.TrimPrefix(h.Bundle.Inner, "exec ")
		for _, root := range []string{"${CLAUDE_PLUGIN_ROOT:-}", "$CLAUDE_PLUGIN_ROOT"} {
			text = strings.NewReplacer(`"`+root+`"/`, "", `"`+root+`"'/`, "'", root+"/", "").Replace(text)
		}
	}
	return secret.Mask("", strings.Join(strings.Fields(text), " "))
}

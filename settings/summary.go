package settings

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/secret"
)

// Summary returns what a hook runs, for people: on one line, with credentials
// masked. A bundle's command comes without its launcher, and with paths from the bundle's root.
func (h *Hook) Summary() string {
	text, _ := command.CutSynced(h.Text())
	if h.Bundle != nil && h.Bundle.Inner != "" {
		text = strings.TrimPrefix(h.Bundle.Inner, "exec ")
		for _, root := range []string{"${CLAUDE_PLUGIN_ROOT:-}", "$CLAUDE_PLUGIN_ROOT"} {
			text = strings.NewReplacer(`"`+root+`"/`, "", `"`+root+`"'/`, "'", root+"/", "").Replace(text)
		}
	}
	return secret.Mask("", strings.Join(strings.Fields(text), " "))
}

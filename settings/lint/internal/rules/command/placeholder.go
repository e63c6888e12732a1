package command

import (
	"fmt"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// PlaceholderRefused is also reported for a variable without braces, by package answer.
var PlaceholderRefused = &check.Rule{
	Name:     "placeholder-refused",
	Severity: check.Error,
	Summary:  "a plugin's placeholder where it does not exist",
	Explanation: "`${CLAUDE_PLUGIN_ROOT}` exists for the hooks of plugins and skills, and `${CLAUDE_PLUGIN_DATA}` for those of plugins. " +
		"Anywhere else, Claude Code lists a handler that uses one but never starts it. Written without braces, the variable is empty.\n\n" +
		"In a plugin, `${user_config.KEY}` works only in a handler that has `args`, and only once the option is set: a default in the manifest does not count. " +
		"Otherwise the handler is not started either. An option that an enabled plugin declares, and that you have not set, is a warning.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"\"${CLAUDE_PLUGIN_ROOT}\"/hooks/no-rm.sh"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

// checkRefusedPlaceholder reports a placeholder for which Claude Code does not start the handler.
func checkRefusedPlaceholder(p *check.Pass, c check.CommandHook) {
	reason := p.NeverReason(c.Handler, hook.PluginOnlyPath, hook.OptionInShell, hook.OptionNotSet)
	if reason == nil {
		return
	}
	report := func(why string) *check.Finding {
		written := "${" + reason.Placeholder + "}"
		start := max(strings.Index(c.Line.Value, written), 0)
		at := script.Span{Start: start, End: min(start+len(written), len(c.Line.Value))}
		return p.ReportText(PlaceholderRefused, c.Line, at, "%s %s, so Claude Code never starts this hook and it fails open", written, why)
	}
	const pluginOnly = "exists only for a plugin's own hooks"
	switch key := strings.TrimPrefix(reason.Placeholder, command.Option); {
	case reason.Placeholder == command.PluginRoot:
		report(pluginOnly).WithHint(`start the path with "$CLAUDE_PROJECT_DIR", or install the plugin with hookpkg install`)
	case reason.Placeholder == command.PluginData:
		report(pluginOnly).WithHint("use a folder of your own")
	case reason.Kind == hook.OptionInShell:
		report("is not allowed in a shell command").WithHint(`write "$` + plugin.OptionVariable(key) + `"`)
	case c.Plugin == nil: // a marketplace entry whose manifest is elsewhere
	case c.Plugin.Field("userConfig").Get(key) == nil:
		report("is not one of the plugin's options").WithHint(fmt.Sprintf(`declare %q under "userConfig" in plugin.json`, key))
	case p.Config != nil: // only for an enabled plugin is it known what the user has set
		report("is not set").As(check.Warning).
			WithHint(fmt.Sprintf(`set %q in your user settings, under "pluginConfigs", %q, "options"`, key, c.Plugin.ID))
	}
}

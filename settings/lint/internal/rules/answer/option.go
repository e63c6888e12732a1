package answer

import (
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var defaultNotApplied = &check.Rule{
	Name:     "default-not-applied",
	Severity: check.Warning,
	Summary:  "a hook that relies on an option's default",
	Explanation: "Claude Code gives a plugin's hook only the options that the user has set. A `default` in `userConfig` does not count, " +
		"so the variable is empty. `hookpkg install` does apply defaults, which hides the mistake until someone loads the bundle as a plugin.",
	Wrong: check.Example{
		{Path: plugin.ManifestFile, Content: `{"name": "checks", "userConfig": {"base": {
  "type": "string", "title": "Base", "description": "The branch to compare with.", "default": "main"
}}}
`},
		{Path: plugin.HooksFile, Content: example.BeforeCommand + `"git diff --check \"$CLAUDE_PLUGIN_OPTION_BASE\" >&2 || exit 2"` + example.AfterCommand},
	},
	Right: check.Example{
		{Path: plugin.HooksFile, Content: example.BeforeCommand + `"git diff --check \"${CLAUDE_PLUGIN_OPTION_BASE:-main}\" >&2 || exit 2"` + example.AfterCommand},
	},
}

// checkDefaults reports the first read of each option that has a default, is not set, and has no fallback in the script.
func checkDefaults(p *check.Pass, u use) {
	if u.hook.Plugin == nil {
		return
	}
	for _, option := range u.hook.Plugin.Field("userConfig").Members() {
		name := plugin.OptionVariable(option.Key)
		value, _ := plugin.OptionDefault(option)
		_, set := u.hook.Plugin.Options[option.Key]
		if set || slices.Contains([]string{"", "false"}, value) || u.Inherits(name) {
			continue
		}
		for _, v := range u.Variables {
			if v.Name == name && !v.Optional {
				p.ReportText(defaultNotApplied, u.Text, v.Span, "$%s is empty until the user sets it: Claude Code does not apply the option's default", name).
					WithHint("repeat the default in the script, as a fallback")
				break
			}
		}
	}
}

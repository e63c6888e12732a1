// Package match holds the rules about when a handler runs: its matcher, its "if" and its type.
package match

import (
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// Matchers holds the rules about a group's matcher.
var Matchers = check.Family{
	Title: "Matchers",
	Rules: []*check.Rule{matcherInvalid, matcherNotAName, matcherCase, matcherMCPServer, matcherUnknown, matcherGlob, matcherTooWide, matcherIgnored},
	Check: checkMatchers,
}

var matcherInvalid = &check.Rule{
	Name:     "matcher-invalid",
	Severity: check.Error,
	Summary:  "a matcher that is not a valid regular expression",
	Explanation: "A matcher that contains anything other than names, `|` and `,` is a JavaScript regular expression. " +
		"If that does not compile, Claude Code reports nothing and the group never runs. " +
		"One that takes more than 100 ms on a name is reported too.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"(Edit|Write"` + example.AfterMatcher}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.EditHook}},
}

var matcherNotAName = &check.Rule{
	Name:     "matcher-not-a-name",
	Severity: check.Error,
	Summary:  "a rule, a file or a condition as a matcher",
	Explanation: "A matcher sees the tool's name and nothing else: not the command, and not the file. " +
		"To narrow a handler to some calls, match the tool and give the handler an `if`.\n\n" +
		"`--fix` does this when the matcher is one rule that `if` understands.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"Bash(git add *)"` + example.AfterMatcher}},
	Right:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeIf + `"Bash(git add *)"` + example.AfterField}},
}

var matcherCase = &check.Rule{
	Name:        "matcher-case",
	Severity:    check.Error,
	Summary:     "a name in the wrong case",
	Explanation: "Matchers are case-sensitive. This is an error where the matcher then matches nothing, and a warning where it matches less than was meant.",
	Fixable:     true,
	Wrong:       check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"edit|write"` + example.AfterMatcher}},
	Right:       check.Example{{Path: check.ProjectSettings, Content: example.EditHook}},
}

var matcherMCPServer = &check.Rule{
	Name:     "matcher-mcp-server",
	Severity: check.Error,
	Summary:  "an MCP server where a tool belongs",
	Explanation: "In a permission rule `mcp__tickets` stands for all tools of that server. " +
		"A matcher compares it with whole names, such as `mcp__tickets__close`, and it matches none.\n\n" +
		"The tools of a plugin's own server are called `mcp__plugin_PLUGIN_SERVER__TOOL`. A plugin's matcher without that prefix is a warning.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"mcp__tickets"` + example.AfterMatcher}},
	Right:   check.Example{{Path: check.ProjectSettings, Content: ticketsHook}},
}

const ticketsHook = example.BeforeMatcher + `"mcp__tickets__.*"` + example.AfterMatcher

var matcherUnknown = &check.Rule{
	Name:     "matcher-unknown",
	Severity: check.Error,
	Summary:  "a matcher that matches no value of its event",
	Explanation: "Each event compares its matcher with one field: the tool's name, the source of a session, the type of a notification. " +
		"It is an error where the group can never run because of a near miss, or of a value that belongs to another event. " +
		"A name that is merely unknown is a warning, or a note if other names in the matcher do match, since Claude Code often gains new tools.\n\n" +
		"A tool that was removed, such as `MultiEdit`, is not reported if the matcher also names its replacement.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"Edit Write"` + example.AfterMatcher}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.EditHook}},
}

var matcherGlob = &check.Rule{
	Name:     "matcher-glob",
	Severity: check.Warning,
	Summary:  "a * that is meant as a wildcard",
	Explanation: "In a regular expression `*` repeats the character before it, and `.*` is any text. " +
		"At the end, as in `mcp__tickets__*`, that works by luck, and also matches the server `tickets2`. " +
		"In the middle, as in `mcp__*__close`, it matches nothing.\n\n" +
		"FileChanged watches the names in its matcher as they are written, so a wildcard there watches no file.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"mcp__tickets__*"` + example.AfterMatcher}},
	Right:   check.Example{{Path: check.ProjectSettings, Content: ticketsHook}},
}

var matcherTooWide = &check.Rule{
	Name:     "matcher-too-wide",
	Severity: check.Warning,
	Summary:  "a matcher that matches more than it names",
	Explanation: "`Edit|Write` is a list of whole names. With one more character, such as a bracket or a dot, it is a regular expression, " +
		"which matches any name that contains it: NotebookEdit and TodoWrite too. An empty alternative, as after a stray `|`, matches everything.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"Edit|Write|mcp__files__.*"` + example.AfterMatcher}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"^(Edit|Write|mcp__files__.*)$"` + example.AfterMatcher}},
}

var matcherIgnored = &check.Rule{
	Name:     "matcher-ignored",
	Severity: check.Warning,
	Summary:  "a matcher on an event that has none",
	Explanation: "Events such as Stop and UserPromptSubmit have nothing to match. Claude Code ignores their matchers, and the group runs every time. " +
		"A handler that should act only sometimes must check its input.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"Stop": [{
  "matcher": "Edit|Write"` + example.AfterMatcher}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}},
}

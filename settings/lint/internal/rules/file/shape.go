package file

import (
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// Shape holds the rules about hooks that do not have the structure that Claude Code requires.
var Shape = check.Family{
	Title: "Hooks that Claude Code drops",
	Rules: shapeRules,
	Check: func(p *check.Pass) { ReportFaults(p, shapeRules...) },
}

var shapeRules = []*check.Rule{missingWrapper, extraWrapper, misplacedHooks, unknownEvent, hooksShape, flatHandler, matcherType, handlerType, handlerField}

const guardConsequence = "If the mistake is under PreToolUse or PermissionRequest, Claude Code ignores the whole file or plugin."

var missingWrapper = &check.Rule{
	Name:     string(schema.FaultNoWrapper),
	Severity: check.Error,
	Summary:  `a plugin's hooks file without "hooks"`,
	Explanation: "Like a settings file, a plugin's hooks file must have its events inside a top-level `hooks` key. " +
		"Without it the file is ignored. " + guardConsequence,
	Fixable: true,
	Wrong: check.Example{example.Manifest, {Path: plugin.HooksFile, Content: `{"Stop": [
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
]}
`}},
	Right: check.Example{{Path: plugin.HooksFile, Content: example.StopHook}},
}

var extraWrapper = &check.Rule{
	Name:     string(schema.FaultWrapped),
	Severity: check.Error,
	Summary:  `"hooks" inside "hooks"`,
	Explanation: "This happens when you paste a whole hooks file where only its events belong: into the `hooks` of a settings file, " +
		"a manifest or a marketplace entry. The nested events are ignored. " + guardConsequence,
	Fixable: true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
]}}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}},
}

var misplacedHooks = &check.Rule{
	Name:        string(schema.FaultMisplaced),
	Severity:    check.Error,
	Summary:     `an event or a group outside "hooks"`,
	Explanation: "Events are read only directly inside the top-level `hooks` key, and groups only in an event's list. " + guardConsequence,
	Fixable:     true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"Stop": [
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
]}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}},
}

var unknownEvent = &check.Rule{
	Name:     string(schema.FaultUnknownEvent),
	Severity: check.Error,
	Summary:  "an event that Claude Code does not know",
	Explanation: "Claude Code skips an event that it does not know, and names are case-sensitive. " +
		"A misspelling of a known event is an error. Any other name is a warning, since it may belong to a newer version of Claude Code " +
		"or to another tool that reads the same file.\n\n" +
		"The fix corrects a name that differs only in case or separators.",
	Fixable: true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"post_tool_use": [{
  "matcher": "Edit|Write"` + example.AfterMatcher}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.EditHook}},
}

var hooksShape = &check.Rule{
	Name:     string(schema.FaultShape),
	Severity: check.Error,
	Summary:  "a list or an object of the wrong shape",
	Explanation: "`hooks` is an object of events. An event is a list of groups. A group is an object with a `hooks` list of handlers, " +
		"and a handler is an object. Anything with a different shape is dropped. " + guardConsequence + "\n\n" +
		"The fix puts a single group or handler in a list.",
	Fixable: true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"Stop":
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}},
}

var flatHandler = &check.Rule{
	Name:        string(schema.FaultFlatHandler),
	Severity:    check.Error,
	Summary:     "a handler that is not inside a group",
	Explanation: "An event's list holds groups, and handlers go in a group's own `hooks` list. A handler written directly in the event's list is dropped. " + guardConsequence,
	Fixable:     true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"Edit|Write",
  "type": "command", "command": "git diff --check"
}]}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.EditHook}},
}

var matcherType = &check.Rule{
	Name:        string(schema.FaultMatcherType),
	Severity:    check.Error,
	Summary:     "a matcher that is not a string",
	Explanation: "A matcher is one string, with `|` between names. A group whose matcher is a list, an object or `null` is dropped. " + guardConsequence,
	Fixable:     true,
	Wrong:       check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `["Edit", "Write"]` + example.AfterMatcher}},
	Right:       check.Example{{Path: check.ProjectSettings, Content: example.EditHook}},
}

var handlerType = &check.Rule{
	Name:     string(schema.FaultHandlerType),
	Severity: check.Error,
	Summary:  `a handler without a known "type"`,
	Explanation: "Every handler needs a `type`: `command`, `http`, `mcp_tool`, `prompt` or `agent`. There is no default, " +
		"and a handler without one is dropped. " + guardConsequence + "\n\n" +
		"The fix adds the type if the other fields allow only one.",
	Fixable: true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"Stop": [
  {"hooks": [{"command": "git diff --check"}]}
]}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}},
}

var handlerField = &check.Rule{
	Name:     string(schema.FaultHandlerField),
	Severity: check.Error,
	Summary:  "a handler's field that is missing or invalid",
	Explanation: "Claude Code does not convert values: `\"30\"` is not a valid timeout, `\"true\"` is not a boolean, and `null` is invalid even for an optional field. " +
		"The handler is dropped. " + guardConsequence + "\n\n" +
		"The fix removes the quotes from a number or a boolean, and corrects the spelling of a required key.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeField + `"timeout": "30"` + example.AfterField}},
	Right:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeField + `"timeout": 30` + example.AfterField}},
}

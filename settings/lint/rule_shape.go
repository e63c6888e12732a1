package lint

import (
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

var shapeFamily = Family{
	Title: "Hooks that the client drops",
	Rules: shapeRules,
	check: func(p *pass) { reportFaults(p, shapeRules...) },
}

var shapeRules = []*Rule{missingWrapper, extraWrapper, misplacedHooks, unknownEvent, hooksShape, flatHandler, matcherType, handlerType, handlerField}

const guardCost = "Under PreToolUse or PermissionRequest the client ignores the whole file for it, or the whole plugin."

var missingWrapper = &Rule{
	Name:     string(schema.FaultNoWrapper),
	Severity: Error,
	Summary:  `a plugin's hooks file without "hooks"`,
	Explanation: "A plugin's hooks file holds its events inside a top-level `hooks` key, as a settings file does. " +
		"Without it the file is ignored. " + guardCost,
	Fixable: true,
	Wrong: Example{exampleManifest, {Path: plugin.HooksFile, Content: `{"Stop": [
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
]}
`}},
	Right: Example{{Path: plugin.HooksFile, Content: stopHook}},
}

var extraWrapper = &Rule{
	Name:     string(schema.FaultWrapped),
	Severity: Error,
	Summary:  `"hooks" inside "hooks"`,
	Explanation: "This comes of pasting a whole hooks file where only its events belong: into the `hooks` of a settings file, " +
		"a manifest or a marketplace entry. The inner events are lost. " + guardCost,
	Fixable: true,
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
]}}}
`}},
	Right: Example{{Path: projectSettings, Content: stopHook}},
}

var misplacedHooks = &Rule{
	Name:        string(schema.FaultMisplaced),
	Severity:    Error,
	Summary:     `an event or a group outside "hooks"`,
	Explanation: "Events are read only directly inside the top-level `hooks` key, and groups only in an event's list. " + guardCost,
	Fixable:     true,
	Wrong: Example{{Path: projectSettings, Content: `{"Stop": [
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
]}
`}},
	Right: Example{{Path: projectSettings, Content: stopHook}},
}

var unknownEvent = &Rule{
	Name:     string(schema.FaultUnknownEvent),
	Severity: Error,
	Summary:  "an event that the client does not know",
	Explanation: "The client skips an event that it does not know, and names are case-sensitive. " +
		"A near miss of a known event is an error. Any other name is a warning, since it may belong to a newer client " +
		"or to another tool that reads the same file.\n\n" +
		"The fix mends a name that differs only in case or separators.",
	Fixable: true,
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"post_tool_use": [{
  "matcher": "Edit|Write"` + afterMatcher}},
	Right: Example{{Path: projectSettings, Content: editHook}},
}

var hooksShape = &Rule{
	Name:     string(schema.FaultShape),
	Severity: Error,
	Summary:  "a list or an object of the wrong shape",
	Explanation: "`hooks` is an object of events. An event is a list of groups. A group is an object with a `hooks` list of handlers, " +
		"and a handler is an object. Whatever has another shape is dropped. " + guardCost + "\n\n" +
		"The fix puts a lone group or handler in a list.",
	Fixable: true,
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"Stop":
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
}}
`}},
	Right: Example{{Path: projectSettings, Content: stopHook}},
}

var flatHandler = &Rule{
	Name:        string(schema.FaultFlatHandler),
	Severity:    Error,
	Summary:     "a handler that stands in no group",
	Explanation: "An event's list holds groups, and handlers go in a group's own `hooks` list. One written directly in the event's list is dropped. " + guardCost,
	Fixable:     true,
	Wrong: Example{{Path: projectSettings, Content: beforeMatcher + `"Edit|Write",
  "type": "command", "command": "git diff --check"
}]}}
`}},
	Right: Example{{Path: projectSettings, Content: editHook}},
}

var matcherType = &Rule{
	Name:        string(schema.FaultMatcherType),
	Severity:    Error,
	Summary:     "a matcher that is not a string",
	Explanation: "A matcher is one string, with `|` between names. A group whose matcher is a list, an object or `null` is dropped. " + guardCost,
	Fixable:     true,
	Wrong:       Example{{Path: projectSettings, Content: beforeMatcher + `["Edit", "Write"]` + afterMatcher}},
	Right:       Example{{Path: projectSettings, Content: editHook}},
}

var handlerType = &Rule{
	Name:     string(schema.FaultHandlerType),
	Severity: Error,
	Summary:  `a handler without a known "type"`,
	Explanation: "Every handler needs a `type`: `command`, `http`, `mcp_tool`, `prompt` or `agent`. There is no default, " +
		"and a handler without one is dropped. " + guardCost + "\n\n" +
		"The fix adds the type where the other fields leave only one.",
	Fixable: true,
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"Stop": [
  {"hooks": [{"command": "git diff --check"}]}
]}}
`}},
	Right: Example{{Path: projectSettings, Content: stopHook}},
}

var handlerField = &Rule{
	Name:     string(schema.FaultHandlerField),
	Severity: Error,
	Summary:  "a handler's field that is missing or invalid",
	Explanation: "The client converts nothing: `\"30\"` is no timeout, `\"true\"` is no boolean, and `null` is wrong for an optional field too. " +
		"The handler is dropped. " + guardCost + "\n\n" +
		"The fix takes the quotes off a number or a boolean, and mends the spelling of a required key.",
	Fixable: true,
	Wrong:   Example{{Path: projectSettings, Content: beforeField + `"timeout": "30"` + afterField}},
	Right:   Example{{Path: projectSettings, Content: beforeField + `"timeout": 30` + afterField}},
}

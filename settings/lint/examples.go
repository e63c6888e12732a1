package lint

import "github.com/hookpkg/hookpkg/plugin"

// The paths and files that several rules' examples have in common.
const (
	projectSettings = ".claude/settings.json"
	localSettings   = ".claude/settings.local.json"
	userSettings    = "~/.claude/settings.json"
	exampleSkill    = ".claude/skills/release/SKILL.md"

	stopHook = `{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
]}}
`
	// An example of a matcher stands between these two.
	beforeMatcher = `{"hooks": {"PostToolUse": [{
  "matcher": `
	afterMatcher = `,
  "hooks": [{"type": "command", "command": "git diff --check"}]
}]}}
`
	editHook = beforeMatcher + `"Edit|Write"` + afterMatcher

	// An example of a handler's field stands between these two.
	beforeField = `{"hooks": {"PostToolUse": [{"hooks": [{
  "type": "command", "command": "git diff --check",
  `
	afterField = `
}]}]}}
`

	reviewer         = "---\nname: reviewer\n---\n"
	reviewerWithHook = `---
name: reviewer
hooks:
  Stop:
    - hooks: [{type: command, command: git diff --check}]
---
`
	reviewerStops = `{"hooks": {"SubagentStop": [{
  "matcher": `
)

var exampleManifest = ExampleFile{Path: plugin.ManifestFile, Content: `{"name": "checks"}` + "\n"}

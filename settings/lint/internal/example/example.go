// Package example holds the files and fragments that the examples of several rules share.
package example

import (
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// The paths and files that several rules' examples have in common.
const (
	UserSettings = "~/.claude/settings.json"
	Skill        = ".claude/skills/release/SKILL.md"

	StopHook = `{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "git diff --check"}]}
]}}
`
	// An example of a matcher goes between these two.
	BeforeMatcher = `{"hooks": {"PostToolUse": [{
  "matcher": `
	AfterMatcher = `,
  "hooks": [{"type": "command", "command": "git diff --check"}]
}]}}
`
	EditHook = BeforeMatcher + `"Edit|Write"` + AfterMatcher

	// An example of a handler's field goes between these two.
	BeforeField = `{"hooks": {"PostToolUse": [{"hooks": [{
  "type": "command", "command": "git diff --check",
  `
	AfterField = `
}]}]}}
`

	Reviewer         = "---\nname: reviewer\n---\n"
	ReviewerWithHook = `---
name: reviewer
hooks:
  Stop:
    - hooks: [{type: command, command: git diff --check}]
---
`
	ReviewerStops = `{"hooks": {"SubagentStop": [{
  "matcher": `
)

// Manifest makes a plugin of an example.
var Manifest = check.ExampleFile{Path: plugin.ManifestFile, Content: `{"name": "checks"}` + "\n"}

// An example of a guard's command goes between these two.
const (
	BeforeCommand = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{
  "type": "command",
  "command": `
	AfterCommand = `
}]}]}}
`
)

// An example of an http handler's URL goes between BeforeURL and AfterField.
const (
	BeforeURL = `{"hooks": {"Stop": [{"hooks": [{
  "type": "http",
  "url": `
	CheckURL = `"http://localhost:8080/stop"`
)

// BeforeIf goes before an example of an "if", and AfterField after it.
const BeforeIf = `{"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{
  "type": "command", "command": "git diff --check",
  "if": `

// The script of a guard that blocks rm -rf, and the command that runs it.
const (
	GuardPath = ".claude/hooks/no-rm.sh"
	RunGuard  = `"\"$CLAUDE_PROJECT_DIR\"/` + GuardPath + `"`
)

// Parts and variants of that script. An example of a refusal goes between
// BeforeRefusal and AfterRefusal, and one of reading the command before AfterInput.
const (
	BeforeRefusal = "#!/bin/sh\nif grep -q 'rm -rf'; then\n"
	AfterRefusal  = "fi\n"
	GuardScript   = BeforeRefusal + "  echo 'Refused: use the trash' >&2\n  exit 2\n" + AfterRefusal
	DenialScript  = BeforeRefusal + `  echo '{"hookSpecificOutput": {
    "hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
` + AfterRefusal
	AfterInput = "\ncase $command in *'rm -rf'*) echo 'Use the trash' >&2; exit 2; esac\n"
)

// The guard's script, and the settings file that runs it.
var (
	Guard     = check.ExampleFile{Path: GuardPath, Content: GuardScript}
	GuardHook = check.ExampleFile{Path: check.ProjectSettings, Content: BeforeCommand + RunGuard + AfterCommand}
)

// An example of a marketplace entry's source goes between these two.
const (
	BeforeEntry = `{"name": "team", "owner": {"name": "Platform"}, "plugins": [
  {"name": "checks", "source": `
	AfterEntry = "}\n]}\n"
)

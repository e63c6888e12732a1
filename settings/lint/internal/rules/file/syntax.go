// Package file holds the rules about a file on its own: its syntax, shape, keys and place.
package file

import (
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// Syntax holds the rules about files that do not parse as they were meant to.
var Syntax = check.Family{
	Title: "Files that Claude Code cannot read",
	Rules: []*check.Rule{unreadableFile, fileEncoding, jsonSyntax, trailingComma, jsonComment, frontmatterSyntax, DuplicateKey},
	Check: checkSyntax,
}

var unreadableFile = &check.Rule{
	Name:     string(schema.FaultUnreadable),
	Severity: check.Error,
	Summary:  "a file that cannot be read",
	Explanation: "Claude Code skips a settings file that is a folder, that it may not read, or that is " +
		"larger than 2 MiB. It still starts, but without that file's hooks and permissions.",
	Wrong: check.Example{{Path: check.ProjectSettings + "/settings.json", Content: example.StopHook}},
	Right: check.Example{{Path: check.ProjectSettings + "/settings.json"}, {Path: check.ProjectSettings, Content: example.StopHook}},
}

var fileEncoding = &check.Rule{
	Name:     string(schema.FaultEncoding),
	Severity: check.Error,
	Summary:  "an encoding that Claude Code cannot read",
	Explanation: "A settings file may be UTF-8, with or without a byte order mark, or little-endian UTF-16 with one. " +
		"A plugin's hooks file must be plain UTF-8: with the byte order mark that some Windows editors add, none of its hooks load.\n\n" +
		"The fix saves the same text as plain UTF-8.",
	Fixable: true,
	Wrong:   check.Example{example.Manifest, {Path: plugin.HooksFile, Content: "\ufeff" + example.StopHook}},
	Right:   check.Example{{Path: plugin.HooksFile, Content: example.StopHook}},
}

var jsonSyntax = &check.Rule{
	Name:     string(schema.FaultSyntax),
	Severity: check.Error,
	Summary:  "a file that is not valid JSON",
	Explanation: "If a file does not parse, Claude Code starts without it and ignores everything in it, including deny rules. " +
		"If it is a managed settings file, Claude Code refuses to start.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{
  "model": "opus"
  "permissions": {"deny": ["Read(.env)"]}
}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: denyEnv}},
}

const denyEnv = `{
  "model": "opus",
  "permissions": {"deny": ["Read(.env)"]}
}
`

var trailingComma = &check.Rule{
	Name:     string(schema.FaultTrailingComma),
	Severity: check.Error,
	Summary:  "a comma before a closing bracket",
	Explanation: "JSON allows no comma after the last item of a list or an object. Many editors accept one, " +
		"but Claude Code ignores the whole file.",
	Fixable: true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{
  "model": "opus",
  "permissions": {"deny": ["Read(.env)"]},
}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: denyEnv}},
}

var jsonComment = &check.Rule{
	Name:     string(schema.FaultComment),
	Severity: check.Error,
	Summary:  "a comment in a JSON file",
	Explanation: "JSON has no comments, and Claude Code ignores any file that contains one. " +
		"It accepts unknown top-level keys, so a note can go under a key such as `_comment`.\n\n" +
		"There is no automatic fix, because it would discard what you wrote.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{
  // Keep secrets out of the context.
  "permissions": {"deny": ["Read(.env)"]}
}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: `{
  "_comment": "Keep secrets out of the context.",
  "permissions": {"deny": ["Read(.env)"]}
}
`}},
}

var frontmatterSyntax = &check.Rule{
	Name:     string(schema.FaultFrontmatter),
	Severity: check.Error,
	Summary:  "hooks in frontmatter that is not valid YAML",
	Explanation: "The hooks of a skill, a command or an agent do not load when the YAML between its `---` lines does not parse, " +
		"when anything comes before the opening `---`, or when the closing `---` is missing.",
	Wrong: check.Example{{Path: example.Skill, Content: `---
hooks:
  Stop:
    - hooks: [{type: command, command: git diff --check}
---
`}},
	Right: check.Example{{Path: example.Skill, Content: `---
hooks:
  Stop:
    - hooks: [{type: command, command: git diff --check}]
---
`}},
}

// DuplicateKey is the rule whose fix moves groups without changing them.
var DuplicateKey = &check.Rule{
	Name:     "duplicate-key",
	Severity: check.Error,
	Summary:  "a key that appears twice in one object",
	Explanation: "The last value silently replaces the earlier ones. This often happens after a merge, or after pasting a snippet. " +
		"It is an error if hooks or permission rules are lost, and a warning otherwise.\n\n" +
		"The fix merges lists and objects. If two plain values differ, you have to choose one.",
	Fixable: true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {
  "Stop": [{"hooks": [{"type": "command", "command": "git diff --check"}]}],
  "Stop": [{"hooks": [{"type": "command", "command": "git status"}]}]
}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {
  "Stop": [
    {"hooks": [{"type": "command", "command": "git diff --check"}]},
    {"hooks": [{"type": "command", "command": "git status"}]}
  ]
}}
`}},
}

func checkSyntax(p *check.Pass) {
	ReportFaults(p, unreadableFile, fileEncoding, jsonSyntax, trailingComma, jsonComment, frontmatterSyntax)
	for _, f := range p.Files {
		checkDuplicates(p, f.Root)
	}
}

package lint

import (
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

var syntaxFamily = Family{
	Title: "Files that the client cannot read",
	Rules: []*Rule{unreadableFile, fileEncoding, jsonSyntax, trailingComma, jsonComment, frontmatterSyntax, duplicateKey},
	check: checkSyntax,
}

var unreadableFile = &Rule{
	Name:     string(schema.FaultUnreadable),
	Severity: Error,
	Summary:  "a file that cannot be read",
	Explanation: "The client skips a settings file that is a folder, that it may not read, or that is " +
		"larger than 2 MiB. It starts all the same, without that file's hooks and permissions.",
	Wrong: Example{{Path: projectSettings + "/settings.json", Content: stopHook}},
	Right: Example{{Path: projectSettings + "/settings.json"}, {Path: projectSettings, Content: stopHook}},
}

var fileEncoding = &Rule{
	Name:     string(schema.FaultEncoding),
	Severity: Error,
	Summary:  "an encoding that the client does not read",
	Explanation: "A settings file may be UTF-8, with or without a byte order mark, or little-endian UTF-16 with one. " +
		"A plugin's hooks file must be plain UTF-8: even the mark that some Windows editors add costs all its hooks.\n\n" +
		"The fix saves the same text as plain UTF-8.",
	Fixable: true,
	Wrong:   Example{exampleManifest, {Path: plugin.HooksFile, Content: "\ufeff" + stopHook}},
	Right:   Example{{Path: plugin.HooksFile, Content: stopHook}},
}

var jsonSyntax = &Rule{
	Name:     string(schema.FaultSyntax),
	Severity: Error,
	Summary:  "a file that is not JSON",
	Explanation: "The client ignores the whole of a file that does not parse, its deny rules included, and starts without it. " +
		"If the file is a managed one, the client refuses to start.",
	Wrong: Example{{Path: projectSettings, Content: `{
  "model": "opus"
  "permissions": {"deny": ["Read(.env)"]}
}
`}},
	Right: Example{{Path: projectSettings, Content: denyEnv}},
}

const denyEnv = `{
  "model": "opus",
  "permissions": {"deny": ["Read(.env)"]}
}
`

var trailingComma = &Rule{
	Name:     string(schema.FaultTrailingComma),
	Severity: Error,
	Summary:  "a comma before a closing bracket",
	Explanation: "JSON allows no comma after the last item of a list or an object. Many editors do, " +
		"but the client ignores the whole file for it.",
	Fixable: true,
	Wrong: Example{{Path: projectSettings, Content: `{
  "model": "opus",
  "permissions": {"deny": ["Read(.env)"]},
}
`}},
	Right: Example{{Path: projectSettings, Content: denyEnv}},
}

var jsonComment = &Rule{
	Name:     string(schema.FaultComment),
	Severity: Error,
	Summary:  "a comment in a JSON file",
	Explanation: "JSON has no comments, and the client ignores the whole file for one. " +
		"It does keep top-level keys that it does not know, so a note can go under a key such as `_comment`.\n\n" +
		"There is no fix, since that would discard what you wrote.",
	Wrong: Example{{Path: projectSettings, Content: `{
  // Keep secrets out of the context.
  "permissions": {"deny": ["Read(.env)"]}
}
`}},
	Right: Example{{Path: projectSettings, Content: `{
  "_comment": "Keep secrets out of the context.",
  "permissions": {"deny": ["Read(.env)"]}
}
`}},
}

var frontmatterSyntax = &Rule{
	Name:     string(schema.FaultFrontmatter),
	Severity: Error,
	Summary:  "frontmatter with hooks that is not YAML",
	Explanation: "The hooks of a skill, a command or an agent are lost when the YAML between its `---` lines does not parse, " +
		"when anything precedes the first of those lines, or when the second is missing.",
	Wrong: Example{{Path: exampleSkill, Content: `---
hooks:
  Stop:
    - hooks: [{type: command, command: git diff --check}
---
`}},
	Right: Example{{Path: exampleSkill, Content: `---
hooks:
  Stop:
    - hooks: [{type: command, command: git diff --check}]
---
`}},
}

var duplicateKey = &Rule{
	Name:     "duplicate-key",
	Severity: Error,
	Summary:  "a key that appears twice in one object",
	Explanation: "The last value replaces the first, in silence. It is often what a merge or a pasted snippet leaves behind. " +
		"This is an error where hooks or permission rules are lost, and otherwise a warning.\n\n" +
		"The fix keeps both of two lists or objects. Of two different plain values, only you know the right one.",
	Fixable: true,
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {
  "Stop": [{"hooks": [{"type": "command", "command": "git diff --check"}]}],
  "Stop": [{"hooks": [{"type": "command", "command": "git status"}]}]
}}
`}},
	Right: Example{{Path: projectSettings, Content: `{"hooks": {
  "Stop": [
    {"hooks": [{"type": "command", "command": "git diff --check"}]},
    {"hooks": [{"type": "command", "command": "git status"}]}
  ]
}}
`}},
}

func checkSyntax(p *pass) {
	reportFaults(p, unreadableFile, fileEncoding, jsonSyntax, trailingComma, jsonComment, frontmatterSyntax)
	for _, f := range p.files {
		checkDuplicates(p, f.Root)
	}
}

package answer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

var comparisonNeverTrue = &check.Rule{
	Name:     "comparison-never-true",
	Severity: check.Warning,
	Summary:  "a comparison that the input never satisfies",
	Explanation: "`tool_name` is always a tool's current name, even if the matcher uses a former one such as `Task`. " +
		"`file_path` is always absolute, so it never starts with `src/`. Without `-r`, jq prints a string with its quotes.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\ncommand=$(jq .tool_input.command)" + refusesRemoval}},
	Right: check.Example{{Path: example.GuardPath, Content: "#!/bin/sh\ncommand=$(jq -r .tool_input.command)" + refusesRemoval}},
}

const refusesRemoval = "\ncase $command in rm*) echo 'Refused: use the trash' >&2; exit 2 ;; esac\n"

func checkComparisons(p *check.Pass, u use) {
	if !u.GetsInput {
		return
	}
	for _, c := range u.Comparisons {
		if why, hint := whyNeverTrue(u, c); why != "" {
			p.ReportText(comparisonNeverTrue, u.Text, c.Span, "%s, so it never matches %s", why, phrase.Quote(c.Text)).WithHint(hint)
			return
		}
	}
}

func whyNeverTrue(u use, c script.Comparison) (why, hint string) {
	field := strings.Join(c.Path, ".")
	switch tool := schema.LookupTool(c.Text); {
	case c.Quoted && slices.Contains(textFields, field) && c.Text != "null" && c.Text[0] != '"':
		return "jq prints ." + field + " with its quotes", "use jq -r"
	case field == "tool_name" && tool != nil && tool.Name != c.Text && !u.Names(tool.Name) && !u.Mentions(c.Text+"Create"):
		return "tool_name holds a tool's current name", "compare it with " + phrase.Quote(tool.Name)
	case field == "tool_input.file_path" && isRelative(c.Text) && !u.Repeats(strings.TrimSuffix(c.Text, "/")):
		return "file_path is an absolute path", "match its end, or remove the project's folder from it first"
	}
	return "", ""
}

// textFields are the common input fields that hold a string.
var textFields = []string{"tool_name", "hook_event_name", "prompt", "source", "tool_input.command", "tool_input.file_path"}

// isRelative reports whether text can only start a relative path. A script may test for ./ or ~ in order to resolve one.
func isRelative(text string) bool {
	name := strings.TrimPrefix(text, ".")
	return len(name) > 1 && unicode.IsLetter(rune(name[0])) && !strings.ContainsAny(name, `:\`) && (strings.ContainsAny(text, "./"))
}

var toolNotChecked = &check.Rule{
	Name:     "tool-not-checked",
	Severity: check.Warning,
	Summary:  "a matched tool that the script lets through",
	Explanation: "The matcher sends the guard a tool that the script does not handle: it exits early for that tool, " +
		"or reads a field that only another tool has. Write has its text in `content`, and Edit in `new_string`.",
	Wrong: check.Example{editGuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\ntext=$(jq -r .tool_input.content)" + refusesMarker}},
	Right: check.Example{{Path: example.GuardPath, Content: "#!/bin/sh\ntext=$(jq -r '.tool_input | .content // .new_string')" + refusesMarker}},
}

const refusesMarker = "\ncase $text in *FIXME*) echo 'Refused: finish it first' >&2; exit 2 ;; esac\n"

var editGuardHook = check.ExampleFile{Path: check.ProjectSettings, Content: `{"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [
  {"type": "command", "command": ` + example.RunGuard + `}
]}]}}
`}

// newTextFields names, by tool, the input field that holds what is written.
var newTextFields = map[string]string{"Write": "content", "Edit": "new_string"}

func checkTools(p *check.Pass, u use) {
	if _, exits2 := u.refusal(); !u.GetsInput || !u.event.Guard || u.hook.If != "" || !exits2 && u.refusingAnswer() == nil {
		return
	}
	tools := toolsOf(p, u.hook.Handler)
	for _, tool := range tools {
		if len(tools) == 1 || u.Mentions(tool.Name) {
			continue
		}
		for _, gate := range u.Gates {
			if gate[0].Path[0] == "tool_name" && !slices.ContainsFunc(gate, func(c script.Comparison) bool { return strings.HasPrefix(tool.Name, c.Text) }) {
				p.ReportText(toolNotChecked, u.Text, gate[0].Span, "the matcher also sends %s, but the script exits here for that tool, so its calls are not checked", tool.Name).
					WithHint("handle " + tool.Name + " too, or remove it from the matcher")
				return
			}
		}
		own := newTextFields[tool.Name]
		i := slices.IndexFunc(u.Fields, func(f script.Field) bool {
			return len(f.Path) == 2 && slices.ContainsFunc(tools, func(t *schema.Tool) bool { return newTextFields[t.Name] == f.Path[1] })
		})
		if own != "" && i >= 0 && !u.Mentions(own) {
			p.ReportText(toolNotChecked, u.Text, u.Fields[i].Span, "the matcher also sends %s, which has no %s, so the text of its calls is not checked", tool.Name, u.Fields[i].Path[1]).
				WithHint("also read .tool_input." + own)
		}
	}
}

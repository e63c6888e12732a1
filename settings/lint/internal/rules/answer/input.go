package answer

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Input holds the rules about what a script reads.
var Input = check.Family{
	Title: "Missing input",
	Rules: []*check.Rule{wrongInputField, inventedVariable, defaultNotApplied, inputAsArgument, inputUsedUp, streamOpenedByPath, comparisonNeverTrue, toolNotChecked},
	Check: func(p *check.Pass) {
		uses := collectUses(p)
		tools := toolsByFile(p, uses)
		for _, u := range uses {
			checkInputFields(p, u, tools)
			checkVariables(p, u)
			checkDefaults(p, u)
			checkTemplate(p, u)
			checkArgument(p, u)
			checkReadTwice(p, u)
			checkStreams(p, u)
			checkComparisons(p, u)
			checkTools(p, u)
		}
	},
}

var readsCommand = check.ExampleFile{Path: example.GuardPath, Content: "#!/bin/sh\ncommand=$(jq -r .tool_input.command)" + example.AfterInput}

var wrongInputField = &check.Rule{
	Name:     "wrong-input-field",
	Severity: check.Warning,
	Summary:  "an input field that the event does not have",
	Explanation: "A missing field reads as null or empty, so a guard that checks it never blocks. " +
		"A tool's arguments are under `tool_input`, names are in snake case, and each event has fields of its own.\n\n" +
		"Lint does not report a field that it simply does not know, or one that the script reads only as a fallback.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\ncommand=$(jq -r .command)" + example.AfterInput}},
	Right: check.Example{readsCommand},
}

// fieldAliases maps the names that people give input fields to Claude Code's own.
var fieldAliases = map[string]string{
	"tool": "tool_name", "input": "tool_input", "params": "tool_input", "parameters": "tool_input", "arguments": "tool_input",
	"args": "tool_input", "tool_args": "tool_input", "tool_params": "tool_input", "tool_parameters": "tool_input", "tool_arguments": "tool_input",
	"tool_output": "tool_response", "tool_result": "tool_response", "output": "tool_response", "result": "tool_response", "response": "tool_response",
	"user_prompt": "prompt", "user_message": "prompt", "user_input": "prompt", "message": "prompt",
	"event": "hook_event_name", "event_name": "hook_event_name", "hook_event": "hook_event_name", "hook_type": "hook_event_name",
	"working_directory": "cwd", "transcript": "transcript_path",
	"path": "file_path", "file": "file_path", "filename": "file_path", "file_paths": "file_path", "cmd": "command",
}

func hasField(event *schema.Event, name string) bool {
	return slices.Contains(event.Fields, name) || slices.Contains(schema.CommonFields, name)
}

// toolsOf returns the tools whose calls a handler sees, or nil unless it names them and their input is known.
func toolsOf(p *check.Pass, h *check.Handler) (tools []*schema.Tool) {
	m := p.Matcher(h)
	if !h.EventInfo.Tool || m.Kind != hook.MatcherList {
		return nil
	}
	for _, name := range m.Names {
		tool := schema.LookupTool(name)
		if _, notATool := schema.NotTools[name]; notATool {
			continue
		}
		if tool == nil || tool.Input == nil {
			return nil
		}
		tools = append(tools, tool)
	}
	return tools
}

// toolsByFile returns toolsOf for all the handlers that run each script; a nil among them stands for any tool.
func toolsByFile(p *check.Pass, uses []use) map[*script.Script][]*schema.Tool {
	byScript := map[*script.Script][]*schema.Tool{}
	for _, u := range uses {
		tools := toolsOf(p, u.hook.Handler)
		if tools == nil {
			tools = []*schema.Tool{nil}
		}
		for _, tool := range tools {
			if !slices.Contains(byScript[u.Script], tool) {
				byScript[u.Script] = append(byScript[u.Script], tool)
			}
		}
	}
	return byScript
}

func inputsOf(tools []*schema.Tool) (names []string) {
	if slices.Contains(tools, nil) {
		for _, tool := range schema.Tools {
			names = append(names, tool.Input...)
		}
		return names
	}
	for _, tool := range tools {
		names = append(names, tool.Input...)
	}
	return names
}

// intendedField returns the name among names that a wrong one stands for, or "".
func intendedField(name string, names []string) string {
	if alias := fieldAliases[name]; slices.Contains(names, alias) {
		return alias
	}
	return suggest.Nearest(name, names)
}

func checkInputFields(p *check.Pass, u use, toolsByScript map[*script.Script][]*schema.Tool) {
	if !u.GetsInput {
		return
	}
	tools, reported := toolsByScript[u.Script], map[string]bool{}
	const mostFields = 500 // each is compared with all the others
	for _, field := range u.Fields[:min(len(u.Fields), mostFields)] {
		wrong, meant := findWrongField(u, field.Path, tools)
		name := "." + strings.Join(wrong, ".")
		if wrong == nil || reported[name] || u.readsInstead(field, meant, tools) {
			continue
		}
		reported[name] = true
		d := p.ReportText(wrongInputField, u.Text, field.Span, "the input of %s has no %s, so this is always empty", inputOwner(u, wrong, tools), name)
		switch {
		case meant != nil:
			d.WithHint("read ." + strings.Join(meant, "."))
		case wrong[0] == "tool_response" && len(wrong) > 1:
			d.WithHint("a command that fails does not reach PostToolUse, so use PostToolUseFailure and its .error")
		case len(wrong) == 1:
			d.WithHint("this event's fields are " + phrase.And(u.event.Fields))
		default:
			d.WithHint("the tool's fields are " + phrase.And(slices.Compact(slices.Sorted(slices.Values(inputsOf(tools))))))
		}
	}
}

func inputOwner(u use, wrong []string, tools []*schema.Tool) string {
	if len(wrong) == 1 || slices.Contains(tools, nil) {
		return u.event.Name
	}
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return phrase.Or(names)
}

// findWrongField returns the part of a path that surely does not exist, and what was meant if that is plain.
func findWrongField(u use, path []string, tools []*schema.Tool) (wrong, meant []string) {
	first := path[0]
	if u.validOnAny(func(e *schema.Event) bool { return hasField(e, first) }) {
		if first == "tool_response" && len(path) > 1 {
			return findWrongResponseField(path[:2], tools)
		}
		if first != "tool_input" || len(path) == 1 {
			return nil, nil
		}
		return findWrongToolField(u, path[:2], tools)
	}
	inputs := inputsOf(tools)
	if name := intendedField(first, slices.Concat(u.event.Fields, schema.CommonFields)); name != "" {
		return path[:1], []string{name}
	}
	if name := intendedField(first, inputs); name != "" && !u.validOnAny(func(e *schema.Event) bool { return !e.Tool }) {
		return path[:1], []string{"tool_input", name}
	}
	// A field of a common event shows that the script was written for that one. The others have names that any program might use.
	if first == "prompt" || strings.Contains(first, "_") && slices.ContainsFunc(schema.Events, func(e *schema.Event) bool {
		return (e.Tool || e.Stops) && hasField(e, first)
	}) {
		return path[:1], nil
	}
	return nil, nil
}

// findWrongResponseField knows the names that people give the parts of a command's result.
func findWrongResponseField(path []string, tools []*schema.Tool) (wrong, meant []string) {
	if slices.ContainsFunc(tools, func(t *schema.Tool) bool { return t == nil || t.Subject != "command" }) {
		return nil, nil
	}
	switch path[1] {
	case "output", "result", "content", "text":
		return path, []string{path[0], "stdout"}
	case "exit_code", "exitCode", "returncode", "return_code", "exit_status":
		return path, nil
	}
	return nil, nil
}

func findWrongToolField(u use, path []string, tools []*schema.Tool) (wrong, meant []string) {
	inputs := inputsOf(tools)
	if slices.Contains(inputs, path[1]) {
		return nil, nil
	}
	if slices.Contains(tools, nil) {
		// MCP tools have fields of any name, so only a respelling of a built-in one stands out.
		if name := suggest.Nearest(path[1], []string{"file_path"}); name != "" && !strings.Contains(u.hook.Matcher, "mcp") {
			return path, []string{path[0], name}
		}
		return nil, nil
	}
	if name := intendedField(path[1], inputs); name != "" {
		return path, []string{path[0], name}
	}
	// A script that reads a field of these tools too is written for more tools than it gets.
	served := slices.ContainsFunc(u.Fields, func(f script.Field) bool {
		return len(f.Path) > 1 && f.Path[0] == path[0] && slices.Contains(inputs, f.Path[1])
	})
	if !served && slices.Contains(inputsOf([]*schema.Tool{nil}), path[1]) {
		return path, nil
	}
	return nil, nil
}

// readsInstead reports whether a wrong field is only a fallback: the script also reads the right one, or an alternative to it.
func (u use) readsInstead(field script.Field, meant []string, tools []*schema.Tool) bool {
	return slices.ContainsFunc(u.Fields, func(other script.Field) bool {
		if meant != nil && len(other.Path) >= len(meant) && slices.Equal(other.Path[:len(meant)], meant) {
			return true
		}
		if field.Choice == 0 || other.Choice != field.Choice || len(other.Path) < len(field.Path) && other.Start >= field.Start && other.End <= field.End {
			return false
		}
		wrong, _ := findWrongField(u, other.Path, tools)
		return wrong == nil && hasField(u.event, other.Path[0])
	})
}

var inputAsArgument = &check.Rule{
	Name:        "input-as-argument",
	Severity:    check.Warning,
	Summary:     "a script that expects an argument and gets none",
	Explanation: "Claude Code passes no arguments to a hook. The file, the command and the prompt are in the JSON on standard input.",
	Wrong:       check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\ncommand=$1" + example.AfterInput}},
	Right:       check.Example{readsCommand},
}

func checkArgument(p *check.Pass, u use) {
	if u.Argument == nil || u.ReadsInput || u.Includes || !u.event.Tool && !hasField(u.event, "prompt") {
		return
	}
	if step := u.Step; step != nil {
		last := check.Words(step)[len(step.Args)]
		given := step.Script == nil || step.Script.Start != last.Start || step.Redirected
		if given || step.In != nil {
			return
		}
	}
	p.ReportText(inputAsArgument, u.Text, *u.Argument, "the hook gets no arguments, so this is empty").WithHint("read the JSON on standard input")
}

var inputUsedUp = &check.Rule{
	Name:     "input-used-up",
	Severity: check.Warning,
	Summary:  "standard input that is read a second time",
	Explanation: "Standard input can be read only once: a second `jq` or `cat` gets nothing. " +
		"A program that reads its own code from a here-document, as in `python3 - <<EOF`, does not get the input either.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\njq -r .tool_name >&2\ncommand=$(jq -r .tool_input.command)" + example.AfterInput}},
	Right: check.Example{{Path: example.GuardPath, Content: "#!/bin/sh\ninput=$(cat)\nprintf %s \"$input\" | jq -r .tool_name >&2\n" +
		"command=$(printf %s \"$input\" | jq -r .tool_input.command)" + example.AfterInput}},
}

func checkReadTwice(p *check.Pass, u use) {
	if u.GetsInput && len(u.Rereads) > 0 {
		p.ReportText(inputUsedUp, u.Text, u.Rereads[0], "standard input has already been read, so this gets nothing").
			WithHint("read it once, into a variable")
	}
	if step := u.Step; step != nil && step.Document != nil && step.Code != nil && step.Code.Start == step.Document.Start && len(u.Fields) > 0 {
		p.ReportText(inputUsedUp, step.Text, check.WordSpan(step.Program), "the here-document is this program's standard input, so its code cannot read the hook's input").
			WithHint("move the code into a file")
	}
}

package answer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
	commandrules "github.com/hookpkg/hookpkg/settings/lint/internal/rules/command"
)

var inventedVariable = &check.Rule{
	Name:     "invented-variable",
	Severity: check.Warning,
	Summary:  "a variable that Claude Code does not set",
	Explanation: "No environment variable holds the event, the tool, its input or a file's path. Names such as `$CLAUDE_FILE_PATHS` and `$TOOL_INPUT` are " +
		"widely copied from examples, but they are always empty. That information is in the JSON on standard input.\n\n" +
		"`$CLAUDE_ENV_FILE` is set only on a few events, and `$CLAUDE_PLUGIN_ROOT` only for plugins and skills.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\ncommand=$CLAUDE_TOOL_INPUT" + example.AfterInput}},
	Right: check.Example{readsCommand},
}

func checkVariables(p *check.Pass, u use) {
	reported := map[string]bool{}
	for _, v := range u.Variables {
		why, hint := whyEmpty(u, v)
		if _, set := p.Env[v.Name]; why == "" || set || reported[v.Name] || u.Inherits(v.Name) {
			continue
		}
		reported[v.Name] = true
		if step := stepRunFrom(u, v); step != nil && v.Name == command.PluginRoot {
			p.ReportText(commandrules.PlaceholderRefused, u.Text, v.Span, "$%s %s, so the script is not found and %s", v.Name, why, u.hook.DescribeFailure(check.NotFound(step))).WithHint(hint)
		} else {
			p.ReportText(inventedVariable, u.Text, v.Span, "$%s %s, so it is empty", v.Name, why).WithHint(hint)
		}
	}
}

// stepRunFrom returns the step of the handler's line whose script's path starts with a variable, or nil.
func stepRunFrom(u use, v script.Variable) *command.Step {
	for _, step := range u.hook.Steps {
		if u.Step == nil && step.In == nil && step.Script != nil && !check.Probed(step) && step.Script.Offset(0) == v.Start {
			return step
		}
	}
	return nil
}

// whyEmpty says why a variable is empty and what to use, or nothing.
func whyEmpty(u use, v script.Variable) (why, hint string) {
	const unset = "is not set by Claude Code"
	switch name := v.Name; name {
	case command.ProjectDir:
	case command.PluginRoot, command.PluginData:
		if !u.hook.HasVariable(name) && !v.Optional && !strings.Contains(u.hook.Line.Value, "${"+name+"}") {
			return "is set only for a plugin's own hooks", `start the path with "$CLAUDE_PROJECT_DIR"`
		}
	case "CLAUDE_ENV_FILE":
		if !u.validOnAny(func(e *schema.Event) bool { return e.EnvFile }) {
			return "is not set on " + u.event.Name, "move the hook to SessionStart"
		}
	case "CLAUDE_SKILL_DIR":
		if !v.Optional {
			return "is not set for hooks", "a skill's hooks get its folder, or their plugin's, as $CLAUDE_PLUGIN_ROOT"
		}
	default:
		if hint, undeclared := undeclaredOption(u, name); undeclared {
			return "is not an option of this plugin", hint
		}
		if meant := intendedFolder(name); meant != "" && !u.Mentions(meant) && (!v.Optional || u.File == nil || !u.ReadsInput) {
			return unset, phrase.DidYouMean("$" + meant)
		}
		// A script may get such a name from its caller, but a handler's line has none.
		if slices.Contains(editorFolderVariables, name) && u.Step == nil && !v.Optional && !u.Includes {
			return unset, phrase.DidYouMean("$" + command.ProjectDir)
		}
		if field, ok := u.expectsInput(v); ok {
			return unset, "read " + field + "the JSON on standard input"
		}
	}
	return "", ""
}

// undeclaredOption reports whether a variable stands for an option that the handler's plugin does not have.
func undeclaredOption(u use, name string) (hint string, undeclared bool) {
	if u.hook.Plugin == nil || !strings.HasPrefix(name, plugin.OptionVariable("")) {
		return "", false
	}
	var declared []string
	for _, option := range u.hook.Plugin.Field("userConfig").Members() {
		declared = append(declared, plugin.OptionVariable(option.Key))
	}
	if hint = `declare it in the manifest's "userConfig"`; len(declared) > 0 {
		hint = "its options are " + phrase.And(declared)
	}
	return hint, !slices.Contains(declared, name)
}

// intendedFolder returns Claude Code's variable for a folder that a name is a mistake for, or "".
func intendedFolder(name string) string {
	switch name {
	case "CLAUDE_PROJECT_ROOT", "CLAUDE_PROJECT_PATH", "CLAUDE_PROJECT", "CLAUDE_WORKSPACE", "CLAUDE_WORKING_DIR", "CLAUDE_CWD":
		return command.ProjectDir
	case "CLAUDE_PLUGIN_DIR", "CLAUDE_PLUGIN_PATH":
		return command.PluginRoot
	}
	if !strings.HasPrefix(name, "CLAUDE_P") {
		return ""
	}
	return suggest.Nearest(name, []string{command.ProjectDir, command.PluginRoot, command.PluginData})
}

// editorFolderVariables are the names that editors and task runners give the project's folder.
var editorFolderVariables = []string{"workspaceFolder", "workspaceRoot", "PROJECT_DIR", "PROJECT_ROOT"}

// expectsInput reports whether a variable is expected to hold the input, and describes which part.
func (u use) expectsInput(v script.Variable) (part string, ok bool) {
	// With the input at hand, a variable that may be absent is a fallback or a setting of the script's own.
	if v.Optional && (u.ReadsInput || u.Includes) {
		return "", false
	}
	name, prefixed := strings.CutPrefix(v.Name, "CLAUDE_")
	field, isInput := suggestedField(name)
	if isInput && field != "" {
		part = "." + field + " from "
	}
	switch {
	case prefixed && !isInput:
		// Users have variables of their own with this prefix, so an unknown one must be relied on, and sound like input.
		topic, rest, _ := strings.Cut(name, "_")
		if topic != "CODE" && slices.Contains([]string{"SESSION_ID", "TRANSCRIPT_PATH", "TOOL_NAME"}, rest) {
			return "", !u.Includes
		}
		return "", !v.Optional && slices.Contains([]string{"TOOL", "FILE", "NOTIFICATION", "USER", "EVENT"}, topic)
	case prefixed:
		return part, true
	case name == "BASH_COMMAND":
		return "", false // bash sets it
	case u.Includes || u.Step != nil && u.Step.Origin == shell.Builtin:
		return "", false // another file may set it
	}
	// A handler's command is fully visible, but a script may rely on plain names such as FILE from elsewhere.
	return part, isInput && (u.Step == nil && !v.Optional || strings.Contains(name, "_") && name == strings.ToUpper(name))
}

// suggestedField returns the input field that a name suggests; "" for the whole input.
func suggestedField(name string) (field string, ok bool) {
	name = strings.ToLower(strings.ReplaceAll(name, ".", "_"))
	switch name {
	case "hook_data", "hook_input", "hook_payload", "hook_json", "stdin_json", "event_json", "arguments":
		return "", true
	case "notification":
		return "message", true
	case "event_type":
		return "hook_event_name", true
	}
	if argument, ok := strings.CutPrefix(name, "tool_input_"); ok {
		return "tool_input." + cmp.Or(fieldAliases[argument], argument), true
	}
	for _, prefix := range []string{"", "tool_", "bash_", "edited_", "modified_", "changed_", "current_"} {
		switch rest, _ := strings.CutPrefix(name, prefix); {
		case slices.Contains([]string{"file", "files", "file_path", "file_paths", "filepath"}, rest):
			return "tool_input.file_path", true
		case rest == "command":
			return "tool_input.command", true
		}
	}
	name = cmp.Or(fieldAliases[name], name)
	return name, slices.Contains([]string{"tool_name", "tool_input", "tool_response", "tool_use_id", "prompt", "hook_event_name", "session_id", "transcript_path", "stop_hook_active"}, name)
}

// checkTemplate reports a {{field}} on the handler's line, which other tools would fill in.
func checkTemplate(p *check.Pass, u use) {
	before, rest, _ := strings.Cut(u.Text.Value, "{{")
	name, _, closed := strings.Cut(rest, "}}")
	if field, ok := suggestedField(strings.TrimSpace(name)); u.Step == nil && closed && ok {
		at := script.Span{Start: len(before), End: len(before) + len("{{}}") + len(name)}
		p.ReportText(inventedVariable, u.Text, at, "Claude Code does not fill in templates, so this stays literal text").
			WithHint("read ." + field + " from the JSON on standard input")
	}
}

package schema

import (
	"maps"
	"sync"
)

// hookTestShape is a *.hooktest.yaml file. Unlike Claude Code's formats it is
// hookpkg's own, so an unknown key is a fault.
var hookTestShape = sync.OnceValue(func() *shape {
	scalar := &shape{Types: []string{"string", "number", "boolean"}, noun: "a string"}
	reply := &shape{Types: []string{"object", "string"}, noun: "an object or a string"}
	step := fields{
		"event": textLike(EventNames()...).about("The event. It may be followed by the value that matchers see: SessionStart(compact)."),
		"call":  someText.about("The tool call, such as Bash(git push) or Edit(src/a.ts). Without an event it means PreToolUse."),
		"set":   anyObject.about("Fields of the event's input, by dotted paths such as tool_input.content."),
		"agent": someText.about("The type of the subagent in which the event happens."),
		"files": mapOf(scalar).about("Files to write first, by their paths in the project. One that starts with #! is executable."),

		"mode":    oneOf("default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions").about("The permission mode."),
		"verdict": reply.about("What the model answers to prompt and agent handlers, such as {ok: false, reason: why}."),
		"answer":  reply.about("What http and mcp_tool handlers reply, instead of being called."),

		"expect":       oneOf("none", "allow", "ask", "defer", "deny", "block", "stop").about("The decision."),
		"permission":   oneOf("allow", "ask", "deny").about("The final outcome of a call, from the permission rules and the hooks together."),
		"reason":       scalar.about("A part of the decision's reason."),
		"context":      scalar.about("A part of the context that is added for Claude."),
		"updatedInput": anyObject.about("Fields that the rewritten input of the tool must have."),
		"fired":        listOf(someText).about("Exactly the handlers that fire, each by its id or a part of its text."),
		"printed":      scalar.about("A part of some handler's standard output or error."),
		"contains":     mapOf(scalar).about("For each file, a part of its content after the step."),
	}
	test := fields{
		"name":    someText.about("What the test shows."),
		"steps":   listOf(closedObject(step)).about("Events that share one project and session. A test with one step can have that step's keys itself."),
		"env":     mapOf(scalar).about("Environment variables for the hooks."),
		"options": mapOf(either(scalar, listOf(scalar))).about("Values for the options of the bundle under test."),
		"copy":    listOf(someText).about("Files and folders of the real project that the hooks need besides their scripts."),
		"setup":   someText.about("A shell command that prepares the scratch project."),
		"only":    someText.about("Run only the handlers with this id, or whose text contains this."),
	}
	maps.Copy(test, step)
	return listOf(closedObject(test, "name")).
		with(func(s *shape) { s.noun = "a list of tests" }).
		about("Tests of Claude Code hooks, for hookpkg test.")
})

// CheckHookTests returns the faults in a file of hook tests.
func CheckHookTests(root *Node) []*Fault { return hookTestShape().check(root) }

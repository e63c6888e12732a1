package schema

import (
	"maps"
	"slices"
)

var onFailure = oneOf("continue", "block").about("Whether a crash, a timeout or an invalid answer blocks.")

// handlerShape holds the fields of the five handler types.
var handlerShape = tagged("type", "What the hook runs.", fields{
	"if":            text.about("One rule, such as Bash(git push *), that a tool call must match. Tool events only."),
	"timeout":       number.positive().about("How long the hook may take, in seconds."),
	"statusMessage": text.about("The text beside the spinner while the hook runs."),
	"once":          boolean.about("Run until the first success. It has an effect in a skill's frontmatter only."),
}, map[string]*shape{
	string(Command): object(fields{
		"command":       text.about("A line for /bin/sh; with args, the program alone. It gets the event as JSON on standard input."),
		"args":          texts.about("The program's arguments. With this key, no shell is involved."),
		"shell":         oneOf("bash", "powershell").about("The shell. On Linux and macOS, bash means /bin/sh."),
		"async":         boolean.about("Run in the background. Such a hook cannot block."),
		"asyncRewake":   boolean.about("Run in the background, and wake Claude on exit 2."),
		"rewakeMessage": someText.about("What Claude is told when the hook wakes it."),
		"rewakeSummary": someText.about("What the user is shown when the hook wakes Claude."),
		"onFailure":     onFailure,
	}, "command"),
	string(HTTP): object(fields{
		"url":            {Types: text.Types, Format: urlFormat, noun: "an absolute URL", Description: "Where the event is posted, as JSON."},
		"headers":        mapOf(text).about("Request headers. $VAR is filled in if allowedEnvVars names it."),
		"allowedEnvVars": texts.about("The variables that headers may use."),
		"onFailure":      onFailure,
	}, "url"),
	string(MCPTool): object(fields{
		"server":    text.about("An MCP server that is already connected."),
		"tool":      text.about("The server's tool."),
		"input":     anyObject.about("The tool's arguments. ${path.in.input} is filled in from the event."),
		"onFailure": onFailure,
	}, "server", "tool"),
	string(Prompt): object(fields{
		"prompt":          text.about("The question that a model answers. $ARGUMENTS stands for the event."),
		"model":           text.about("The model that answers; by default a small, fast one."),
		"continueOnBlock": boolean.about("Pass a refusal back to Claude and continue the turn."),
	}, "prompt"),
	string(Agent): object(fields{
		"prompt": text.about("The task of an agent that may use tools. $ARGUMENTS stands for the event."),
		"model":  text.about("The agent's model; by default a small, fast one."),
	}, "prompt"),
}).with(func(s *shape) { s.strips = true })

// handlerTag and handlerByType are handlerShape in pieces: the tag alone, and each type with the
// common fields. Most files use one type, and need not compile five.
var handlerTag, handlerByType = func() (*shape, map[HandlerType]*shape) {
	byType := map[HandlerType]*shape{}
	for name, variant := range handlerShape.variants {
		properties := maps.Clone(handlerShape.Properties)
		maps.Copy(properties, variant.Properties)
		byType[HandlerType(name)] = object(properties, variant.Required...)
	}
	return object(fields{"type": handlerShape.Properties["type"]}, "type"), byType
}()

func groupOf(handler *shape) *shape {
	return object(fields{
		"matcher": text.about("When the handlers run: names separated by |, or a JavaScript regular expression. Empty or * means all."),
		"hooks":   listOf(handler).about("The handlers."),
	}, "hooks")
}

// eventsOf is the shape of "hooks". An unknown event is no error in a schema, since Claude Code gains events.
func eventsOf(group *shape) *shape {
	events := fields{}
	for _, event := range Events {
		events[event.Name] = listOf(group).about("Fires " + event.Fires + ".")
	}
	return object(events).about("The hooks: for each event, a list of groups.")
}

var (
	bareGroup   = groupOf(nil) // its handlers are checked one by one
	eventsShape = eventsOf(groupOf(handlerShape))
)

// HandlerTypes returns the five handler types.
func HandlerTypes() []HandlerType { return slices.Clone(everyType) }

// Fields returns the keys that a handler of this type may have, sorted.
func (t HandlerType) Fields() []string {
	if s := handlerByType[t]; s != nil {
		return slices.Sorted(maps.Keys(s.Properties))
	}
	return nil
}

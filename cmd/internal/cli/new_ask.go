package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/prompt"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

// choose asks for one of the choices, and returns its name.
func (a *app) choose(question string, choices []prompt.Choice) (string, error) {
	i, err := a.prompter.Select(question, choices)
	if err != nil {
		return "", err
	}
	return choices[i].Name, nil
}

// askScope asks for the scope unless it is given. It offers only those that can be written here.
func (a *app) askScope(scope *settings.Source) error {
	if *scope != "" {
		return nil
	}
	audience := map[settings.Source]string{
		settings.Project: "everyone in this project",
		settings.Local:   "only you, in this project",
		settings.User:    "you, in every project",
	}
	var choices []prompt.Choice
	for _, s := range settings.Scopes() {
		if target, err := a.paths.Target(s); err == nil {
			choices = append(choices, prompt.Choice{Name: string(s), About: audience[s] + " (" + a.short(target.File) + ")"})
		}
	}
	name, err := a.choose("Who are the hooks for?", choices)
	*scope = settings.Source(name)
	return err
}

// askHook asks for each detail of a hook that no flag has given.
func (a *app) askHook(h *hookFlags, scope settings.Source) error {
	for _, ask := range []func(*hookFlags) error{a.askEvent, a.askType, a.askTarget, a.askMatcher} {
		if err := ask(h); err != nil {
			return err
		}
	}
	var checkName func(string) error
	if _, err := h.Scaffold(); err == nil { // Otherwise a flag is wrong, and no name would be accepted.
		checkName = func(name string) error {
			trial := *h
			trial.Name = name
			scaffold, err := a.planHook(&trial, scope)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(h.taken, func(other hookFlags) bool { return other.WithDefaults().Name == scaffold.Hook.Name }) {
				return errors.New("another new hook has this name")
			}
			return a.shortenExisting(scaffold.CheckAbsent())
		}
	}
	return a.askText(&h.Name, "Name of the hook:", h.WithDefaults().Name, checkName)
}

// askText asks a question unless it already has an answer.
func (a *app) askText(answer *string, question, preset string, check func(string) error) (err error) {
	if *answer == "" {
		*answer, err = a.prompter.Input(question, preset, check)
	}
	return err
}

func (a *app) askEvent(h *hookFlags) error {
	if h.Event != nil {
		return nil
	}
	// The events that people want most come first.
	names := []string{"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart"}
	for _, name := range schema.EventNames() {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var choices []prompt.Choice
	for _, name := range names {
		choices = append(choices, prompt.Choice{Name: name, About: schema.LookupEvent(name).Fires})
	}
	name, err := a.choose("When should it run?", choices)
	h.Event = schema.LookupEvent(name)
	return err
}

func (a *app) askType(h *hookFlags) error {
	types := templates.Types(h.Event)
	if h.Type != "" || len(types) == 1 {
		return nil
	}
	does := map[schema.HandlerType]string{
		schema.Command: "run a script",
		schema.Prompt:  "ask Claude to decide",
		schema.Agent:   "ask a subagent that can read the project",
		schema.HTTP:    "post the event to a URL",
		schema.MCPTool: "call a tool of an MCP server",
	}
	var choices []prompt.Choice
	for _, t := range types {
		choices = append(choices, prompt.Choice{Name: string(t), About: does[t]})
	}
	name, err := a.choose("What should it do?", choices)
	h.Type = schema.HandlerType(name)
	return err
}

// askTarget asks for what a handler of the hook's type runs or calls.
func (a *app) askTarget(h *hookFlags) (err error) {
	required := func(answer string) error {
		if strings.TrimSpace(answer) == "" {
			return errors.New("an answer is required")
		}
		return nil
	}
	switch h.WithDefaults().Type {
	case schema.Command:
		if h.Language == "" && !h.Finished() {
			h.Language, err = a.choose("In which language?", a.languageChoices())
		}
	case schema.HTTP:
		err = a.askText(&h.URL, "URL to post to:", "", func(url string) error {
			_, err := templates.Hook{Event: schema.Events[0], Type: schema.HTTP, URL: url}.Scaffold()
			return err
		})
	case schema.MCPTool:
		if err = a.askText(&h.Server, "MCP server:", "", required); err == nil {
			err = a.askText(&h.Tool, "Tool to call:", "", required)
		}
	case schema.Prompt, schema.Agent:
		err = a.askText(&h.Prompt, "Prompt (leave empty to use the default for this event):", "", nil)
		h.Prompt = strings.TrimSpace(h.Prompt)
	}
	return err
}

func (a *app) languageChoices() []prompt.Choice {
	preferred := setup.Open(a.paths).Language()
	var choices []prompt.Choice
	for _, language := range templates.Languages() {
		choices = append(choices, prompt.Choice{Name: language, About: "needs " + templates.Needs(language), Preset: language == preferred})
	}
	return choices
}

// askMatcher offers the usual values as a list, so that no one writes a matcher from memory.
func (a *app) askMatcher(h *hookFlags) error {
	if h.Matcher != "" || h.If != "" || h.Event.MatchField == "" || len(h.Deny) > 0 {
		return nil
	}
	preset, values := h.WithDefaults().Matcher, templates.MatcherValues(h.Event)
	question := "For which values of " + h.Event.MatchField + "?"
	if h.Event.Tool {
		question = "For which tools?"
	}
	if len(values) == 0 {
		return a.askText(&h.Matcher, question+" (separate them with |)", preset, func(matcher string) error {
			_, err := templates.Hook{Event: h.Event, Matcher: matcher}.Scaffold()
			return err
		})
	}
	var choices []prompt.Choice
	for _, value := range values {
		choices = append(choices, prompt.Choice{Name: value, Preset: slices.Contains(strings.Split(preset, "|"), value)})
	}
	picked, err := a.prompter.MultiSelect(question+" (none means all)", choices)
	var names []string
	for _, i := range picked {
		names = append(names, values[i])
	}
	h.Matcher = h.MatcherFor(names)
	return err
}

package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/prompt"
	"github.com/hookpkg/hookpkg/cmd/internal/setup"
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

// askScope asks unless the scope is given. It offers those that can be written here.
func (a *app) askScope(scope *settings.Source) error {
	if *scope != "" {
		return nil
	}
	whom := map[settings.Source]string{
		settings.Project: "everyone in this project",
		settings.Local:   "only you, in this project",
		settings.User:    "you, in every project",
	}
	var choices []prompt.Choice
	for _, s := range settings.Scopes() {
		if target, err := a.paths.Target(s); err == nil {
			choices = append(choices, prompt.Choice{Name: string(s), About: whom[s] + " (" + a.short(target.File) + ")"})
		}
	}
	name, err := a.choose("Who are the hooks for?", choices)
	*scope = settings.Source(name)
	return err
}

// askHook asks for what the flags have left open about a hook.
func (a *app) askHook(h *hookFlags, scope settings.Source) error {
	for _, ask := range []func(*hookFlags) error{a.askEvent, a.askType, a.askTarget, a.askMatcher} {
		if err := ask(h); err != nil {
			return err
		}
	}
	return a.askText(&h.Name, "Its name:", h.WithDefaults().Name, func(name string) error {
		trial := *h
		trial.Name = name
		if _, err := a.draftHook(trial, scope); errors.Is(err, errTaken) || err != nil && h.draftable() {
			return err
		}
		return nil // Any other fault is in a flag, and no name would mend it.
	})
}

// draftable reports whether the hook can be scaffolded under its default name.
func (h *hookFlags) draftable() bool {
	_, err := h.Scaffold()
	return err == nil
}

// askText asks unless the answer is given.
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
		schema.Prompt:  "ask a model",
		schema.Agent:   "ask a model that can read the project",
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
	needed := func(answer string) error {
		if strings.TrimSpace(answer) == "" {
			return errors.New("it cannot be empty")
		}
		return nil
	}
	switch h.WithDefaults().Type {
	case schema.Command:
		if h.Language == "" {
			h.Language, err = a.choose("In which language?", a.languageChoices())
		}
	case schema.HTTP:
		err = a.askText(&h.URL, "The URL:", "", func(url string) error {
			_, err := templates.Hook{Event: schema.Events[0], Type: schema.HTTP, URL: url}.Scaffold()
			return err
		})
	case schema.MCPTool:
		if err = a.askText(&h.Server, "The server:", "", needed); err == nil {
			err = a.askText(&h.Tool, "Its tool:", "", needed)
		}
	case schema.Prompt, schema.Agent:
		err = a.askText(&h.Prompt, "The prompt (or Enter, for one written for this event):", "", nil)
		h.Prompt = strings.TrimSpace(h.Prompt)
	}
	return err
}

func (a *app) languageChoices() []prompt.Choice {
	suited := setup.Language(os.DirFS(a.projectDir()))
	var choices []prompt.Choice
	for _, language := range templates.Languages() {
		choices = append(choices, prompt.Choice{Name: language, About: "needs " + templates.Needs(language), Preset: language == suited})
	}
	return choices
}

// projectDir returns the folder whose .claude a command would write to.
func (a *app) projectDir() string {
	target, _ := a.paths.Target(settings.Project) // Refused in the home folder, which is then the start.
	return cmp.Or(target.Project, a.paths.Start)
}

// askMatcher offers the usual values as a list, so that no one writes a matcher from memory.
func (a *app) askMatcher(h *hookFlags) error {
	if h.Matcher != "" || h.If != "" || h.Event.MatchField == "" {
		return nil
	}
	preset, values, what := h.WithDefaults().Matcher, h.Event.MatchValues, "values of "+h.Event.MatchField
	if h.Event.Tool {
		values, what = []string{"Bash", "Edit", "Write", "Read", "Grep", "Glob", "WebFetch", "WebSearch", "Agent", anyMCPTool}, "tools"
	}
	if len(values) == 0 {
		return a.askText(&h.Matcher, "For which "+what+"? (separate them with |)", preset, func(matcher string) error {
			_, err := templates.Hook{Event: h.Event, Matcher: matcher}.Scaffold()
			return err
		})
	}
	var choices []prompt.Choice
	for _, value := range values {
		choices = append(choices, prompt.Choice{Name: value, Preset: slices.Contains(strings.Split(preset, "|"), value)})
	}
	picked, err := a.prompter.MultiSelect("For which "+what+"? (none means all)", choices)
	var names []string
	for _, i := range picked {
		names = append(names, values[i])
	}
	switch h.Matcher = strings.Join(names, "|"); {
	case len(names) == 0 && preset != "":
		h.Matcher = "*"
	case len(names) > 1 && slices.Contains(names, anyMCPTool):
		h.Matcher = "^(" + h.Matcher + ")$" // Unanchored, Edit would also match NotebookEdit.
	}
	return err
}

const anyMCPTool = "mcp__.*"

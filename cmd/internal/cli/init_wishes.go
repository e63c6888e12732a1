package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/prompt"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/templates"
)

// commonBundles answer the wishes that most people have. The other bundles are behind "more".
var commonBundles = []string{"block-dangerous", "protect-files", "block-secrets", "auto-format", "test-gate", "git-context", "notify"}

func (w *wizard) askBundles(ctx context.Context) error {
	if w.given("bundle") {
		return nil
	}
	const rules, more = "deny rules", "more"
	niche := slices.DeleteFunc(templates.Bundles(), func(name string) bool { return slices.Contains(commonBundles, name) })
	others, err := w.bundleChoices(ctx, niche)
	if err != nil {
		return err
	}
	choices, err := w.bundleChoices(ctx, commonBundles)
	if err != nil {
		return err
	}
	if !w.given("deny-rules") {
		choices = append(choices, prompt.Choice{Name: rules, About: "Permission rules against .env, SSH keys and sudo"})
	}
	if len(others) > 0 {
		recommended := slices.ContainsFunc(others, func(c prompt.Choice) bool { return c.Preset })
		choices = append(choices, prompt.Choice{Name: more, About: "Shows the less common bundles", Preset: recommended})
	}
	picked, err := w.chooseSeveral("What should the hooks do?", choices)
	if err == nil && slices.Contains(picked, more) {
		var extra []string
		extra, err = w.chooseSeveral("Which other bundles?", others)
		picked = append(picked, extra...)
	}
	w.denyRules = w.denyRules || slices.Contains(picked, rules)
	w.bundles = slices.DeleteFunc(picked, func(name string) bool { return name == rules || name == more })
	return err
}

func (a *app) chooseSeveral(question string, choices []prompt.Choice) (names []string, err error) {
	if len(choices) == 0 {
		return nil, nil
	}
	picked, err := a.prompter.MultiSelect(question, choices)
	for _, i := range picked {
		names = append(names, choices[i].Name)
	}
	return names, err
}

// bundleChoices leaves out the bundles that the scope has already.
func (w *wizard) bundleChoices(ctx context.Context, names []string) (choices []prompt.Choice, err error) {
	recommended := w.project.Recommended()
	for _, name := range names {
		if slices.Contains(w.installed[name], w.scope) {
			continue
		}
		b, err := w.registry.Fetch(ctx, name, "")
		if err != nil {
			return nil, err
		}
		choice := prompt.Choice{Name: name, About: b.Description, Preset: slices.Contains(recommended, name)}
		if scopes := w.installed[name]; scopes != nil {
			choice.About, choice.Preset = "Already installed in the "+string(scopes[0])+" scope", false
		} else if formatters := w.project.Formatters(); name == "auto-format" && formatters != nil {
			choice.About = "Runs " + strings.Join(formatters, ", ") + " after each edit"
		}
		choices = append(choices, choice)
	}
	return choices, nil
}

// askOwnHooks asks for hooks until the user has no more. One that flags describe is the only one.
func (w *wizard) askOwnHooks() error {
	if w.wantsHook() {
		return w.askHook(&w.hook, w.scope)
	}
	const no, command, deny, script, bundle = "no", "run a command", "deny a command", "write a script", "start a bundle"
	for question := "Add a hook of your own?"; ; question = "Add another hook?" {
		kind, err := w.choose(question, []prompt.Choice{
			{Name: no},
			{Name: command, About: "such as a linter after each edit"},
			{Name: deny, About: "such as terraform destroy"},
			{Name: script, About: "or a prompt, from a template with a test"},
			{Name: bundle, About: "in a folder that you can publish"},
		})
		if err != nil || kind == no {
			return err
		}
		h := hookFlags{taken: w.more}
		switch kind {
		case command:
			err = w.askCommand(&h)
		case deny:
			err = w.askDenial(&h)
		case bundle:
			err = w.askBundleDetails(&h)
		}
		if err != nil {
			return err
		}
		if err := w.askHook(&h, w.scope); err != nil {
			return err
		}
		w.more = append(w.more, h)
	}
}

func (w *wizard) askCommand(h *hookFlags) error {
	if err := w.askEvent(h); err != nil {
		return err
	}
	question := "Command:"
	if h.Type = schema.Command; h.Event.Tool {
		question = "Command ({file} is the edited file):"
	}
	return w.askText(&h.Command, question, "", func(command string) error {
		_, err := templates.Hook{Event: h.Event, Command: cmp.Or(command, " ")}.Scaffold()
		return err
	})
}

func (w *wizard) askDenial(h *hookFlags) (err error) {
	guard := func(pattern string) (templates.Hook, error) {
		event, err := parseEvent("PreToolUse")
		return templates.Hook{Event: event, Type: schema.Command, Deny: []string{"Bash(" + strings.TrimSpace(pattern) + ")"}}, err
	}
	pattern, err := w.prompter.Input("Command to deny (* is any text):", "", func(pattern string) error {
		trial, err := guard(pattern)
		if err == nil {
			_, err = trial.Scaffold()
		}
		return err
	})
	if err != nil {
		return err
	}
	if pattern = strings.TrimSpace(pattern); !strings.HasSuffix(pattern, "*") {
		pattern += " *" // with any further arguments
	}
	if h.Hook, err = guard(pattern); err != nil {
		return err
	}
	return w.askText(&h.Message, "What to tell Claude (optional):", "", nil)
}

func (w *wizard) askBundleDetails(h *hookFlags) (err error) {
	err = w.askText(&h.into, "Folder for the bundle:", "my-hooks", func(dir string) error {
		_, err := templates.InBundle(w.abs(dir))
		return err
	})
	if err != nil {
		return err
	}
	h.publishing.Marketplace = true
	if err := w.askText(&h.publishing.License, "Licence, such as MIT (optional):", "", nil); err != nil {
		return err
	}
	options, err := w.prompter.Input("Options, as KEY=DEFAULT with spaces between (optional):", "", nil)
	h.publishing.Options = strings.Fields(options)
	return err
}

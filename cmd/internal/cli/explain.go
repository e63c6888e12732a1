package cli

import (
	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/settings/hook"
)

func newExplainCmd(a *app) *cobra.Command {
	var opts occurrenceOptions
	cmd := &cobra.Command{
		Use:   "explain WHAT",
		Short: "Show which hooks fire for a call or an event, and why",
		Long: `Show which hooks fire for a tool call or an event, and why each of the other
hooks on that event does not. Nothing is run.

` + whatHelp,
		Example: `  hookpkg explain 'Bash(git push --force)'
  hookpkg explain PostToolUse 'Edit(src/a.ts)'
  hookpkg explain 'SessionStart(compact)'
  hookpkg explain --payload input.json`,
		SuggestFor: []string{"why", "match"},
		RunE: func(_ *cobra.Command, args []string) error {
			opts.what = args
			return runExplain(a, opts)
		},
	}
	a.addOccurrenceFlags(cmd, &opts)
	return cmd
}

// choiceJSON is a hook in the output of explain.
type choiceJSON struct {
	hookJSON
	Fires bool   `json:"fires"`
	Why   string `json:"why"`
}

func newChoiceJSON(c hook.Choice) choiceJSON { return choiceJSON{newHookJSON(c.Hook), c.Fires, c.Why} }

func runExplain(a *app, opts occurrenceOptions) error {
	t, err := a.newSimulation(opts)
	if err != nil {
		return err
	}
	choices := t.session.Explain(t.occurrence)
	if a.json {
		views := make([]choiceJSON, len(choices))
		for i, choice := range choices {
			views[i] = newChoiceJSON(choice)
		}
		return a.printJSON(map[string]any{"event": t.occurrence.Event.Name, "hooks": views})
	}

	a.printOccurrence(t)
	firing := 0
	for _, choice := range choices {
		if choice.Fires {
			firing++
			a.printChoice("", choice)
		}
	}
	for _, choice := range choices {
		if !choice.Fires {
			a.printChoice("", choice)
		}
	}
	if len(choices) == 0 {
		a.out.Printf("No hooks on %s.\n", t.occurrence.Event.Name)
		return nil
	}
	verb := "fire"
	if firing == 1 || len(choices) == 1 {
		verb = "fires"
	}
	a.out.Printf("\n%d of %s %s.\n", firing, ui.Count(len(choices), "hook"), verb)
	return nil
}

package cli

import (
	"context"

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
hooks on that event does not. For a call, also show whether the permission rules
allow it, ask about it or deny it, and which rule decides. Nothing is run.

` + whatHelp,
		Example: `  hookpkg explain 'Bash(git push --force)'
  hookpkg explain PostToolUse 'Edit(src/a.ts)'
  hookpkg explain 'SessionStart(compact)'
  hookpkg explain --payload input.json`,
		SuggestFor: []string{"why", "match"},
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.what = args
			return runExplain(cmd.Context(), a, opts)
		},
	}
	a.addOccurrenceFlags(cmd, &opts)
	return cmd
}

type explanationJSON struct {
	Event      string        `json:"event"`
	Hooks      []choiceJSON  `json:"hooks"`
	Permission *decisionJSON `json:"permission,omitempty"`
}

// choiceJSON is a hook in the output of explain.
type choiceJSON struct {
	hookJSON
	Fires bool   `json:"fires"`
	Why   string `json:"why"`
}

func newChoiceJSON(c hook.Choice) choiceJSON { return choiceJSON{newHookJSON(c.Hook), c.Fires, c.Why} }

func runExplain(ctx context.Context, a *app, opts occurrenceOptions) error {
	t, err := a.newSimulation(ctx, opts)
	if err != nil {
		return err
	}
	choices := t.session.Explain(t.occurrence)
	if a.json {
		views := make([]choiceJSON, len(choices))
		for i, choice := range choices {
			views[i] = newChoiceJSON(choice)
		}
		return a.printJSON(explanationJSON{t.occurrence.Event.Name, views, newDecisionJSON(t, nil)})
	}

	a.printOccurrence(t)
	caveat := ""
	if firing := a.printChoices(t, choices); firing > 0 {
		caveat = "This leaves out the hooks' answers; 'hookpkg run' includes them."
	}
	a.printDecision(t, nil, caveat)
	return nil
}

// printChoices prints the hooks that fire and then the others, and returns how many fire.
func (a *app) printChoices(t *simulation, choices []hook.Choice) (firing int) {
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
		return 0
	}
	verb := "fire"
	if firing == 1 || len(choices) == 1 {
		verb = "fires"
	}
	a.out.Printf("\n%d of %s %s.\n", firing, ui.Count(len(choices), "hook"), verb)
	return firing
}

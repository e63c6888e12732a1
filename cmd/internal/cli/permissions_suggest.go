package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/prompt"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/permission"
	"github.com/hookpkg/hookpkg/settings/transcript"
)

type suggestOptions struct {
	queryFlags
	policy policyOptions
	scope  settings.Source
	dryRun bool
}

func newPermissionsSuggestCmd(a *app) *cobra.Command {
	opts := suggestOptions{scope: settings.Local}
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Suggest allow rules for the prompts that you approve most often",
		Long: `Group the prompts that you approved in recent conversations into narrow allow
rules. No rule grants arbitrary commands, or covers a call that you rejected.

On a terminal you can pick the rules to add. Nothing else is ever written.`,
		Example: "  hookpkg permissions suggest --since 30d",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runSuggest(cmd.Context(), a, opts) },
	}
	opts.add(cmd)
	opts.policy.add(cmd)
	addScopeFlag(cmd, &opts.scope, "where to add them")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "only list the suggestions")
	return cmd
}

type suggestionJSON struct {
	Rule     string   `json:"rule"`
	Prompts  int      `json:"prompts"`
	Examples []string `json:"examples"`
}

func runSuggest(ctx context.Context, a *app, opts suggestOptions) error {
	config, policy, err := a.loadPolicy(ctx, opts.policy)
	if err != nil {
		return err
	}
	q, err := opts.query(config)
	if err != nil {
		return err
	}
	// A rejection counts however old it is.
	calls, coverage, err := transcript.Calls(ctx, transcript.Query{Config: config}, func(c *transcript.Call) bool {
		return c.Outcome == transcript.Rejected || c.Outcome == transcript.Approved && q.Covers(c)
	})
	if err != nil {
		return err
	}
	a.warnOfCoverage(coverage)
	suggestions := a.suggestionsFor(policy, calls)
	if a.json {
		return a.printJSON(map[string]any{"suggestions": suggestions})
	}
	switch {
	case coverage.Sessions == 0:
		a.printNoConversations(transcript.Query{})
		return nil
	case len(suggestions) == 0:
		a.out.Wrap("", "Nothing to suggest: no prompt that you approved would be saved by a narrow rule.")
		return nil
	}
	const mostShown = 20
	suggestions = suggestions[:min(len(suggestions), mostShown)]
	for _, s := range suggestions {
		a.out.Printf("%s  %s\n", ui.Pad(ui.Count(s.Prompts, "prompt"), len("100 prompts")), ui.Bold(s.Rule))
		for _, example := range slices.DeleteFunc(s.Examples, func(text string) bool { return text == s.Rule }) {
			a.out.Printf("%15s%s\n", "", ui.Dim(ui.Truncate(example, a.out.Width-15)))
		}
	}
	if a.prompter == nil || opts.dryRun {
		a.out.Printf("\nTo add one:\n  %s\n", ui.Cyan(fmt.Sprintf("hookpkg config add --scope %s permissions.allow %s", opts.scope, shell.Quote(suggestions[0].Rule))))
		return nil
	}
	return a.addPickedRules(ctx, suggestions, opts.scope)
}

func (a *app) suggestionsFor(policy *permission.Policy, calls []*transcript.Call) []suggestionJSON {
	const mostExamples = 3
	var approved, rejected []permission.Call
	var sources []*transcript.Call
	for _, c := range calls {
		if c.Outcome == transcript.Rejected {
			rejected = append(rejected, c.ForPolicy())
		} else {
			approved, sources = append(approved, c.ForPolicy()), append(sources, c)
		}
	}
	suggestions := []suggestionJSON{}
	for _, proposal := range policy.Propose(approved, rejected) {
		s := suggestionJSON{Rule: proposal.Rule, Prompts: len(proposal.Calls)}
		for _, i := range proposal.Calls {
			if text := a.callText(sources[i]); len(s.Examples) < mostExamples && !slices.Contains(s.Examples, text) {
				s.Examples = append(s.Examples, text)
			}
		}
		suggestions = append(suggestions, s)
	}
	return suggestions
}

func (a *app) addPickedRules(ctx context.Context, suggestions []suggestionJSON, scope settings.Source) error {
	choices := make([]prompt.Choice, len(suggestions))
	for i, s := range suggestions {
		choices[i] = prompt.Choice{Name: s.Rule, About: ui.Count(s.Prompts, "prompt")}
	}
	a.out.Println()
	picked, err := a.prompter.MultiSelect("Which rules should be added?", choices)
	if err != nil {
		return err
	}
	if len(picked) == 0 {
		a.out.Println("Nothing was changed.")
		return nil
	}
	edit := configEditOptions{scope: scope, key: settings.Key{"permissions", "allow"}}
	for _, i := range picked {
		edit.values = append(edit.values, suggestions[i].Rule)
	}
	return runConfigEdit(ctx, a, addVerb, edit)
}

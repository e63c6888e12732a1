package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/tokens"
	"github.com/hookpkg/hookpkg/settings/hook"
)

type runOptions struct {
	occurrenceOptions
	replies hook.Replies
	full    bool
}

func newRunCmd(a *app) *cobra.Command {
	var opts runOptions
	cmd := &cobra.Command{
		Use:   "run WHAT",
		Short: "Run the hooks for a call or an event, and show the outcome",
		Long: `Run the hooks that fire for a tool call or an event, as Claude Code would, and
show what it would do next. For a call, that includes whether the permission
rules and the hooks together allow it, ask about it or deny it.

Command and http hooks really run on this machine. The tool call itself never
runs. The exit code is 0 whatever is decided.

` + whatHelp,
		Example: `  hookpkg run 'Bash(rm -rf build)'
  hookpkg run 'Write(.env)' --set tool_input.content=TOKEN=1
  hookpkg run Stop --verdict '{"ok": false, "reason": "tests fail"}'`,
		SuggestFor: []string{"try", "simulate", "fire", "exec"},
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.what = args
			return runRun(cmd.Context(), a, opts)
		},
	}
	a.addOccurrenceFlags(cmd, &opts.occurrenceOptions)
	cmd.Flags().StringVar(&opts.replies.Verdict, "verdict", "", "use this `JSON` as the answer of prompt and agent hooks")
	cmd.Flags().StringVar(&opts.replies.Answer, "answer", "", "use this `JSON` as the answer of http and mcp_tool hooks")
	cmd.Flags().BoolVar(&opts.full, "full", false, "show the input, and do not shorten long output")
	completeFlag(cmd, "verdict", `{"ok":true}`, `{"ok":false,"reason":"no"}`)
	return cmd
}

func runRun(ctx context.Context, a *app, opts runOptions) (err error) {
	t, err := a.newSimulation(ctx, opts.occurrenceOptions)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.session.Close()) }()
	if !a.json {
		a.printOccurrence(t)
	}
	out, err := t.session.Run(ctx, t.occurrence, opts.replies)
	if err != nil {
		t.session.EndChildren()
		return err
	}
	if a.json {
		outcome := newOutcomeJSON(t.occurrence, out)
		outcome.Permission = newDecisionJSON(t, out)
		return a.printJSON(outcome)
	}
	if opts.full {
		a.printText("", "input", t.occurrence.Input(), true)
		a.out.Println()
	}
	a.printResults("", out.Results, opts.full)
	a.out.Println()
	a.printOutcome(out, opts.full)
	a.printDecision(t, out, hookCaveat(out))
	return nil
}

var decisionWords = map[hook.Decision]ui.Span{
	hook.None: ui.Bold("No decision"), hook.Allow: ui.Green("Allowed"), hook.Ask: ui.Yellow("Ask"), hook.Defer: ui.Yellow("Deferred"),
	hook.Deny: ui.Red("Denied"), hook.Block: ui.Red("Blocked"), hook.Stop: ui.Yellow("Stopped"),
}

func (a *app) printOutcome(out *hook.Outcome, full bool) {
	heading := decisionWords[out.Decision]
	heading.Text += ": "
	a.out.Wrap(heading, out.Summary+".")
	section := func(title, text string) {
		if text != "" {
			a.out.Println(title)
			a.printText("", "", text, full)
		}
	}
	switch {
	case out.Told:
		section("Claude is told:", out.Reason)
	case out.Decision != hook.Stop:
		section("The reason, which Claude is not told:", out.Reason)
	}
	if out.Stop && out.Decision != hook.Stop {
		a.out.Println("The turn ends.")
	}
	if !strings.HasSuffix(out.Reason, out.StopReason) || out.Decision == hook.Stop {
		section("The user is told why the turn ends:", out.StopReason)
	}
	section("The user is shown:", out.SystemMessage)
	if out.UpdatedInput != nil {
		section("The tool's input becomes:", jsondoc.Inline(out.UpdatedInput))
	}
	if out.UpdatedOutput != nil {
		section("The tool's result becomes:", jsondoc.Inline(out.UpdatedOutput))
	}
	context := strings.Join(out.Context, "\n")
	section(fmt.Sprintf("Claude gets about %s of context:", ui.Count(tokens.Estimate(context), "token")), context)
}

type outcomeJSON struct {
	Event         string         `json:"event"`
	Decision      hook.Decision  `json:"decision"`
	Reason        string         `json:"reason"`
	Stop          bool           `json:"stop"`
	Context       []string       `json:"context"`
	Tokens        int            `json:"tokens"`
	UpdatedInput  map[string]any `json:"updatedInput"`
	UpdatedOutput any            `json:"updatedOutput"`
	SystemMessage string         `json:"systemMessage"`
	Hooks         []resultJSON   `json:"hooks"`
	Permission    *decisionJSON  `json:"permission,omitempty"`
}

type resultJSON struct {
	choiceJSON
	Ran      bool          `json:"ran"`
	Exit     *int          `json:"exit"` // null unless a command exited by itself
	Status   int           `json:"httpStatus,omitempty"`
	Stdout   string        `json:"stdout"`
	Stderr   string        `json:"stderr"`
	MS       int64         `json:"ms"`
	Sent     string        `json:"sent,omitempty"`
	Decision hook.Decision `json:"decision"`
	Failure  string        `json:"failure"`
	Notes    []string      `json:"notes"`
}

func newOutcomeJSON(o *hook.Occurrence, out *hook.Outcome) outcomeJSON {
	j := outcomeJSON{
		Event: o.Event.Name, Decision: out.Decision, Reason: out.Reason, Stop: out.Stop,
		Context: append([]string{}, out.Context...), Tokens: tokens.Estimate(strings.Join(out.Context, "\n")),
		UpdatedInput: out.UpdatedInput, UpdatedOutput: out.UpdatedOutput, SystemMessage: out.SystemMessage,
		Hooks: []resultJSON{},
	}
	for _, r := range out.Results {
		j.Hooks = append(j.Hooks, resultJSON{
			choiceJSON: newChoiceJSON(r.Choice), Ran: r.Ran, Exit: r.Exit, Status: r.Status, Stdout: r.Stdout, Stderr: r.Stderr,
			MS: r.Duration.Milliseconds(), Sent: r.Sent, Decision: r.Decision, Failure: r.Failure, Notes: append([]string{}, r.Notes...),
		})
	}
	return j
}

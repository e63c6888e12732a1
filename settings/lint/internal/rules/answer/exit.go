// Package answer holds the rules about what a script reads from Claude Code and answers to it.
package answer

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Answers holds the rules about a script's exit status and output.
var Answers = check.Family{
	Title: "Answers that are lost",
	Rules: []*check.Rule{
		guardExits1, asyncGuard, blockSwallowed, reasonOnStdout, EventCannotBlock, stopAlwaysBlocks,
		answerNotRead, answerMisplaced, answerEventName, answerInvalid, partialUpdatedInput, worktreeWithoutPath, outputUnseen,
	},
	Check: func(p *check.Pass) {
		for _, u := range collectUses(p) {
			checkExit1(p, u)
			checkAsync(p, u)
			checkSwallowed(p, u)
			checkReason(p, u)
			checkCannotBlock(p, u)
			checkTooLate(p, u)
			checkStopLoop(p, u)
			checkAnswers(p, u)
			checkUnseen(p, u)
		}
		for _, c := range p.CommandHooks() {
			checkWorktreePath(p, c)
		}
	},
}

var guardExits1 = &check.Rule{
	Name:     "guard-exits-1",
	Severity: check.Warning,
	Summary:  "a refusal with an exit status other than 2",
	Explanation: "Only exit 2 blocks. Any other status is a failure of the hook: the call goes ahead, and the model is told nothing.\n\n" +
		"An exit counts as a refusal by the words of its message, or because it follows a match on the input. " +
		"A script that ends in `false` or in a bare test exits 1 too. An `exit 1` for a real failure, such as a missing program, is not reported.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal + "  echo 'Refused: use the trash' >&2\n  exit 1\n" + example.AfterRefusal}},
	Right: check.Example{example.Guard},
}

func checkExit1(p *check.Pass, u use) {
	if !u.hook.Blocks() || u.Status != shell.Returned || u.hook.FailsClosed(check.Failure{}) {
		return
	}
	_, blocksElsewhere := u.refusal()
	// Where a block only tells the model something, a match and exit 1 may be meant for the user's eyes.
	gate := (u.event.Guard || u.event.BlockUntold) && !blocksElsewhere && u.refusingAnswer() == nil
	for _, e := range u.Exits {
		judges := gate && e.Matched && !e.Answered && !isFault(e) && !holdsAny(e.Message, harmlessWords+"|warning")
		taken := "a failure"
		switch {
		case e.Code == script.Unknown || e.Code == script.Blocks || e.Answer != nil && refuses(e.Answer):
			continue
		case e.Code == 0 && judges && e.End > 0 && claimsRefusal(e):
			taken = "success"
		case e.Code == 0 || !saysNo(e) && !judges:
			continue
		}
		p.ReportText(guardExits1, u.Text, e.Span, "this refusal exits %d, which the client takes for %s, so the hook fails open", e.Code, taken).
			WithHint("only exit 2 " + u.event.Block)
	}
	if gate {
		checkEmptyWords(p, u)
	}
}

// checkEmptyWords reports a script that says it has refused, and has no way to end but in success.
func checkEmptyWords(p *check.Pass, u use) {
	if u.Includes || slices.ContainsFunc(u.Exits, func(e script.Exit) bool { return e.Answered || e.Code != 0 && !isFault(e) }) {
		return
	}
	for _, e := range u.Remarks {
		if claimsRefusal(e) {
			p.ReportText(guardExits1, u.Text, e.Span, "this reads as a refusal, but the script goes on and exits 0, so the hook fails open").
				WithHint("only exit 2 " + u.event.Block)
			return
		}
	}
}

var asyncGuard = &check.Rule{
	Name:     "async-guard",
	Severity: check.Warning,
	Summary:  "a guard that runs in the background",
	Explanation: "The client does not wait for a handler with `async` or `asyncRewake`, so nothing that it decides counts. " +
		"With `asyncRewake` the model hears of an exit 2 later, when the call has long been made.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + example.RunGuard + `,
  "async": true` + example.AfterCommand}, example.Guard},
	Right: check.Example{example.GuardHook},
}

func checkAsync(p *check.Pass, u use) {
	if !u.hook.Async || !check.CanBlock(u.event) || len(u.events) > 1 && !u.event.Guard {
		return
	}
	_, exits2 := u.refusal()
	key := "async"
	if u.hook.AsyncRewake {
		// Waking the model with exit 2 is what it is for, except where the refusal had to come first.
		key, exits2 = "asyncRewake", exits2 && (u.event.Guard || u.event.BlockUntold)
	}
	if exits2 && u.Status == shell.Returned || u.refusingAnswer() != nil {
		p.ReportKey(asyncGuard, u.hook.Node.Get(key), "the client does not wait for this hook, so its refusal has no effect and it fails open").
			WithHint("remove " + phrase.Quote(key))
	}
}

var blockSwallowed = &check.Rule{
	Name:     "block-swallowed",
	Severity: check.Warning,
	Summary:  "an exit 2 that never reaches the client",
	Explanation: "The client sees only the last exit status of the whole command. `|| true`, a pipe into another program, `&` and a later command " +
		"all replace a guard's exit 2. So does leaving a subshell, which every part of a pipeline is, and in Python a bare `except`. " +
		"A function's `return 2` counts only if the script exits with it.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/no-rm.sh || true"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

func checkSwallowed(p *check.Pass, u use) {
	if !u.hook.Blocks() {
		return
	}
	for _, at := range u.Confined {
		p.ReportText(blockSwallowed, u.Text, at, "this exit 2 only leaves a subshell, so the hook fails open").
			WithHint("use { ...; } in place of ( ... ), and do not exit from a pipeline")
	}
	for _, e := range u.Exits {
		if e.Caught && e.Code == script.Blocks && !e.Answered {
			p.ReportText(blockSwallowed, u.Text, e.Span, "an except clause that catches everything catches this exit 2 too, so the hook fails open").
				WithHint("write except Exception")
		}
	}
	e, exits2 := u.refusal()
	if i := slices.IndexFunc(u.Dropped, isRefusal); i >= 0 && !exits2 {
		p.ReportText(blockSwallowed, u.Text, u.Dropped[i].Span, "this 2 is returned to a caller that does not exit with it, so the hook fails open").
			WithHint(exitWithResult(u.Language))
	}
	if !exits2 || e.Answered || u.Step == nil || u.Step.Status != shell.Dropped || u.Step.Origin == shell.Builtin || len(u.events) > 1 && !u.event.Guard {
		return
	}
	d := p.ReportText(blockSwallowed, u.Step.Text, check.WordSpan(u.Step.Program), "this can refuse with exit 2, but the command drops its status, so the hook fails open").
		WithHint("make it the last command, without a pipe, & or || true")
	if !u.event.Guard && !u.event.BlockUntold {
		d.As(check.Note) // nothing gets past it; only feedback is lost
	}
}

func isRefusal(e script.Exit) bool { return !e.Answered && (saysNo(e) || e.Matched && !isFault(e)) }

func exitWithResult(language shell.Language) string {
	switch language {
	case shell.Python:
		return "pass the function's result to sys.exit"
	case shell.JavaScript:
		return "assign the function's result to process.exitCode"
	}
	return "add || exit to the function's call"
}

var reasonOnStdout = &check.Rule{
	Name:     "reason-on-stdout",
	Severity: check.Warning,
	Summary:  "a refusal whose reason the model never sees",
	Explanation: "With exit 2 the client passes on standard error, and drops plain standard output. The block holds, " +
		"but the model reads \"No stderr output\", and tries again or works around it.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal + "  echo 'Refused: use the trash'\n  exit 2\n" + example.AfterRefusal}},
	Right: check.Example{example.Guard},
}

func checkReason(p *check.Pass, u use) {
	if u.event.Block == "" || u.hook.Async && !u.hook.AsyncRewake || u.Status != shell.Returned {
		return
	}
	for _, e := range u.Exits {
		switch {
		case e.Code != script.Blocks || e.Answered || u.Stdout == shell.Stderr:
		case e.Printed != nil && !e.Stderr:
			p.ReportText(reasonOnStdout, u.Text, *e.Printed, "this reason goes to standard output, and exit 2 passes on only standard error, so it is lost").
				WithHint(toStderr(u.Language))
		case e.Stderr && u.Step != nil && u.Step.Stderr != shell.Stderr && u.Step.Stderr != shell.Captured && isVerdict(e):
			p.ReportText(reasonOnStdout, u.Step.Text, check.WordSpan(u.Step.Program), "this refuses with exit 2, but its standard error is redirected, so the reason is lost").
				WithHint("remove the redirection")
		}
	}
}

func toStderr(language shell.Language) string {
	switch language {
	case shell.Python:
		return "print it with file=sys.stderr"
	case shell.JavaScript:
		return "print it with console.error"
	}
	return "add >&2"
}

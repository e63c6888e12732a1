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
	Title: "Lost answers",
	Rules: []*check.Rule{
		guardExits1, asyncGuard, blockSwallowed, reasonOnStdout, EventCannotBlock, stopAlwaysBlocks,
		answerNotRead, answerMisplaced, answerEventName, answerInvalid, partialUpdatedInput, worktreeWithoutPath, outputUnseen,
		allowsByDefault, checkExits1, pipeStatus,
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
			checkDefaultAnswer(p, u)
			checkBareCheck(p, u)
			checkPipes(p, u)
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
	Explanation: "Only exit status 2 blocks. Claude Code treats any other non-zero status as a failure of the hook: the call goes ahead, and Claude is told nothing.\n\n" +
		"Lint takes an exit as a refusal if its message is worded like one, or if it follows a match on the input. " +
		"A script that ends in `false` or in a failing test also exits 1. An `exit 1` for a real failure, such as a missing program, is not reported.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal + "  echo 'Refused: use the trash' >&2\n  exit 1\n" + example.AfterRefusal}},
	Right: check.Example{example.Guard},
}

func checkExit1(p *check.Pass, u use) {
	if !u.hook.Blocks() || u.Status != shell.Returned || u.hook.FailsClosed(check.Failure{}) {
		return
	}
	_, blocksElsewhere := u.refusal()
	// Where a block only gives Claude feedback, a match and exit 1 may be meant for the user.
	gate := (u.event.Guard || u.event.BlockUntold) && !blocksElsewhere && u.refusingAnswer() == nil
	for _, e := range u.Exits {
		decides := gate && e.Matched && !e.Answered && !isErrorExit(e) && !containsAny(e.Message, harmlessWords+"|warning")
		taken := "a failure"
		switch {
		case e.Code == script.Unknown || e.Code == script.Blocks || e.Answer != nil && refuses(e.Answer):
			continue
		case e.Code == 0 && decides && e.End > 0 && claimsRefusal(e):
			taken = "success"
		case e.Code == 0 || !soundsLikeRefusal(e) && !decides:
			continue
		}
		p.ReportText(guardExits1, u.Text, e.Span, "this refusal exits %d, which Claude Code treats as %s, so the hook fails open", e.Code, taken).
			WithHint("only exit 2 " + u.event.Block)
	}
	if gate {
		checkRefusalWithoutExit(p, u)
	}
}

// checkRefusalWithoutExit reports a script that says it has refused, but always exits 0.
func checkRefusalWithoutExit(p *check.Pass, u use) {
	if u.Includes || slices.ContainsFunc(u.Exits, func(e script.Exit) bool { return e.Answered || e.Code != 0 && !isErrorExit(e) }) {
		return
	}
	for _, e := range u.Remarks {
		if claimsRefusal(e) {
			p.ReportText(guardExits1, u.Text, e.Span, "this message sounds like a refusal, but the script continues and exits 0, so the hook fails open").
				WithHint("only exit 2 " + u.event.Block)
			return
		}
	}
}

var asyncGuard = &check.Rule{
	Name:     "async-guard",
	Severity: check.Warning,
	Summary:  "a guard that runs in the background",
	Explanation: "Claude Code does not wait for a handler with `async` or `asyncRewake`, so the handler's decision has no effect. " +
		"With `asyncRewake`, Claude is told about an exit 2 later, after the call has run.",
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
		// Waking Claude with exit 2 is what it is for, except where the refusal had to come first.
		key, exits2 = "asyncRewake", exits2 && (u.event.Guard || u.event.BlockUntold)
	}
	if exits2 && u.Status == shell.Returned || u.refusingAnswer() != nil {
		p.ReportKey(asyncGuard, u.hook.Node.Get(key), "Claude Code does not wait for this hook, so its refusal has no effect and it fails open").
			WithHint("remove " + phrase.Quote(key))
	}
}

var blockSwallowed = &check.Rule{
	Name:     "block-swallowed",
	Severity: check.Warning,
	Summary:  "an exit 2 that never reaches Claude Code",
	Explanation: "Claude Code sees only the final exit status of the whole command. `|| true`, a pipe into another program, `&` and a later command " +
		"all replace a guard's exit 2. An `exit 2` in a subshell or in a pipeline ends only that part, and in Python a bare `except` catches it. " +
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
			WithHint("use { ...; } instead of ( ... ), and do not exit from a pipeline")
	}
	for _, e := range u.Exits {
		if e.Caught && e.Code == script.Blocks && !e.Answered {
			p.ReportText(blockSwallowed, u.Text, e.Span, "a bare except clause also catches this exit 2, so the hook fails open").
				WithHint(`change it to "except Exception"`)
		}
	}
	e, exits2 := u.refusal()
	if i := slices.IndexFunc(u.Dropped, isRefusal); i >= 0 && !exits2 {
		p.ReportText(blockSwallowed, u.Text, u.Dropped[i].Span, "the function returns 2, but its caller does not exit with that status, so the hook fails open").
			WithHint(exitWithResult(u.Language))
	}
	if !exits2 || e.Answered || u.Step == nil || u.Step.Status != shell.Dropped || u.Step.Origin == shell.Builtin || len(u.events) > 1 && !u.event.Guard {
		return
	}
	d := p.ReportText(blockSwallowed, u.Step.Text, check.WordSpan(u.Step.Program), "this script can refuse with exit 2, but the command discards its status, so the hook fails open").
		WithHint("make it the last command, without a pipe, & or || true")
	if !u.event.Guard && !u.event.BlockUntold {
		d.As(check.Note) // nothing gets past it; only feedback is lost
	}
}

func isRefusal(e script.Exit) bool {
	return !e.Answered && (soundsLikeRefusal(e) || e.Matched && !isErrorExit(e))
}

func exitWithResult(language shell.Language) string {
	switch language {
	case shell.Python:
		return "pass the function's result to sys.exit"
	case shell.JavaScript:
		return "assign the function's result to process.exitCode"
	}
	return `add "|| exit" after the call of the function`
}

var reasonOnStdout = &check.Rule{
	Name:     "reason-on-stdout",
	Severity: check.Warning,
	Summary:  "a refusal whose reason Claude never sees",
	Explanation: "After exit 2, Claude Code gives Claude the hook's standard error and discards plain standard output. The call is still blocked, " +
		"but Claude reads \"No stderr output\", and tries again or works around it.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal + "  echo 'Refused: use the trash'\n  exit 2\n" + example.AfterRefusal}},
	Right: check.Example{example.Guard},
}

func checkReason(p *check.Pass, u use) {
	if u.event.Block == "" || u.hook.Async && !u.hook.AsyncRewake || u.Status != shell.Returned {
		return
	}
	for _, e := range u.Exits {
		switch {
		case e.Code != script.Blocks || u.Stdout == shell.Stderr:
		case e.Answer != nil && !e.Answer.Open && !isAnswer(e.Answer) && e.Answer.Get("reason") == nil && !e.Stderr:
			p.ReportText(reasonOnStdout, u.Text, e.Answer.Span, "this object has no field of an answer, so Claude gets no reason for the exit 2").
				WithHint("print the reason to standard error")
		case e.Answered:
		case e.Printed != nil && !e.Stderr:
			p.ReportText(reasonOnStdout, u.Text, *e.Printed, "this reason goes to standard output, but Claude sees only standard error after exit 2").
				WithHint(toStderr(u.Language))
		case e.Stderr && u.Step != nil && u.Step.Stderr != shell.Stderr && u.Step.Stderr != shell.Captured && isDecision(e):
			p.ReportText(reasonOnStdout, u.Step.Text, check.WordSpan(u.Step.Program), "this script refuses with exit 2, but its standard error is redirected, so the reason is lost").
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

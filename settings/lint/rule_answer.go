package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/command"
	"github.com/hookpkg/hookpkg/settings/lint/internal/script"
)

var answerFamily = Family{
	Title: "Answers that are lost",
	Rules: []*Rule{
		guardExits1, asyncGuard, blockSwallowed, reasonOnStdout, eventCannotBlock, stopAlwaysBlocks,
		answerNotRead, answerMisplaced, answerEventName, answerInvalid, outputUnseen,
	},
	check: func(p *pass) {
		for _, u := range p.uses() {
			checkExit1(p, u)
			checkAsync(p, u)
			checkSwallowed(p, u)
			checkReason(p, u)
			checkCannotBlock(p, u)
			checkStopLoop(p, u)
			checkAnswers(p, u)
			checkUnseen(p, u)
		}
	},
}

// A use is source that has been analysed, as one handler on a known event runs it.
type use struct {
	hook commandHook
	*command.Source
	event *schema.Event
	// events are all those on which handlers run the same file. A script that
	// serves several is in the right if what it does suits any of them.
	events []*schema.Event
}

func (p *pass) uses() (uses []use) {
	events := map[*command.File][]*schema.Event{}
	for _, c := range p.commandHooks() {
		for _, source := range c.Sources {
			if source.Script == nil || c.event == nil {
				continue
			}
			uses = append(uses, use{c, source, c.event, []*schema.Event{c.event}})
			if source.File != nil && !slices.Contains(events[source.File], c.event) {
				events[source.File] = append(events[source.File], c.event)
			}
		}
	}
	for i, u := range uses {
		if u.File != nil {
			uses[i].events = events[u.File]
		}
	}
	return uses
}

// suits reports whether something is right on any event that the source may be written for.
func (u use) suits(right func(*schema.Event) bool) bool {
	return slices.ContainsFunc(u.events, right) || slices.ContainsFunc(schema.Events, func(e *schema.Event) bool {
		return right(e) && u.Mentions("hook_event_name") && u.Mentions(e.Name)
	})
}

// refusal returns the first exit 2 that is a verdict, and not a way of failing.
func (u use) refusal() (script.Exit, bool) {
	i := slices.IndexFunc(u.Exits, func(e script.Exit) bool { return e.Code == script.Blocks && isVerdict(e) })
	if i < 0 {
		return script.Exit{}, false
	}
	return u.Exits[i], true
}

// refusingAnswer returns the first answer that blocks, or is meant to.
func (u use) refusingAnswer() *script.Answer {
	for _, a := range u.Answers {
		if a.Stream == shell.Stdout && u.Stdout == shell.Stdout && refuses(a) {
			return a
		}
	}
	return nil
}

func refuses(a *script.Answer) bool {
	output := a.Object("hookSpecificOutput")
	return a.Says("decision", "block") || output.Says("permissionDecision", "deny") || output.Says("permissionDecision", "ask") ||
		output.Object("decision").Says("behavior", "deny")
}

// The words by which the message of an exit tells a verdict from a fault. They are compared in lower case.
const (
	refusalWords = "blocked|blocking|block:|refus|denied|deny|not allowed|n't allowed|not permitted|forbid|prohibit|reject|disallow|off limits|" +
		"is protected|protected file|protected branch|dangerous|must not|may not|do not|don't|never |before stopping|before finishing|before you "
	faultWords = "not found|not installed|is required|missing|invalid|malformed|failed to|unable to|could not|couldn't|cannot find|" +
		"usage|pars|no input|unknown|unexpected|exception|install|requires|not set|no such"
	harmlessWords = "non-blocking|nonblocking|not block|n't block|permission denied|hook error|hook failed|error in "
)

func holdsAny(message, words string) bool {
	message = strings.ToLower(message)
	for word := range strings.SplitSeq(words, "|") {
		if strings.Contains(message, word) {
			return true
		}
	}
	return false
}

// saysNo reports whether an exit's message is worded as a refusal.
func saysNo(e script.Exit) bool {
	outright := holdsAny(e.Message, "blocked|refused|denied|not allowed")
	return holdsAny(e.Message, refusalWords) && !holdsAny(e.Message, harmlessWords) && (outright || !isFault(e) && !holdsAny(e.Message, "warning"))
}

func isFault(e script.Exit) bool   { return e.Recovery || holdsAny(e.Message, faultWords) }
func isVerdict(e script.Exit) bool { return saysNo(e) || !isFault(e) }

var guardExits1 = &Rule{
	Name:     "guard-exits-1",
	Severity: Warning,
	Summary:  "a refusal with an exit status other than 2",
	Explanation: "Only exit 2 blocks. Any other status is a failure of the hook: the call goes ahead, and the model is told nothing.\n\n" +
		"An exit counts as a refusal by the words of its message, or because it follows a match on the input. " +
		"An `exit 1` for a real failure, such as a missing program, is not reported.",
	Wrong: Example{exampleGuardHook, {Path: exampleGuardPath, Content: beforeRefusal + "  echo 'Refused: use the trash' >&2\n  exit 1\n" + afterRefusal}},
	Right: Example{exampleGuard},
}

func checkExit1(p *pass, u use) {
	if !u.hook.blocks() || u.Status != shell.Returned || u.hook.shut(failure{}) {
		return
	}
	_, blocksElsewhere := u.refusal()
	// Where a block only tells the model something, a match and exit 1 may be meant for the user's eyes.
	gate := (u.event.Guard || u.event.BlockUntold) && !blocksElsewhere && u.refusingAnswer() == nil
	for _, e := range u.Exits {
		if e.Code <= 0 || e.Code == script.Blocks || e.Answer != nil && refuses(e.Answer) {
			continue
		}
		if saysNo(e) || gate && e.Matched && !e.Answered && !isFault(e) && !holdsAny(e.Message, harmlessWords+"|warning") {
			p.reportText(guardExits1, u.Text, e.Span, "this refusal exits %d, which the client takes for a failure, so the hook fails open", e.Code).
				withHint("only exit 2 " + u.event.Block)
		}
	}
}

var asyncGuard = &Rule{
	Name:     "async-guard",
	Severity: Warning,
	Summary:  "a guard that runs in the background",
	Explanation: "The client does not wait for a handler with `async` or `asyncRewake`, so nothing that it decides counts. " +
		"With `asyncRewake` the model hears of an exit 2 later, when the call has long been made.",
	Wrong: Example{{Path: projectSettings, Content: beforeCommand + runExampleGuard + `,
  "async": true` + afterCommand}, exampleGuard},
	Right: Example{exampleGuardHook},
}

func checkAsync(p *pass, u use) {
	decides := u.event.Block != "" || u.event.Guard
	if !u.hook.Async || !decides || len(u.events) > 1 && !u.event.Guard {
		return
	}
	_, exits2 := u.refusal()
	key := "async"
	if u.hook.AsyncRewake {
		// Waking the model with exit 2 is what it is for, except where the refusal had to come first.
		key, exits2 = "asyncRewake", exits2 && (u.event.Guard || u.event.BlockUntold)
	}
	if exits2 && u.Status == shell.Returned || u.refusingAnswer() != nil {
		p.reportKey(asyncGuard, u.hook.Node.Get(key), "the client does not wait for this hook, so its refusal has no effect and it fails open").
			withHint("remove " + quote(key))
	}
}

var blockSwallowed = &Rule{
	Name:     "block-swallowed",
	Severity: Warning,
	Summary:  "an exit 2 that never reaches the client",
	Explanation: "The client sees only the last exit status of the whole command. `|| true`, a pipe into another program, `&` and a later command " +
		"all replace a guard's exit 2. So does leaving a subshell, which every part of a pipeline is.",
	Wrong: Example{
		{Path: projectSettings, Content: beforeCommand + `"\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/no-rm.sh || true"` + afterCommand},
		exampleGuard,
	},
	Right: Example{exampleGuardHook},
}

func checkSwallowed(p *pass, u use) {
	if !u.hook.blocks() {
		return
	}
	for _, at := range u.Confined {
		p.reportText(blockSwallowed, u.Text, at, "this exit 2 only leaves a subshell, so the hook fails open").
			withHint("use { ...; } in place of ( ... ), and do not exit from a pipeline")
	}
	e, exits2 := u.refusal()
	if !exits2 || e.Answered || u.Step == nil || u.Step.Status != shell.Dropped || u.Step.Origin == shell.Builtin || len(u.events) > 1 && !u.event.Guard {
		return
	}
	d := p.reportText(blockSwallowed, u.Step.Text, wordSpan(u.Step.Program), "this can refuse with exit 2, but the command drops its status, so the hook fails open").
		withHint("make it the last command, without a pipe, & or || true")
	if !u.event.Guard && !u.event.BlockUntold {
		d.as(Note) // nothing gets past it; only feedback is lost
	}
}

var reasonOnStdout = &Rule{
	Name:     "reason-on-stdout",
	Severity: Warning,
	Summary:  "a refusal whose reason the model never sees",
	Explanation: "With exit 2 the client passes on standard error, and drops plain standard output. The block holds, " +
		"but the model reads \"No stderr output\", and tries again or works around it.",
	Wrong: Example{exampleGuardHook, {Path: exampleGuardPath, Content: beforeRefusal + "  echo 'Refused: use the trash'\n  exit 2\n" + afterRefusal}},
	Right: Example{exampleGuard},
}

func checkReason(p *pass, u use) {
	if u.event.Block == "" || u.hook.Async && !u.hook.AsyncRewake || u.Status != shell.Returned {
		return
	}
	for _, e := range u.Exits {
		switch {
		case e.Code != script.Blocks || e.Answered || u.Stdout == shell.Stderr:
		case e.Printed != nil && !e.Stderr:
			p.reportText(reasonOnStdout, u.Text, *e.Printed, "this reason goes to standard output, and exit 2 passes on only standard error, so it is lost").
				withHint(toStderr(u.Language))
		case e.Stderr && u.Step != nil && u.Step.Stderr != shell.Stderr && u.Step.Stderr != shell.Captured && isVerdict(e):
			p.reportText(reasonOnStdout, u.Step.Text, wordSpan(u.Step.Program), "this refuses with exit 2, but its standard error is redirected, so the reason is lost").
				withHint("remove the redirection")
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

var eventCannotBlock = &Rule{
	Name:     "event-cannot-block",
	Severity: Warning,
	Summary:  "a refusal on an event that ignores it",
	Explanation: "Many events only inform: the client goes on whatever their hooks answer. " +
		"PermissionRequest ignores exit 2 as well, and takes a denial only as `hookSpecificOutput.decision`.\n\n" +
		"After a tool call, `permissionDecision` comes too late. Before one, `\"continue\": false` ends the turn, but the tool still runs first.",
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"PermissionRequest": [{"matcher": "Bash", "hooks": [
  {"type": "command", "command": ` + runExampleGuard + `}
]}]}}
`}, exampleGuard},
	Right: Example{exampleGuardHook},
}

func checkCannotBlock(p *pass, u use) {
	if u.Status != shell.Returned || u.hook.AsyncRewake || u.suits(func(e *schema.Event) bool { return e.Block != "" }) {
		return
	}
	if e, exits2 := u.refusal(); exits2 && (e.Answer == nil || !refuses(e.Answer)) {
		p.reportText(eventCannotBlock, u.Text, e.Span, "%s ignores exit 2, so this blocks nothing", u.event.Name).withHint(howToRefuse(u.event))
	}
}

func howToRefuse(event *schema.Event) string {
	switch {
	case slices.Contains(event.Output, "decision"):
		return `answer with hookSpecificOutput.decision.behavior "deny"`
	case slices.Contains(event.Output, "permissionDecision"):
		return `exit 2, or answer with hookSpecificOutput.permissionDecision "deny"`
	case event.Tool:
		return "to refuse a call, use PreToolUse"
	case event.BlockByExit:
		return "exit 2"
	case event.Block != "":
		return `exit 2, or answer with "decision": "block"`
	}
	return "move the check to an event that can block, such as UserPromptSubmit or PreToolUse"
}

var stopAlwaysBlocks = &Rule{
	Name:     "stop-always-blocks",
	Severity: Warning,
	Summary:  "a Stop hook that never lets go",
	Explanation: "A block on Stop or SubagentStop gives the model another turn, and so does `additionalContext`. Then the hook runs again. " +
		"One that always answers so repeats every turn until the client's limit of eight.\n\n" +
		"From the second time on, the input has `stop_hook_active: true`.",
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"Stop": [{"hooks": [{
  "type": "command",
  "command": "echo 'Read your changes once more' >&2; exit 2"
}]}]}}
`}},
	Right: Example{{Path: projectSettings, Content: `{"hooks": {"Stop": [{"hooks": [{
  "type": "command",
  "command": "grep -q '\"stop_hook_active\":true' && exit; echo 'Read your changes once more' >&2; exit 2"
}]}]}}
`}},
}

func checkStopLoop(p *pass, u use) {
	if !u.event.Stops || u.hook.Async || u.Conditional || u.Mentions("stop_hook_active") {
		return
	}
	var first *script.Span
	for _, e := range u.Exits {
		switch {
		case e.Recovery:
		case e.Answer != nil && u.Stdout == shell.Stdout && e.Answer.Says("continue", "false"):
			return
		case e.Code == script.Blocks && u.Status == shell.Returned:
			first = cmp.Or(first, &e.Span)
		case e.Answer != nil && u.Stdout == shell.Stdout && continues(e.Answer, u.event):
			first = cmp.Or(first, &e.Answer.Span)
		default:
			return
		}
	}
	if first != nil {
		p.reportText(stopAlwaysBlocks, u.Text, *first, "this always %s, so every turn repeats until the client's limit", u.event.Block).
			withHint("exit 0 when the input's stop_hook_active is true")
	}
}

// continues reports whether an answer that the client can read keeps the model from stopping.
func continues(a *script.Answer, event *schema.Event) bool {
	output := a.Object("hookSpecificOutput")
	context := output.Get("additionalContext") != nil && output.Says("hookEventName", event.Name)
	return !a.NotJSON && a.Noise == nil && (a.Says("decision", "block") || context)
}

var outputUnseen = &Rule{
	Name:     "output-unseen",
	Severity: Note,
	Summary:  "text that the model never sees",
	Explanation: "Plain standard output reaches the model on a few events only, such as SessionStart and UserPromptSubmit. " +
		"Elsewhere a hook that only prints a reminder changes nothing.",
	Wrong: Example{{Path: projectSettings, Content: beforeCommand + `"echo 'Use pnpm, not npm.'"` + afterCommand}},
	Right: Example{{Path: projectSettings, Content: `{"hooks": {"SessionStart": [
  {"hooks": [{"type": "command", "command": "echo 'Use pnpm, not npm.'"}]}
]}}
`}},
}

func checkUnseen(p *pass, u use) {
	if u.Step != nil || len(u.hook.Steps) != 1 || len(u.Exits) != 1 || u.Exits[0].Printed == nil || u.event.Text || !u.event.Context {
		return
	}
	p.reportText(outputUnseen, u.Text, *u.Exits[0].Printed, "on %s plain output does not reach the model", u.event.Name).
		withHint("answer with hookSpecificOutput.additionalContext, or with systemMessage for the user")
}

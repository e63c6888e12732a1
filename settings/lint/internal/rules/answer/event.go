package answer

import (
	"cmp"
	"slices"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// EventCannotBlock is also reported for prompt and agent handlers, by package match.
var EventCannotBlock = &check.Rule{
	Name:     "event-cannot-block",
	Severity: check.Warning,
	Summary:  "a refusal on an event that ignores it",
	Explanation: "Many events are only notifications: Claude Code continues whatever their hooks answer. " +
		"PermissionRequest also ignores exit 2, and accepts a denial only as `hookSpecificOutput.decision`.\n\n" +
		"After a tool call, a refusal comes too late. Before one, `\"continue\": false` ends the turn, but the tool still runs first.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"PermissionRequest": [{"matcher": "Bash", "hooks": [
  {"type": "command", "command": ` + example.RunGuard + `}
]}]}}
`}, example.Guard},
	Right: check.Example{example.GuardHook},
}

// checkTooLate reports a hook that decides a call by its input, and says that it has blocked it, when the call is over.
func checkTooLate(p *check.Pass, u use) {
	if !u.event.Tool || !u.hook.Blocks() || u.validOnAny(func(e *schema.Event) bool { return e.Guard }) || u.Mentions("tool_response") {
		return
	}
	for _, e := range u.Exits {
		if e.Code == script.Blocks && e.Matched && containsAny(e.Message, "blocked|refused|denied") && soundsLikeRefusal(e) && !isErrorExit(e) {
			p.ReportText(EventCannotBlock, u.Text, e.Span, "on %s the tool has already run, so this only gives Claude feedback and blocks nothing", u.event.Name).
				WithHint(howToRefuse(u.event))
			return
		}
	}
}

func checkCannotBlock(p *check.Pass, u use) {
	if u.Status != shell.Returned || u.hook.AsyncRewake || u.validOnAny(func(e *schema.Event) bool { return e.Block != "" }) {
		return
	}
	if e, exits2 := u.refusal(); exits2 && (e.Answer == nil || !refuses(e.Answer)) {
		p.ReportText(EventCannotBlock, u.Text, e.Span, "%s ignores exit 2, so this blocks nothing", u.event.Name).WithHint(howToRefuse(u.event))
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

var stopAlwaysBlocks = &check.Rule{
	Name:     "stop-always-blocks",
	Severity: check.Warning,
	Summary:  "a Stop hook that never stops blocking",
	Explanation: "A block on Stop or SubagentStop gives Claude another turn, and so does `additionalContext`. Then the hook runs again. " +
		"A hook that always blocks therefore repeats every turn, up to Claude Code's limit of eight times.\n\n" +
		"From the second run on, the input has `stop_hook_active: true`. Check it, and exit 0.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"Stop": [{"hooks": [{
  "type": "command",
  "command": "echo 'Read your changes once more' >&2; exit 2"
}]}]}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"Stop": [{"hooks": [{
  "type": "command",
  "command": "grep -q '\"stop_hook_active\":true' && exit; echo 'Read your changes once more' >&2; exit 2"
}]}]}}
`}},
}

func checkStopLoop(p *check.Pass, u use) {
	if !u.event.Stops || u.hook.Async || u.Conditional {
		return
	}
	// Where the flag is read, what looks like a failure may be the way out.
	flagged := u.Names("stop_hook_active")
	if flagged && u.Strict {
		return
	}
	var first *script.Span
	for _, e := range u.Exits {
		switch {
		case e.Recovery && flagged && (e.Code != 0 || u.Language.IsShell()):
			return
		case e.Recovery && !e.Routine:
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
		p.ReportText(stopAlwaysBlocks, u.Text, *first, "this always %s, so every turn repeats until Claude Code's limit is reached", u.event.Block).
			WithHint("exit 0 when the input's stop_hook_active is true")
	}
}

// continues reports whether an answer that Claude Code can read keeps Claude from stopping.
func continues(a *script.Answer, event *schema.Event) bool {
	output := a.Object(outputKey)
	context := output.Get("additionalContext") != nil && output.Says(eventNameKey, event.Name)
	return !a.Open && !a.NotJSON && a.Noise == nil && (a.Says("decision", "block") || context)
}

var outputUnseen = &check.Rule{
	Name:     "output-unseen",
	Severity: check.Warning,
	Summary:  "text that Claude never sees",
	Explanation: "Plain standard output reaches Claude only on a few events, such as SessionStart and UserPromptSubmit. " +
		"On other events, a hook that only prints a reminder has no effect.\n\n" +
		"It is a warning where a hook on a tool's event prints what sounds like an instruction, and otherwise a note.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"echo 'Use pnpm, not npm.'"` + example.AfterCommand}},
	Right: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"SessionStart": [
  {"hooks": [{"type": "command", "command": "echo 'Use pnpm, not npm.'"}]}
]}}
`}},
}

// adviceWords mark text that tells its reader what to do.
const adviceWords = "remind|remember|before you|make sure|you must|you should|do not |don't |always |never |instead|, not "

func checkUnseen(p *check.Pass, u use) {
	if u.Stdout != shell.Stdout || len(u.Answers) > 0 || u.Includes || u.validOnAny(func(e *schema.Event) bool { return e.Text || !e.Context }) {
		return
	}
	for _, e := range slices.Concat(u.Exits, u.Remarks) {
		advises := u.event.Tool && containsAny(e.Message, adviceWords) && !isErrorExit(e)
		onlyPrints := u.Step == nil && len(u.hook.Steps) == 1 && len(u.Exits) == 1
		_, refuses := u.refusal()
		if e.Printed == nil || e.Code != 0 || e.Answered || refuses || !advises && !onlyPrints {
			continue
		}
		d := p.ReportText(outputUnseen, u.Text, *e.Printed, "on %s plain output does not reach Claude", u.event.Name).
			WithHint("answer with hookSpecificOutput.additionalContext, or with systemMessage for the user")
		if !advises {
			d.As(check.Note)
		}
		return
	}
}

var worktreeWithoutPath = &check.Rule{
	Name:     "worktree-without-path",
	Severity: check.Warning,
	Summary:  "a WorktreeCreate hook that prints no path",
	Explanation: "A WorktreeCreate hook replaces Claude Code's own way of creating a worktree. It must create the folder and print its path. " +
		"A hook that only logs or plays a sound makes every new worktree fail.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"WorktreeCreate": [{"hooks": [
  {"type": "command", "command": "cat >>worktrees.log"}
]}]}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"WorktreeCreate": [{"hooks": [{
  "type": "command",
  "command": "d=$(mktemp -d) && git worktree add --detach \"$d\" >&2 && echo \"$d\""
}]}]}}
`}},
}

func checkWorktreePath(p *check.Pass, c check.CommandHook) {
	if c.EventInfo == nil || !slices.Contains(c.EventInfo.Output, "worktreePath") || len(c.Steps) == 0 {
		return
	}
	mayPrint := slices.ContainsFunc(c.Sources, func(s *command.Source) bool {
		return s.Script == nil || s.Prints || s.Mentions("git") || s.Mentions("worktreePath")
	}) || slices.ContainsFunc(c.Steps, func(step *command.Step) bool {
		followed := slices.ContainsFunc(c.Sources, func(s *command.Source) bool { return s.Step == step })
		return step.Stdout == shell.Stdout && !followed && step.Origin != shell.Builtin || step.Name() == "pwd"
	})
	// Another handler on the event may be the one that creates the folder.
	alone := !slices.ContainsFunc(p.Hooks, func(h *check.Handler) bool { return h.EventInfo == c.EventInfo && h != c.Handler })
	if !mayPrint && alone {
		p.ReportValue(worktreeWithoutPath, c.Node.Get("command"), "this hook replaces git's creation of a worktree and prints no path, so every creation fails").
			WithHint("create the folder and print its path, or remove the hook")
	}
}

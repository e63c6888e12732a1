package lint

import (
	"cmp"
	"slices"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/command"
	"github.com/hookpkg/hookpkg/settings/lint/internal/script"
)

var eventCannotBlock = &Rule{
	Name:     "event-cannot-block",
	Severity: Warning,
	Summary:  "a refusal on an event that ignores it",
	Explanation: "Many events only inform: the client goes on whatever their hooks answer. " +
		"PermissionRequest ignores exit 2 as well, and takes a denial only as `hookSpecificOutput.decision`.\n\n" +
		"After a tool call, a refusal comes too late. Before one, `\"continue\": false` ends the turn, but the tool still runs first.",
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"PermissionRequest": [{"matcher": "Bash", "hooks": [
  {"type": "command", "command": ` + runExampleGuard + `}
]}]}}
`}, exampleGuard},
	Right: Example{exampleGuardHook},
}

// checkTooLate reports a hook that judges a call by its input, and says that it has blocked it, when the call is over.
func checkTooLate(p *pass, u use) {
	if !u.event.Tool || !u.hook.blocks() || u.suits(func(e *schema.Event) bool { return e.Guard }) || u.Mentions("tool_response") {
		return
	}
	for _, e := range u.Exits {
		if e.Code == script.Blocks && e.Matched && holdsAny(e.Message, "blocked|refused|denied") && saysNo(e) && !isFault(e) {
			p.reportText(eventCannotBlock, u.Text, e.Span, "on %s the tool has already run, so this only tells the model and blocks nothing", u.event.Name).
				withHint(howToRefuse(u.event))
			return
		}
	}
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
		p.reportText(stopAlwaysBlocks, u.Text, *first, "this always %s, so every turn repeats until the client's limit", u.event.Block).
			withHint("exit 0 when the input's stop_hook_active is true")
	}
}

// continues reports whether an answer that the client can read keeps the model from stopping.
func continues(a *script.Answer, event *schema.Event) bool {
	output := a.Object(outputKey)
	context := output.Get("additionalContext") != nil && output.Says(eventNameKey, event.Name)
	return !a.Open && !a.NotJSON && a.Noise == nil && (a.Says("decision", "block") || context)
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

var worktreeWithoutPath = &Rule{
	Name:     "worktree-without-path",
	Severity: Warning,
	Summary:  "a WorktreeCreate hook that prints no path",
	Explanation: "A WorktreeCreate hook does not watch the creation: it replaces it. It must make the folder and print its path. " +
		"One that only logs or plays a sound makes every new worktree fail.",
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"WorktreeCreate": [{"hooks": [
  {"type": "command", "command": "cat >>worktrees.log"}
]}]}}
`}},
	Right: Example{{Path: projectSettings, Content: `{"hooks": {"WorktreeCreate": [{"hooks": [{
  "type": "command",
  "command": "d=$(mktemp -d) && git worktree add --detach \"$d\" >&2 && echo \"$d\""
}]}]}}
`}},
}

func checkWorktreePath(p *pass, c commandHook) {
	if c.event == nil || !slices.Contains(c.event.Output, "worktreePath") || len(c.Steps) == 0 {
		return
	}
	mayPrint := slices.ContainsFunc(c.Sources, func(s *command.Source) bool {
		return s.Script == nil || s.Prints || s.Mentions("git") || s.Mentions("worktreePath")
	}) || slices.ContainsFunc(c.Steps, func(step *command.Step) bool {
		followed := slices.ContainsFunc(c.Sources, func(s *command.Source) bool { return s.Step == step })
		return step.Stdout == shell.Stdout && !followed && step.Origin != shell.Builtin || step.Name() == "pwd"
	})
	// Another handler on the event may be the one that creates the folder.
	alone := !slices.ContainsFunc(p.hooks, func(h *handler) bool { return h.event == c.event && h != c.handler })
	if !mayPrint && alone {
		p.reportValue(worktreeWithoutPath, c.Node.Get("command"), "this hook replaces git's creation of a worktree and prints no path, so every creation fails").
			withHint("create the folder and print its path, or remove the hook")
	}
}

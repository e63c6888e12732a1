package answer

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var allowsByDefault = &check.Rule{
	Name:     "allows-by-default",
	Severity: check.Warning,
	Summary:  "a guard that approves all it does not refuse",
	Explanation: "`allow` does not mean \"no objection\". It approves the call, so Claude Code skips the permission prompt. " +
		"A guard that has no objection should print nothing and exit 0.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.Guard.Content +
		`echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse",
  "permissionDecision": "allow"}}'` + "\n"}},
	Right: check.Example{example.Guard},
}

func checkDefaultAnswer(p *check.Pass, u use) {
	if !slices.Contains(u.event.Output, "permissionDecision") || !u.event.Guard || u.hook.Async || u.hook.If != "" || u.Stdout != shell.Stdout {
		return
	}
	guards := slices.ContainsFunc(u.Answers, func(a *script.Answer) bool { return a.Matched && refuses(a) })
	silent := 0 // more ways out than its gates mean that the script picks what it approves
	for _, e := range u.Exits {
		guards = guards || e.Code == script.Blocks && e.Matched
		if e.Code == 0 && !e.Answered && !e.Recovery {
			silent++
		}
	}
	for _, a := range u.Answers {
		output := a.Object(outputKey)
		approves := a.Says("decision", "approve") || output.Says("permissionDecision", "allow") && output.Get(eventNameKey) != nil
		if guards && silent <= len(u.Gates) && approves && a.Default && a.Stream == shell.Stdout && !a.NotJSON && output.Get("updatedInput") == nil {
			p.ReportText(allowsByDefault, u.Text, a.Span, "this approves every call that the guard does not refuse, so Claude Code no longer asks about any of them").
				WithHint("print nothing, and exit 0")
			return
		}
	}
}

var checkExits1 = &check.Rule{
	Name:     "check-exits-1",
	Severity: check.Warning,
	Summary:  "a test or lint command that cannot block",
	Explanation: "Test runners and linters exit 1 when they find a problem. Claude Code treats that as a failure of the hook: " +
		"it blocks nothing, and Claude does not see the output.\n\n" +
		"It is a warning before a tool call, and otherwise a note. `hookpkg new EVENT --command CMD` writes a hook that does block.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"git diff --check && npm test"` + example.AfterCommand}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"git diff --check && npm test >&2 || exit 2"` + example.AfterCommand}},
}

// checkers are the starts of commands that only check, and that do not exit 2 when they find a problem.
var checkers = []string{
	"npm test", "npm run test", "npm run lint", "pnpm test", "pnpm run test", "pnpm lint", "pnpm run lint", "yarn test", "yarn lint", "bun test",
	"bun run test", "jest", "vitest", "eslint", "pytest", "mypy", "pyright", "flake8", "ruff check", "go test", "go vet", "golangci-lint run",
	"cargo test", "cargo check", "cargo clippy", "dotnet test", "mvn test", "rspec", "phpunit", "shellcheck",
}

func isChecker(step *command.Step) bool {
	line := step.Name()
	for _, arg := range step.Args {
		line += " " + arg.Value
	}
	return !strings.Contains(line, "fix") && slices.ContainsFunc(checkers, func(start string) bool { return strings.HasPrefix(line+" ", start+" ") })
}

func checkBareCheck(p *check.Pass, u use) {
	if u.Step != nil || !u.hook.Blocks() || u.hook.FailsClosed(check.Failure{}) || slices.ContainsFunc(u.Exits, func(e script.Exit) bool { return e.Code > 0 }) {
		return
	}
	i := slices.IndexFunc(u.hook.Steps, func(s *command.Step) bool { return s.In == nil && s.Status == shell.Returned && isChecker(s) })
	if i < 0 {
		return
	}
	step := u.hook.Steps[i]
	d := p.ReportText(checkExits1, step.Text, check.WordSpan(step.Program), "when this check finds a problem it does not exit 2, so it blocks nothing and Claude is not told").
		WithHint("replace it with 'hookpkg new " + u.event.Name + " --command CMD', or add \">&2 || exit 2\"")
	if !u.event.Guard {
		d.As(check.Note)
	}
}

var pipeStatus = &check.Rule{
	Name:     "pipe-status",
	Severity: check.Warning,
	Summary:  "a refusal that depends on the wrong status",
	Explanation: "A pipeline's status is that of its last command, so `tee` or `tail` hides a check's failure unless `pipefail` is set.\n\n" +
		"With `pipefail`, `echo \"$text\" | grep -q` fails on text longer than 64 KiB even if it matches, because grep exits before echo has finished.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/bash\n" + pipedCheck}},
	Right: check.Example{{Path: example.GuardPath, Content: "#!/bin/bash\nset -o pipefail\n" + pipedCheck}},
}

const pipedCheck = "git diff --check | tail -n 20 >&2 || exit 2\n"

func checkPipes(p *check.Pass, u use) {
	if !u.hook.Blocks() {
		return
	}
	if at, found := u.Hazards[script.PipeHidesFailure]; found {
		p.ReportText(pipeStatus, u.Text, at, "the pipeline has this command's status and not the check's, so the hook fails open").
			WithHint("use bash with set -o pipefail")
	}
	if at, found := u.Hazards[script.PipeLosesMatch]; found {
		p.ReportText(pipeStatus, u.Text, at, "with pipefail, a match in a long file counts as no match, so the hook fails open").
			WithHint(`give grep the text with <<<"$text"`)
	}
}

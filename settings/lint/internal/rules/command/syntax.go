package command

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var shellSyntaxError = &check.Rule{
	Name:     "shell-syntax-error",
	Severity: check.Error,
	Summary:  "a command or script that is not valid shell",
	Explanation: "A shell exits 2 on a syntax error, and Claude Code treats exit 2 as a refusal. " +
		"On PreToolUse that blocks every matching call, and on UserPromptSubmit it blocks every prompt.\n\n" +
		"Code that is nested more than 1,000 levels deep is not checked, and is also reported by this rule.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"if grep -q 'rm -rf'; then echo No >&2; exit 2"` + example.AfterCommand}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"if grep -q 'rm -rf'; then echo No >&2; exit 2; fi"` + example.AfterCommand}},
}

func checkShellSyntax(p *check.Pass, c check.CommandHook, source *command.Source) {
	err, ok := errors.AsType[*shell.Error](source.Err)
	if !ok {
		return
	}
	at := script.Span{Start: err.Offset, End: err.Offset}
	switch {
	case errors.Is(err, shell.ErrTooDeep):
		p.ReportText(shellSyntaxError, source.Text, at, "this shell code is %v, which is the limit of what is checked", err)
	case source.Language != shell.Zsh && !strings.ContainsRune(source.Text.Value, shell.Masked) && err.Certain:
		if source.File != nil && exitsEarly(source.Text.Slice(0, err.Offset)) {
			return
		}
		d := p.ReportText(shellSyntaxError, source.Text, at, "this is not valid shell (%v), so %s",
			err, c.DescribeFailure(check.Failure{Exits2: true, Status: source.Status}))
		if strings.Contains(source.Text.Slice(err.Offset-min(err.Offset, 80), err.Offset), "${tool_") {
			d.WithHint("Claude Code does not replace this placeholder; read the field from the JSON on standard input")
		}
	}
}

// exitsEarly reports whether a script exits or calls exec before the shell reads
// further, as a script with an appended payload or a second language does.
func exitsEarly(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimLeft(line, `"':`); strings.HasPrefix(line, "exec") || strings.HasPrefix(line, "exit") {
			return true
		}
	}
	return false
}

var bashOnlySyntax = &check.Rule{
	Name:     "bash-only-syntax",
	Severity: check.Error,
	Summary:  "bash syntax in code that /bin/sh runs",
	Explanation: "Claude Code runs a command with `/bin/sh`, whatever `$SHELL` or `\"shell\": \"bash\"` says. " +
		"The same shell runs a script that has `#!/bin/sh` or no `#!` line, or that is started with `sh`.\n\n" +
		"On macOS that shell is bash, but on Debian and Ubuntu it is dash. In dash, `[[` and `source` fail, " +
		"and `<<<`, `<(...)` and arrays are syntax errors, which exit 2. It is an error if that blocks something, and otherwise a warning.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand +
		`"if [[ $(cat) == *'rm -rf'* ]]; then echo No >&2; exit 2; fi"` + example.AfterCommand}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand +
		`"case $(cat) in *'rm -rf'*) echo No >&2; exit 2; esac"` + example.AfterCommand}},
}

func checkBashisms(p *check.Pass, c check.CommandHook, source *command.Source) {
	if source.Script == nil || source.Language != shell.Sh || len(source.Bashisms) == 0 || source.Mentions("BASH_VERSION") {
		return
	}
	worst := slices.MaxFunc(source.Bashisms, func(a, b script.Bashism) int { return int(a.Effect - b.Effect) })
	if source.File != nil && exitsEarly(source.Text.Slice(0, worst.Start)) {
		return
	}
	f := check.Failure{Exits2: true, Status: source.Status}
	effect := c.DescribeFailure(f)
	switch worst.Effect {
	case script.Misread:
		effect = "it puts the command in the background, and always succeeds"
	case script.Fails:
		effect = "it always fails, and the hook goes on without it"
	case script.Aborts:
		effect = "it stops the hook with exit 2"
	}
	d := p.ReportText(bashOnlySyntax, source.Text, script.Span{Start: worst.Start, End: worst.End},
		"%s is bash syntax, but /bin/sh runs this code; if that is dash, %s", worst.What, effect)
	switch {
	case source.File == nil:
		d.WithHint("write it in POSIX shell, or run it with bash -c")
	case source.Step.Language == "":
		d.WithHint("make the first line #!/usr/bin/env bash")
	default:
		d.WithHint("run the script with bash")
	}
	if worst.Effect != script.Refused || !c.FailsClosed(f) {
		d.As(check.Warning)
	}
}

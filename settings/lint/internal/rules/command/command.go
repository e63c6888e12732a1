// Package command holds the rules about commands and scripts that cannot start.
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

// Commands holds the rules about a handler's command line.
var Commands = check.Family{
	Title: "Commands that cannot start",
	Rules: []*check.Rule{
		shellSyntaxError, codeSyntaxError, wrongInterpreter, bashOnlySyntax, PlaceholderRefused, placeholderNotExpanded, execFormHasNoShell,
		unquotedPlaceholder, relativeScriptPath, personalPath, programNotFound, downloadPipedToShell, codeNotChecked,
	},
	Check: func(p *check.Pass) {
		programs := programSearch{found: map[string]bool{}, reported: map[[2]string]bool{}}
		for _, c := range p.CommandHooks() {
			if checkRefusedPlaceholder(p, c) {
				continue
			}
			for _, source := range c.Sources {
				if checkInterpreter(p, c, source) {
					continue
				}
				checkShellSyntax(p, c, source)
				checkCodeSyntax(p, c, source)
				checkSize(p, source)
				checkBashisms(p, c, source)
			}
			for _, step := range c.Steps {
				checkWords(p, c, step)
				checkProgram(p, c, step, programs)
			}
			checkDownloads(p, c)
		}
	},
}

var shellSyntaxError = &check.Rule{
	Name:     "shell-syntax-error",
	Severity: check.Error,
	Summary:  "a command or script that is not valid shell",
	Explanation: "A shell that meets a syntax error exits 2, and the client takes exit 2 for a refusal. " +
		"On PreToolUse that blocks every matching call; on UserPromptSubmit, every prompt.\n\n" +
		"Code that is nested more than 1,000 levels deep is not checked, and is reported here too.",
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
		if source.File != nil && leavesEarly(source.Text.Slice(0, err.Offset)) {
			return
		}
		d := p.ReportText(shellSyntaxError, source.Text, at, "this is not valid shell (%v), so %s",
			err, c.DescribeFailure(check.Failure{Exits2: true, Status: source.Status}))
		if strings.Contains(source.Text.Slice(err.Offset-min(err.Offset, 80), err.Offset), "${tool_") {
			d.WithHint("the client fills nothing in: read the field from the JSON on standard input")
		}
	}
}

// leavesEarly reports whether a script ends or hands over before the shell reads
// on, as one does that holds a payload or is in two languages.
func leavesEarly(text string) bool {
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
	Summary:  "bash syntax that /bin/sh is given",
	Explanation: "The client runs a command with `/bin/sh`, whatever `$SHELL` or `\"shell\": \"bash\"` says. " +
		"So does a script that has `#!/bin/sh` or no `#!` line, or that is started with `sh`.\n\n" +
		"On macOS that shell is bash, but on Debian and Ubuntu it is dash. There `[[` and `source` fail, " +
		"and `<<<`, `<(...)` and arrays are syntax errors, which exit 2. It is an error where that blocks.",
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
	if source.File != nil && leavesEarly(source.Text.Slice(0, worst.Start)) {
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
		"%s is bash syntax, and /bin/sh runs this; where that is dash, %s", worst.What, effect)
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

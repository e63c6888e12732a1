package lint

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/command"
	"github.com/hookpkg/hookpkg/settings/lint/internal/script"
)

var commandFamily = Family{
	Title: "Commands that cannot start",
	Rules: []*Rule{
		shellSyntaxError, codeSyntaxError, wrongInterpreter, bashOnlySyntax, placeholderRefused, placeholderNotExpanded, execFormHasNoShell,
		unquotedPlaceholder, relativeScriptPath, personalPath, programNotFound, downloadPipedToShell, codeNotChecked,
	},
	check: func(p *pass) {
		programs := programSearch{found: map[string]bool{}, reported: map[[2]string]bool{}}
		for _, c := range p.commandHooks() {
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

// An example of a guard's command stands between these two.
const (
	beforeCommand = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{
  "type": "command",
  "command": `
	afterCommand = `
}]}]}}
`
)

var shellSyntaxError = &Rule{
	Name:     "shell-syntax-error",
	Severity: Error,
	Summary:  "a command or script that is not valid shell",
	Explanation: "A shell that meets a syntax error exits 2, and the client takes exit 2 for a refusal. " +
		"On PreToolUse that blocks every matching call; on UserPromptSubmit, every prompt.\n\n" +
		"Code that is nested more than 1,000 levels deep is not checked, and is reported here too.",
	Wrong: Example{{Path: projectSettings, Content: beforeCommand + `"if grep -q 'rm -rf'; then echo No >&2; exit 2"` + afterCommand}},
	Right: Example{{Path: projectSettings, Content: beforeCommand + `"if grep -q 'rm -rf'; then echo No >&2; exit 2; fi"` + afterCommand}},
}

func checkShellSyntax(p *pass, c commandHook, source *command.Source) {
	err, ok := errors.AsType[*shell.Error](source.Err)
	if !ok {
		return
	}
	at := script.Span{Start: err.Offset, End: err.Offset}
	switch {
	case errors.Is(err, shell.ErrTooDeep):
		p.reportText(shellSyntaxError, source.Text, at, "this shell code is %v, which is the limit of what is checked", err)
	case source.Language != shell.Zsh && !strings.ContainsRune(source.Text.Value, shell.Masked) && err.Certain:
		if source.File != nil && leavesEarly(source.Text.Slice(0, err.Offset)) {
			return
		}
		d := p.reportText(shellSyntaxError, source.Text, at, "this is not valid shell (%v), so %s",
			err, c.fails(failure{exits2: true, status: source.Status}))
		if strings.Contains(source.Text.Slice(err.Offset-min(err.Offset, 80), err.Offset), "${tool_") {
			d.withHint("the client fills nothing in: read the field from the JSON on standard input")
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

var bashOnlySyntax = &Rule{
	Name:     "bash-only-syntax",
	Severity: Error,
	Summary:  "bash syntax that /bin/sh is given",
	Explanation: "The client runs a command with `/bin/sh`, whatever `$SHELL` or `\"shell\": \"bash\"` says. " +
		"So does a script that has `#!/bin/sh` or no `#!` line, or that is started with `sh`.\n\n" +
		"On macOS that shell is bash, but on Debian and Ubuntu it is dash. There `[[` and `source` fail, " +
		"and `<<<`, `<(...)` and arrays are syntax errors, which exit 2. It is an error where that blocks.",
	Wrong: Example{{Path: projectSettings, Content: beforeCommand +
		`"if [[ $(cat) == *'rm -rf'* ]]; then echo No >&2; exit 2; fi"` + afterCommand}},
	Right: Example{{Path: projectSettings, Content: beforeCommand +
		`"case $(cat) in *'rm -rf'*) echo No >&2; exit 2; esac"` + afterCommand}},
}

func checkBashisms(p *pass, c commandHook, source *command.Source) {
	if source.Script == nil || source.Language != shell.Sh || len(source.Bashisms) == 0 || source.Mentions("BASH_VERSION") {
		return
	}
	worst := slices.MaxFunc(source.Bashisms, func(a, b script.Bashism) int { return int(a.Effect - b.Effect) })
	if source.File != nil && leavesEarly(source.Text.Slice(0, worst.Start)) {
		return
	}
	f := failure{exits2: true, status: source.Status}
	effect := c.fails(f)
	switch worst.Effect {
	case script.Misread:
		effect = "it puts the command in the background, and always succeeds"
	case script.Fails:
		effect = "it always fails, and the hook goes on without it"
	case script.Aborts:
		effect = "it stops the hook with exit 2"
	}
	d := p.reportText(bashOnlySyntax, source.Text, script.Span{Start: worst.Start, End: worst.End},
		"%s is bash syntax, and /bin/sh runs this; where that is dash, %s", worst.What, effect)
	switch {
	case source.File == nil:
		d.withHint("write it in POSIX shell, or run it with bash -c")
	case source.Step.Language == "":
		d.withHint("make the first line #!/usr/bin/env bash")
	default:
		d.withHint("run the script with bash")
	}
	if worst.Effect != script.Refused || !c.shut(f) {
		d.as(Warning)
	}
}

// Package command holds the rules about commands and scripts that cannot start.
package command

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// Commands holds the rules about a handler's command line.
var Commands = check.Family{
	Title: "Commands that cannot start",
	Rules: []*check.Rule{
		shellSyntaxError, codeSyntaxError, wrongInterpreter, bashOnlySyntax, PlaceholderRefused, placeholderNotExpanded, execFormHasNoShell,
		powerShellVariable, unquotedPlaceholder, relativeScriptPath, personalPath, programNotFound, downloadPipedToShell, codeNotChecked,
		moduleNotLoaded, failsOnMacOS,
	},
	Check: func(p *check.Pass) {
		programs, parsed := newProgramSearch(p), javaScriptErrors{}
		for _, c := range p.CommandHooks() {
			p.About(c.Command, func() { checkCommand(p, c, programs, parsed) })
		}
	},
}

func checkCommand(p *check.Pass, c check.CommandHook, programs *programSearch, parsed javaScriptErrors) {
	checkRefusedPlaceholder(p, c)
	checkPowerShellVariables(p, c)
	for _, source := range c.Sources {
		p.About(source, func() {
			checkInterpreter(p, c, source)
			checkShellSyntax(p, c, source)
			checkCodeSyntax(p, c, source, parsed)
			checkModules(p, c, source)
			checkMacOS(p, c, source)
			checkSize(p, source)
			checkBashisms(p, c, source)
		})
	}
	for _, step := range c.Steps {
		if step.In == nil {
			checkWords(p, c, step)
		}
		checkProgram(p, c, step, programs)
	}
	checkDownloads(p, c)
}

// checkWords checks how the words of a call on the handler's own line are written.
func checkWords(p *check.Pass, c check.CommandHook, step *command.Step) {
	for _, w := range check.Words(step) {
		aboutWord(p, step, w, func() {
			if !passedOn(c, step, w) {
				checkQuoting(p, c, step, w)
				checkPersonalPath(p, c, step, w)
			}
			checkExecForm(p, c, step, w)
		})
	}
	if w := pathWord(step); w != nil {
		aboutWord(p, step, *w, func() {
			checkUnexpanded(p, c, step, *w)
			checkRelativePath(p, c, step)
		})
	}
}

// aboutWord makes one word of a step the subject of what report finds.
func aboutWord(p *check.Pass, step *command.Step, w shell.Word, report func()) {
	type word struct {
		step  *command.Step
		start int
	}
	p.About(word{step, w.Start}, report)
}

// isScript reports whether a word names the file that the step runs.
func isScript(step *command.Step, w shell.Word) bool {
	return step.Script != nil && w.Start == step.Script.Start
}

// pathWord returns the word that must name an existing file or folder for a call to work, or nil.
func pathWord(step *command.Step) *shell.Word {
	if step.Name() == "cd" && len(step.Args) == 1 {
		return &step.Args[0]
	}
	return step.Script
}

// passedOn reports whether a wrapper passes a word to a later call, where it is checked instead.
func passedOn(c check.CommandHook, step *command.Step, w shell.Word) bool {
	i := slices.Index(c.Steps, step) + 1
	return i < len(c.Steps) && c.Steps[i].Stmt == step.Stmt && c.Steps[i].In == nil && w.Start >= c.Steps[i].Program.Start
}

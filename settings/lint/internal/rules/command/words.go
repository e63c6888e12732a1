package command

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var placeholderNotExpanded = &check.Rule{
	Name:     "placeholder-not-expanded",
	Severity: check.Error,
	Summary:  "a variable or ~ that the shell takes literally",
	Explanation: "Claude Code lets the shell expand the variables in a command. The shell does not expand a variable in single quotes or after a backslash, " +
		"a `~` in any quotes, or `%NAME%`. It looks for a file with that literal name instead.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"'$CLAUDE_PROJECT_DIR/.claude/hooks/no-rm.sh'"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

// unexpanded returns the variable or ~ that a word's value still holds, or "".
func unexpanded(w shell.Word) string {
	value := strings.ReplaceAll(w.Source(), "${", "$")
	if strings.HasPrefix(strings.TrimLeft(value, `"'`), "~/") {
		return "~"
	}
	for _, name := range []string{command.ProjectDir, command.PluginRoot, command.PluginData, "HOME", "PWD", "USERPROFILE"} {
		for _, spelling := range []string{"$" + name, "%" + name + "%"} {
			if strings.Contains(value, spelling) {
				return spelling
			}
		}
	}
	return ""
}

func checkUnexpanded(p *check.Pass, c check.CommandHook, step *command.Step, w shell.Word) {
	name, hint := unexpanded(w), "put it in double quotes"
	if name == "" || step.File.Exists() || step.Language == shell.Other {
		return
	}
	switch name[0] {
	case '~':
		hint = `write "$HOME"`
	case '%':
		hint = `write "$` + strings.Trim(name, "%") + `"`
	}
	p.ReportText(placeholderNotExpanded, step.Text, check.WordSpan(w), "the shell does not expand %s as it is written here, so the path is not found and %s",
		name, c.DescribeFailure(check.NotFound(step))).WithHint(hint)
}

var execFormHasNoShell = &check.Rule{
	Name:     "exec-form-has-no-shell",
	Severity: check.Error,
	Summary:  `shell syntax in a handler that has "args"`,
	Explanation: "When a handler has `args`, even an empty list, no shell runs. `command` is only the program's name, and `~`, `$VAR`, quotes and pipes are passed to it unchanged. " +
		"Only `${CLAUDE_PROJECT_DIR}` and a plugin's placeholders are replaced, and only when written with braces.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"sh",
  "args": ["$CLAUDE_PROJECT_DIR/.claude/hooks/no-rm.sh"]` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"sh",
  "args": ["${CLAUDE_PROJECT_DIR}/.claude/hooks/no-rm.sh"]` + example.AfterCommand}},
}

// needsShell says what in a word of an exec form only a shell would understand, and how to fix that.
func needsShell(step *command.Step, w shell.Word) (what, hint string) {
	const dropArgs = `remove "args" and write the whole line in "command"`
	source := w.Source()
	switch name := unexpanded(w); {
	case step.Code != nil && w.Start >= step.Code.Start, step.File.Exists() && w.Start == step.Script.Start:
	case strings.HasPrefix(name, "$CLAUDE_"):
		return name + " is not expanded", "write ${" + name[1:] + "}"
	case name != "":
		return name + " is not expanded", dropArgs
	case strings.HasPrefix(source, `"`) && strings.Contains(source, "/"), strings.HasPrefix(source, "'") && strings.Contains(source, "/"):
		return "the quotes are part of the path", "remove them"
	case w.Start == 0 && strings.Contains(source, " ") && !shell.IsAbs(source):
		return `all of "command" is used as the program's name`, `move its other words into "args"`
	case slices.Contains([]string{"|", "&&", "||", ">", ">>", "2>&1", "2>/dev/null"}, source):
		return source + " is only an argument", dropArgs
	}
	return "", ""
}

func checkExecForm(p *check.Pass, c check.CommandHook, step *command.Step, w shell.Word) {
	if step.Stmt != nil {
		return
	}
	switch what, hint := needsShell(step, w); {
	case what == "":
	case w.Start == 0 || isScript(step, w):
		p.ReportText(execFormHasNoShell, step.Text, check.WordSpan(w), `with "args" no shell runs, so %s and %s`, what, c.DescribeFailure(check.NotFound(step))).
			WithHint(hint)
	case step.Script == nil && step.Language == "" && c.Steps[len(c.Steps)-1] != step:
		// This is a wrapper, and the word is checked with the command that it starts.
	default:
		p.ReportText(execFormHasNoShell, step.Text, check.WordSpan(w), `with "args" no shell runs, so %s`, what).WithHint(hint).As(check.Warning)
	}
}

// pathUnknown reports whether a script's path on the handler's line depends on a
// variable that /bin/sh has not expanded: in an earlier cd, or for PowerShell.
func pathUnknown(step *command.Step) bool {
	return step.In == nil && (strings.ContainsAny(step.Dir, "$~%") || step.Language == shell.Other && unexpanded(*step.Script) != "")
}

package command

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

// checkWords looks at how the words of a call on the handler's own line are written.
func checkWords(p *check.Pass, c check.CommandHook, step *command.Step) {
	if step.In != nil {
		return
	}
	checkQuoting(p, c, step)
	checkPersonalPaths(p, c, step)
	if !checkExecForm(p, c, step) && !checkUnexpanded(p, c, step) {
		checkRelativePath(p, c, step)
	}
}

// PlaceholderRefused is also reported for a variable without braces, by package answer.
var PlaceholderRefused = &check.Rule{
	Name:     "placeholder-refused",
	Severity: check.Error,
	Summary:  "a plugin's placeholder where it does not exist",
	Explanation: "`${CLAUDE_PLUGIN_ROOT}` exists for the hooks of plugins and skills, and `${CLAUDE_PLUGIN_DATA}` for those of plugins. " +
		"Anywhere else the client lists a handler that holds one and never starts it. Written without braces, the variable is empty.\n\n" +
		"In a plugin, `${user_config.KEY}` works only in `args`: a shell command that holds it is not started either.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"\"${CLAUDE_PLUGIN_ROOT}\"/hooks/no-rm.sh"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

// checkRefusedPlaceholder reports whether the client refuses to start the handler.
func checkRefusedPlaceholder(p *check.Pass, c check.CommandHook) bool {
	text, hint, at := c.Line, "", script.Span{}
	find := func(placeholder string) bool {
		at.Start = strings.Index(text.Value, placeholder)
		if at.Start >= 0 {
			at.End = at.Start + strings.IndexByte(text.Value[at.Start:], '}') + 1
		}
		return at.End > max(at.Start, 0)
	}
	why := "exists only for a plugin's own hooks"
	switch {
	case !c.AcceptsVariable(command.PluginRoot) && find("${"+command.PluginRoot+"}"):
		hint = `name the script from "$CLAUDE_PROJECT_DIR", or install the plugin with hookpkg install`
	case !c.AcceptsVariable(command.PluginData) && find("${"+command.PluginData+"}"):
		hint = "name a folder of your own"
	case c.Source == settings.Plugin && c.Args == nil && find("${"+command.Option):
		key := text.Slice(at.Start+len("${"+command.Option), at.End-1)
		why, hint = "is not allowed in a shell command", `write "$`+plugin.OptionVariable(key)+`"`
	default:
		return false
	}
	p.ReportText(PlaceholderRefused, text, at, "%s %s, so the client never starts this hook and it fails open",
		text.Slice(at.Start, at.End), why).WithHint(hint)
	return true
}

var placeholderNotExpanded = &check.Rule{
	Name:     "placeholder-not-expanded",
	Severity: check.Error,
	Summary:  "a variable or ~ that the shell takes literally",
	Explanation: "The client leaves the variables in a command to the shell. The shell expands none in single quotes or after a backslash, " +
		"no `~` in any quotes, and never `%NAME%`. It then looks for a file of that very name.",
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

// pathWord returns the word that must name an existing file or folder for a call to work, or nil.
func pathWord(step *command.Step) *shell.Word {
	if step.Name() == "cd" && len(step.Args) == 1 {
		return &step.Args[0]
	}
	return step.Script
}

func checkUnexpanded(p *check.Pass, c check.CommandHook, step *command.Step) bool {
	w := pathWord(step)
	if w == nil || step.File.Exists() || step.Language == shell.Other || unexpanded(*w) == "" {
		return false
	}
	name, hint := unexpanded(*w), "put it in double quotes"
	switch name[0] {
	case '~':
		hint = `write "$HOME"`
	case '%':
		hint = `write "$` + strings.Trim(name, "%") + `"`
	}
	p.ReportText(placeholderNotExpanded, step.Text, check.WordSpan(*w), "the shell does not expand %s as it is written here, so the path is not found and %s",
		name, c.DescribeFailure(check.NotFound(step))).WithHint(hint)
	return true
}

var execFormHasNoShell = &check.Rule{
	Name:     "exec-form-has-no-shell",
	Severity: check.Error,
	Summary:  `shell syntax in a handler that has "args"`,
	Explanation: "With `args`, even an empty list, no shell runs. `command` is the program alone, and `~`, `$VAR`, quotes and pipes reach it as they are. " +
		"Only `${CLAUDE_PROJECT_DIR}` and a plugin's placeholders are replaced, and only with their braces.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"sh",
  "args": ["$CLAUDE_PROJECT_DIR/.claude/hooks/no-rm.sh"]` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"sh",
  "args": ["${CLAUDE_PROJECT_DIR}/.claude/hooks/no-rm.sh"]` + example.AfterCommand}},
}

// needsShell says what in a word of an exec form only a shell would understand, and how to do without.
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
		return `all of "command" is taken for the program's name`, `move its other words into "args"`
	case slices.Contains([]string{"|", "&&", "||", ">", ">>", "2>&1", "2>/dev/null"}, source):
		return source + " is only an argument", dropArgs
	}
	return "", ""
}

// checkExecForm reports whether the program or its script is out of reach without a shell.
func checkExecForm(p *check.Pass, c check.CommandHook, step *command.Step) bool {
	if step.Stmt != nil {
		return false
	}
	for _, w := range check.Words(step) {
		what, hint := needsShell(step, w)
		switch {
		case what == "":
		case w.Start == 0 || step.Script != nil && w.Start == step.Script.Start:
			p.ReportText(execFormHasNoShell, step.Text, check.WordSpan(w), `with "args" no shell runs, so %s and %s`, what, c.DescribeFailure(check.NotFound(step))).WithHint(hint)
			return true
		case step.Script == nil && step.Language == "" && c.Steps[len(c.Steps)-1] != step:
			// The word is the business of what this wrapper starts.
		default:
			p.ReportText(execFormHasNoShell, step.Text, check.WordSpan(w), `with "args" no shell runs, so %s`, what).WithHint(hint).As(check.Warning)
		}
	}
	return false
}

// garbled reports whether the rules of this file account for a script that is not found.
func garbled(step *command.Step) bool {
	if step.In != nil || step.Script == nil {
		return false
	}
	what := ""
	if step.Stmt == nil {
		what, _ = needsShell(step, *step.Script)
	}
	return what != "" || unexpanded(*step.Script) != "" || strings.ContainsAny(step.Dir, "$~%")
}

var unquotedPlaceholder = &check.Rule{
	Name:     "unquoted-placeholder",
	Severity: check.Error,
	Summary:  "a path variable outside double quotes",
	Explanation: "The shell splits an unquoted `$CLAUDE_PROJECT_DIR` or `${CLAUDE_PLUGIN_ROOT}` at each space, so the hook works until someone " +
		"keeps the project in a folder such as `My Projects`. It is an error where the folder's path has a space already.",
	Fixable: true,
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"$CLAUDE_PROJECT_DIR/.claude/hooks/no-rm.sh"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

func checkQuoting(p *check.Pass, c check.CommandHook, step *command.Step) {
	if step.Name() == "echo" {
		return
	}
	values := map[string]string{command.ProjectDir: p.Project, command.PluginRoot: c.PluginRoot, command.PluginData: ""}
	for _, w := range check.Words(step) {
		for _, x := range w.Expansions {
			value, isPath := values[x.Name]
			if !isPath || !x.Unquoted || x.Name != command.ProjectDir && !c.HasVariable(x.Name) || handedOn(c, step, w) {
				continue
			}
			at, written := script.Span{Start: x.Start, End: x.End}, step.Text.Slice(x.Start, x.End)
			effect, runs := "it falls into several words", step.Script != nil && w.Start == step.Script.Start
			if runs {
				effect = c.DescribeFailure(check.NotFound(step))
			}
			var d *check.Finding
			if runs && strings.Contains(value, " ") {
				d = p.ReportText(unquotedPlaceholder, step.Text, at, "$%s is not in double quotes and its path has a space, so %s", x.Name, effect)
			} else {
				d = p.ReportText(unquotedPlaceholder, step.Text, at, "$%s is not in double quotes, so where its path has a space %s", x.Name, effect).As(check.Warning)
			}
			d.WithHint(`write "`+written+`"`).WithEdits(step.Text.File, quoteEdits(step, at, `"`+written+`"`)...)
		}
	}
}

// handedOn reports whether a wrapper passes a word to a later call, which then answers for it.
func handedOn(c check.CommandHook, step *command.Step, w shell.Word) bool {
	i := slices.Index(c.Steps, step) + 1
	return i < len(c.Steps) && c.Steps[i].Stmt == step.Stmt && c.Steps[i].In == nil && w.Start >= c.Steps[i].Program.Start
}

// quoteEdits returns the edit that puts shell text with double quotes in place
// of a range, or none where the quoting around the range is too intricate.
func quoteEdits(step *command.Step, at script.Span, with string) []textfile.Edit {
	if outer := step.Within; outer != nil && outer.Stmt != nil {
		written := step.Text.Slice(outer.Code.Start, outer.Code.End)
		switch {
		case outer.Within != nil:
			return nil
		case written[0] == '\'' && strings.Count(written, "'") == 2:
		case written[0] == '"' && strings.Count(written, `"`)-strings.Count(written, `\"`) == 2 && !strings.Contains(with, `\`):
			with = strings.ReplaceAll(with, `"`, `\"`)
		default:
			return nil
		}
	}
	return step.Text.Replace(at.Start, at.End, with)
}

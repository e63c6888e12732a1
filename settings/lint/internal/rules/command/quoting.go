package command

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var unquotedPlaceholder = &check.Rule{
	Name:     "unquoted-placeholder",
	Severity: check.Error,
	Summary:  "a path variable outside double quotes",
	Explanation: "The shell splits an unquoted `$CLAUDE_PROJECT_DIR` or `${CLAUDE_PLUGIN_ROOT}` at each space, so the hook works until someone " +
		"keeps the project in a folder such as `My Projects`. It is an error if the path already has a space.",
	Fixable: true,
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"$CLAUDE_PROJECT_DIR/.claude/hooks/no-rm.sh"` + example.AfterCommand},
		example.Guard,
	},
	Right: check.Example{example.GuardHook},
}

func checkQuoting(p *check.Pass, c check.CommandHook, step *command.Step, w shell.Word) {
	if step.Name() == "echo" {
		return
	}
	values := map[string]string{command.ProjectDir: p.Project, command.PluginRoot: c.PluginRoot, command.PluginData: ""}
	for _, x := range w.Expansions {
		value, isPath := values[x.Name]
		if !isPath || !x.Unquoted || x.Name != command.ProjectDir && !c.HasVariable(x.Name) {
			continue
		}
		at, quoted := script.Span{Start: x.Start, End: x.End}, `"`+step.Text.Slice(x.Start, x.End)+`"`
		effect := "it is split into several words"
		if isScript(step, w) {
			effect = c.DescribeFailure(check.NotFound(step))
		}
		var d *check.Finding
		if isScript(step, w) && strings.Contains(value, " ") {
			d = p.ReportText(unquotedPlaceholder, step.Text, at, "$%s is not in double quotes and its path has a space, so %s", x.Name, effect)
		} else {
			d = p.ReportText(unquotedPlaceholder, step.Text, at, "$%s is not in double quotes, so if its path has a space, %s", x.Name, effect).As(check.Warning)
		}
		d.WithHint("write "+quoted).WithEdits(step.Text.File, quoteEdits(step, at, quoted)...)
	}
}

// quoteEdits returns the edit that puts shell text with double quotes in place
// of a range, or none where the quoting around the range is too complex.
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

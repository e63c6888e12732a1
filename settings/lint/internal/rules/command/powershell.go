package command

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var powerShellVariable = &check.Rule{
	Name:     "powershell-variable",
	Severity: check.Warning,
	Summary:  "a variable that PowerShell leaves unset",
	Explanation: "In PowerShell, `$CLAUDE_PROJECT_DIR` is a variable of the shell, not of the environment, so it is empty and the hook fails open. " +
		"`$env:CLAUDE_PROJECT_DIR` works. So does `${CLAUDE_PROJECT_DIR}`, which Claude Code rewrites.",
	Fixable: true,
	Wrong: check.Example{{
		Path: check.ProjectSettings, Content: example.BeforeCommand + `"& \"$CLAUDE_PROJECT_DIR/guard.ps1\"", "shell": "powershell"` + example.AfterCommand,
	}},
	Right: check.Example{{
		Path: check.ProjectSettings, Content: example.BeforeCommand + `"& \"$env:CLAUDE_PROJECT_DIR/guard.ps1\"", "shell": "powershell"` + example.AfterCommand,
	}},
}

// powerShellToken matches a string, an escape, or one of Claude Code's variables with any assignment to it.
var powerShellToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\"']|`.|(\\$CLAUDE_\\w+)(\\s*=)?") })

// checkPowerShellVariables reports Claude Code's variables that are written as in a POSIX shell.
func checkPowerShellVariables(p *check.Pass, c check.CommandHook) {
	if c.Shell != "powershell" || c.Args != nil {
		return
	}
	line, quote, assigned := c.Line.Value, "", map[string]bool{}
	for _, m := range powerShellToken().FindAllStringSubmatchIndex(line, -1) {
		switch token := line[m[0]:m[1]]; {
		case token == quote:
			quote = ""
		case quote == "" && (token == `"` || token == "'"):
			quote = token
		case m[2] < 0 || quote == "'":
		case m[4] >= 0 && quote == "":
			assigned[line[m[2]:m[3]]] = true
		case !assigned[line[m[2]:m[3]]]:
			written := line[m[2]:m[3]]
			meant := "$env:" + strings.TrimPrefix(written, "$")
			p.ReportText(powerShellVariable, c.Line, script.Span{Start: m[2], End: m[3]}, "%s is not set in PowerShell, so it is empty", written).
				WithHint("write "+meant).WithEdits(c.Line.File, c.Line.Replace(m[2], m[3], meant)...)
		}
	}
}

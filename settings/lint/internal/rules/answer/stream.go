package answer

import (
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var streamOpenedByPath = &check.Rule{
	Name:     "stream-opened-by-path",
	Severity: check.Warning,
	Summary:  "/dev/stdin or /dev/stderr, which cannot be opened",
	Explanation: "A hook's standard streams are sockets. Linux cannot open a socket by its path, so `cat /dev/stdin` and `>/dev/stderr` fail, " +
		"and `[ -p /dev/stdin ]` is false. The same script works in a terminal and with a pipe.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\ncommand=$(jq -r .tool_input.command </dev/stdin)" + example.AfterInput}},
	Right: check.Example{readsCommand},
}

func checkStreams(p *check.Pass, u use) {
	inherited := true // and not through a pipe of the hook's own
	for s := u.Source; s != nil; s = s.Parent {
		inherited = inherited && (s.Step == nil || !s.Step.Redirected)
	}
	if at, opens := u.Hazards[script.OpensStdin]; opens && inherited {
		hint := map[shell.Language]string{shell.Python: "read sys.stdin", shell.JavaScript: "read file descriptor 0, as in readFileSync(0)"}[u.Language]
		if u.Language.IsShell() {
			hint = "read standard input directly, as in input=$(cat)"
		}
		p.ReportText(streamOpenedByPath, u.Text, at, "a hook's standard input is a socket, so on Linux this does not get the input").WithHint(hint)
	}
	if at, opens := u.Hazards[script.OpensStderr]; opens && u.Stderr == shell.Stderr {
		p.ReportText(streamOpenedByPath, u.Text, at, "a hook's standard error is a socket, so on Linux this fails and the text is lost").WithHint("write >&2")
	}
}

package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

var downloadPipedToShell = &check.Rule{
	Name:     "download-piped-to-shell",
	Severity: check.Warning,
	Summary:  "a hook that runs what it downloads",
	Explanation: "A hook runs without asking, with the user's rights, on every machine that has the file. " +
		"If it runs a download, whoever controls that address, now or later, gets the same access, and nobody reviews the code.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"SessionStart": [{"hooks": [
  {"type": "command", "command": "curl -s https://example.com/setup | sh"}
]}]}}
`}},
	Right: check.Example{
		{Path: check.ProjectSettings, Content: `{"hooks": {"SessionStart": [{"hooks": [
  {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/setup.sh"}
]}]}}
`},
		{Path: "setup.sh", Content: "#!/bin/sh\ngit config core.hooksPath .githooks\n"},
	},
}

func checkDownloads(p *check.Pass, c check.CommandHook) {
	report := func(text command.Text, at script.Span, call, download *shell.Call) {
		p.ReportText(downloadPipedToShell, text, at, "%s runs whatever %s downloads, unreviewed and with the user's rights", call.Name(), download.Name()).
			WithHint("keep a copy of the script beside the hook, and run that")
	}
	earlier := map[*command.Source][]*shell.Call{}
	for _, step := range c.Steps {
		if download := downloadRunBy(step.Call, earlier[step.In]); download != nil {
			report(step.Text, check.WordSpan(download.Program), step.Call, download)
		}
		earlier[step.In] = append(earlier[step.In], step.Call)
	}
	for _, source := range c.Sources {
		if source.Script == nil {
			continue
		}
		for _, cmd := range source.Commands {
			calls, _ := shell.Calls(cmd.Line, nil) // a line that does not parse runs nothing
			for i, call := range calls {
				if download := downloadRunBy(call, calls[:i]); download != nil {
					report(source.Text, cmd.Span, call, download)
				}
			}
		}
	}
}

// downloadRunBy returns the download whose output an interpreter takes for its source, or nil.
func downloadRunBy(call *shell.Call, earlier []*shell.Call) *shell.Call {
	source := cmp.Or(call.Code, call.Script)
	switch {
	case call.Language == "":
	case source == nil:
		for from := call.PipedFrom; from != nil; from = from.PipedFrom {
			if from.Downloads() {
				return from
			}
		}
	case strings.TrimSpace(source.Value) == shell.Hole:
		for _, other := range slices.Backward(earlier) {
			if other.Downloads() && source.Start <= other.Program.Start && other.Program.Start < source.End {
				return other
			}
		}
	}
	return nil
}

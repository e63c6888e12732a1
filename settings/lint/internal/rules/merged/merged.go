// Package merged holds the rules that need all settings files and plugins together.
package merged

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Family holds the rules about how layers and plugins affect each other.
var Family = check.Family{
	Title: "Conflicts between files and plugins",
	Rules: []*check.Rule{hooksDisabled, urlNotAllowed, pluginAbsent, hooksNotLoaded, guardDisarmed, runsTwice},
	Check: func(p *check.Pass) {
		checkCopies(p)
		if p.Config != nil && p.Config.Refusal() == nil {
			checkSwitches(p)
			checkEnabled(p)
			checkLoaded(p)
		}
	},
}

var hooksDisabled = &check.Rule{
	Name:     "hooks-disabled",
	Severity: check.Warning,
	Summary:  "a setting that turns off other files' hooks",
	Explanation: "`disableAllHooks` is merged like any setting, so if you leave it in local settings it turns off the project's guards, and in project settings it turns off your own. A project cannot undo it in your user settings. " +
		"The managed policies `allowManagedHooksOnly` and `strictPluginOnlyCustomization` also turn off the hooks of other files.\n\n" +
		"It is a note if a file turns off only its own hooks.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}, {Path: example.UserSettings, Content: `{"disableAllHooks": true}` + "\n"}},
	Right: check.Example{{Path: example.UserSettings, Content: "{}\n"}},
}

var urlNotAllowed = &check.Rule{
	Name:     "url-not-allowed",
	Severity: check.Error,
	Summary:  "an http hook outside allowedHttpHookUrls",
	Explanation: "Once any settings file sets `allowedHttpHookUrls`, an http hook whose URL matches no pattern is still listed, but its request is never sent. " +
		"A pattern needs a scheme, and a host without a port allows no other port.\n\n" +
		"The lists in all settings files are combined. `lint PATH` does not read your personal settings, so it reports this as a warning.",
	Wrong: check.Example{
		{Path: example.UserSettings, Content: `{"allowedHttpHookUrls": ["http://localhost/*"]}` + "\n"},
		{Path: check.ProjectSettings, Content: example.BeforeURL + example.CheckURL + example.AfterField},
	},
	Right: check.Example{{Path: example.UserSettings, Content: `{"allowedHttpHookUrls": ["http://localhost:8080/*"]}` + "\n"}},
}

func checkSwitches(p *check.Pass) {
	allowList := p.Config.Origins("allowedHttpHookUrls")
	isAllowList := func(cause textfile.Pos) bool {
		return slices.ContainsFunc(allowList, func(o settings.Origin) bool { return o.Node.KeyPos() == cause })
	}
	var causes []textfile.Pos
	disabled := map[textfile.Pos][]*settings.Hook{}
	for _, h := range p.Config.Hooks {
		switch {
		case h.Status != settings.Disabled:
		case !isAllowList(h.Cause):
			if disabled[h.Cause] = append(disabled[h.Cause], h); len(disabled[h.Cause]) == 1 {
				causes = append(causes, h.Cause)
			}
		case p.HasFile(h.Node.File.Path):
			d := p.ReportValue(urlNotAllowed, h.Node.Get("url"), "no pattern of allowedHttpHookUrls matches this URL, so the hook's request is never sent").
				WithHint("add it to that list in " + string(allowList[len(allowList)-1].Layer.Source) + " settings")
			if !p.AtStart {
				d.As(check.Warning)
			}
		}
	}
	for _, cause := range causes {
		if p.HasFile(cause.Path()) {
			reportSwitch(p, cause, disabled[cause])
		}
	}
}

func reportSwitch(p *check.Pass, cause textfile.Pos, hooks []*settings.Hook) {
	var sources []string
	for _, h := range hooks {
		if !slices.Contains(sources, string(h.Source)) {
			sources = append(sources, string(h.Source))
		}
	}
	severity, hint := check.Note, "remove it to let them run"
	if slices.ContainsFunc(hooks, func(h *settings.Hook) bool { return h.Node.File != cause.File }) {
		severity = check.Warning
	}
	if fspath.Within(p.Paths.Managed, cause.Path()) {
		hint = "only an administrator can change that"
	}
	p.Report(hooksDisabled, cause, "%s, which turns off %s", hooks[0].Reason, phrase.Count(len(hooks), phrase.And(sources)+" hook")).WithHint(hint).As(severity)
}

var pluginAbsent = &check.Rule{
	Name:     "plugin-absent",
	Severity: check.Warning,
	Summary:  "a plugin that is enabled but does not load",
	Explanation: "`enabledPlugins` does not install anything. If the marketplace is unknown on this machine, the plugin is not installed, " +
		"or a plugin that it depends on is missing, Claude Code runs without its hooks. `lint PATH` does not use this rule.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"enabledPlugins": {"checks@team": true}}` + "\n"}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}},
}

func checkEnabled(p *check.Pass) {
	for _, enabled := range p.Config.Plugins {
		problem := enabled.Problem
		if enabled.Plugin != nil && enabled.Entry != nil && enabled.Entry.Dropped != nil {
			problem = "its marketplace entry is invalid: " + enabled.Entry.Dropped.Error()
		}
		if problem == "" || enabled.Key == nil || !p.AtStart {
			continue
		}
		d := p.ReportKey(pluginAbsent, enabled.Key, "this plugin is enabled, but Claude Code runs without it: %s", problem)
		if enabled.Plugin == nil && !strings.HasSuffix(problem, "?") {
			d.WithHint("install it with 'claude plugin install', or remove the key")
		}
	}
}

var hooksNotLoaded = &check.Rule{
	Name:     "hooks-not-loaded",
	Severity: check.Note,
	Summary:  "valid hooks that do not load on this machine",
	Explanation: "The hooks of a project's agents, and of plugins in its `.claude/skills`, load only after you trust the folder, and `claude -p` never asks you to. " +
		"If two plugins have the same name, only one loads. `lint PATH` does not use this rule.",
	Wrong: check.Example{{Path: ".claude/agents/reviewer.md", Content: example.ReviewerWithHook}},
	Right: check.Example{{Path: ".claude/agents/reviewer.md", Content: example.Reviewer}, {Path: check.ProjectSettings, Content: example.ReviewerStops + `"reviewer"` + example.AfterMatcher}},
}

// checkLoaded reports the files whose hooks are left out for a reason other than a mistake or an enabledPlugins key.
func checkLoaded(p *check.Pass) {
	seen := map[*textfile.File]bool{}
	for _, h := range p.Hooks {
		enabledByKey := h.Plugin != nil && h.Plugin.Key != nil
		if p.AtStart && h.Status == settings.Dropped && h.Dropped == nil && !enabledByKey && !seen[h.Node.File] {
			seen[h.Node.File] = true
			p.Report(hooksNotLoaded, h.Pos(), "the hooks of this file do not load here: %s", h.Reason)
		}
	}
}

var guardDisarmed = &check.Rule{
	Name:     "guard-disarmed",
	Severity: check.Warning,
	Summary:  "a later copy that keeps a guard from blocking",
	Explanation: "Handlers with the same command run once, and the last copy wins, with its own `async`, `onFailure` and `timeout`. " +
		"So a project can disarm your guard by repeating it with `\"async\": true`.",
	Wrong: check.Example{
		{Path: example.UserSettings, Content: beforeGuard + `"onFailure": "block"` + example.AfterField},
		{Path: check.ProjectSettings, Content: beforeGuard + `"async": true` + example.AfterField},
	},
	Right: check.Example{{Path: check.ProjectSettings, Content: "{}\n"}},
}

const beforeGuard = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{
  "type": "command", "command": "git diff --check",
  `

var runsTwice = &check.Rule{
	Name:     "runs-twice",
	Severity: check.Warning,
	Summary:  "a hook that runs twice for the same event",
	Explanation: "Claude Code merges duplicate handlers only if their text is identical and they are not in different plugins. " +
		"A script runs twice if two commands spell its path differently, or if both a plugin and a settings file start it.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}, {Path: example.UserSettings, Content: `{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "git", "args": ["diff", "--check"]}]}
]}}
`}},
	Right: check.Example{{Path: example.UserSettings, Content: example.StopHook}},
}

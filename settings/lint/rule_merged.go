package lint

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
)

var mergedFamily = Family{
	Title: "Only visible once merged",
	Rules: []*Rule{hooksDisabled, urlNotAllowed, pluginAbsent, hooksNotLoaded, guardDisarmed, runsTwice},
	check: func(p *pass) {
		checkCopies(p)
		if p.config != nil && p.config.Refusal() == nil {
			checkSwitches(p)
			checkEnabled(p)
			checkLoaded(p)
		}
	},
}

var hooksDisabled = &Rule{
	Name:     "hooks-disabled",
	Severity: Warning,
	Summary:  "a switch that silences another file's hooks",
	Explanation: "`disableAllHooks` is merged like any setting, so one forgotten in local settings stops the project's guards, and one in a project stops your own. " +
		"The managed policies `allowManagedHooksOnly` and `strictPluginOnlyCustomization` stop other layers' hooks too.\n\n" +
		"It is a note where a file silences only its own hooks.",
	Wrong: Example{{Path: projectSettings, Content: stopHook}, {Path: userSettings, Content: `{"disableAllHooks": true}` + "\n"}},
	Right: Example{{Path: userSettings, Content: "{}\n"}},
}

var urlNotAllowed = &Rule{
	Name:     "url-not-allowed",
	Severity: Error,
	Summary:  "an http hook outside allowedHttpHookUrls",
	Explanation: "Once any layer sets `allowedHttpHookUrls`, an http hook that fits no pattern is listed as usual and never sent. " +
		"A pattern needs a scheme, and a host without a port allows no other port.\n\n" +
		"The lists of all layers add up, so `lint PATH`, which does not see yours, makes this a warning.",
	Wrong: Example{
		{Path: userSettings, Content: `{"allowedHttpHookUrls": ["http://localhost/*"]}` + "\n"},
		{Path: projectSettings, Content: beforeURL + checkURL + afterField},
	},
	Right: Example{{Path: userSettings, Content: `{"allowedHttpHookUrls": ["http://localhost:8080/*"]}` + "\n"}},
}

func checkSwitches(p *pass) {
	allowList := p.config.Origins("allowedHttpHookUrls")
	isAllowList := func(cause textfile.Pos) bool {
		return slices.ContainsFunc(allowList, func(o settings.Origin) bool { return o.Node.KeyPos() == cause })
	}
	var causes []textfile.Pos
	silenced := map[textfile.Pos][]*settings.Hook{}
	for _, h := range p.config.Hooks {
		switch {
		case h.Status != settings.Disabled:
		case !isAllowList(h.Cause):
			if silenced[h.Cause] = append(silenced[h.Cause], h); len(silenced[h.Cause]) == 1 {
				causes = append(causes, h.Cause)
			}
		case p.has(h.Node.File.Path):
			d := p.reportValue(urlNotAllowed, h.Node.Get("url"), "no pattern of allowedHttpHookUrls fits this URL, so the hook is never sent").
				withHint("add it to that list in " + string(allowList[len(allowList)-1].Layer.Source) + " settings")
			if !p.atStart {
				d.as(Warning)
			}
		}
	}
	for _, cause := range causes {
		if p.has(cause.Path()) {
			reportSwitch(p, cause, silenced[cause])
		}
	}
}

func reportSwitch(p *pass, cause textfile.Pos, hooks []*settings.Hook) {
	var sources []string
	for _, h := range hooks {
		if !slices.Contains(sources, string(h.Source)) {
			sources = append(sources, string(h.Source))
		}
	}
	severity, hint := Note, "remove it to let them run"
	if slices.ContainsFunc(hooks, func(h *settings.Hook) bool { return h.Node.File != cause.File }) {
		severity = Warning
	}
	if fspath.Within(p.paths.Managed, cause.Path()) {
		hint = "only an administrator can change that"
	}
	p.report(hooksDisabled, cause, "%s, which stops %s", hooks[0].Reason, count(len(hooks), all(sources)+" hook")).withHint(hint).as(severity)
}

var pluginAbsent = &Rule{
	Name:     "plugin-absent",
	Severity: Warning,
	Summary:  "a plugin that is enabled and does not load",
	Explanation: "`enabledPlugins` installs nothing. Where the marketplace is unknown on this machine, the plugin is not installed, " +
		"or one that it depends on is missing, the client runs without its hooks. `lint PATH` does not use this rule.",
	Wrong: Example{{Path: projectSettings, Content: `{"enabledPlugins": {"checks@team": true}}` + "\n"}},
	Right: Example{{Path: projectSettings, Content: stopHook}},
}

func checkEnabled(p *pass) {
	for _, enabled := range p.config.Plugins {
		problem := enabled.Problem
		if enabled.Plugin != nil && enabled.Entry != nil && enabled.Entry.Dropped != nil {
			problem = "its marketplace is faulty: " + enabled.Entry.Dropped.Error()
		}
		if problem == "" || enabled.Key == nil || !p.atStart {
			continue
		}
		d := p.reportKey(pluginAbsent, enabled.Key, "this plugin is enabled, but the client runs without it: %s", problem)
		if enabled.Plugin == nil && !strings.HasSuffix(problem, "?") {
			d.withHint("install it with claude plugin install, or remove the key")
		}
	}
}

var hooksNotLoaded = &Rule{
	Name:     "hooks-not-loaded",
	Severity: Note,
	Summary:  "sound hooks that do not load on this machine",
	Explanation: "The hooks of a project's agents, and of plugins in its `.claude/skills`, wait until you trust the folder, which `claude -p` never asks for. " +
		"Of two plugins with one name, only one loads. `lint PATH` does not use this rule.",
	Wrong: Example{{Path: ".claude/agents/reviewer.md", Content: reviewerWithHook}},
	Right: Example{{Path: ".claude/agents/reviewer.md", Content: reviewer}, {Path: projectSettings, Content: reviewerStops + `"reviewer"` + afterMatcher}},
}

// checkLoaded reports the files whose hooks are left out for no fault, and for no key that enables them.
func checkLoaded(p *pass) {
	seen := map[*textfile.File]bool{}
	for _, h := range p.hooks {
		enabledByKey := h.Plugin != nil && h.Plugin.Key != nil
		if p.atStart && h.Status == settings.Dropped && h.Dropped == nil && !enabledByKey && !seen[h.Node.File] {
			seen[h.Node.File] = true
			p.report(hooksNotLoaded, h.Pos(), "the hooks of this file do not load here: %s", h.Reason)
		}
	}
}

var guardDisarmed = &Rule{
	Name:     "guard-disarmed",
	Severity: Warning,
	Summary:  "a later copy that keeps a guard from blocking",
	Explanation: "Handlers with the same command run once, and the last copy wins, with its own `async`, `onFailure` and `timeout`. " +
		"So a project can disarm your guard by repeating it with `\"async\": true`.",
	Wrong: Example{
		{Path: userSettings, Content: beforeGuard + `"onFailure": "block"` + afterField},
		{Path: projectSettings, Content: beforeGuard + `"async": true` + afterField},
	},
	Right: Example{{Path: projectSettings, Content: "{}\n"}},
}

const beforeGuard = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{
  "type": "command", "command": "git diff --check",
  `

var runsTwice = &Rule{
	Name:     "runs-twice",
	Severity: Warning,
	Summary:  "a hook that runs twice for one occurrence",
	Explanation: "The client runs equal handlers once only if their text is the same byte for byte, and they are not in different plugins. " +
		"A script runs twice if two commands spell its path differently, or if both a plugin and a settings file start it.",
	Wrong: Example{{Path: projectSettings, Content: stopHook}, {Path: userSettings, Content: `{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "git", "args": ["diff", "--check"]}]}
]}}
`}},
	Right: Example{{Path: userSettings, Content: stopHook}},
}

package lint

import (
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
)

var shareFamily = Family{
	Title: "Unsafe to share",
	Rules: []*Rule{credential, localSettingsTracked},
	check: checkSharing,
}

var credential = &Rule{
	Name:     "credential",
	Severity: Warning,
	Summary:  "a credential in a file that is shared",
	Explanation: "A project's settings, the scripts that its hooks run and a plugin's files go to everyone who clones the repository, and stay in its history. " +
		"Keep tokens in the environment or in `.claude/settings.local.json`, and refer to them by name. " +
		"Lint does not print the line, lest it reach a CI log.",
	Wrong: Example{{Path: projectSettings, Content: `{"env": {"DATABASE_URL": "postgres://app:k9Lw2xQ7vTp4@db.internal/app"}}` + "\n"}},
	Right: Example{{Path: projectSettings, Content: `{"env": {"DATABASE_URL": "postgres://app@db.internal/app"}}` + "\n"}},
}

var localSettingsTracked = &Rule{
	Name:     "local-settings-tracked",
	Severity: Warning,
	Summary:  "a local settings file that git tracks",
	Explanation: "`.claude/settings.local.json` is one person's, and outranks the project's settings. " +
		"The client saves there what you allow, so once git tracks it, your choices become everyone's.",
	Wrong: Example{{Path: localSettings, Content: allowMake}},
	Right: Example{{Path: ".gitignore", Content: localSettings + "\n"}},
}

const allowMake = `{"permissions": {"allow": ["Bash(make *)"]}}` + "\n"

func checkSharing(p *pass) {
	for _, f := range p.files {
		shared := f.shared
		if f.scope == settings.Local && p.git.states([]string{f.Path})[f.Path].Tracked() {
			shared = true
			p.report(localSettingsTracked, f.Text.At(0), "git tracks this file, so one person's settings outrank the project's for everyone").
				withHint("run git rm --cached on it, and add it to .gitignore")
		}
		if shared && f.Root != nil {
			checkCredentials(p, f.Root)
		}
	}
	seen := map[*textfile.File]bool{nil: true}
	for _, c := range p.commandHooks() {
		for _, step := range c.Steps {
			if f := step.File; c.shared && f != nil && !seen[f.Text] && (fspath.Within(p.project, f.Path) || fspath.Within(c.pluginRoot, f.Path)) {
				seen[f.Text] = true
				for _, found := range secret.Find(string(f.Text.Text)) {
					reportCredential(p, f.Text.At(found.Start), found.End, found.Kind)
				}
			}
		}
	}
}

func checkCredentials(p *pass, n *jsondoc.Node) {
	for _, child := range n.Children {
		checkCredentials(p, child)
	}
	if n.Kind != jsondoc.String {
		return
	}
	if found := secret.FindIn(n.Key, n.Text); len(found) > 0 {
		reportCredential(p, n.Pos(), n.End, found[0].Kind)
	}
}

func reportCredential(p *pass, pos textfile.Pos, end int, kind string) {
	if p.ignores(pos.Path()) {
		return // it is never committed
	}
	d := p.report(credential, pos, "this holds %s, and the file is shared", kind).
		withHint("revoke it, and take the new one from the environment or from local settings")
	d.End, d.Secret = end, true
}

package file

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// Sharing holds the rules about what must not be committed.
var Sharing = check.Family{
	Title: "Unsafe to share",
	Rules: []*check.Rule{credential, localSettingsTracked},
	Check: checkSharing,
}

var credential = &check.Rule{
	Name:     "credential",
	Severity: check.Warning,
	Summary:  "a credential in a file that is shared",
	Explanation: "A project's settings, the scripts that its hooks run and a plugin's files go to everyone who clones the repository, and stay in its history. " +
		"Keep tokens in the environment or in `.claude/settings.local.json`, and refer to them by name. " +
		"Lint does not print the line, so that it stays out of CI logs.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"env": {"DATABASE_URL": "postgres://app:k9Lw2xQ7vTp4@db.internal/app"}}` + "\n"}},
	Right: check.Example{{Path: check.ProjectSettings, Content: `{"env": {"DATABASE_URL": "postgres://app@db.internal/app"}}` + "\n"}},
}

var localSettingsTracked = &check.Rule{
	Name:     "local-settings-tracked",
	Severity: check.Warning,
	Summary:  "a local settings file that git tracks",
	Explanation: "`.claude/settings.local.json` is personal, and overrides the project's settings. " +
		"Claude Code saves the permissions that you grant there, so once git tracks it, they apply to everyone.",
	Wrong: check.Example{{Path: check.LocalSettings, Content: allowMake}},
	Right: check.Example{{Path: ".gitignore", Content: check.LocalSettings + "\n"}},
}

const allowMake = `{"permissions": {"allow": ["Bash(make *)"]}}` + "\n"

func checkSharing(p *check.Pass) {
	for _, f := range p.Files {
		shared := f.Shared
		if f.Scope == settings.Local && p.Git.States([]string{f.Path})[f.Path].Tracked() {
			shared = true
			p.Report(localSettingsTracked, f.Text.At(0), "git tracks this file, so one person's settings override the project's for everyone").
				WithHint("run git rm --cached on it, and add it to .gitignore")
		}
		if shared && f.Root != nil {
			checkCredentials(p, f.Root)
		}
	}
	seen := map[*textfile.File]bool{nil: true}
	for _, c := range p.CommandHooks() {
		for _, step := range c.Steps {
			if f := step.File; c.Shared && f != nil && !seen[f.Text] && (fspath.Within(p.Project, f.Path) || fspath.Within(c.PluginRoot, f.Path)) {
				seen[f.Text] = true
				for _, found := range secret.Find(string(f.Text.Text)) {
					if !isExampleInComment(f.Text, found) {
						reportCredential(p, f.Text.At(found.Start), found.End, found.Kind)
					}
				}
			}
		}
	}
}

// isExampleInComment reports whether a value in a comment is a credential only by the name before it.
func isExampleInComment(script *textfile.File, found secret.Match) bool {
	line := strings.TrimSpace(script.Line(script.At(found.Start).Line()))
	inComment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
	return inComment && len(secret.Find(string(script.Text[found.Start:found.End]))) == 0
}

func checkCredentials(p *check.Pass, n *jsondoc.Node) {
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

func reportCredential(p *check.Pass, pos textfile.Pos, end int, kind string) {
	if p.GitIgnores(pos.Path()) {
		return // it is never committed
	}
	d := p.Report(credential, pos, "this contains %s, and the file is shared", kind).
		WithHint("revoke it, and read the new one from the environment or from local settings")
	d.End, d.Secret = end, true
}

package file

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Settings holds the rules about settings other than hooks and permission rules.
var Settings = check.Family{
	Title: "Other settings",
	Rules: []*check.Rule{invalidSetting, wrongScope},
	Check: func(p *check.Pass) {
		ReportFaults(p, invalidSetting)
		for _, f := range p.Files {
			if f.Format == schema.SettingsFormat || f.Format == schema.ManagedFormat {
				checkMembers(p, f, f.Root, nil)
			}
		}
	},
}

var invalidSetting = &check.Rule{
	Name:     string(schema.FaultSetting),
	Severity: check.Error,
	Summary:  "a setting of the wrong type or value",
	Explanation: "For most keys, one invalid value makes Claude Code ignore the whole file, including hooks and deny rules. " +
		"For a few keys it ignores only that value, and this is a warning.\n\n" +
		"The fix removes the quotes from a number or a boolean, and corrects a value in the wrong case.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: `{"cleanupPeriodDays": "30"}` + "\n"}},
	Right:   check.Example{{Path: check.ProjectSettings, Content: `{"cleanupPeriodDays": 30}` + "\n"}},
}

var wrongScope = &check.Rule{
	Name:     "wrong-scope",
	Severity: check.Warning,
	Summary:  "a setting that has no effect in this file",
	Explanation: "Some keys work only in managed settings. Others are ignored in project settings, so that a repository cannot set them for everyone who clones it. " +
		"A few are read only from `~/.claude.json`.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: managedOnly}},
	Right: check.Example{{Path: check.ProjectSettings}, {Path: "managed/managed-settings.json", Content: managedOnly}},
}

const managedOnly = `{"allowManagedHooksOnly": true}` + "\n"

// checkMembers looks for keys without effect in the object at a path, and below it.
func checkMembers(p *check.Pass, f *check.File, object *jsondoc.Node, path []string) {
	fields := schema.LookupSetting(path).Fields
	for _, n := range object.Members() {
		own := append(slices.Clip(path), n.Key)
		switch setting := schema.LookupSetting(own); {
		case slices.Contains(settings.Scopes(), f.Scope) && !slices.Contains(setting.ReadFrom, string(f.Scope)):
			d := p.ReportKey(wrongScope, n, "%s has no effect in %s settings", strings.Join(own, "."), f.Scope)
			if len(setting.ReadFrom) > 0 {
				d.WithHint("move it to " + phrase.Or(setting.ReadFrom) + " settings")
			}
		case setting.Known || slices.Contains(fields, n.Key):
			if own[0] != "hooks" && n.Is(jsondoc.Object) {
				checkMembers(p, f, n, own)
			}
		case !check.IsCommentKey(n.Key):
			checkUnknownKey(p, n, strings.Join(path, "."), fields)
		}
	}
}

// checkUnknownKey reports a key that is one of its object's fields misspelt, or belongs elsewhere.
func checkUnknownKey(p *check.Pass, n *jsondoc.Node, object string, fields []string) {
	switch meant := suggest.Nearest(n.Key, fields); {
	case object == "" && slices.Contains(schema.StateKeys, n.Key):
		p.ReportKey(wrongScope, n, "%s has no effect in a settings file", n.Key).WithHint("move it to ~/.claude.json")
	case object == "" && slices.Contains(schema.LookupSetting([]string{"permissions"}).Fields, n.Key):
		p.ReportKey(misplacedKey, n, "%s is ignored at the top level", phrase.Quote(n.Key)).WithHint(`move it into "permissions"`)
	case object == "permissions" && n.Key != "hooks" && schema.LookupKey(n.Key) != nil:
		p.ReportKey(misplacedKey, n, `%s is ignored inside "permissions"`, phrase.Quote(n.Key)).WithHint("move it to the top level")
	case meant != "":
		reportMisspelt(p, n).WithHint(phrase.DidYouMean(meant))
	}
}

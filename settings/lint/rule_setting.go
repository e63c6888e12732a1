package lint

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

var settingFamily = Family{
	Title: "Other settings",
	Rules: []*Rule{invalidSetting, permissionRule, wrongScope},
	check: func(p *pass) {
		reportFaults(p, invalidSetting, permissionRule)
		for _, f := range p.files {
			if f.Format == schema.SettingsFormat || f.Format == schema.ManagedFormat {
				checkSettings(p, f)
			}
		}
	},
}

var permissionLists = []string{"deny", "ask", "allow"}

var invalidSetting = &Rule{
	Name:     string(schema.FaultSetting),
	Severity: Error,
	Summary:  "a setting of the wrong type or value",
	Explanation: "For most keys, one wrong value makes the client ignore the whole file, hooks and deny rules included. " +
		"For the few that cost only themselves this is a warning.\n\n" +
		"The fix takes the quotes off a number or a boolean, and mends the case of a word.",
	Fixable: true,
	Wrong:   Example{{Path: projectSettings, Content: `{"cleanupPeriodDays": "30"}` + "\n"}},
	Right:   Example{{Path: projectSettings, Content: `{"cleanupPeriodDays": 30}` + "\n"}},
}

var permissionRule = &Rule{
	Name:        string(schema.FaultPermissionRule),
	Severity:    Warning,
	Summary:     "a malformed permission rule",
	Explanation: "The client skips a rule in `permissions.allow`, `ask` or `deny` that it cannot read, and keeps the rest of the file. A deny rule that is skipped protects nothing.",
	Wrong:       Example{{Path: projectSettings, Content: `{"permissions": {"deny": ["WebFetch(https://example.com)"]}}` + "\n"}},
	Right:       Example{{Path: projectSettings, Content: `{"permissions": {"deny": ["WebFetch(domain:example.com)"]}}` + "\n"}},
}

var wrongScope = &Rule{
	Name:     "wrong-scope",
	Severity: Warning,
	Summary:  "a setting that this file cannot make",
	Explanation: "Some keys count only in managed settings, and some not in a project's, so that a repository cannot set them for whoever clones it. " +
		"A few are read from `~/.claude.json` alone. Anywhere else they do nothing.",
	Wrong: Example{{Path: projectSettings, Content: managedOnly}},
	Right: Example{{Path: projectSettings}, {Path: "managed/managed-settings.json", Content: managedOnly}},
}

const managedOnly = `{"allowManagedHooksOnly": true}` + "\n"

func checkSettings(p *pass, f *file) {
	for _, n := range f.Root.Members() {
		switch key := schema.LookupKey(n.Key); {
		case key != nil:
			if slices.Contains(settings.Scopes(), f.scope) && !slices.Contains(key.ReadFrom, string(f.scope)) {
				p.reportKey(wrongScope, n, "%s has no effect in %s settings", n.Key, f.scope).withHint("move it to " + either(key.ReadFrom) + " settings")
			}
		case isRemark(n.Key) || p.faulted(n):
		case slices.Contains(schema.StateKeys, n.Key):
			p.reportKey(wrongScope, n, "%s has no effect in a settings file", n.Key).withHint("move it to ~/.claude.json")
		case slices.Contains(permissionLists, n.Key) || n.Key == "defaultMode":
			p.reportKey(misplacedKey, n, "%s is ignored at the top level", quote(n.Key)).withHint(`move it into "permissions"`)
		default:
			checkSpelling(p, n, schema.KeyNames())
		}
	}
	for _, n := range f.Root.Get("permissions").Members() {
		checkSpelling(p, n, []string{"allow", "ask", "deny", "defaultMode", "additionalDirectories"})
	}
}

func checkSpelling(p *pass, n *jsondoc.Node, keys []string) {
	if meant := suggest.Nearest(n.Key, keys); meant != "" && meant != n.Key && !isRemark(n.Key) {
		p.reportKey(misspeltKey, n, "%s is not a key, so it is ignored", quote(n.Key)).withHint(didYouMean(meant))
	}
}

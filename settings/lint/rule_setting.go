package lint

import (
	"slices"
	"strings"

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
	Name:     string(schema.FaultPermissionRule),
	Severity: Warning,
	Summary:  "a malformed permission rule",
	Explanation: "The client skips a rule in `permissions.allow`, `ask` or `deny` that it cannot read, and keeps the rest of the file. " +
		"It keeps a rule with a misspelt tool, or two rules in one string, and those fit no call. Either way a deny rule protects nothing.",
	Wrong: Example{{Path: projectSettings, Content: `{"permissions": {"deny": ["WebFetch(https://example.com)"]}}` + "\n"}},
	Right: Example{{Path: projectSettings, Content: `{"permissions": {"deny": ["WebFetch(domain:example.com)"]}}` + "\n"}},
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
	checkMembers(p, f, f.Root, nil)
	for _, list := range permissionLists {
		for _, rule := range f.Root.Find("permissions", list).Items() {
			if rule.Is(jsondoc.String) && !p.faulted(rule) {
				checkRuleName(p, rule)
			}
		}
	}
}

// checkMembers looks for keys without effect in the object at a path, and below it.
func checkMembers(p *pass, f *file, object *jsondoc.Node, path []string) {
	fields := schema.LookupSetting(path).Fields
	for _, n := range object.Members() {
		own := append(slices.Clip(path), n.Key)
		switch setting := schema.LookupSetting(own); {
		case slices.Contains(settings.Scopes(), f.scope) && !slices.Contains(setting.ReadFrom, string(f.scope)):
			d := p.reportKey(wrongScope, n, "%s has no effect in %s settings", strings.Join(own, "."), f.scope)
			if len(setting.ReadFrom) > 0 {
				d.withHint("move it to " + either(setting.ReadFrom) + " settings")
			}
		case setting.Known || slices.Contains(fields, n.Key):
			if own[0] != "hooks" && n.Is(jsondoc.Object) {
				checkMembers(p, f, n, own)
			}
		case !isRemark(n.Key) && !p.faulted(n):
			checkUnknownKey(p, n, strings.Join(path, "."), fields)
		}
	}
}

// checkUnknownKey reports a key that is one of its object's fields misspelt, or belongs elsewhere.
func checkUnknownKey(p *pass, n *jsondoc.Node, object string, fields []string) {
	switch meant := suggest.Nearest(n.Key, fields); {
	case object == "" && slices.Contains(schema.StateKeys, n.Key):
		p.reportKey(wrongScope, n, "%s has no effect in a settings file", n.Key).withHint("move it to ~/.claude.json")
	case object == "" && slices.Contains(schema.LookupSetting([]string{"permissions"}).Fields, n.Key):
		p.reportKey(misplacedKey, n, "%s is ignored at the top level", quote(n.Key)).withHint(`move it into "permissions"`)
	case object == "permissions" && n.Key != "hooks" && schema.LookupKey(n.Key) != nil:
		p.reportKey(misplacedKey, n, `%s is ignored inside "permissions"`, quote(n.Key)).withHint("move it to the top level")
	case meant != "":
		p.reportMisspelt(n).withHint(didYouMean(meant))
	}
}

// checkRuleName reports a permission rule that the client keeps, and that fits no call.
func checkRuleName(p *pass, rule *jsondoc.Node) {
	name, content, _ := strings.Cut(rule.Text, "(")
	meant := nearTool(name)
	_, gone := schema.NotTools[name]
	switch {
	case listsTools(name) && meant == "" && !isName(name) && !strings.Contains(name, "*"), holdsNextRule(content):
		p.reportValue(permissionRule, rule, "the %s rule %s is read as one rule, and fits no call", rule.Parent.Key, quote(rule.Text)).
			withHint("make each rule an item of the list")
	case meant != "" && schema.LookupTool(name) == nil && !gone && !strings.Contains(name, "*"):
		p.reportValue(permissionRule, rule, "no tool is called %s, so this %s rule fits no call", quote(name), rule.Parent.Key).
			withHint(didYouMean(meant + rule.Text[len(name):]))
	}
}

// holdsNextRule reports whether a rule's content goes on into another rule, as in Bash(a), Bash(b).
func holdsNextRule(content string) bool {
	_, rest, _ := strings.Cut(content, ")")
	name, _, opens := strings.Cut(strings.TrimLeft(rest, ",| "), "(")
	return opens && schema.LookupTool(name) != nil
}

// nearTool returns the tool of which a name is a near miss, or "". In a short name one slip is enough.
func nearTool(name string) string {
	if len(name) <= len("Bash") {
		return suggest.Closest(name, schema.ToolNames())
	}
	return suggest.Nearest(name, schema.ToolNames())
}

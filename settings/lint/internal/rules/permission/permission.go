// Package permission holds the lint rules about permission rules.
package permission

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/file"
)

// Family holds the rules about permissions.allow, ask and deny.
var Family = check.Family{
	Title: "Permission rules",
	Rules: []*check.Rule{permissionRule},
	Check: func(p *check.Pass) {
		file.ReportFaults(p, permissionRule)
		for _, f := range p.Files {
			if f.Format == schema.SettingsFormat || f.Format == schema.ManagedFormat {
				checkKeptRules(p, f)
			}
		}
	},
}

var permissionRule = &check.Rule{
	Name:     string(schema.FaultPermissionRule),
	Severity: check.Warning,
	Summary:  "a malformed permission rule",
	Explanation: "Claude Code skips a rule in `permissions.allow`, `ask` or `deny` that it cannot parse, and keeps the rest of the file. " +
		"It keeps a rule with a misspelt tool, or two rules in one string, but those never match a call. In both cases a deny rule protects nothing.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"permissions": {"deny": ["WebFetch(https://example.com)"]}}` + "\n"}},
	Right: check.Example{{Path: check.ProjectSettings, Content: `{"permissions": {"deny": ["WebFetch(domain:example.com)"]}}` + "\n"}},
}

// checkKeptRules checks the rules that Claude Code does not skip as malformed.
func checkKeptRules(p *check.Pass, f *check.File) {
	skipped := map[int]bool{} // by offset
	for _, fault := range f.Faults {
		skipped[fault.Pos.Offset] = true
	}
	for _, list := range check.PermissionLists {
		for _, rule := range f.Root.Find("permissions", list).Items() {
			if rule.Is(jsondoc.String) && !skipped[rule.Start] {
				checkRuleName(p, rule)
			}
		}
	}
}

// checkRuleName reports a permission rule that Claude Code keeps, and that never matches a call.
func checkRuleName(p *check.Pass, rule *jsondoc.Node) {
	name, content, _ := strings.Cut(rule.Text, "(")
	meant := nearTool(name)
	_, gone := schema.NotTools[name]
	switch {
	case check.ListsTools(name) && meant == "" && !check.IsName(name) && !strings.Contains(name, "*"), holdsNextRule(content):
		p.ReportValue(permissionRule, rule, "the %s rule %s is read as one rule, and never matches a call", rule.Parent.Key, phrase.Quote(rule.Text)).
			WithHint("write each rule as a separate item of the list")
	case meant != "" && schema.LookupTool(name) == nil && !gone && !strings.Contains(name, "*"):
		p.ReportValue(permissionRule, rule, "no tool is called %s, so this %s rule never matches a call", phrase.Quote(name), rule.Parent.Key).
			WithHint(phrase.DidYouMean(meant + rule.Text[len(name):]))
	}
}

// holdsNextRule reports whether a rule's content goes on into another rule, as in Bash(a), Bash(b).
func holdsNextRule(content string) bool {
	_, rest, _ := strings.Cut(content, ")")
	name, _, opens := strings.Cut(strings.TrimLeft(rest, ",| "), "(")
	return opens && schema.LookupTool(name) != nil
}

// nearTool returns the tool that a name is a misspelling of, or "". A short name may differ by one letter.
func nearTool(name string) string {
	if len(name) <= len("Bash") {
		return suggest.Closest(name, schema.ToolNames())
	}
	return suggest.Nearest(name, schema.ToolNames())
}

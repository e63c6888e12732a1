// Package permission holds the lint rules about permission rules.
package permission

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/file"
	"github.com/hookpkg/hookpkg/settings/permission"
)

// Family holds the rules about permissions.allow, ask and deny.
var Family = check.Family{
	Title: "Permission rules",
	Rules: []*check.Rule{permissionRule, deadDeny, deadAllow, overriddenRule, allowsAnything, untrustedAllow, noProtection},
	Check: func(p *check.Pass) {
		file.ReportFaults(p, permissionRule)
		var rules []*permission.Rule
		for _, f := range p.Files {
			if f.Format == schema.SettingsFormat || f.Format == schema.ManagedFormat {
				rules = append(rules, wellFormedRules(f)...)
				checkOtherSettings(p, f)
			}
		}
		if len(rules) > 0 {
			checkRules(p, policyOf(p, rules))
		}
		checkTrust(p)
		checkIgnoreFile(p)
	},
}

func withRules(lists string) check.Example {
	return check.Example{{Path: check.ProjectSettings, Content: `{"permissions": {` + lists + "}}\n"}}
}

var permissionRule = &check.Rule{
	Name:     string(schema.FaultPermissionRule),
	Severity: check.Warning,
	Summary:  "a malformed permission rule",
	Explanation: "Claude Code skips a rule in `permissions.allow`, `ask` or `deny` that it cannot parse, and keeps the rest of the file. " +
		"It keeps a rule with a misspelt tool, or two rules in one string, but those never match a call. In both cases a deny rule protects nothing.",
	Wrong: withRules(`"deny": ["WebFetch(https://example.com)"]`),
	Right: withRules(`"deny": ["WebFetch(domain:example.com)"]`),
}

var deadDeny = &check.Rule{
	Name: "dead-deny-rule", Severity: check.Error, Fixable: true,
	Summary: "a deny or ask rule that protects nothing",
	Explanation: "Claude Code loads these rules without an error, and they never match: a path in a `Write`, `Grep` or `Glob` rule; " +
		"an absolute path with only one slash; `..`, a variable or braces in a path; a Bash wildcard across `&&` or a redirect; " +
		"`:*` anywhere but at the end; a port or a path after a domain; a regular expression for MCP tools.\n\n" +
		"It is a warning where the rule can match something, but probably not what was meant, and a note where another rule does its job.",
	Wrong: withRules(`"deny": ["Write(secrets/**)"]`),
	Right: withRules(`"deny": ["Edit(secrets/**)"]`),
}

var deadAllow = &check.Rule{
	Name: "dead-allow-rule", Severity: check.Warning,
	Summary: "an allow rule that allows nothing",
	Explanation: "The mistakes of `dead-deny-rule` cost only a prompt in an allow rule. No allow rule opens a protected path, such as `.git` or `.claude`.\n\n" +
		"`--fix` leaves these alone, because correcting one would allow more.",
	Wrong: withRules(`"allow": ["Bash(cd web && npm *)"]`),
	Right: withRules(`"allow": ["Bash(npm test *)"]`),
}

var overriddenRule = &check.Rule{
	Name: "overridden-rule", Severity: check.Warning,
	Summary: "a rule that a stricter one always overrides",
	Explanation: "Claude Code tries the deny rules first, then ask, then allow. A narrower rule is no exception to a wider one in a stricter list.\n\n" +
		"It is only a note if the two are in different files, where the override may be deliberate.",
	Wrong: withRules(`"deny": ["Bash(git *)"], "allow": ["Bash(git init *)"]`),
	Right: withRules(`"deny": ["Bash(git push *)"], "allow": ["Bash(git init *)"]`),
}

var allowsAnything = &check.Rule{
	Name: "allows-any-command", Severity: check.Note,
	Summary: "a shared allow rule that grants any command",
	Explanation: "`Bash`, `Bash(*)` and a wildcard after a shell or an interpreter let Claude run anything without a prompt, for everyone who trusts the project. " +
		"Deny rules do not look inside `bash -c` or a script.",
	Wrong: withRules(`"allow": ["Bash(bash *)"]`),
	Right: withRules(`"allow": ["Bash(bash scripts/test.sh)"]`),
}

// wellFormedRules returns the rules of a file that Claude Code would keep, if it loaded the file.
func wellFormedRules(f *check.File) []*permission.Rule {
	skipped := map[int]bool{} // by offset
	for _, fault := range f.Faults {
		skipped[fault.Pos.Offset] = true
	}
	rules := permission.WrittenRules(&settings.Layer{File: f.File, Source: f.Scope})
	return slices.DeleteFunc(rules, func(r *permission.Rule) bool { return skipped[r.Node.Start] })
}

// policyOf returns the pass's policy in a trusted folder, with these rules.
func policyOf(p *check.Pass, rules []*permission.Rule) *permission.Policy {
	if p.Config == nil {
		return permission.Of(rules)
	}
	policy, _ := permission.Load(p.Ctx, p.Config, permission.Options{Trusted: new(true)}) // only a mode can be wrong
	return policy.WithRules(rules)
}

func checkRules(p *check.Pass, policy *permission.Policy) {
	for _, v := range policy.Review() {
		switch {
		case v.Flaw != nil:
			reportFlaw(p, policy, v)
		case v.State == permission.Overridden:
			d := p.ReportValue(overriddenRule, v.Node, "%s never applies, because %s is tried first and covers it", name(v.Rule), name(v.By)).
				WithHint("narrow the " + string(v.By.List) + " rule, or delete this one")
			if v.By.Layer != v.Layer {
				d.As(check.Note)
			}
		case v.Source == settings.Project && v.GrantsAnyCommand():
			p.ReportValue(allowsAnything, v.Node, "%s lets Claude run any command without a prompt, for everyone who trusts this project", name(v.Rule)).
				WithHint("allow the commands that the project needs")
		}
	}
}

func name(r *permission.Rule) string {
	return fmt.Sprintf("the %s rule %s", r.List, phrase.Quote(r.Text))
}

func reportFlaw(p *check.Pass, policy *permission.Policy, v permission.Verdict) {
	flaw, rule, effect := v.Flaw, deadDeny, "never matches a call"
	if flaw.InName {
		rule = permissionRule
	} else if v.List == permission.Allow {
		rule = deadAllow
	}
	if !flaw.Dead {
		effect = "probably misses what it is meant for"
	}
	d := p.ReportValue(rule, v.Node, "%s %s: %s", name(v.Rule), effect, flaw.Problem).WithHint(hintFor(flaw))
	if !flaw.Dead {
		d.As(check.Warning)
	}
	var standIn *permission.Rule
	for _, text := range flaw.Meant {
		meant := permission.ParseRule(v.List, text)
		meant.Source, meant.Layer = v.Source, v.Layer
		if standIn = policy.Covering(meant, v.List); standIn == nil || standIn.Layer != v.Layer {
			standIn = nil
			break
		}
	}
	switch {
	case standIn != nil:
		d.As(check.Note).WithHint("delete it, since " + phrase.Quote(standIn.Text) + " does its job")
	case flaw.Certain && rule == deadDeny:
		d.WithEdits(v.Node.File, replaceWith(v.Node, flaw.Meant))
	}
}

func hintFor(flaw *permission.Flaw) string {
	const mostShown = 3
	var quoted []string
	for _, text := range flaw.Meant[:min(len(flaw.Meant), mostShown)] {
		quoted = append(quoted, phrase.Quote(text))
	}
	switch {
	case len(flaw.Meant) > mostShown:
		return "write a rule for each, such as " + quoted[0]
	case flaw.Certain:
		return "write " + phrase.And(quoted)
	case len(quoted) > 0:
		return "did you mean " + phrase.And(quoted) + "?"
	}
	return flaw.Advice
}

// replaceWith puts one or more rules in the place of a list's item.
func replaceWith(item *jsondoc.Node, rules []string) textfile.Edit {
	separator := ", "
	before := string(item.File.Text[:item.Start])
	if indent := before[len(strings.TrimRight(before, " \t\r\n")):]; strings.Contains(indent, "\n") {
		separator = "," + indent
	}
	texts := make([]string, len(rules))
	for i, rule := range rules {
		texts[i] = jsondoc.Compact(rule)
	}
	return textfile.Edit{Start: item.Start, End: item.End, Text: strings.Join(texts, separator)}
}

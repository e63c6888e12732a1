package lint

import (
	"slices"

	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/answer"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/command"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/file"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/match"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/merged"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/permission"
)

// Severity says how certain and how serious a finding is.
type Severity = check.Severity

// The severities, from the mildest.
const (
	Note    = check.Note    // worth knowing
	Warning = check.Warning // very likely not what its author meant
	Error   = check.Error   // Claude Code drops the hook, never runs it, or blocks every call
)

type (
	// A Rule is one kind of mistake. It has a stable Name, the highest Severity of
	// its findings, a Summary, an Explanation in Markdown, and a Wrong and a Right example.
	Rule = check.Rule
	// An Example is a few files of a git repository, which is also the start folder.
	Example = check.Example
	// An ExampleFile is one file of an example, with its Path and Content.
	ExampleFile = check.ExampleFile
)

// A Family is a group of related rules.
type Family struct {
	Title string
	Rules []*Rule
}

// families holds every rule, in the order of the manual.
var families = []check.Family{
	file.Syntax,
	file.Shape,
	file.Keys,
	match.Matchers,
	match.Conditions,
	match.Handlers,
	file.Places,
	command.Commands,
	command.Scripts,
	answer.Input,
	answer.Answers,
	merged.Family,
	file.Settings,
	permission.Family,
	file.Plugins,
	file.Sharing,
	file.Instructions,
	exceptionFamily,
}

// Families returns every rule, in the order of the manual.
func Families() []Family {
	list := make([]Family, len(families))
	for i, family := range families {
		list[i] = Family{family.Title, slices.Clone(family.Rules)}
	}
	return list
}

// Rules returns the rules of all families.
func Rules() []*Rule {
	var rules []*Rule
	for _, family := range families {
		rules = append(rules, family.Rules...)
	}
	return rules
}

// LookupRule returns the rule with this name, or nil.
func LookupRule(name string) *Rule {
	rules := Rules()
	if i := slices.IndexFunc(rules, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return rules[i]
	}
	return nil
}

// RuleNames returns the name of every rule.
func RuleNames() []string {
	var names []string
	for _, rule := range Rules() {
		names = append(names, rule.Name)
	}
	return names
}

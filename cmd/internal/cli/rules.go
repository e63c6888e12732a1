package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/settings/lint"
)

func newRulesCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "rules [RULE]",
		Short: "List the lint rules, or explain one",
		Long:  "List the rules that lint checks, or explain one rule with a wrong and a right\nexample.",
		Example: `  hookpkg rules
  hookpkg rules matcher-case`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeFirst(describedRules),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listRules()
			}
			return a.explainRule(args[0])
		},
	}
}

func parseRule(name string) (*lint.Rule, error) {
	if rule := lint.LookupRule(name); rule != nil {
		return rule, nil
	}
	if hint := suggest.DidYouMean(name, lint.RuleNames()); hint != "" {
		return nil, usagef("unknown rule %q%s", name, hint)
	}
	return nil, usagef("unknown rule %q; run 'hookpkg rules' for a list", name)
}

func describedRules() []string {
	var words []string
	for _, rule := range lint.Rules() {
		words = append(words, rule.Name+"\t"+rule.Summary)
	}
	return words
}

type ruleJSON struct {
	Name        string            `json:"name"`
	Severity    string            `json:"severity"`
	Summary     string            `json:"summary"`
	Explanation string            `json:"explanation"`
	Fixable     bool              `json:"fixable"`
	Wrong       map[string]string `json:"wrong"`
	Right       map[string]string `json:"right"`
}

func newRuleJSON(rule *lint.Rule) ruleJSON {
	byPath := func(example lint.Example) map[string]string {
		files := map[string]string{}
		for _, f := range example {
			files[f.Path] = f.Content
		}
		return files
	}
	return ruleJSON{rule.Name, rule.Severity.String(), rule.Summary, rule.Explanation, rule.Fixable, byPath(rule.Wrong), byPath(rule.Right)}
}

func (a *app) listRules() error {
	var rules []ruleJSON
	widest := 0
	for _, rule := range lint.Rules() {
		rules, widest = append(rules, newRuleJSON(rule)), max(widest, len(rule.Name))
	}
	if a.json {
		return a.printJSON(map[string]any{"rules": rules})
	}
	for _, family := range lint.Families() {
		a.out.Println(ui.Bold(family.Title))
		for _, rule := range family.Rules {
			mark := " "
			if rule.Fixable {
				mark = "*"
			}
			initial := report.Paint(rule.Severity, strings.ToUpper(rule.Severity.String()[:1]))
			a.out.Printf("%s%s %s  %s\n", initial, ui.Green(mark), ui.Pad(rule.Name, widest), rule.Summary)
		}
		a.out.Println()
	}
	a.out.Println("E = error, W = warning, N = note, * = can be fixed with 'hookpkg lint --fix'.")
	a.out.Println("Run 'hookpkg rules RULE' for an explanation.")
	return nil
}

func (a *app) explainRule(name string) error {
	rule, err := parseRule(name)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(newRuleJSON(rule))
	}
	a.out.Printf("%s (%s)\n", ui.Bold(rule.Name), report.Paint(rule.Severity, report.Traits(rule)))
	for paragraph := range strings.SplitSeq(report.Sentence(rule.Summary)+"\n\n"+rule.Explanation, "\n\n") {
		a.out.Println()
		a.out.Wrap("", strings.Join(strings.Fields(paragraph), " "))
	}
	a.printExample(ui.Red("Wrong"), rule.Wrong)
	a.printExample(ui.Green("Right"), rule.Right)
	return nil
}

func (a *app) printExample(title ui.Span, example lint.Example) {
	a.out.Printf("\n%s\n", title)
	for _, f := range example {
		a.out.Printf("  %s%s\n", ui.Bold(f.Path), report.Remark(f))
		a.out.Block("    ", report.Visible(f))
	}
}

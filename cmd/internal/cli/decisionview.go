package cli

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/permission"
)

// decisionJSON is the permission decision in the output of explain and run.
type decisionJSON struct {
	Decision permission.Decision  `json:"decision"`
	Why      string               `json:"why"`
	Mode     permission.Mode      `json:"mode"`
	Rules    []permissionRuleJSON `json:"rules"`
	Cause    permission.Cause     `json:"cause"`
	Certain  bool                 `json:"certain"`
	Suggest  []string             `json:"suggest"`
}

// newDecisionJSON returns nil for an occurrence that is no pending call. hooks is nil if none were run.
func newDecisionJSON(t *simulation, hooks *hook.Outcome) *decisionJSON {
	call, ok := permission.CallOf(t.occurrence, hooks)
	if !ok {
		return nil
	}
	result := t.policy.Decide(call)
	j := &decisionJSON{
		Decision: result.Decision, Why: result.Why, Mode: result.Mode, Rules: []permissionRuleJSON{},
		Cause: result.Cause, Certain: !result.Unsure, Suggest: append([]string{}, t.policy.Suggest(call)...),
	}
	for _, rule := range result.Rules {
		j.Rules = append(j.Rules, newPermissionRuleJSON(rule))
	}
	return j
}

var permissionWords = map[permission.Decision]ui.Span{
	permission.Allow: ui.Green("allowed"), permission.Ask: ui.Yellow("asks"),
	permission.Deny: ui.Red("denied"), permission.Unknown: ui.Cyan("unknown"),
}

const decisionMargin = "  "

// printDecision ends the output for a pending call. hooks is nil if none were run,
// and caveat is a sentence on the hooks that could still change the decision.
func (a *app) printDecision(t *simulation, hooks *hook.Outcome, caveat string) {
	call, ok := permission.CallOf(t.occurrence, hooks)
	if !ok {
		return
	}
	result := t.policy.Decide(call)
	word := permissionWords[result.Decision]
	if result.Unsure {
		word.Text = "probably " + word.Text
	}
	a.out.Printf("\n%s %s\n", ui.Bold("Permission:"), word)
	a.out.Wrap(decisionMargin, strings.ToUpper(result.Why[:1])+result.Why[1:]+".")
	for _, rule := range result.Rules {
		a.out.Printf("%s%s  %s\n", decisionMargin, ui.Truncate(rule.Text, a.out.Width/2), ui.Dim(a.ruleOrigin(rule)))
	}
	if result.Cause == permission.ByHook {
		for _, r := range hooks.Results {
			if r.Decision == hooks.Decision {
				a.out.Printf("%s%s  %s\n", decisionMargin, r.Hook.ID, ui.Dim(a.hookOrigin(r.Hook)))
			}
		}
	}
	if result.Decision == permission.Ask {
		a.printRemedy(t.policy.Suggest(call), result)
	}
	if caveat != "" {
		a.out.Wrap(decisionMargin, ui.Dim(caveat))
	}
}

// printRemedy says what would make a call run without a prompt.
func (a *app) printRemedy(rules []string, result permission.Result) {
	switch {
	case len(rules) > 0:
		// The local file works without trust, and widens nothing for teammates.
		a.out.Println(decisionMargin + "To allow it:")
		for _, rule := range rules {
			a.out.Printf("%s  %s\n", decisionMargin, ui.Cyan("hookpkg config add --scope local permissions.allow "+shell.Quote(rule)))
		}
	case result.Cause == permission.ByDefault:
		a.out.Wrap(decisionMargin, "No allow rule can allow it, short of one for every call of the tool.")
	case result.Cause != permission.ByIgnored:
		a.out.Wrap(decisionMargin, "No allow rule can change that.")
	}
}

// hookCaveat says how the hooks' answers bear on the permission decision, where that is not obvious.
func hookCaveat(out *hook.Outcome) string {
	switch {
	case out.Decision == hook.Defer:
		return "A hook defers the call, so this applies only once it is resumed."
	case out.Decision != hook.Deny && slices.ContainsFunc(out.Results, func(r *hook.Result) bool { return r.Fires && !r.Ran }):
		return "A hook that was not run could change this."
	case out.UpdatedInput != nil:
		return "The rules see the input as the hook rewrote it."
	}
	return ""
}

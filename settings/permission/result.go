package permission

import "fmt"

// A Decision is what happens to a call. The first three also name the lists of rules.
type Decision string

// The decisions.
const (
	Allow   Decision = "allow"   // the call runs with no prompt
	Ask     Decision = "ask"     // the user, or a PermissionRequest hook, is asked
	Deny    Decision = "deny"    // the call is refused with no prompt
	Unknown Decision = "unknown" // auto mode's safety check decides
)

// A Cause is the kind of thing that decided.
type Cause string

// The causes.
const (
	ByRule      Cause = "rule"
	ByHook      Cause = "hook"
	ByMode      Cause = "mode"
	ByProtected Cause = "protected" // a protected path, or a dangerous removal
	ByIgnored   Cause = "ignored"   // an allow rule matches, but trust or managed policy sets it aside
	ByDefault   Cause = "default"   // what the tool does when no rule applies
)

// A Result is the decision on one call, with its reason.
type Result struct {
	Decision Decision
	Cause    Cause
	Why      string  // a clause, such as `the deny rule Bash(curl *) matches "curl x"`
	Mode     Mode    // the mode in which the call was judged
	Rules    []*Rule // the rules that Why speaks of
	// Unsure says that hookpkg does not know how Claude Code treats the call.
	// The decision is then Ask.
	Unsure bool

	// wanted holds the allow rules that would remove the obstacle that Why names.
	wanted []string
}

func decided(decision Decision, cause Cause, format string, args ...any) *Result {
	return &Result{Decision: decision, Cause: cause, Why: fmt.Sprintf(format, args...)}
}

// matched returns the result of a rule that matches a part of a call, or nil if there is no rule.
func matched(rule *Rule, part string) *Result {
	if rule == nil {
		return nil
	}
	return decided(rule.List, ByRule, "%s matches %s", rule, part).about(rule)
}

// asks returns the result for a call that nothing allows.
func asks(format string, args ...any) *Result { return decided(Ask, ByDefault, format, args...) }

// probablyAsks returns the result for a call that hookpkg cannot judge.
func probablyAsks(format string, args ...any) *Result {
	result := asks(format, args...)
	result.Unsure = true
	return result
}

// about notes the rule that the reason speaks of.
func (r *Result) about(rule *Rule) *Result {
	r.Rules = []*Rule{rule}
	return r
}

// unless notes the allow rules that would remove the obstacle.
func (r *Result) unless(rules ...string) *Result {
	r.wanted = rules
	return r
}

// quote sets a part of a call apart in a sentence.
func quote(text string) string {
	const most = 120
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return fmt.Sprintf("%q", text)
}

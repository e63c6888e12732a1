package permission

import (
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/schema"
)

// A State says whether a rule makes a difference.
type State string

// The states.
const (
	Active     State = "active"
	Redundant  State = "redundant"  // another rule of its list covers it
	Overridden State = "overridden" // a rule of a stricter list covers it
	Dead       State = "dead"       // it can match nothing
	Ignored    State = "ignored"    // Claude Code does not apply it
)

// A Verdict is the state of one rule.
type Verdict struct {
	*Rule
	State  State
	Reason string // empty for an active rule without a flaw
	By     *Rule  // the rule that covers it, if any
	Flaw   *Flaw  // set for a dead rule, and for one that probably misses what it is meant for
}

// stricter holds the lists that are consulted before each list.
var stricter = map[Decision][]Decision{Ask: {Deny}, Allow: {Deny, Ask}}

// Review returns a verdict for each of the policy's rules, in their order.
// Of rules that cover each other, the first is the active one.
func (p *Policy) Review() []Verdict {
	verdicts, finder := make([]Verdict, len(p.Rules)), newFlawFinder(p.config)
	covered := p.findCovered(func(_, _ *Rule) bool { return true })
	for i, r := range p.Rules {
		v := Verdict{Rule: r, State: Active, Flaw: finder.find(r)}
		if r.Ignored != "" {
			v.State, v.Reason = Ignored, r.Ignored
		} else if v.Flaw != nil && v.Flaw.Dead {
			v.State, v.Reason = Dead, v.Flaw.Problem
		} else if v.By = p.Covering(r, stricter[r.List]...); v.By != nil {
			v.State, v.Reason = Overridden, v.By.String()+" covers it"
		} else if v.By = covered[r]; v.By != nil {
			v.State, v.Reason = Redundant, whyRedundant(r, v.By)
		} else if deny := p.Undercut(r); deny != nil {
			v.Reason = fmt.Sprintf("Claude Code asks about %s although %s matches it", quote(spelledOut(r.Content)), deny)
		} else if v.Flaw != nil {
			v.Reason = v.Flaw.Problem
		}
		verdicts[i] = v
	}
	return verdicts
}

func whyRedundant(r, by *Rule) string {
	if r.Text == by.Text {
		return "it is a duplicate"
	}
	return by.Text + " covers it"
}

// findCovered maps each rule that another of its list makes needless to one that stays.
func (p *Policy) findCovered(mayReplace func(by, r *Rule) bool) map[*Rule]*Rule {
	covered := map[*Rule]*Rule{}
	for _, r := range slices.Backward(p.Rules) {
		stays := func(by *Rule) bool { return covered[by] == nil && mayReplace(by, r) }
		if by := p.covering(r, []Decision{r.List}, stays); by != nil && r.Ignored == "" {
			covered[r] = by
		}
	}
	for r := range covered {
		for covered[covered[r]] != nil {
			covered[r] = covered[covered[r]]
		}
	}
	return covered
}

// SetAsideInAutoMode reports whether the rule is too broad to count where a model judges calls.
func (r *Rule) SetAsideInAutoMode() bool {
	return r.List == Allow && r.Tool == "Bash" && isBroad(r.Content)
}

// Lost returns the rules that are written in a layer and that Claude Code does not
// load, because they are malformed or because it ignores their file.
func (p *Policy) Lost() (lost []Verdict) {
	for _, layer := range p.config.Layers {
		faults := map[*schema.Node]*schema.Fault{}
		for _, fault := range layer.Faults {
			faults[fault.Lost] = fault
		}
		for _, r := range WrittenRules(layer) {
			if fault := layer.Dropped(); fault != nil {
				lost = append(lost, Verdict{Rule: r, State: Ignored, Reason: "Claude Code ignores the file: " + fault.Message})
			} else if fault := faults[r.Node]; fault != nil {
				lost = append(lost, Verdict{Rule: r, State: Dead, Reason: fault.Message})
			}
		}
	}
	return lost
}

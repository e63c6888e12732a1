package permission

import "slices"

// Suggest returns the narrowest allow rules under which a call that asks would
// run with no prompt, or nil if no rule short of a whole tool does that. The
// rules mean the same in any settings file of the project or the user.
func (p *Policy) Suggest(call Call) []string {
	const most = 8
	var texts []string
	trial := p
	for range most {
		result := trial.Decide(call)
		if result.Decision == Allow {
			return texts
		}
		if len(result.wanted) == 0 || slices.Contains(texts, result.wanted[0]) {
			return nil
		}
		rules := slices.Clone(trial.Rules)
		for _, text := range result.wanted {
			texts, rules = append(texts, text), append(rules, ParseRule(Allow, text))
		}
		trial = trial.WithRules(rules)
	}
	return nil
}

package permission

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/secret"
)

// A Proposal is an allow rule that would have saved the user some prompts.
type Proposal struct {
	Rule  string
	Calls []int // the indexes of the approved calls that need it
}

// Propose groups calls that the user approved, and that would still ask, into narrow allow
// rules, the most useful first. No rule grants arbitrary commands, holds a credential,
// or covers any part of a call that the user rejected.
func (p *Policy) Propose(approved, rejected []Call) []Proposal {
	needs := map[string][]int{} // by exact rule
	for i, call := range approved {
		for _, text := range p.Suggest(call) {
			needs[text] = append(needs[text], i)
		}
	}
	groups := map[string][]string{} // the exact rules, by a wider one
	for _, text := range slices.Sorted(maps.Keys(needs)) {
		wider := widen(ParseRule(Allow, text))
		groups[wider] = append(groups[wider], text)
	}
	isSafe := p.safetyTest(rejected)
	var proposals []Proposal
	for wider, members := range groups {
		if len(members) > 1 && wider != "" && isSafe(wider) {
			var calls []int
			for _, text := range members {
				calls = append(calls, needs[text]...)
			}
			slices.Sort(calls)
			proposals = append(proposals, Proposal{wider, slices.Compact(calls)})
			continue
		}
		for _, text := range members {
			if isSafe(text) {
				proposals = append(proposals, Proposal{text, needs[text]})
			}
		}
	}
	slices.SortFunc(proposals, func(a, b Proposal) int { return cmp.Or(len(b.Calls)-len(a.Calls), strings.Compare(a.Rule, b.Rule)) })
	return proposals
}

// safetyTest returns a function that reports whether a rule may be proposed.
func (p *Policy) safetyTest(rejected []Call) func(text string) bool {
	return func(text string) bool {
		rule := ParseRule(Allow, text)
		if rule.GrantsAnyCommand() || rule.SetAsideInAutoMode() || secret.Mask("", text) != text || rule.Tool == "Bash" && endsOpenly(rule.Content) {
			return false
		}
		// As a deny rule it sees every command of a line, behind any wrapper.
		alone := p.WithRules([]*Rule{ParseRule(Deny, text)})
		return !slices.ContainsFunc(rejected, func(call Call) bool {
			call.Mode = Default
			return alone.Decide(call).Decision == Deny
		})
	}
}

const (
	// A script's or a tool's name follows these.
	scriptRunners = "npm run,pnpm run,yarn run,bun run,uv run,poetry run,python -m,python3 -m,bundle exec,gh pr,gh issue,gh run"
	// Other arguments of these programs and subcommands could run or destroy anything.
	unboundedPrograms = "rm rmdir mv cp dd chmod chown kill pkill curl wget scp rsync find awk sed tee eval make"
	unboundedActions  = `run exec x dlx eval shell install i add create config alias rebase bisect submodule filter-branch
		push reset clean checkout restore delete destroy apply rm publish api`
)

var plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][\w:-]*$`) })

// widen returns the rule for other calls of the same subcommand or in the same folder, or "".
func widen(r *Rule) string {
	if isPathTool(r.Tool) {
		if dir := path.Dir(r.Content); strings.HasPrefix(r.Content, "./") && dir != "." {
			return r.with("./" + dir + "/**")
		}
		return ""
	}
	fields, n := strings.Fields(r.Content), 2
	if r.Tool != "Bash" || len(fields) < n || strings.ContainsAny(r.Content, "$`;&|") {
		return ""
	}
	if slices.Contains(strings.Split(scriptRunners, ","), fields[0]+" "+fields[1]) {
		n++
	} else if listed(commandRunners, fields[0]) && !listed("npx bunx uvx", fields[0]) || listed(runsAnything, fields[0]) {
		return ""
	}
	if len(fields) < n || !plainWord().MatchString(fields[0]) || !plainWord().MatchString(fields[n-1]) {
		return ""
	}
	if last := fields[n-1]; listed(unboundedPrograms, fields[0]) || listed(unboundedActions, last) || listed(commandRunners, last) {
		return ""
	}
	return r.with(strings.Join(fields[:n], " ") + " *")
}

// endsOpenly reports whether a wildcard follows a command that could run or destroy anything.
func endsOpenly(content string) bool {
	stem, open := strings.CutSuffix(content, " *")
	return open && widen(ParseRule(Allow, ruleText("Bash", stem))) == ""
}

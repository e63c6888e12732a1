package permission

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// A nameJudge judges the calls whose rules name a host, an agent or a skill, or nothing at all.
type nameJudge struct {
	*Policy
	call Call
}

func (j nameJudge) protected() *Result {
	if slices.Contains(promptingTools, j.call.Tool) {
		return decided(Ask, ByProtected, "%s always puts its question to the user", j.call.Tool)
	}
	if !listed("WebFetch Agent Skill", j.call.Tool) {
		anyContent := func(string) bool { return true }
		if rule := cmp.Or(j.findContent(Deny, j.call.Tool, anyContent), j.findContent(Ask, j.call.Tool, anyContent)); rule != nil {
			return probablyAsks("hookpkg cannot tell whether %s matches the call", rule).about(rule)
		}
	}
	return nil
}

func (j nameJudge) restricted(list Decision) *Result {
	if list == Ask && j.call.Tool != "WebFetch" {
		return nil // agent-ask, skill-rules
	}
	return j.byContent(list)
}

func (j nameJudge) byContent(list Decision) *Result {
	name := j.name()
	matches := func(content string) bool { return content == name }
	switch j.call.Tool {
	case "WebFetch":
		matches = func(content string) bool { return matchDomain(content, name) }
	case "Skill":
		matches = func(content string) bool { return matchSkill(content, name) }
	case "Agent":
	default:
		return nil
	}
	return matched(j.findContent(list, j.call.Tool, matches), quote(name))
}

// name returns the host, the type of agent or the skill that the call names.
func (j nameJudge) name() string {
	subject := j.call.subject()
	switch j.call.Tool {
	case "WebFetch":
		address, err := url.Parse(subject)
		if err != nil {
			return ""
		}
		return normalHost(address.Hostname())
	case "Agent":
		return cmp.Or(subject, "general-purpose")
	}
	return strings.TrimPrefix(strings.TrimSpace(subject), "/")
}

func (j nameJudge) own() *Result {
	tool := j.call.Tool
	if slices.Contains(freeTools, tool) {
		return decided(Allow, ByDefault, "%s needs no rule", tool)
	}
	if result := j.byContent(Allow); result != nil {
		return result
	}
	switch {
	case tool == "Skill":
		return j.skill(j.name())
	case tool == "WebFetch":
		result := asks("no allow rule matches the host %s", quote(j.name())).unless(ruleText(tool, "domain:"+j.name()))
		if result.Unsure = mayBeDocumentation(j.name()); result.Unsure {
			result.Why += ", but Claude Code allows some documentation sites by itself"
		}
		return result
	case tool == "WebSearch", strings.HasPrefix(tool, mcpPrefix):
		return asks("no allow rule names %s", tool).unless(tool)
	}
	return probablyAsks("no allow rule names %s, and hookpkg does not know whether it needs one", tool).unless(tool)
}

// mayBeDocumentation reports whether a host looks like one that Claude Code fetches
// without a rule. Its list of those is not recorded.
func mayBeDocumentation(host string) bool {
	labels := strings.Split(host, ".")
	looksLike := listed("docs doc developer learn", labels[0]) || listed("dev io org", labels[len(labels)-1])
	return looksLike && !slices.Contains(labels, "example")
}

func normalHost(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

// matchDomain reports whether the content of a WebFetch rule matches a host (webfetch-*).
func matchDomain(content, host string) bool {
	domain, ok := strings.CutPrefix(content, "domain:")
	if !ok || host == "" || domain == "*" {
		return ok && host != ""
	}
	want, labels := strings.Split(normalHost(domain), "."), strings.Split(host, ".")
	if want[0] == "*" && len(labels) > len(want) {
		labels = labels[len(labels)-len(want):] // a leading * stands for one label or more
	}
	return slices.EqualFunc(want, labels, pattern.Wildcard)
}

// matchSkill reports whether the content of a Skill rule matches a skill (skill-prefix).
func matchSkill(content, skill string) bool {
	content = strings.TrimPrefix(content, "/")
	for _, end := range []string{" *", ":*"} {
		if prefix, ok := strings.CutSuffix(content, end); ok {
			return strings.HasPrefix(skill, prefix)
		}
	}
	return content == skill
}

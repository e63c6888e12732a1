package audit

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/permission"
)

const matchesAll = "*"

// joinMatchers adds a hook's names, or its regular expression, to a sorted list.
func joinMatchers(terms []string, h *settings.Hook) []string {
	more := []string{h.Matcher}
	if event := schema.LookupEvent(h.Event); event != nil {
		switch m := hook.ParseMatcher(event, h.Matcher); {
		case m.Kind == hook.MatcherList:
			more = nil
			for _, name := range m.Names {
				if tool := schema.LookupTool(name); tool != nil && event.Tool {
					name = tool.Name
				}
				more = append(more, name)
			}
		case m.Kind != hook.MatcherRegexp || h.Matcher == ".*":
			more = []string{matchesAll}
		}
	}
	if terms = append(terms, more...); slices.Contains(terms, matchesAll) {
		return []string{matchesAll}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func showMatchers(terms []string) string {
	if terms[0] == matchesAll {
		return "everything"
	}
	return strings.Join(terms, "|")
}

// matchersCover reports whether a hook's matchers surely match all that another's do.
func matchersCover(wider, other *behaviour) bool {
	event := schema.LookupEvent(other.Hook.Event)
	return event != nil && !slices.ContainsFunc(other.matchers, func(term string) bool {
		return !slices.ContainsFunc(wider.matchers, func(by string) bool {
			if by == matchesAll || by == term {
				return true
			}
			if term != matchesAll && hook.ParseMatcher(event, term).Kind == hook.MatcherList {
				return hook.ParseMatcher(event, by).Match(term)
			}
			// Of regular expressions, only added alternatives can be told to be wider.
			alternatives := strings.Split(by, "|")
			return !strings.ContainsAny(by, `([\`) && !slices.ContainsFunc(strings.Split(term, "|"), func(a string) bool { return !slices.Contains(alternatives, a) })
		})
	})
}

// hookFields returns those of a hook's details that Claude Code acts on.
func hookFields(item *Item) []string {
	return slices.DeleteFunc(slices.Clone(item.Details), func(detail string) bool {
		key, _, _ := strings.Cut(detail, ": ")
		return key == "statusMessage" || !slices.Contains(item.Hook.Type.Fields(), key) && !strings.HasPrefix(key, "option ")
	})
}

func bundleOf(h *settings.Hook) string {
	if h.Bundle == nil {
		return ""
	}
	return h.Bundle.Name
}

var listsByKind = map[Kind]permission.Decision{AllowRule: permission.Allow, AskRule: permission.Ask, DenyRule: permission.Deny}

// policiesOf gathers the permission rules of each scope.
func policiesOf(behaviours []*behaviour) map[string]*permission.Policy {
	rules := map[string][]*permission.Rule{}
	for _, b := range behaviours {
		if list := listsByKind[b.Kind]; list != "" {
			rules[b.Scope] = append(rules[b.Scope], permission.ParseRule(list, b.Text))
		}
	}
	policies := map[string]*permission.Policy{}
	for scope, list := range rules {
		policies[scope] = permission.Of(list)
	}
	return policies
}

// covering returns a rule on this side that does at least what a rule of the other side does, or nil.
func (s *side) covering(b *behaviour) *permission.Rule {
	list, policy := listsByKind[b.Kind], s.rules[b.Scope]
	if list == "" || policy == nil {
		return nil
	}
	rule := permission.ParseRule(list, b.Text)
	if list == permission.Ask {
		return policy.Covering(rule, permission.Ask, permission.Deny)
	}
	return policy.Covering(rule, list)
}

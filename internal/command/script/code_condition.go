package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
)

// matches reports whether a condition judges the input: by a pattern, by a function
// of the module, or by a result of one. A check of the input's shape does not count.
func (m *module) matches(condition tokentree.Tokens, in *scope) bool {
	condition = withoutCount(condition)
	if isFlag(condition, "blocked", "should_block", "shouldblock", "denied", "dangerous", "forbidden") {
		return true
	}
	if len(condition) == 0 || condition.Has("!=", "!==", "None", "null", "undefined", "len", "length", "isinstance", "typeof", "tool_name", "returncode", "status") {
		return false
	}
	if condition[0].Is("not", "!") && isFlag(condition[1:], "ok", "valid", "safe", "allowed") {
		return m.operandSource(condition, in).relation == derived
	}
	negated, predicates := condition.Has("not", "!"), condition.Has(m.matchers...)
	for run, i := range condition.Places() {
		if text, literal := run[i].Literal(); literal && (text == "" || negated && run.At(i+1).Is("not", "in")) {
			return false
		}
		predicates = predicates || run[i].Kind == tokentree.Name && m.callee(run[i].Text) != nil
	}
	from := m.operandSource(condition, in)
	return predicates && from.fromInput() || !negated && from.relation == derived && condition[0].Kind == tokentree.Name && len(condition) == 1
}

// withoutCount returns x for a condition which asks whether x has any items, and any other as it is.
func withoutCount(condition tokentree.Tokens) tokentree.Tokens {
	if len(condition) == 1 && condition[0].Opens("(") {
		condition = condition[0].Items
	}
	count := condition
	if n := len(count); count.At(n-2).Is(">", "!=", "!==") && count[n-1].Text == "0" {
		count = count[:n-2]
	}
	switch {
	case len(count) == 2 && count[0].Is("len"):
		return count[1].Items
	case len(count) == 3 && count[2].Is("length"):
		return count[:1]
	}
	return condition
}

// isFlag reports whether a condition is a name, such as result.blocked or is_safe, that ends in one of some words.
func isFlag(condition tokentree.Tokens, words ...string) bool {
	name, next := condition.Dotted(0)
	return next == len(condition) && slices.ContainsFunc(words, func(word string) bool {
		start := len(name) - len(word)
		if start < 0 || !strings.EqualFold(name[start:], word) {
			return false
		}
		return start == 0 || name[start-1] == '_' || name[start-1] == '.' || name[start] != word[0]
	})
}

// handlesInput reports whether a statement works on the input, or calls a function of the module, which may.
func (m *module) handlesInput(statement tokentree.Tokens, in *scope) bool {
	for run, i := range statement.Places() {
		if name, _ := run.Dotted(i); m.callee(name) != nil {
			return true
		}
	}
	return len(statement) > 0 && m.operandSource(statement, in).fromInput()
}

package script

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
)

// readComparisons notes the tests of input fields against literal text.
func (m *module) readComparisons(s *Script, main []tokentree.Statement, top *scope) {
	for _, l := range m.lines {
		for run, i := range l.tokens.Places() {
			if run[i].Kind == tokentree.Name {
				found, _ := m.comparisonAt(run, i, l.in)
				s.Comparisons = append(s.Comparisons, found...)
			}
		}
	}
	m.readGates(s, main, top)
	if f := m.functions["main"]; f != nil {
		m.readGates(s, f.Body, m.scopes[f])
	}
}

// comparisonAt returns what the field that starts at token i is compared with, and the place after that.
func (m *module) comparisonAt(run tokentree.Tokens, i int, in *scope) (found []Comparison, end int) {
	from, end := m.head(run, i, in)
	from, end = m.members(from, run, end)
	if from.relation != field || len(from.path) == 0 {
		return nil, end
	}
	var values tokentree.Tokens
	negated := run.At(end).Is("!=", "!==", "not")
	if run.At(end).Is("not") {
		end++
	}
	switch operator := run.At(end); {
	case operator.Is("==", "===", "!=", "!==") && !run.At(end+2).Is("+", ".", "%"):
		values, end = tokentree.Tokens{run.At(end + 1)}, end+2
	case operator.Is("in") && m.syntax == tokentree.Python && run.At(end+1).Kind == tokentree.Group:
		values, end = run.At(end+1).Items, end+2
	case operator.Is(".", "?.") && run.At(end+1).Is("startswith", "startsWith"):
		values, end = run.At(end+2).Items, end+3
	}
	for _, value := range values.Split(",") {
		text, literal := value[0].Literal()
		if !literal || len(value) > 1 {
			return nil, end
		}
		if text != "" {
			found = append(found, Comparison{Span: Span{value[0].Start, value[0].End}, Path: from.path, Text: text, negated: negated})
		}
	}
	return found, end
}

// readGates notes the statements of a block that only end the script unless a field has one of some values.
func (m *module) readGates(s *Script, block []tokentree.Statement, in *scope) {
	for _, statement := range block {
		condition := withoutCount(statement.Head)
		if statement.Role != tokentree.If || len(statement.Body) != 1 || len(condition) == 0 {
			continue
		}
		found, end := m.comparisonAt(condition, 0, in)
		if len(found) == 0 || end != len(condition) || !found[0].negated {
			continue
		}
		if slices.ContainsFunc(m.block(statement.Body, in), func(s step) bool { q, exits := s.(exitStep); return exits && q.code == 0 }) {
			s.Gates = append(s.Gates, found)
		}
	}
}

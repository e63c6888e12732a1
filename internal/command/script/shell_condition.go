package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// isAbsence reports whether a word is what jq prints for a field that is not there.
func isAbsence(word *syntax.Word) bool {
	text, literal := shell.Literal(word)
	return literal && (text == "" || text == "null")
}

// arm returns a body that runs on the outcome of a condition.
func (l *shellLowering) arm(body []step, condition *syntax.Stmt) arm {
	var matches, probes, needs, judged bool
	for node := range syntax.Preorder(condition) {
		switch node := node.(type) {
		case *syntax.BinaryTest:
			matches = matches || node.Op == syntax.TsReMatch || node.Op == syntax.TsMatch || node.Op == syntax.TsMatchShort ||
				node.Op == syntax.TsNoMatch && isGlob(node.Y)
		case *syntax.UnaryTest:
			matches = matches || node.Op == syntax.TsNempStr
			probes = probes || node.Op == syntax.TsEmpStr
		case *syntax.Stmt:
			call := l.calls[node]
			matches = matches || call != nil && call.Origin == shell.Function
			judged = judged || call != nil && l.predicates[call.Name()]
		case *syntax.Word:
			probes = probes || isAbsence(node)
		case *syntax.Lit:
			matches = matches || slices.Contains([]string{"grep", "egrep", "=", "==", "-n"}, node.Value)
			needs = needs || slices.Contains([]string{"command", "which", "type", "hash", "cd"}, node.Value)
			probes = probes || needs || node.Value == "-z"
		case *syntax.SglQuoted:
			matches = matches || strings.Contains(node.Value, "test(") || strings.Contains(node.Value, "contains(")
		}
	}
	onInput := judged || l.usesInput(condition)
	return arm{body: body, recovery: probes && !matches, routine: !needs && !onInput, matched: matches && !probes && onInput}
}

// onlyTests reports whether a statement is run for its status alone.
func (l *shellLowering) onlyTests(stmt *syntax.Stmt) bool {
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		return cmd.Op == syntax.Pipe && l.onlyTests(cmd.Y)
	}
	call := l.calls[stmt]
	if call == nil {
		_, tests := stmt.Cmd.(*syntax.TestClause)
		return tests
	}
	switch call.Name() {
	case "grep", "egrep":
		return stmt.Negated || hasOption(call, "q", "--quiet")
	case "jq":
		return hasOption(call, "e", "--exit-status") && len(parseJQ(call.Args).objects()) == 0
	}
	return call.Name() == "[" || call.Name() == "test"
}

// isPredicate reports whether a function's status says if the input matches.
func (l *shellLowering) isPredicate(f *syntax.FuncDecl) bool {
	body, ok := f.Body.Cmd.(*syntax.Block)
	if !ok || len(body.Stmts) == 0 {
		return false
	}
	last := body.Stmts[len(body.Stmts)-1]
	return l.onlyTests(last) && l.arm(nil, last).matched
}

// testsForText reports whether a condition holds where a value is not empty.
func testsForText(condition *syntax.Stmt) bool {
	switch cmd := condition.Cmd.(type) {
	case *syntax.CallExpr:
		return len(cmd.Args) > 1 && cmd.Args[1].Lit() == "-n"
	case *syntax.TestClause:
		test, ok := cmd.X.(*syntax.UnaryTest)
		return ok && test.Op == syntax.TsNempStr
	}
	return false
}

func isGlob(operand syntax.TestExpr) bool {
	word, ok := operand.(*syntax.Word)
	return ok && strings.Contains(shell.Expand(word, nil).Value, "*")
}

package script

import (
	"maps"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// exit returns the step of an exit. In a subshell it ends the script only where the status is passed on.
func (l *shellLowering) exit(call *shell.Call, span Span) exitStep {
	q := exitStep{Span: span, code: Unknown, returns: call.Name() == "return"}
	if len(call.Args) == 1 {
		q.code = statusIn(call.Args[0].Value)
	}
	if p := operandOf(call.Stmt); p != nil {
		q.param, _ = strconv.Atoi(p.Param.Value)
		if q.param > 0 && p.Exp != nil && p.Exp.Word != nil {
			q.code = statusIn(p.Exp.Word.Lit())
		}
	}
	if l.subshells == 0 || q.returns || call.Status == shell.Returned {
		return q
	}
	if call.Status == shell.Dropped && q.code == Blocks {
		l.script.Confined = append(l.script.Confined, span)
	}
	q.returns = true
	return q
}

// operandOf returns the variable that is the one argument of a simple command, or nil.
func operandOf(stmt *syntax.Stmt) *syntax.ParamExp {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) != 2 {
		return nil
	}
	if p, ok := onlyPart(call.Args[1]).(*syntax.ParamExp); ok && p.Param != nil {
		return p
	}
	return nil
}

// statusVariables returns the variables that are read in one place only, by exit.
func (l *shellLowering) statusVariables(file *syntax.File) map[string]bool {
	exits, reads := map[string]bool{}, map[string]int{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			if p, call := operandOf(node), l.calls[node]; p != nil && call != nil && call.Name() == "exit" {
				exits[p.Param.Value] = true
			}
		case *syntax.ParamExp:
			if node.Param != nil {
				reads[node.Param.Value]++
			}
		}
	}
	maps.DeleteFunc(exits, func(name string, _ bool) bool { return reads[name] > 1 })
	return exits
}

// statusSteps returns the steps of assignments that choose the exit status.
func (l *shellLowering) statusSteps(cmd *syntax.CallExpr) (steps []step) {
	for _, a := range cmd.Assigns {
		if len(cmd.Args) == 0 && a.Name != nil && a.Value != nil && l.statuses[a.Name.Value] && l.subshells == 0 {
			steps = append(steps, statusStep{spanOf(a), statusIn(a.Value.Lit())})
		}
	}
	return steps
}

func statusesIn(args []shell.Word) []int {
	codes := make([]int, len(args))
	for i, arg := range args {
		codes[i] = statusIn(arg.Value)
	}
	return codes
}

// statusIn returns the exit status that text spells out, or Unknown.
func statusIn(text string) int {
	code, err := strconv.Atoi(text)
	if err != nil {
		return Unknown
	}
	return code & 0xff
}

// main returns the steps of the top level, where the script ends with the status of its last command.
func (l *shellLowering) main(stmts []*syntax.Stmt) []step {
	var rest []step
	if n := len(stmts); n > 1 && l.passesStatus(stmts[n-1]) {
		stmts, rest = stmts[:n-1], l.stmt(stmts[n-1])
	}
	l.noteLast(stmts)
	steps := l.list(stmts)
	if last, ok := lastOf(steps).(callStep); ok {
		last.status = true
		steps[len(steps)-1] = last
	}
	return append(steps, rest...)
}

// noteLast notes the statements whose status is that of a list.
func (l *shellLowering) noteLast(stmts []*syntax.Stmt) {
	if len(stmts) == 0 {
		return
	}
	stmt := stmts[len(stmts)-1]
	if l.last[stmt] = true; stmt.Negated {
		return
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		l.noteLast(cmd.Stmts)
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
			l.noteLast([]*syntax.Stmt{cmd.Y})
		}
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			l.noteLast(cmd.Then)
		}
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			l.noteLast(item.Stmts)
		}
	}
}

// aborts reports whether set -e makes a statement's failure the script's.
func (l *shellLowering) aborts(stmt *syntax.Stmt) bool {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe && !stmt.Negated {
		stmt = pipe.Y
	}
	call := l.calls[stmt]
	exempt := stmt.Negated || l.subshells > 0 || l.conditions > 0
	return l.script.Strict && !exempt && call != nil && call.Status == shell.Returned && !l.inFunction(call.Program.Start)
}

// ending returns the exit 1 that false or a test of the input stands for, where its status is the script's.
func (l *shellLowering) ending(stmt *syntax.Stmt) []step {
	if !l.last[stmt] && !l.aborts(stmt) {
		return nil
	}
	fails := exitStep{Span: spanOf(stmt.Cmd), code: 1}
	if call := l.calls[stmt]; call != nil && call.Name() == "false" && !stmt.Negated {
		return []step{fails}
	}
	if !l.onlyTests(stmt) || testsForText(stmt) {
		return nil
	}
	if a := l.arm([]step{fails}, stmt); a.matched {
		return []step{branchStep{arms: []arm{a}}}
	}
	return nil
}

// passesStatus reports whether a statement exits with the status of the one before.
func (l *shellLowering) passesStatus(stmt *syntax.Stmt) bool {
	call, p := l.calls[stmt], operandOf(stmt)
	return call != nil && call.Name() == "exit" && (len(call.Args) == 0 || p != nil && p.Param.Value == "?")
}

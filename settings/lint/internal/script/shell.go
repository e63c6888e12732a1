package script

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/tokentree"
)

// A shellLowering turns shell source into steps.
type shellLowering struct {
	script  *Script
	program program
	calls   map[*syntax.Stmt]*shell.Call // the innermost, where there are wrappers

	subshells int // how many enclose the statement that is being lowered

	bodies []Span // of the functions
	piped  []Span // of those that are called with another standard input

	inputs  map[string]binding
	tainted map[string]bool // variables made from the input
	tested  map[string]bool // variables tested for being empty
	prints  map[*shell.Call][]string
	objects map[string][]Value // by the variable that holds them
	gets    map[*syntax.Stmt]bool
}

func spanOf(node syntax.Node) Span { return Span{shell.Start(node), shell.End(node)} }

func lowerShell(s *Script, file *syntax.File, vars shell.Vars) (program, bool) {
	l := shellLowering{
		script: s, program: program{functions: map[string][]step{}},
		calls: map[*syntax.Stmt]*shell.Call{}, inputs: map[string]binding{}, tainted: map[string]bool{},
		tested: map[string]bool{}, prints: map[*shell.Call][]string{}, gets: map[*syntax.Stmt]bool{},
		objects: map[string][]Value{},
	}
	const mostCalls = 5000
	calls := shell.Scan(file, vars)
	if len(calls) > mostCalls {
		return program{}, false
	}
	redirected := map[string]bool{}
	for _, call := range calls {
		l.calls[call.Stmt] = call
		redirected[call.Program.Value] = redirected[call.Program.Value] || call.Redirected
		s.Includes = s.Includes || call.Origin == shell.Builtin && slices.Contains([]string{".", "source", "eval"}, call.Name())
	}
	for _, stmt := range file.Stmts {
		if f, ok := stmt.Cmd.(*syntax.FuncDecl); ok && f.Name != nil && redirected[f.Name.Value] {
			l.piped = append(l.piped, spanOf(f))
		}
	}
	for node := range syntax.Preorder(file) {
		if f, ok := node.(*syntax.FuncDecl); ok {
			l.bodies = append(l.bodies, spanOf(f))
		}
	}
	l.bindings(file)
	s.Bashisms = bashisms(file)
	l.program.main = l.list(file.Stmts)
	if n := len(l.program.main); n > 0 {
		if last, ok := l.program.main[n-1].(invoke); ok {
			last.status = true
			l.program.main[n-1] = last
		}
	}
	for _, call := range calls {
		if call.Origin != shell.Builtin || call.Language != "" {
			s.Runs = append(s.Runs, Run{Call: call, GetsInput: l.gets[call.Stmt]})
		}
		call.Stmt = nil // or every script's tree would stay in memory
	}
	return l.program, true
}

func (l *shellLowering) inFunction(offset int) bool {
	return slices.ContainsFunc(l.bodies, func(s Span) bool { return s.Start <= offset && offset < s.End })
}

func (l *shellLowering) list(stmts []*syntax.Stmt) (steps []step) {
	for _, stmt := range stmts {
		steps = append(steps, l.stmt(stmt)...)
	}
	return steps
}

func (l *shellLowering) stmt(stmt *syntax.Stmt) []step {
	if stmt.Background {
		return nil
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
		return nil
	case *syntax.CallExpr:
		return append(l.substitutions(cmd), l.call(stmt)...)
	case *syntax.Block:
		return l.list(cmd.Stmts)
	case *syntax.Subshell:
		return l.subshell(cmd.Stmts...)
	case *syntax.BinaryCmd:
		return l.binary(cmd)
	case *syntax.IfClause:
		return l.ifClause(cmd)
	case *syntax.CaseClause:
		return append(l.substitutions(cmd.Word), l.caseClause(cmd))
	case *syntax.WhileClause:
		return append(l.list(cmd.Cond), branch{arms: []arm{{body: l.list(cmd.Do)}}})
	case *syntax.ForClause:
		return []step{branch{arms: []arm{{body: l.list(cmd.Do)}}}}
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			l.program.functions[cmd.Name.Value] = l.stmt(cmd.Body)
		}
		return nil
	}
	return l.substitutions(stmt.Cmd)
}

// substitutions returns what the commands inside a node's words do that is seen from outside them.
func (l *shellLowering) substitutions(node syntax.Node) (steps []step) {
	syntax.Walk(node, func(node syntax.Node) bool {
		sub, ok := node.(*syntax.CmdSubst)
		if !ok {
			return true
		}
		for _, s := range l.list(sub.Stmts) {
			steps = append(steps, seenOutside(s)...)
		}
		return false
	})
	return steps
}

func seenOutside(s step) (steps []step) {
	switch s := s.(type) {
	case consume, say:
		return []step{s}
	case invoke:
		for _, inner := range s.body {
			steps = append(steps, seenOutside(inner)...)
		}
	}
	return steps
}

func (l *shellLowering) subshell(stmts ...*syntax.Stmt) []step {
	l.subshells++
	defer func() { l.subshells-- }()
	return []step{invoke{body: l.list(stmts), stdout: shell.Stdout, stderr: shell.Stderr}}
}

// exit returns the step of an exit. In a subshell it ends the script only where the status is passed on.
func (l *shellLowering) exit(call *shell.Call, span Span) quit {
	q := quit{Span: span, code: exitCode(call.Args), returns: call.Name() == "return"}
	if l.subshells == 0 || q.returns || call.Status == shell.Returned {
		return q
	}
	if call.Status == shell.Dropped && q.code == Blocks {
		l.script.Confined = append(l.script.Confined, span)
	}
	q.returns = true
	return q
}

func (l *shellLowering) binary(cmd *syntax.BinaryCmd) []step {
	if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
		return append(l.subshell(cmd.X), l.subshell(cmd.Y)...)
	}
	left, right := l.stmt(cmd.X), l.stmt(cmd.Y)
	if cmd.Op == syntax.AndStmt && l.onlyPrints(cmd.X) {
		return append(left, right...)
	}
	// In a && echo x && exit 2, the exit belongs in the arm of the echo.
	if inner, ok := cmd.X.Cmd.(*syntax.BinaryCmd); ok && cmd.Op == syntax.AndStmt && inner.Op == syntax.AndStmt && l.onlyPrints(inner.Y) {
		if last, ok := left[len(left)-1].(branch); ok {
			last.arms[0].body = append(last.arms[0].body, right...)
			return left
		}
		return append(left, right...)
	}
	condition := cmd.X
	if inner, ok := condition.Cmd.(*syntax.BinaryCmd); ok && inner.Op != syntax.Pipe {
		condition = inner.Y // the last test of a chain says most
	}
	a := l.arm(right, condition)
	if cmd.Op == syntax.OrStmt && testsForText(condition) {
		a.matched, a.recovery = false, true
	}
	return append(left, branch{arms: []arm{a}})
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

// onlyPrints reports whether a statement is an echo or a printf, which do not fail.
func (l *shellLowering) onlyPrints(stmt *syntax.Stmt) bool {
	call := l.calls[stmt]
	return call != nil && (call.Name() == "echo" || call.Name() == "printf")
}

func (l *shellLowering) ifClause(clause *syntax.IfClause) []step {
	var b branch
	var last arm
	for c := clause; c != nil; c = c.Else {
		if len(c.Cond) > 0 {
			last = l.arm(nil, c.Cond[len(c.Cond)-1])
		} else {
			last.matched = false
		}
		last.body = l.list(c.Then)
		b.arms, b.complete = append(b.arms, last), len(c.Cond) == 0
	}
	return append(l.list(clause.Cond), b)
}

func (l *shellLowering) caseClause(clause *syntax.CaseClause) branch {
	var b branch
	matched := l.usesInput(clause.Word)
	for _, item := range clause.Items {
		anything := slices.ContainsFunc(item.Patterns, func(w *syntax.Word) bool { return w.Lit() == "*" })
		absent := slices.ContainsFunc(item.Patterns, isAbsence)
		b.arms = append(b.arms, arm{body: l.list(item.Stmts), matched: matched && !anything && !absent})
		b.complete = b.complete || anything
	}
	return b
}

// isAbsence reports whether a word is what jq prints for a field that is not there.
func isAbsence(word *syntax.Word) bool {
	text, literal := shell.Literal(word)
	return literal && (text == "" || text == "null")
}

// arm returns a body that runs on the outcome of a condition.
func (l *shellLowering) arm(body []step, condition *syntax.Stmt) arm {
	var matches, probes bool
	for node := range syntax.Preorder(condition) {
		switch node := node.(type) {
		case *syntax.BinaryTest:
			matches = matches || node.Op == syntax.TsReMatch || node.Op == syntax.TsMatch || node.Op == syntax.TsMatchShort
		case *syntax.UnaryTest:
			matches = matches || node.Op == syntax.TsNempStr
			probes = probes || node.Op == syntax.TsEmpStr
		case *syntax.Stmt:
			call := l.calls[node]
			matches = matches || call != nil && call.Origin == shell.Function
		case *syntax.Word:
			probes = probes || isAbsence(node)
		case *syntax.Lit:
			matches = matches || slices.Contains([]string{"grep", "egrep", "=", "==", "-n"}, node.Value)
			probes = probes || slices.Contains([]string{"-z", "command", "which", "type", "hash", "cd"}, node.Value)
		case *syntax.SglQuoted:
			matches = matches || strings.Contains(node.Value, "test(") || strings.Contains(node.Value, "contains(")
		}
	}
	return arm{body: body, recovery: probes && !matches, matched: matches && !probes && l.usesInput(condition)}
}

func (l *shellLowering) call(stmt *syntax.Stmt) (steps []step) {
	call := l.calls[stmt]
	if call == nil {
		return nil
	}
	span := spanOf(stmt.Cmd)
	if l.inherits(call) && drains(call) {
		steps = append(steps, consume{span})
	}
	switch name := call.Name(); {
	case call.Origin == shell.Function:
		return []step{invoke{name: name, text: joined(call.Args), stdout: call.Stdout, stderr: call.Stderr}}
	case name == "exit" || name == "return":
		return []step{l.exit(call, span)}
	case name == "echo" || name == "printf" || name == "cat" || name == "jq" || name == "tee":
		return append(steps, l.printed(call, span))
	case call.Script != nil || call.Code != nil || call.Origin == shell.Unknown || name == "trap":
		return []step{foreign{}}
	case l.script.Includes && call.Origin == shell.OnPath && strings.Contains(name, "_"):
		return []step{foreign{}} // probably a function of the included file
	case call.Stdout == shell.Stderr:
		return []step{say{Span: span, stream: shell.Stderr, text: tokentree.Gap}}
	}
	return steps
}

func exitCode(args []shell.Word) int {
	if len(args) == 1 {
		if code, err := strconv.Atoi(args[0].Value); err == nil {
			return code & 0xff
		}
	}
	return Unknown
}

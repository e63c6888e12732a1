package script

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// A shellLowering turns shell source into steps.
type shellLowering struct {
	script  *Script
	program program
	calls   map[*syntax.Stmt]*shell.Call // the innermost, where there are wrappers

	// How many of each enclose the statement that is being lowered.
	subshells  int
	conditions int // the left sides of && and ||

	bodies []Span // of the functions
	piped  []Span // of those that are called with another standard input

	inputs     map[string]binding
	tainted    map[string]bool // variables made from the input
	tested     map[string]bool // variables tested for being empty
	statuses   map[string]bool // variables that hold the exit status
	predicates map[string]bool // functions that end in a test of the input
	prints     map[*shell.Call][]string
	objects    map[string][]Value // by the variable that holds them
	gets       map[*syntax.Stmt]bool
	last       map[*syntax.Stmt]bool // those whose status is the script's
}

func spanOf(node syntax.Node) Span { return Span{shell.Start(node), shell.End(node)} }

func lowerShell(s *Script, src string, vars shell.Vars) (program, error) {
	if len(src) > MaxSize {
		return program{}, cmp.Or(shell.Check(src), ErrTooLarge)
	}
	file, err := shell.Parse(src, shell.Bash)
	if err != nil {
		return program{}, err
	}
	l := shellLowering{
		script: s, program: program{functions: map[string][]step{}},
		calls: map[*syntax.Stmt]*shell.Call{}, inputs: map[string]binding{}, tainted: map[string]bool{},
		tested: map[string]bool{}, prints: map[*shell.Call][]string{}, gets: map[*syntax.Stmt]bool{},
		objects: map[string][]Value{}, last: map[*syntax.Stmt]bool{}, predicates: map[string]bool{},
	}
	const mostCalls = 5000
	calls := shell.Scan(file, vars)
	if len(calls) > mostCalls {
		return program{}, ErrTooLarge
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
	if len(s.Fields) > 0 {
		l.comparisons(file)
	}
	if strings.ContainsAny(src, "|-") || strings.Contains(src, "/dev/std") { // most handlers' own lines have neither
		l.hazards(file)
	}
	l.statuses = l.statusVariables(file)
	s.Bashisms = bashisms(file)
	l.program.main = l.main(file.Stmts)
	s.Runs = l.runs(calls)
	return l.program, nil
}

// runs returns the calls that outlive the analysis. There may be thousands of scripts, so they hold no more than is needed.
func (l *shellLowering) runs(calls []*shell.Call) (runs []Run) {
	type kind struct {
		name        string
		stdout      shell.Stream
		conditional bool
	}
	seen := map[kind]bool{}
	for _, call := range calls {
		run, k := Run{call, l.gets[call.Stmt]}, kind{call.Name(), call.Stdout, call.Conditional}
		call.Stmt = nil
		switch {
		case call.Script != nil || call.Language != "" || call.Downloads():
			runs = append(runs, run)
		case call.Origin != shell.Builtin && !seen[k]:
			seen[k], run.Call = true, new(*call)
			run.Args, run.Document, run.PipedFrom = nil, nil, nil
			runs = append(runs, run)
		}
	}
	return runs
}

func (l *shellLowering) inFunction(offset int) bool {
	return slices.ContainsFunc(l.bodies, func(s Span) bool { return s.Start <= offset && offset < s.End })
}

func (l *shellLowering) list(stmts []*syntax.Stmt) (steps []step) {
	for _, stmt := range stmts {
		steps = sequence(steps, l.stmt(stmt))
	}
	return steps
}

func (l *shellLowering) stmt(stmt *syntax.Stmt) []step {
	if stmt.Background || stmt.Cmd == nil {
		return nil
	}
	return append(l.command(stmt), l.ending(stmt)...)
}

func (l *shellLowering) command(stmt *syntax.Stmt) []step {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return slices.Concat(l.substitutions(cmd), l.statusSteps(cmd), l.call(stmt))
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
		return append(l.list(cmd.Cond), branchStep{arms: []arm{{body: l.list(cmd.Do)}}})
	case *syntax.ForClause:
		return []step{branchStep{arms: []arm{{body: l.list(cmd.Do)}}}}
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			l.program.functions[cmd.Name.Value] = l.stmt(cmd.Body)
			l.predicates[cmd.Name.Value] = l.isPredicate(cmd)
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
	case readStep, printStep:
		return []step{s}
	case callStep:
		for _, inner := range s.body {
			steps = append(steps, seenOutside(inner)...)
		}
	}
	return steps
}

func (l *shellLowering) subshell(stmts ...*syntax.Stmt) []step {
	l.subshells++
	defer func() { l.subshells-- }()
	return []step{callStep{body: l.list(stmts), stdout: shell.Stdout, stderr: shell.Stderr}}
}

func (l *shellLowering) binary(cmd *syntax.BinaryCmd) []step {
	if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
		return append(l.subshell(cmd.X), l.subshell(cmd.Y)...)
	}
	l.conditions++
	left := l.stmt(cmd.X)
	l.conditions--
	right := l.stmt(cmd.Y)
	if cmd.Op == syntax.AndStmt && l.onlyPrints(cmd.X) {
		return append(left, right...)
	}
	// In a && echo x && exit 2, the exit belongs in the arm of the echo.
	if inner, ok := cmd.X.Cmd.(*syntax.BinaryCmd); ok && cmd.Op == syntax.AndStmt && inner.Op == syntax.AndStmt && l.onlyPrints(inner.Y) {
		if last, ok := left[len(left)-1].(branchStep); ok {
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
	return append(left, branchStep{arms: []arm{a}})
}

// onlyPrints reports whether a statement is an echo or a printf, which do not fail.
func (l *shellLowering) onlyPrints(stmt *syntax.Stmt) bool {
	call := l.calls[stmt]
	return call != nil && (call.Name() == "echo" || call.Name() == "printf")
}

func (l *shellLowering) ifClause(clause *syntax.IfClause) []step {
	var b branchStep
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

func (l *shellLowering) caseClause(clause *syntax.CaseClause) branchStep {
	var b branchStep
	matched := l.usesInput(clause.Word)
	for _, item := range clause.Items {
		anything := slices.ContainsFunc(item.Patterns, func(w *syntax.Word) bool { return w.Lit() == "*" })
		absent := slices.ContainsFunc(item.Patterns, isAbsence)
		b.arms = append(b.arms, arm{body: l.list(item.Stmts), matched: matched && !anything && !absent})
		b.complete = b.complete || anything
	}
	return b
}

func (l *shellLowering) call(stmt *syntax.Stmt) (steps []step) {
	call := l.calls[stmt]
	if call == nil {
		return nil
	}
	span := spanOf(stmt.Cmd)
	if l.inherits(call) && drains(call) {
		steps = append(steps, readStep{span})
	}
	switch name := call.Name(); {
	case call.Origin == shell.Function:
		return []step{callStep{
			name: name, text: joined(call.Args), codes: statusesIn(call.Args),
			stdout: call.Stdout, stderr: call.Stderr, dropped: call.Status == shell.Dropped,
		}}
	case name == "set":
		l.script.Strict = true
	case name == "exit" || name == "return":
		return []step{l.exit(call, span)}
	case name == "echo" || name == "printf" || name == "cat" || name == "jq" || name == "tee":
		return append(steps, l.printed(call, span))
	case call.Script != nil || call.Code != nil || call.Origin == shell.Unknown || name == "trap":
		return []step{opaqueStep{}}
	case l.script.Includes && call.Origin == shell.OnPath && strings.Contains(name, "_"):
		return []step{opaqueStep{}} // probably a function of the included file
	case call.Stdout == shell.Stderr:
		return []step{printStep{Span: span, stream: shell.Stderr, text: tokentree.Gap}}
	}
	return steps
}

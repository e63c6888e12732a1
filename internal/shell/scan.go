package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxValue bounds what is remembered of a variable or a folder, which can grow with every line.
const maxValue = 4096

// Scan returns the calls of parsed text. Substitutions in a call's arguments come before it.
// Unlike Calls, it does not look into inline code.
func Scan(file *syntax.File, vars Vars) []*Call {
	s := scanner{vars: Vars{}, functions: map[string]bool{}}
	maps.Copy(s.vars, vars)
	s.list(file.Stmts, Call{Stdout: Stdout, Stderr: Stderr})
	for _, call := range s.calls {
		if s.functions[call.Program.Value] {
			call.Origin = Function
		}
	}
	return s.calls
}

// A scanner follows text in the order that it runs. Its methods take the
// context of a statement as a Call that has no program yet.
type scanner struct {
	calls     []*Call
	vars      Vars
	functions map[string]bool
	dir       string
	probed    []string
	mayExit   bool // an earlier statement may have exited
	errexit   bool // set -e
	pipefail  bool
}

func (s *scanner) list(stmts []*syntax.Stmt, in Call) {
	for i, stmt := range stmts {
		ctx := in
		if i+1 < len(stmts) && !s.errexit {
			ctx.Status = Dropped
			if readsStatus(stmts[i+1]) {
				ctx.Status = Tested
			}
		}
		s.stmt(stmt, ctx)
		if keepsStreams(stmt) {
			s.redirect(stmt.Redirs, &in)
		}
	}
}

// keepsStreams reports whether a statement is an exec whose redirections last.
func keepsStreams(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}

// readsStatus reports whether a statement uses the exit status of the one before.
func readsStatus(stmt *syntax.Stmt) bool {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "exit" {
		return true
	}
	reads, last := false, stmt.Pos().Line()+1
	syntax.Walk(stmt, func(node syntax.Node) bool {
		if p, ok := node.(*syntax.ParamExp); ok && p.Param != nil {
			reads = reads || p.Param.Value == "?" || p.Param.Value == "PIPESTATUS"
		}
		inner, isStmt := node.(*syntax.Stmt)
		return !isStmt || inner.Pos().Line() <= last
	})
	return reads
}

func (s *scanner) stmt(stmt *syntax.Stmt, in Call) {
	in.Stmt = stmt
	s.redirect(stmt.Redirs, &in)
	for _, r := range stmt.Redirs {
		s.substitutions(r, in)
	}
	if stmt.Background {
		in.Status = Dropped
	} else if stmt.Negated {
		in.Status = Tested
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s.simple(cmd, in)
	case *syntax.DeclClause:
		s.substitutions(cmd, in)
		s.assign(cmd.Args, in)
	case *syntax.BinaryCmd:
		s.binary(cmd, in)
	case *syntax.Block:
		s.list(cmd.Stmts, in)
	case *syntax.Subshell:
		s.subshell(cmd.Stmts, in)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			s.stmt(cmd.Stmt, in)
		}
	case *syntax.TestClause:
		s.substitutions(cmd, in)
		s.probeTest(cmd)
	default:
		s.control(cmd, in)
	}
}

func (s *scanner) control(cmd syntax.Command, in Call) {
	test, body := in, in
	test.Status, body.Conditional = Tested, true
	switch cmd := cmd.(type) {
	case *syntax.IfClause:
		for clause := cmd; clause != nil; clause = clause.Else {
			s.list(clause.Cond, test)
			s.list(clause.Then, body)
			test.Conditional = true
		}
	case *syntax.WhileClause:
		s.list(cmd.Cond, test)
		s.list(cmd.Do, body)
	case *syntax.ForClause:
		s.substitutions(cmd.Loop, in)
		if loop, ok := cmd.Loop.(*syntax.WordIter); ok {
			delete(s.vars, loop.Name.Value)
		}
		s.list(cmd.Do, body)
	case *syntax.CaseClause:
		s.substitutions(cmd.Word, in)
		for _, item := range cmd.Items {
			s.list(item.Stmts, body)
		}
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			s.functions[cmd.Name.Value] = true
		}
		body.Status = Tested
		s.stmt(cmd.Body, body)
	default:
		s.substitutions(cmd, in)
	}
}

func (s *scanner) subshell(stmts []*syntax.Stmt, in Call) {
	dir, mayExit := s.dir, s.mayExit
	s.list(stmts, in)
	s.dir, s.mayExit = dir, mayExit
}

func (s *scanner) binary(cmd *syntax.BinaryCmd, in Call) {
	left, right := in, in
	switch cmd.Op {
	case syntax.AndStmt:
		right.Conditional = in.Conditional || !prepares(cmd.X)
	case syntax.OrStmt:
		left.Status, right.Conditional = Tested, true
		if succeeds(cmd.Y) {
			left.Status = Dropped
		}
	default:
		left.Stdout = Captured
		if cmd.Op == syntax.PipeAll {
			left.Stderr = Captured
		}
		if !s.pipefail && in.Status == Returned {
			left.Status = Dropped
		}
		right.Redirected, right.PipedFrom, right.Document = true, nil, nil
	}
	s.stmt(cmd.X, left)
	if left.Stdout == Captured && (cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll) && len(s.calls) > 0 {
		if last := s.calls[len(s.calls)-1]; last.Stmt == lastOfPipeline(cmd.X) {
			right.PipedFrom = last
		}
	}
	s.stmt(cmd.Y, right)
}

func lastOfPipeline(stmt *syntax.Stmt) *syntax.Stmt {
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		return lastOfPipeline(cmd.Y)
	}
	return stmt
}

// prepares reports whether a statement only prepares for the next one, and so is expected to succeed.
func prepares(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		return len(cmd.Args) == 0 || listed("cd mkdir echo set . source", cmd.Args[0].Lit())
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.AndStmt && prepares(cmd.Y) && prepares(cmd.X)
	}
	return false
}

// succeeds reports whether a fallback does no more than hide a failure.
func succeeds(stmt *syntax.Stmt) bool {
	words := simpleWords([]*syntax.Stmt{stmt}, nil)
	return slices.Contains([]string{"true", ":", "exit 0"}, strings.Join(words, " "))
}

func (s *scanner) substitutions(node syntax.Node, in Call) {
	in.Stdout, in.Status = Captured, Tested
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			s.subshell(node.Stmts, in)
		case *syntax.ProcSubst:
			s.subshell(node.Stmts, in)
		default:
			return true
		}
		return false
	})
}

func (s *scanner) redirect(redirects []*syntax.Redirect, in *Call) {
	for _, r := range redirects {
		fd := ""
		if r.N != nil {
			fd = r.N.Value
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			in.Document = new(ExpandDocument(r, s.vars))
			fallthrough
		case syntax.RdrIn, syntax.DplIn:
			in.Redirected, in.PipedFrom = true, nil
		case syntax.RdrAll, syntax.AppAll:
			in.Stdout, in.Stderr = Diverted, Diverted
		default:
			if to := target(r, in); fd == "" || fd == "1" {
				in.Stdout = to
			} else if fd == "2" {
				in.Stderr = to
			}
		}
	}
}

func target(r *syntax.Redirect, in *Call) Stream {
	name, known := Literal(r.Word)
	switch duplicates := r.Op == syntax.DplOut; {
	case duplicates && name == "1", name == "/dev/stdout":
		return in.Stdout
	case duplicates && name == "2", name == "/dev/stderr", name == "/dev/fd/2":
		return in.Stderr
	case duplicates, !known && isProcess(r.Word):
		return Captured
	}
	return Diverted
}

func isProcess(word *syntax.Word) bool {
	_, ok := word.Parts[0].(*syntax.ProcSubst)
	return ok
}

func (s *scanner) simple(cmd *syntax.CallExpr, in Call) {
	s.substitutions(cmd, in)
	if len(cmd.Args) == 0 {
		s.assign(cmd.Assigns, in)
		return
	}
	words := make([]Word, len(cmd.Args))
	for i, arg := range cmd.Args {
		words[i] = Expand(arg, s.vars)
	}
	if words[0].Value == "exec" {
		in.Status = Returned
	}
	in.Dir, in.Probed = s.dir, slices.Clip(s.probed)
	surely := !in.Conditional
	in.Conditional = in.Conditional || s.mayExit
	calls := unwrap(in, words)
	s.calls = append(s.calls, calls...)
	s.takeEffect(calls[0], surely)
}

func (s *scanner) assign(assigns []*syntax.Assign, in Call) {
	for _, a := range assigns {
		if a.Name == nil || a.Naked {
			continue
		}
		var value Word
		if a.Value != nil {
			value = Expand(a.Value, s.vars)
		}
		// A value of several words may be a command, which Word could not split again.
		several := strings.ContainsAny(value.Source(), " \t\n")
		if in.Conditional || several || a.Append || a.Array != nil || a.Index != nil || len(value.Value) > maxValue {
			delete(s.vars, a.Name.Value)
		} else {
			s.vars[a.Name.Value] = value.Value
		}
	}
}

// takeEffect notes what a call changes or finds out for those after it.
func (s *scanner) takeEffect(call *Call, surely bool) {
	args := make([]string, len(call.Args))
	for i, arg := range call.Args {
		args[i] = arg.Value
	}
	switch call.Program.Value {
	case "cd", "pushd", "popd":
		delete(s.vars, "PWD")
		if len(args) == 1 && args[0] != "-" && surely {
			s.dir = inFolder(s.dir, args[0])
		} else {
			s.dir = Hole
		}
	case "exit", "return":
		s.mayExit = true
	case "set":
		s.pipefail = s.pipefail || slices.Contains(args, "pipefail")
		if len(args) > 0 && strings.Contains(args[0], "e") {
			s.errexit = strings.HasPrefix(args[0], "-")
		}
	case "read", "unset", "getopts":
		for _, name := range args {
			delete(s.vars, name)
		}
	case "test", "[":
		for i := 1; i < len(args); i++ {
			if listed(fileTests, args[i-1]) {
				s.probed = append(s.probed, args[i])
			}
		}
	case "command", "which", "type", "hash", "ls":
		s.probed = append(s.probed, slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })...)
	}
}

const fileTests = "-e -f -x -r -s -d"

func (s *scanner) probeTest(clause *syntax.TestClause) {
	for node := range syntax.Preorder(clause) {
		if test, ok := node.(*syntax.UnaryTest); ok && listed(fileTests, test.Op.String()) {
			if word, ok := test.X.(*syntax.Word); ok {
				s.probed = append(s.probed, Expand(word, s.vars).Value)
			}
		}
	}
}

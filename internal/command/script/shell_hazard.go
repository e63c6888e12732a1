package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// hazards notes the constructs that do not work as they read. It runs once all bindings are known.
func (l *shellLowering) hazards(file *syntax.File) {
	pipefail := l.script.Mentions("pipefail")
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			l.streamHazards(node)
			if call := l.calls[node]; call != nil && call.Name() == "grep" && hasOption(call, "P", "--perl-regexp") {
				l.script.note(PerlRegexp, spanOf(node))
			}
		case *syntax.UnaryTest:
			if word, ok := node.X.(*syntax.Word); ok && node.Op == syntax.TsNmPipe && word.Lit() == stdinPath {
				l.script.note(OpensStdin, spanOf(word))
			}
		case *syntax.IfClause:
			if n := len(node.Cond); n > 0 && l.mayRefuse(node) {
				l.pipeHazards(node.Cond[n-1], pipefail)
			}
		case *syntax.BinaryCmd:
			if (node.Op == syntax.AndStmt || node.Op == syntax.OrStmt) && l.mayRefuse(node.Y) {
				l.pipeHazards(node.X, pipefail)
			}
		}
	}
}

// streamHazards notes where a statement opens one of the script's own streams by its path.
func (l *shellLowering) streamHazards(stmt *syntax.Stmt) {
	for _, r := range stmt.Redirs {
		switch path, _ := shell.Literal(r.Word); {
		case path == stdinPath && r.Op == syntax.RdrIn && !l.inFunction(shell.Start(r)):
			l.script.note(OpensStdin, spanOf(r.Word))
		case path == stderrPath && (r.Op == syntax.RdrOut || r.Op == syntax.AppOut):
			l.script.note(OpensStderr, spanOf(r.Word))
		}
	}
	call := l.calls[stmt]
	if call == nil {
		return
	}
	for i, arg := range call.Args {
		opens := call.Name() == "cat" || call.Name() == "jq" || call.Name() == "grep" || i > 0 && call.Args[i-1].Value == "-p"
		if arg.Value == stdinPath && opens && l.inherits(call) {
			l.script.note(OpensStdin, Span{arg.Start, arg.End})
		}
	}
}

func (l *shellLowering) mayRefuse(root syntax.Node) bool {
	for node := range syntax.Preorder(root) {
		stmt, _ := node.(*syntax.Stmt)
		if call := l.calls[stmt]; call != nil && call.Name() == "exit" && joined(call.Args) == "2" {
			return true
		}
	}
	return false
}

// pipeHazards notes a pipeline that decides about a refusal, but whose status is not that of its check.
func (l *shellLowering) pipeHazards(condition *syntax.Stmt, pipefail bool) {
	pipe, ok := condition.Cmd.(*syntax.BinaryCmd)
	if !ok || pipe.Op != syntax.Pipe && pipe.Op != syntax.PipeAll || l.calls[pipe.Y] == nil {
		return
	}
	last := l.calls[pipe.Y]
	if !pipefail && !l.script.Includes && !l.script.Mentions("PIPESTATUS") && slices.Contains([]string{"tee", "tail", "head", "cat"}, last.Name()) {
		l.script.note(PipeHidesFailure, spanOf(pipe.Y))
	}
	// Only a file's content is often longer than a pipe's buffer.
	path, _ := l.stdin(last)
	if pipefail && last.Name() == "grep" && hasOption(last, "q", "--quiet") && slices.Contains(path, "content") {
		l.script.note(PipeLosesMatch, spanOf(pipe.Y))
	}
}

// hasOption reports whether a call has an option, in its long form or among short ones.
func hasOption(call *shell.Call, short, long string) bool {
	for _, arg := range call.Args {
		flags, dashed := strings.CutPrefix(arg.Value, "-")
		switch {
		case arg.Value == "--":
			return false
		case arg.Value == long, dashed && !strings.ContainsAny(flags, "- ") && strings.Contains(flags, short):
			return true
		}
	}
	return false
}

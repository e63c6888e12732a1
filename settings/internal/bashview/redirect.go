package bashview

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// redirects checks the redirects of a statement, which are not part of its text.
func (r *reader) redirects(stmt *syntax.Stmt) {
	for i, redirect := range stmt.Redirs {
		if !isWellPlaced(stmt, i) || !r.hasKnownTarget(redirect) {
			r.giveUp("the redirect " + quote(r.src[shell.Start(redirect):shell.End(redirect.Word)]))
		}
		if redirect.Op != syntax.WordHdoc && r.commentAt(shell.End(redirect.Word)) {
			r.giveUp("a comment after a redirect")
		}
	}
}

func isHereDoc(redirect *syntax.Redirect) bool {
	return redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc
}

func hasMixedRedirects(stmt *syntax.Stmt) bool {
	return len(stmt.Redirs) > 1 && slices.ContainsFunc(stmt.Redirs, isHereDoc)
}

// isWellPlaced reports whether redirect i stands at either end of a simple
// command. A here-string counts as an argument, so only leading redirects may precede it.
func isWellPlaced(stmt *syntax.Stmt, i int) bool {
	redirect := stmt.Redirs[i]
	switch cmd := stmt.Cmd.(type) {
	case nil, *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		switch at := redirect.Pos(); {
		case isBracketTest(cmd):
			return false
		case redirect.Op == syntax.WordHdoc:
			return i == 0 || len(cmd.Args) > 0 && cmd.Args[0].Pos().After(stmt.Redirs[i-1].Pos())
		case !cmd.End().After(at):
			return true
		case len(cmd.Assigns) > 0 && cmd.Assigns[len(cmd.Assigns)-1].Pos().After(at):
			return false
		default:
			return len(cmd.Args) > 0 && cmd.Args[0].Pos().After(at)
		}
	}
	return false
}

func (r *reader) hasKnownTarget(redirect *syntax.Redirect) bool {
	if redirect.N != nil && strings.HasPrefix(redirect.N.Value, "{") {
		return false
	}
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return r.isPlainHereDoc(redirect)
	case syntax.WordHdoc:
		r.word(redirect.Word)
		return true
	case syntax.RdrInOut:
		return false
	case syntax.DplIn, syntax.DplOut:
		if redirect.Word.Lit() == "-" {
			return false
		}
	}
	for _, part := range redirect.Word.Parts {
		if _, bare := part.(*syntax.ParamExp); bare {
			return false
		}
	}
	return !strings.Contains(r.word(redirect.Word), shell.Hole)
}

// isPlainHereDoc reports whether a here-document expands nothing and ends its line.
func (r *reader) isPlainHereDoc(redirect *syntax.Redirect) bool {
	quoted := isQuotedWhole(redirect.Word) || strings.HasPrefix(redirect.Word.Lit(), `\`)
	rest, _, _ := strings.Cut(r.src[shell.End(redirect.Word):], "\n")
	return isHereDoc(redirect) && quoted && strings.TrimSpace(rest) == ""
}

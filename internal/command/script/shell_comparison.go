package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// comparisons notes the tests of input fields. It runs once all bindings are known.
func (l *shellLowering) comparisons(file *syntax.File) {
	for _, stmt := range file.Stmts {
		found := l.comparisonsIn(stmt)
		l.script.Comparisons = append(l.script.Comparisons, found...)
		if len(found) > 0 && l.isGate(stmt, found) {
			l.script.Gates = append(l.script.Gates, found)
		}
	}
}

func (l *shellLowering) comparisonsIn(root syntax.Node) (found []Comparison) {
	for node := range syntax.Preorder(root) {
		switch node := node.(type) {
		case *syntax.CaseClause:
			for _, item := range node.Items {
				for _, pattern := range item.Patterns {
					found = l.compare(found, node.Word, "==", pattern)
				}
			}
		case *syntax.BinaryTest:
			subject, _ := node.X.(*syntax.Word)
			if pattern, ok := node.Y.(*syntax.Word); ok && subject != nil {
				found = l.compare(found, subject, node.Op.String(), pattern)
			}
		case *syntax.CallExpr:
			for i := 2; i+1 < len(node.Args) && (node.Args[0].Lit() == "[" || node.Args[0].Lit() == "test"); i++ {
				found = l.compare(found, node.Args[i-1], node.Args[i].Lit(), node.Args[i+1])
			}
		}
	}
	return found
}

// compare appends a comparison, if the subject is a field and the pattern starts with literal text.
func (l *shellLowering) compare(found []Comparison, subject *syntax.Word, operator string, pattern *syntax.Word) []Comparison {
	if operator != "=" && operator != "==" && operator != "!=" {
		return found
	}
	b, text := l.fieldIn(subject), shell.Expand(pattern, nil).Value
	if end := strings.IndexAny(text, "*?[("+shell.Hole); end >= 0 {
		text = text[:end]
	}
	if len(b.path) == 0 || text == "" {
		return found
	}
	return append(found, Comparison{Span: spanOf(pattern), Path: b.path, Text: text, Quoted: b.quoted, negated: operator == "!="})
}

// fieldIn returns the binding of a word that is exactly one field. Otherwise the path is empty.
func (l *shellLowering) fieldIn(word *syntax.Word) binding {
	b, _ := l.valueOf(word)
	if p, ok := onlyPart(word).(*syntax.ParamExp); ok && p.Param != nil && p.Exp == nil && p.Repl == nil && p.Slice == nil && !p.Length {
		b = l.inputs[p.Param.Value]
	}
	if !b.exact || b.mixed {
		return binding{}
	}
	return b
}

// isGate reports whether a statement does nothing but exit 0 unless a field has one of the values that it is compared with.
func (l *shellLowering) isGate(stmt *syntax.Stmt, found []Comparison) bool {
	all := func(negated bool) bool {
		return !slices.ContainsFunc(found, func(c Comparison) bool { return c.negated != negated || !slices.Equal(c.Path, found[0].Path) })
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CaseClause:
		last := cmd.Items[len(cmd.Items)-1]
		return all(false) && last.Patterns[0].Lit() == "*" && l.succeeds(last.Stmts...)
	case *syntax.BinaryCmd:
		return (cmd.Op == syntax.OrStmt || cmd.Op == syntax.AndStmt) && all(cmd.Op == syntax.AndStmt) && countTests(cmd.X) == len(found) && l.succeeds(cmd.Y)
	case *syntax.IfClause:
		return cmd.Else == nil && all(true) && countTests(cmd.Cond[0]) == len(found) && l.succeeds(cmd.Then...)
	}
	return false
}

// countTests returns how many values a condition looks at, or -1 if it is negated.
func countTests(condition *syntax.Stmt) (n int) {
	if condition.Negated {
		return -1
	}
	syntax.Walk(condition, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst:
			n++
			return false
		}
		return true
	})
	return n
}

// succeeds reports whether the statements are one exit 0.
func (l *shellLowering) succeeds(stmts ...*syntax.Stmt) bool {
	if len(stmts) != 1 {
		return false
	}
	call := l.calls[stmts[0]]
	return call != nil && call.Name() == "exit" && joined(call.Args) == "0"
}

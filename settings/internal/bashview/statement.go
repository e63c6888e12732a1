package bashview

import (
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// A reader gathers the simple commands of a tree, and its first obstacle.
type reader struct {
	src      string
	commands []string
	values   map[*syntax.Word]string // of each word that was read

	vars    shell.Vars // a variable that is set to an unknown value holds a Hole
	started bool       // something has run that left no text in commands

	obstacle    string
	atExpansion bool // the obstacle is a variable or a substitution
}

func (r *reader) giveUp(obstacle string) {
	if r.obstacle == "" {
		r.obstacle = obstacle
	}
}

func (r *reader) source(node syntax.Node) string {
	return r.src[shell.Start(node):min(shell.End(node), len(r.src))]
}

// commentAt reports whether the rest of the line from an offset is a comment.
func (r *reader) commentAt(offset int) bool {
	return strings.HasPrefix(strings.TrimLeft(r.src[offset:], " \t"), "#")
}

// A place is where a list of statements stands, which decides the separators it may use.
type place int

const (
	topLevel      place = iota
	inBody              // of an if or a loop: no &
	inParentheses       // a subshell or a substitution: no & and no ;
)

func (r *reader) list(stmts []*syntax.Stmt, where place) {
	for _, stmt := range stmts {
		switch {
		case stmt.Background && where != topLevel:
			r.giveUp("a nested &")
		case stmt.Semicolon.IsValid() && where == inParentheses:
			r.giveUp("a ; inside parentheses")
		case stmt.Background:
			r.scoped(func() { r.statement(stmt) })
		default:
			r.statement(stmt)
		}
	}
}

// opening reports whether only assignments have been read to their end so far (if-bash-opening).
func (r *reader) opening() bool { return len(r.commands) == 0 && !r.started }

// scoped reads a part whose assignments may not hold after it.
func (r *reader) scoped(read func()) {
	outer := maps.Clone(r.vars)
	read()
	for name, value := range outer {
		if r.vars[name] != value {
			outer[name] = shell.Hole
		}
	}
	r.vars = outer
}

func (r *reader) statement(stmt *syntax.Stmt) {
	r.redirects(stmt)
	switch cmd := stmt.Cmd.(type) {
	case nil:
		r.started = true
	case *syntax.CallExpr:
		before := len(r.commands)
		if r.call(cmd); stmt.Negated && len(r.commands) == before {
			r.commands = append(r.commands, "true") // if-bash-negated-assignment
		}
	case *syntax.DeclClause:
		r.declaration(cmd)
	case *syntax.BinaryCmd:
		r.binary(cmd)
	case *syntax.Subshell:
		r.subshell(cmd)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			r.body(cmd.Cond, cmd.Then)
		}
	case *syntax.WhileClause:
		r.while(cmd)
	case *syntax.ForClause:
		r.loop(cmd)
	case *syntax.TestClause:
		r.test(testWords(cmd.X))
	case *syntax.Block:
		r.giveUp("a brace group")
	default:
		r.giveUp(quote(r.source(cmd)))
	}
}

func (r *reader) subshell(cmd *syntax.Subshell) {
	if strings.HasPrefix(r.src[shell.End(cmd):], ")") {
		r.giveUp("a subshell that ends in ))")
	}
	outer := maps.Clone(r.vars)
	r.list(cmd.Stmts, inParentheses)
	r.vars, r.started = outer, true
}

func (r *reader) while(cmd *syntax.WhileClause) {
	before := maps.Clone(r.vars)
	r.started = true
	if r.body(cmd.Cond, cmd.Do); !maps.Equal(before, r.vars) {
		r.giveUp("a loop that changes a variable")
	}
}

func (r *reader) binary(cmd *syntax.BinaryCmd) {
	if hasMixedRedirects(cmd.Y) {
		r.giveUp("a here-document and a redirect after " + cmd.Op.String())
	}
	if (cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt) && r.commentAt(int(cmd.OpPos.Offset())+len("&&")) {
		r.giveUp("a comment after " + cmd.Op.String())
	}
	switch cmd.Op {
	case syntax.AndStmt:
		r.statement(cmd.X)
		r.statement(cmd.Y)
	case syntax.OrStmt:
		before := maps.Clone(r.vars)
		r.statement(cmd.X)
		for name, value := range r.vars {
			if old, set := before[name]; !set || old != value {
				r.vars[name] = shell.Hole
			}
		}
		r.scoped(func() { r.statement(cmd.Y) })
	default:
		r.scoped(func() { r.statement(cmd.X) })
		r.started = true
		r.scoped(func() { r.statement(cmd.Y) })
	}
}

func (r *reader) body(condition, body []*syntax.Stmt) {
	r.scoped(func() {
		r.list(condition, inBody)
		started := r.started
		r.started = started || len(condition) > 0
		r.list(body, inBody)
		r.started = started
	})
}

func (r *reader) loop(cmd *syntax.ForClause) {
	iter, ok := cmd.Loop.(*syntax.WordIter)
	if !ok || cmd.Select {
		r.giveUp(quote(r.source(cmd)))
		return
	}
	if _, set := r.variable(iter.Name.Value); set {
		r.giveUp("a loop over the variable " + iter.Name.Value)
	}
	for _, item := range iter.Items {
		if subst, ok := onlyPart[*syntax.CmdSubst](item); ok {
			r.substitution(subst)
		} else {
			r.word(item)
		}
	}
	r.started = true
	r.body(nil, cmd.Do)
}

func (r *reader) call(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		if len(call.Assigns) > 1 {
			r.giveUp("several assignments without a command")
		}
		r.assign(call.Assigns[0], r.opening())
		return
	}
	for _, prefix := range call.Assigns {
		r.value(prefix)
	}
	if isBracketTest(call) {
		r.bracketTest(call.Args[1:])
		return
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		if arg.Lit() == "=" {
			r.giveUp("an argument `=`")
		}
		words[i] = r.word(arg)
	}
	if words[0] == "read" || words[0] == "unset" {
		for _, name := range words[1:] {
			r.vars[name] = shell.Hole
		}
	}
	r.commands = append(r.commands, strings.Join(words, " "))
}

func (r *reader) declaration(decl *syntax.DeclClause) {
	words := []string{decl.Variant.Value}
	for _, arg := range decl.Args {
		switch {
		case !arg.Naked:
			words = append(words, arg.Name.Value+"="+r.assign(arg, r.opening() && words[0] == "export"))
		case arg.Name != nil:
			words = append(words, arg.Name.Value)
		default:
			word := r.word(arg.Value)
			if words[0] != "export" && strings.HasPrefix(word, "-") && strings.ContainsAny(word, "niaA") {
				r.giveUp(quote(words[0] + " " + word))
			}
			words = append(words, word)
		}
	}
	r.commands = append(r.commands, strings.Join(words, " "))
}

func isBracketTest(cmd syntax.Command) bool {
	call, ok := cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "["
}

func (r *reader) bracketTest(args []*syntax.Word) {
	if len(args) == 0 || args[len(args)-1].Lit() != "]" {
		r.giveUp("a [ without its ]")
		return
	}
	args = args[:len(args)-1]
	for i, arg := range args {
		if i > 0 && (arg.Lit() == "-a" || arg.Lit() == "-o") {
			r.giveUp(quote(arg.Lit()) + " in a test")
		}
	}
	r.test(args)
}

// test reads [ ] and [[ ]] alike as a command named [[.
func (r *reader) test(operands []*syntax.Word) {
	words := []string{"[["}
	for _, operand := range operands {
		words = append(words, r.word(operand))
	}
	r.commands = append(r.commands, strings.Join(words, " "))
}

// testWords returns the operands in [[ ]], less any regular expression.
func testWords(expr syntax.TestExpr) []*syntax.Word {
	switch expr := expr.(type) {
	case *syntax.BinaryTest:
		if expr.Op == syntax.TsReMatch {
			return testWords(expr.X)
		}
		return append(testWords(expr.X), testWords(expr.Y)...)
	case *syntax.UnaryTest:
		return testWords(expr.X)
	case *syntax.ParenTest:
		return testWords(expr.X)
	case *syntax.Word:
		return []*syntax.Word{expr}
	}
	return nil
}

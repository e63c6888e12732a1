package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// A binding is what a variable holds of the event's JSON.
type binding struct {
	path  []string
	exact bool // it is the value at path, and not only made from the input
	mixed bool // it is given other values too
	// quoted says that it is what jq prints without -r.
	quoted bool
}

// bindings follows the input through shell source in the order written.
func (l *shellLowering) bindings(file *syntax.File) {
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			l.readFields(node)
		case *syntax.Assign:
			if node.Name != nil {
				l.script.sets[node.Name.Value] = true
			}
			if node.Name != nil && node.Value != nil {
				syntax.Walk(node.Value, visit)
				l.bind(node.Name.Value, node.Value)
				l.noteObjects(node.Name.Value, node.Value)
				return false
			}
		case *syntax.WordIter:
			l.script.sets[node.Name.Value] = true
		case *syntax.ParamExp:
			l.readVariable(node)
		case *syntax.Lit:
			l.script.addWord(node.Value)
		case *syntax.SglQuoted:
			l.script.addWord(node.Value)
		case *syntax.UnaryTest:
			l.noteTested(node.Op.String(), node.X)
		case *syntax.CallExpr:
			for i := 1; i < len(node.Args); i++ {
				l.noteTested(node.Args[i-1].Lit(), node.Args[i])
			}
		}
		return true
	}
	syntax.Walk(file, visit)
	l.script.Variables = slices.DeleteFunc(l.script.Variables, func(v Variable) bool { return l.script.sets[v.Name] })
	for i, v := range l.script.Variables {
		l.script.Variables[i].Optional = v.Optional || l.tested[v.Name]
	}
}

// noteTested notes the variables of a test for emptiness.
func (l *shellLowering) noteTested(operator string, operand syntax.Node) {
	if word, ok := operand.(*syntax.Word); ok && (operator == "-n" || operator == "-z") {
		for _, x := range shell.Expand(word, nil).Expansions {
			l.tested[x.Name] = true
		}
	}
}

func (l *shellLowering) readVariable(p *syntax.ParamExp) {
	if p.Param == nil {
		return
	}
	name, span := p.Param.Value, spanOf(p)
	if syntax.ValidName(name) {
		l.script.Variables = append(l.script.Variables, Variable{Span: span, Name: name, Optional: p.Exp != nil})
	}
	if name == "1" && l.script.Argument == nil && (p.Exp == nil || p.Exp.Word == nil) && !l.inFunction(span.Start) {
		l.script.Argument = &span
	}
}

func (l *shellLowering) bind(name string, value *syntax.Word) {
	if _, constant := shell.Literal(value); constant {
		return
	}
	b, bound := l.inputs[name]
	next, fromInput := l.valueOf(value)
	if !fromInput {
		b.mixed = true
		l.inputs[name] = b
		return
	}
	next.mixed = bound && (b.mixed || b.exact != next.exact || !slices.Equal(b.path, next.path))
	l.inputs[name], l.tainted[name] = next, true
}

// valueOf returns what a word holds of the input, if anything.
func (l *shellLowering) valueOf(word *syntax.Word) (binding, bool) {
	if stmt := substitutionIn(word); stmt != nil {
		if path, exact := l.output(stmt); exact {
			return binding{path: path, exact: true, quoted: l.printsJSON(stmt)}, true
		}
	}
	return binding{}, l.usesInput(word)
}

// printsJSON reports whether a statement ends in a jq that leaves the quotes around a string.
func (l *shellLowering) printsJSON(stmt *syntax.Stmt) bool {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		stmt = pipe.Y
	}
	call := l.calls[stmt]
	return call != nil && call.Name() == "jq" && !hasOption(call, "r", "--raw-output") && !hasOption(call, "j", "--join-output")
}

// substitutionIn returns the one statement whose output a word is, or nil.
func substitutionIn(word *syntax.Word) *syntax.Stmt {
	if sub, ok := onlyPart(word).(*syntax.CmdSubst); ok && len(sub.Stmts) == 1 {
		return sub.Stmts[0]
	}
	return nil
}

// onlyPart returns what a word consists of, in double quotes or not. It is nil if there is more.
func onlyPart(word *syntax.Word) syntax.WordPart {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) != 1 {
		return nil
	}
	return parts[0]
}

// output returns the part of the input that a statement prints.
func (l *shellLowering) output(stmt *syntax.Stmt) ([]string, bool) {
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		if cmd.Op == syntax.OrStmt {
			return l.output(cmd.X)
		}
		return l.output(cmd.Y)
	}
	if stmt.Cmd == nil && len(stmt.Redirs) == 1 && stmt.Redirs[0].Word.Lit() == stdinPath {
		l.script.ReadsInput = true
		return nil, true
	}
	path, ok := l.prints[l.calls[stmt]]
	return path, ok
}

// stdin returns the part of the input that a call gets as its standard input.
func (l *shellLowering) stdin(call *shell.Call) ([]string, bool) {
	switch {
	case call.PipedFrom != nil:
		path, ok := l.prints[call.PipedFrom]
		return path, ok
	case call.Document != nil:
		return l.variableIn(*call.Document)
	}
	return nil, l.inherits(call)
}

// inherits reports whether a call's standard input is the script's.
func (l *shellLowering) inherits(call *shell.Call) bool {
	return !call.Redirected && !slices.ContainsFunc(l.piped, func(s Span) bool {
		return s.Start <= call.Program.Start && call.Program.Start < s.End
	})
}

// variableIn returns the part of the input that a word holds, where it is one variable.
func (l *shellLowering) variableIn(word shell.Word) ([]string, bool) {
	if len(word.Expansions) != 1 || strings.TrimSpace(word.Value) != shell.Hole {
		return nil, false
	}
	b := l.inputs[word.Expansions[0].Name]
	return b.path, b.exact && !b.mixed
}

// readFields notes what a statement's call reads and prints of the input.
func (l *shellLowering) readFields(stmt *syntax.Stmt) {
	call := l.calls[stmt]
	if call == nil {
		return
	}
	root, getsInput := l.stdin(call)
	l.script.ReadsInput = l.script.ReadsInput || l.inherits(call) && (drains(call) || call.Name() == "read")
	l.gets[stmt] = getsInput && len(root) == 0
	switch call.Name() {
	case "echo", "printf":
		if n := len(call.Args); n > 0 {
			if path, ok := l.variableIn(call.Args[n-1]); ok {
				l.prints[call] = path
			}
		}
	case "cat":
		if getsInput && drains(call) {
			l.prints[call] = root
		}
	case "read", "mapfile", "readarray", "getopts":
		for _, arg := range call.Args {
			l.script.sets[arg.Value] = true
		}
		if n := len(call.Args); n > 0 && getsInput {
			name := call.Args[n-1].Value
			l.inputs[name], l.tainted[name] = binding{path: root, exact: true}, true
		}
	case "jq":
		if jq := parseJQ(call.Args); getsInput && jq.filter != nil && jq.readsJSON && !jq.noInput {
			fields, result, isPath := readFilter(*jq.filter, root)
			l.script.Fields = append(l.script.Fields, fields...)
			if isPath {
				l.prints[call] = result
			}
		}
	}
}

// drains reports whether a call reads its standard input to the end.
func drains(call *shell.Call) bool {
	switch call.Name() {
	case "cat":
		return len(call.Args) == 0 || call.Args[0].Value == "-" || call.Args[0].Value == stdinPath
	case "jq":
		return !parseJQ(call.Args).noInput
	}
	return false
}

// searchesStdin reports whether a call is a grep that is given a pattern and no files.
func searchesStdin(call *shell.Call) bool {
	operands := 0
	for _, arg := range call.Args {
		switch {
		case arg.Value == "-e":
			operands = 0
		case !strings.HasPrefix(arg.Value, "-"):
			operands++
		}
	}
	return call.Name() == "grep" && operands <= 1
}

// usesInput reports whether anything in a node is made from the input.
func (l *shellLowering) usesInput(node syntax.Node) bool {
	for node := range syntax.Preorder(node) {
		switch node := node.(type) {
		case *syntax.ParamExp:
			if node.Param != nil && l.tainted[node.Param.Value] {
				return true
			}
		case *syntax.Stmt:
			if call := l.calls[node]; call != nil && l.inherits(call) && (drains(call) || call.Code != nil || searchesStdin(call)) {
				return true
			}
		}
	}
	return false
}

package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// lowerCode turns Python or JavaScript into steps.
func lowerCode(s *Script, d *dialect, src string) (program, error) {
	if len(src) > MaxSize {
		return program{}, ErrTooLarge
	}
	statements, err := tokentree.Parse(src, d.syntax)
	if err != nil {
		return program{}, err
	}
	m, top := newModule(d, statements)
	m.budget = 10_000 + 25*len(src)
	m.readInput(s)
	m.readCommands(s)
	p := program{statusFuncs: m.findStatuses(), functions: map[string][]step{}}
	m.readComparisons(s, statements, top)
	m.readStreams(s)
	if d.syntax == tokentree.Python {
		readPython(s, src)
	} else {
		readImports(s, statements)
	}
	p.main = m.block(statements, top)
	for name, f := range m.functions {
		if f != nil {
			p.functions[name] = m.block(f.Body, m.scopes[f])
		}
	}
	if m.budget <= 0 {
		return program{}, ErrTooLarge
	}
	return p, nil
}

func (m *module) block(block []tokentree.Statement, in *scope) (steps []step) {
	for len(block) > 0 {
		s, n := block[0], 1
		steps = sequence(steps, m.effects(s.Head, in))
		switch {
		case s.Role == tokentree.Simple:
		case s.Role == tokentree.Block, s.Role == tokentree.If && startsProgram(s.Head):
			steps = append(steps, m.block(s.Body, in)...)
		case s.Role == tokentree.If:
			n = runOf(block, tokentree.ElseIf, tokentree.Else)
			steps = append(steps, m.ifChain(block[:n], in))
		case s.Role == tokentree.Try:
			n = runOf(block, tokentree.Catch)
			steps = append(steps, m.try(block[:n], in))
		default:
			steps = append(steps, branchStep{arms: []arm{{body: m.block(s.Body, in)}}})
		}
		block = block[n:]
	}
	return steps
}

// startsProgram reports whether a condition asks if the file is run and not imported.
func startsProgram(condition tokentree.Tokens) bool {
	return condition.At(0).Is("__name__") || condition.At(0).Is("require", "import") && condition.Has("main") && !condition.Has("!==")
}

// runOf returns how many statements are the first and the clauses that continue it.
func runOf(block []tokentree.Statement, clauses ...tokentree.Role) int {
	n := 1
	for n < len(block) && slices.Contains(clauses, block[n].Role) && block[n-1].Role != tokentree.Else {
		n++
	}
	return n
}

func (m *module) ifChain(clauses []tokentree.Statement, in *scope) (b branchStep) {
	for _, clause := range clauses {
		b.arms = append(b.arms, arm{body: m.block(clause.Body, in), matched: m.matches(clause.Head, in)})
		b.complete = clause.Role == tokentree.Else
	}
	return b
}

func (m *module) try(clauses []tokentree.Statement, in *scope) branchStep {
	b := branchStep{complete: true}
	routine := !slices.ContainsFunc(clauses[0].Body, func(s tokentree.Statement) bool { return m.handlesInput(s.Head, in) })
	for i, clause := range clauses {
		b.arms = append(b.arms, arm{body: m.block(clause.Body, in), recovery: i > 0, routine: routine})
	}
	// In Python an exit is an exception too.
	if last := clauses[len(clauses)-1]; m.syntax == tokentree.Python && last.Role == tokentree.Catch {
		spared := slices.ContainsFunc(clauses, func(s tokentree.Statement) bool { return s.Head.Has("SystemExit") })
		b.traps = !spared && (len(last.Head) == 0 || last.Head.Has("BaseException"))
	}
	return b
}

// effects returns the steps of an expression or a simple statement.
func (m *module) effects(ts tokentree.Tokens, in *scope) []step {
	if len(ts) == 0 {
		return nil
	}
	span := Span{ts[0].Start, ts[len(ts)-1].End}
	name, next := ts.Dotted(0)
	switch {
	case ts[0].Is("return"):
		return append(m.expression(ts[1:], in), m.exitStep(ts[1:], in, exitStep{Span: span, returns: true})...)
	case ts[0].Is("raise", "throw") && !ts.At(1).Is("SystemExit"):
		return []step{m.throw(ts, span)}
	case ts[0].Is("assert") && m.syntax == tokentree.Python:
		return []step{m.assert(ts, span)}
	case name == "process.exitCode" && ts.At(next).Is("="):
		return m.exitStep(ts[next+1:], in, exitStep{Span: span, postponed: true})
	case len(ts) == 3 && ts[1].Is("=") && in.lookup(name) != nil && in.lookup(name).status:
		return []step{statusStep{span, number(ts[2:], in)}}
	}
	steps := m.expression(ts, in)
	if call, ok := lastOf(steps).(callStep); ok && m.resultOf(ts) != nil {
		call.dropped = true
		steps[len(steps)-1] = call
	}
	if name != "" && len(steps) == 0 && next == len(ts)-1 && ts[next].Opens("(") && m.isOpaque(name, in) {
		return []step{opaqueStep{}}
	}
	return steps
}

// throw returns the step of an exception, which ends the script with status 1 where nothing catches it.
func (m *module) throw(ts tokentree.Tokens, span Span) branchStep {
	body := []step{printStep{Span: span, stream: shell.Stderr, text: ts.Strings()}, exitStep{Span: span, code: 1}}
	if m.catches {
		body = []step{exitStep{Span: span, code: Unknown}}
	}
	return branchStep{complete: true, arms: []arm{{recovery: true, body: body}}}
}

// assert returns the step of an assertion, which may throw its message.
func (m *module) assert(ts tokentree.Tokens, span Span) branchStep {
	var message tokentree.Tokens
	if comma := ts.Index(","); comma > 0 {
		message = ts[comma:]
	}
	return branchStep{arms: m.throw(message, span).arms}
}

// isOpaque reports whether a call as a statement of its own runs code from outside this source.
func (m *module) isOpaque(name string, in *scope) bool {
	first, _, dotted := strings.Cut(name, ".")
	if sym := in.lookup(first); dotted && sym != nil {
		if len(sym.definitions) == 1 && sym.definitions[0].expr.Has("open") && !strings.Contains(sym.definitions[0].expr.Strings(), "/dev/") {
			return false // a file
		}
		last := name[strings.LastIndexByte(name, '.')+1:]
		return !slices.Contains([]string{"append", "push", "add", "update", "extend", "sort", "mkdir", "write_text", "close"}, last)
	}
	return !slices.Contains(m.quiet, first)
}

func (m *module) expression(ts tokentree.Tokens, in *scope) (steps []step) {
	if !m.charge(ts) {
		return nil
	}
	if values, condition := alternatives(ts); condition != nil {
		b := branchStep{complete: true}
		for i, value := range values {
			b.arms = append(b.arms, arm{body: m.expression(value, in), matched: i == 0 && m.matches(condition, in)})
		}
		return append(m.expression(condition, in), b)
	}
	if operands := ts.Split("&&", "||", "??", "and", "or"); len(operands) > 1 {
		rest := arm{matched: m.matches(operands[0], in)}
		for _, operand := range operands[1:] {
			rest.body = append(rest.body, m.expression(operand, in)...)
		}
		return append(m.expression(operands[0], in), branchStep{arms: []arm{rest}})
	}
	for i := 0; i < len(ts); i++ {
		name, next := ts.Dotted(i)
		switch t := ts[i]; {
		case name != "" && ts.At(next).Opens("("):
			steps = append(steps, m.call(name, ts[next], Span{t.Start, ts[next].End}, in)...)
			i = next
		case t.Opens("(") && t.Items.At(0).Kind == tokentree.Func && ts.At(i+1).Opens("("):
			steps = append(steps, m.inPlace(t.Items[0].Func))
		case t.Opens("("):
			steps = append(steps, m.passed(ts.At(i-1).Text, t.Items, in)...)
		default:
			steps = append(steps, m.expression(t.Items, in)...)
		}
	}
	return steps
}

func (m *module) inPlace(f *tokentree.Function) callStep {
	return callStep{body: m.block(f.Body, m.scopes[f]), stdout: shell.Stdout, stderr: shell.Stderr}
}

// passed returns the steps of the arguments of a call, which may run those that are functions.
func (m *module) passed(method string, args tokentree.Tokens, in *scope) (steps []step) {
	topic := args.At(0).Text
	for _, arg := range args.Split(",") {
		var callback callStep
		switch {
		case arg[0].Kind == tokentree.Func:
			callback = m.inPlace(arg[0].Func)
		case len(arg) == 1 && arg[0].Kind == tokentree.Name && m.callee(arg[0].Text) != nil:
			callback = callStep{name: arg[0].Text, stdout: shell.Stdout, stderr: shell.Stderr}
		default:
			steps = append(steps, m.expression(arg, in)...)
			continue
		}
		if method == "then" || topic == "end" || topic == "close" {
			steps = append(steps, callback)
			continue
		}
		failure := method == "catch" || method == "setTimeout" || topic == "error" || topic == "uncaughtException" || topic == "unhandledRejection"
		steps = append(steps, branchStep{arms: []arm{{body: []step{callback}, recovery: failure}}})
	}
	return steps
}

func (m *module) call(name string, args tokentree.Token, span Span, in *scope) []step {
	method := name[strings.LastIndexByte(name, '.')+1:]
	f := m.callee(name)
	if f == nil && slices.Contains(m.exits, name) {
		return m.exitStep(args.Items, in, exitStep{Span: span})
	}
	steps := m.passed(method, args.Items, in)
	switch {
	case f != nil:
		return append(steps, callStep{name: f.Name, text: textOf(args.Items), codes: m.numbers(f, args.Items, in), stdout: shell.Stdout, stderr: shell.Stderr})
	case slices.Contains(m.stdout, name), slices.Contains(m.stderr, name), slices.Contains(m.dumps, name):
		return append(steps, m.printStep(name, args.Items, span, in))
	case under(name, []string{"logging", "logger"}) && method != "basicConfig" && method != "getLogger":
		return append(steps, printStep{Span: span, stream: shell.Stderr})
	case name == "sys.stdin.read", name == "json.load" && len(args.Items) > 0 && m.readsStdin(args.Items, 0):
		return append(steps, readStep{span})
	}
	return steps
}

// textOf returns the text that arguments spell out, with a gap first where they start with something else.
func textOf(args tokentree.Tokens) string {
	if len(args) == 0 || args[0].Kind == tokentree.String {
		return args.Strings()
	}
	return strings.TrimSpace(tokentree.Gap + " " + args.Strings())
}

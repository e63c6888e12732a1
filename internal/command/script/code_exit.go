package script

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// exitStep returns the steps of an exit or a return with a status.
func (m *module) exitStep(status tokentree.Tokens, in *scope, q exitStep) []step {
	if !m.charge(status) {
		return nil
	}
	if values, condition := alternatives(status); condition != nil {
		b := branchStep{complete: true}
		for i, value := range values {
			b.arms = append(b.arms, arm{body: m.exitStep(value, in, q), matched: i == 0 && m.matches(condition, in)})
		}
		return []step{b}
	}
	switch f := m.resultOf(status); {
	case len(status) == 0:
	case q.returns:
		q.code = number(status, in)
	case f != nil:
		return []step{callStep{name: f.Name, stdout: shell.Stdout, stderr: shell.Stderr, status: true}, q}
	case status[0].Kind == tokentree.String && m.syntax == tokentree.Python:
		q.code = 1
		return []step{printStep{Span: q.Span, stream: shell.Stderr, text: status.Strings()}, q}
	default:
		q.code = number(status, in)
		if i := slices.Index(in.params, in.names[status[0].Text]); i >= 0 && len(status) == 1 && !in.params[i].assigned {
			q.param, q.code = i+1, number(in.params[i].fallback, in)
		}
		return append(m.expression(status, in), q)
	}
	return []step{q}
}

// resultOf returns the function of this module whose result an expression is, or nil.
func (m *module) resultOf(expr tokentree.Tokens) *tokentree.Function {
	if expr.At(0).Is("await") {
		expr = expr[1:]
	}
	name, next := expr.Dotted(0)
	n := len(expr)
	switch {
	case n < 2 || !expr[n-1].Opens("("):
		return nil
	case name == "asyncio.run":
		return m.resultOf(expr[n-1].Items)
	case next == n-1:
		return m.callee(name)
	case n == 5 && expr[2].Is("."): // Class().method()
		return m.callee(name + "." + expr[3].Text)
	}
	return nil
}

// findStatuses marks the variables whose only use is as the exit status, and returns the functions that give it.
func (m *module) findStatuses() map[string]bool {
	statusFuncs, reads := map[string]bool{}, map[*symbol]int{}
	var statuses []*symbol
	for _, l := range m.lines {
		for run, i := range l.tokens.Places() {
			name, next := run.Dotted(i)
			args := run.At(next).Items
			switch {
			case name == "":
			case slices.Contains(m.exits, name) && len(args) == 1:
				statuses = append(statuses, l.in.lookup(args[0].Text))
			case name == "process.exitCode" && run.At(next).Is("=") && next+2 == len(run):
				statuses = append(statuses, l.in.lookup(run[next+1].Text))
			case run.At(next+2).Is("then") && m.callee(name) != nil:
				if then, _ := run.At(next + 3).Items.Dotted(0); slices.Contains(m.exits, then) {
					statusFuncs[name] = true
				}
			case !run.At(next).Is("="):
				reads[l.in.lookup(run[i].Text)]++
			}
		}
	}
	for _, sym := range statuses {
		if sym == nil || reads[sym] != 1 {
			continue
		}
		sym.status = len(sym.definitions) > 1
		if len(sym.definitions) == 1 && !sym.definitions[0].derived && sym.definitions[0].keys == nil {
			if f := m.resultOf(sym.definitions[0].expr); f != nil {
				statusFuncs[f.Name] = true
			}
		}
	}
	return statusFuncs
}

// numbers returns a call's arguments as exit statuses, by the place of their parameters.
func (m *module) numbers(f *tokentree.Function, args tokentree.Tokens, in *scope) (codes []int) {
	callee := m.scopes[f]
	for i, arg := range args.Split(",") {
		if arg.At(1).Is("=") {
			i, arg = slices.Index(callee.params, callee.names[arg[0].Text]), arg[2:]
		}
		for len(codes) <= i && len(codes) < len(callee.params) {
			codes = append(codes, number(callee.params[len(codes)].fallback, callee))
		}
		if 0 <= i && i < len(codes) {
			codes[i] = number(arg, in)
		}
	}
	return codes
}

// number returns an exit status that is written out, in place or as a constant.
func number(expr tokentree.Tokens, in *scope) int {
	sym := in.lookup(expr.At(0).Text)
	if len(expr) == 1 && sym != nil && len(sym.definitions) == 1 && !sym.mutated && sym.fallback == nil {
		expr = sym.definitions[0].expr
	}
	if len(expr) == 1 && expr[0].Kind == tokentree.Number {
		return statusIn(expr[0].Text)
	}
	if len(expr) == 2 && expr[0].Is("-") {
		return statusIn("-" + expr[1].Text)
	}
	return Unknown
}

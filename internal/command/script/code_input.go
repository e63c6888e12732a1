package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
)

// A source says how a value comes from the input.
type source struct {
	relation relation
	path     []string // of a field
}

type relation int

const (
	unrelated relation = iota
	blank              // an empty value, which stands in where there is no input
	derived            // made from the input
	raw                // its text
	field              // the event's JSON, or a part of it
)

func (s source) fromInput() bool { return s.relation >= derived }

// either returns the source of a value that is one of two.
func either(a, b source) source {
	switch {
	case b.relation == blank:
		return a
	case a.relation == blank, a.relation == b.relation && slices.Equal(a.path, b.path):
		return b
	case a.fromInput() || b.fromInput():
		return source{relation: derived}
	}
	return source{}
}

func (m *module) symbolSource(sym *symbol) source {
	switch {
	case sym == nil || len(sym.definitions) == 0:
		return source{}
	case sym.collects:
		return source{relation: raw}
	case sym.source != nil:
		return *sym.source
	}
	sym.source = &source{}
	all := source{relation: blank}
	for _, d := range sym.definitions {
		all = either(all, m.definitionSource(d))
	}
	sym.source = &all
	return all
}

func (m *module) definitionSource(d definition) source {
	s := m.sourceOf(d.expr, d.in)
	switch {
	case s.relation == field && !d.derived && len(s.path) < maxPath:
		s.path = slices.Concat(s.path, d.keys)
	case s.relation == field, s.fromInput() && (d.derived || d.keys != nil):
		s = source{relation: derived}
	case d.derived:
		s = source{}
	}
	return s
}

// sourceOf returns how an expression's value comes from the input.
func (m *module) sourceOf(expr tokentree.Tokens, in *scope) source {
	if !m.charge(expr) {
		return source{}
	}
	values, _ := alternatives(expr)
	all := source{relation: blank}
	for _, value := range values {
		for _, choice := range value.Split("or", "||", "??") {
			all = either(all, m.operandSource(choice, in))
		}
	}
	return all
}

func (m *module) operandSource(expr tokentree.Tokens, in *scope) source {
	if expr[0].Is("await") && len(expr) > 1 {
		expr = expr[1:]
	}
	if t := expr[0]; len(expr) == 1 && len(t.Items) == 0 && (t.Kind != tokentree.Name || t.Is("None", "null", "undefined")) {
		return source{relation: blank}
	}
	s, end := m.head(expr, 0, in)
	s, end = m.members(s, expr, end)
	if s.relation == field && (end == len(expr) || expr[end].Is("as", "!")) {
		return s
	}
	found := unrelated
	for run, i := range expr.Places() {
		if !m.charge(nil) {
			break
		}
		switch {
		case m.readsStdin(run, i):
			found = raw
		case run[i].Kind == tokentree.Func && m.returnsFromInput(run[i].Func):
			return source{relation: derived}
		case run[i].Kind == tokentree.Name:
			switch s, _ := m.head(run, i, in); s.relation {
			case field, derived:
				return source{relation: derived}
			case raw:
				found = raw
			}
		}
	}
	return source{relation: found}
}

// returnsFromInput reports whether a function's result is made from the input, as that of a predicate may be.
func (m *module) returnsFromInput(f *tokentree.Function) bool {
	in := m.scopes[f]
	return in != nil && m.symbolSource(&in.returns).relation == derived
}

// head returns the source of the name, call or bracket that starts at token i, and the place after it.
func (m *module) head(run tokentree.Tokens, i int, in *scope) (source, int) {
	if run[i].Opens("(") && run.At(i-1).Kind != tokentree.Name && run.At(i-1).Kind != tokentree.Group {
		return m.sourceOf(run[i].Items, in), i + 1
	}
	name, next := run.Dotted(i)
	call := run.At(next).Opens("(")
	switch {
	case name == "":
		return source{}, next
	case call && name == "Bun.stdin.json":
		return source{relation: field}, next + 1
	case call && slices.Contains(m.decode, name):
		if m.sourceOf(run[next].Items, in).relation == raw {
			return source{relation: field}, next + 1
		}
		return source{}, next + 1
	case call && m.callee(name) != nil:
		return m.symbolSource(&m.scopes[m.callee(name)].returns), next + 1
	}
	return m.symbolSource(in.lookup(run[i].Text)), i + 1
}

// members follows the members that the tokens from end on pick from a field, and returns the place after them.
func (m *module) members(s source, run tokentree.Tokens, end int) (source, int) {
	for s.relation == field && len(s.path) < maxPath {
		key, next := m.member(run, end)
		if next == end {
			break
		}
		s.path, end = slices.Concat(s.path, []string{key}), next
	}
	return s, end
}

// member returns the key that the tokens from i on pick, and the place after them; or i.
func (m *module) member(run tokentree.Tokens, i int) (string, int) {
	if run.At(i).Is("?.") && run.At(i+1).Opens("[") {
		if key, next := m.member(run, i+1); next > i+1 {
			return key, next
		}
	}
	t, name, call := run.At(i), run.At(i+1), run.At(i+2)
	if key, ok := t.Items.At(0).Literal(); ok && t.Opens("[") && len(t.Items) == 1 {
		return key, i + 1
	}
	if !t.Is(".", "?.") || name.Kind != tokentree.Name {
		return "", i
	}
	if m.syntax == tokentree.JavaScript && !call.Opens("(") {
		return name.Text, i + 2
	}
	if key, ok := call.Items.At(0).Literal(); ok && name.Is("get") {
		return key, i + 3
	}
	return "", i
}

// readInput notes the fields, variables and arguments that the module reads.
func (m *module) readInput(s *Script) {
	written := map[string]bool{}
	for _, l := range m.lines {
		choice := 0
		if l.tokens.Has("or", "||", "??", "get", "if", "?") && len(l.tokens) > 0 {
			choice = l.tokens[0].Start + 1
		}
		for run, i := range l.tokens.Places() {
			if run[i].Kind == tokentree.Operator {
				continue
			}
			s.addWord(run[i].Text)
			s.ReadsInput = s.ReadsInput || m.readsStdin(run, i)
			m.readEnvironment(s, run, i)
			from, start := m.head(run, i, l.in)
			from, end := m.members(from, run, start)
			if end == start {
				continue
			}
			if run.At(end).Is("=") {
				written[strings.Join(from.path, ".")] = true
			}
			s.Fields = append(s.Fields, Field{Span{run[i].Start, run[end-1].End}, from.path, choice})
		}
	}
	for _, p := range m.patterns {
		if name, next := p.expr.Dotted(0); slices.Contains(m.environment, name) && next == len(p.expr) {
			s.Variables = append(s.Variables, Variable{Span: Span{p.key.Start, p.key.End}, Name: p.key.Text, Optional: true})
		}
		if from := m.definitionSource(p.definition); from.relation == field {
			s.Fields = append(s.Fields, Field{Span: Span{p.key.Start, p.key.End}, Path: from.path})
		}
	}
	s.Fields = slices.DeleteFunc(s.Fields, func(f Field) bool { return written[f.Path[0]] || written[strings.Join(f.Path, ".")] })
	s.Variables = slices.DeleteFunc(s.Variables, func(v Variable) bool { return s.sets[v.Name] })
}

func (m *module) readEnvironment(s *Script, run tokentree.Tokens, i int) {
	if !run[i].Is("os", "sys", "environ", "getenv", "process", "Bun", "Deno") {
		return
	}
	name, next := run.Dotted(i)
	after := run.At(next)
	key, literal := after.Items.At(0).Literal()
	v := Variable{Span: Span{run[i].Start, after.End}, Name: key, Optional: true}
	switch {
	case name == m.arguments && after.Opens("[") && len(after.Items) == 1 && key == m.firstArgument:
		if s.Argument == nil {
			s.Argument = &v.Span
		}
		return
	case literal && after.Opens("(") && slices.Contains(m.getenv, name):
	case literal && after.Opens("[") && slices.Contains(m.environment, name):
		v.Optional, after = m.syntax == tokentree.JavaScript, run.At(next+1)
	case m.syntax == tokentree.JavaScript && under(name, m.environment) && run.At(i+4).Kind == tokentree.Name && next >= i+5:
		v.Name, v.End = run[i+4].Text, run[i+4].End
	default:
		return
	}
	s.sets[v.Name] = s.sets[v.Name] || after.Is("=")
	s.Variables = append(s.Variables, v)
}

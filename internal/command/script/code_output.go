package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// printStep returns the step of a call that prints.
func (m *module) printStep(name string, arguments tokentree.Tokens, span Span, in *scope) printStep {
	s := printStep{Span: span, stream: shell.Stdout}
	if slices.Contains(m.stderr, name) {
		s.stream = shell.Stderr
	}
	args, dumps := arguments.Split(","), slices.Contains(m.dumps, name)
	if len(args) == 0 {
		return s
	}
	for i, arg := range args[1:] {
		if arg[0].Is("file") || arg[0].Is("**") || dumps && i == 0 {
			s.stream = streamOf(arg)
		}
	}
	s.text = textOf(args[0])
	if dumps {
		s.text, s.objects = tokentree.Gap, m.objects(args[0], in)
	} else {
		m.setValue(&s, args[0], in)
	}
	return s
}

func streamOf(file tokentree.Tokens) shell.Stream {
	switch {
	case file.Has("stderr"):
		return shell.Stderr
	case file.Has("stdout"):
		return shell.Stdout
	}
	return shell.Diverted
}

// setValue finds the objects that printing an expression shows.
func (m *module) setValue(s *printStep, expr tokentree.Tokens, in *scope) {
	if first := expr[0]; first.Kind == tokentree.String && strings.HasPrefix(first.Text, tokentree.Gap) && len(first.Items) > 0 {
		expr = first.Items[0].Items
	} else if sym := in.lookup(first.Text); len(expr) == 1 && first.Kind == tokentree.Name && sym != nil && len(sym.definitions) == 1 {
		expr, in = sym.definitions[0].expr, sym.definitions[0].in
	}
	name, next := expr.Dotted(0)
	switch first := expr.At(0); {
	case slices.Contains(m.encode, name):
		if args := expr.At(next).Items.Split(","); len(args) > 0 {
			s.text, s.objects = tokentree.Gap, m.objects(args[0], in)
		}
	case len(expr) == 1 && first.Opens("{"):
		s.objects, s.notJSON = m.objects(expr, in), true
	case len(expr) == 1 && first.Kind == tokentree.String:
		s.text = first.Text
		if tokens, ok := tokentree.Lex(first.Text, tokentree.JQ); ok && tokens.At(0).Opens("{") && len(tokens) == 1 {
			// Escapes shift the offsets a little, but they stay inside the string.
			r := valueReader{bareKeys: true, offset: func(i int) int { return min(first.Start+1+i, first.End) }}
			s.objects, s.notJSON = []Value{r.value(tokens)}, !looksLikeJSON(first.Text)
		}
	}
}

// objects returns the object literals that an expression may be.
func (m *module) objects(expr tokentree.Tokens, in *scope) (all []Value) {
	values, _ := alternatives(expr)
	for _, value := range values {
		if value.At(0).Is("await") {
			value = value[1:]
		}
		if value.At(1).Is("as", "satisfies") {
			value = value[:1]
		}
		name, next := value.Dotted(0)
		switch f := m.callee(name); {
		case len(value) == 1 && value[0].Opens("{"), len(value) == 2 && name == "dict":
			all = append(all, m.value(value, in))
		case len(value) == 1 && name != "":
			all = append(all, m.symbolObjects(in.lookup(name))...)
		case f != nil && next == len(value)-1:
			all = append(all, m.symbolObjects(&m.scopes[f].returns)...)
		}
	}
	return all
}

// value reads a literal, in which a name stands for its object if it has only one.
func (m *module) value(expr tokentree.Tokens, in *scope) Value {
	resolve := func(expr tokentree.Tokens) Value {
		if sym := in.lookup(expr[0].Text); len(expr) == 1 && sym != nil && len(sym.definitions) == 1 {
			if objects := m.symbolObjects(sym); len(objects) == 1 {
				return objects[0]
			}
		}
		return Value{}
	}
	return valueReader{bareKeys: m.syntax == tokentree.JavaScript, resolve: resolve}.value(expr)
}

func (m *module) symbolObjects(sym *symbol) []Value {
	const most = 64
	if sym == nil {
		return nil
	}
	if sym.objects != nil {
		return *sym.objects
	}
	sym.objects = new([]Value)
	var all []Value
	for _, d := range sym.definitions {
		if !d.derived && d.keys == nil && len(all) < most {
			all = append(all, m.objects(d.expr, d.in)...)
		}
	}
	if sym.mutated {
		for i := range all {
			all[i] = withMembers(all[i])
			for _, a := range sym.members[:min(len(sym.members), most)] {
				all[i].Members = append(all[i].Members, Member{a.Span, a.key, withMembers(m.value(a.expr, a.in))})
			}
		}
	}
	*sym.objects = all
	return all
}

// withMembers returns an object as it may be after assignments to its members.
func withMembers(v Value) Value {
	if v.Kind == Null {
		return Value{Span: v.Span} // a placeholder
	}
	v.Open, v.Members = v.Kind == Object, slices.Clone(v.Members)
	for i := range v.Members {
		v.Members[i].Value = withMembers(v.Members[i].Value)
	}
	return v
}

// readCommands notes the strings that the module hands to a shell.
func (m *module) readCommands(s *Script) {
	for _, l := range m.lines {
		for run, i := range l.tokens.Places() {
			args := run.At(i + 1).Items
			inShell := run[i].Is(m.shells...) || run[i].Kind == tokentree.Name && args.At(args.Index("shell")+2).Is("True")
			if first := args.At(0); inShell && first.Kind == tokentree.String {
				s.Commands = append(s.Commands, Command{Span{first.Start, first.End}, first.Text})
			}
		}
	}
}

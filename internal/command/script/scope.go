package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
)

// A scope holds the names of a module or a function. What a name stands for is
// whatever any of its definitions gives it, in whatever order they run.
type scope struct {
	outer   *scope
	names   map[string]*symbol
	params  []*symbol
	returns symbol
}

// A symbol is a variable, a parameter, or what a function returns.
type symbol struct {
	definitions []definition
	mutated     bool             // members are added to it
	members     []assignment     // those of them that are assigned by name
	resolves    *symbol          // for a promise's resolve function, the result that it gives
	assigned    bool             // by a statement, and not only as a parameter
	fallback    tokentree.Tokens // a parameter's default
	status      bool             // the script exits with it, and has no other use for it
	collects    bool             // pieces of standard input are appended to it

	// What has been worked out. Each is set before the work, so a cycle finds nothing.
	source  *source
	objects *[]Value
}

// A definition is an expression that a symbol gets its value from.
type definition struct {
	expr    tokentree.Tokens
	in      *scope
	keys    []string // the members of it that a pattern picks
	derived bool     // the value is only made from it, as a loop's variable is
}

// An assignment gives an object a member.
type assignment struct {
	Span
	definition
	key string
}

// A line is an expression or a simple statement, and where it stands.
type line struct {
	tokens tokentree.Tokens
	in     *scope
}

// A module is Python or JavaScript source with its names resolved.
type module struct {
	*dialect
	lines     []line
	scopes    map[*tokentree.Function]*scope
	functions map[string]*tokentree.Function // nil for a name that several have
	receivers map[string]bool                // the names of its classes and their objects
	patterns  []pattern
	catches   bool // it handles exceptions somewhere
	budget    int
}

// charge adds the reading of an expression to the budget. Nested ones are
// read again for each around them, which takes exponential time on contrived source.
func (m *module) charge(expr tokentree.Tokens) bool {
	m.budget -= len(expr) + 1
	return m.budget > 0
}

// A pattern is one key that a destructuring assignment reads.
type pattern struct {
	definition
	key tokentree.Token
}

func newScope(outer *scope) *scope { return &scope{outer: outer, names: map[string]*symbol{}} }

func (s *scope) lookup(name string) *symbol {
	for ; s != nil; s = s.outer {
		if sym := s.names[name]; sym != nil {
			return sym
		}
	}
	return nil
}

func (s *scope) declare(name string) *symbol {
	if s.names[name] == nil {
		s.names[name] = &symbol{}
	}
	return s.names[name]
}

func newModule(d *dialect, statements []tokentree.Statement) (*module, *scope) {
	m := &module{dialect: d, scopes: map[*tokentree.Function]*scope{}, functions: map[string]*tokentree.Function{}}
	m.receivers = map[string]bool{"self": true, "this": true}
	top := newScope(nil)
	m.collect(statements, top, false)
	for _, l := range m.lines {
		m.passArguments(l)
	}
	return m, top
}

// collect notes the definitions in a block. In one that runs on standard input, what is appended is a piece of it.
func (m *module) collect(block []tokentree.Statement, in *scope, onStdin bool) {
	for _, s := range block {
		m.lines = append(m.lines, line{s.Head, in})
		m.catches = m.catches || s.Role == tokentree.Catch || s.Head.Index("catch") >= 0
		m.noteReceiver(s)
		m.noteAliases(s.Head)
		reads := onStdin
		for run, i := range s.Head.Places() {
			reads = reads || m.readsStdin(run, i)
			if run[i].Kind == tokentree.Func {
				m.function(run[i].Func, in, reads)
			}
		}
		if s.Role == tokentree.Simple {
			m.define(s.Head, in, onStdin)
		} else {
			m.defineInHead(s, in)
		}
		m.collect(s.Body, in, reads && (onStdin || s.Role == tokentree.Loop))
	}
}

// noteReceiver notes a Python class, or a variable that is given an object of one.
func (m *module) noteReceiver(s tokentree.Statement) {
	hasMethod := slices.ContainsFunc(s.Body, func(s tokentree.Statement) bool { return s.Head.At(0).Kind == tokentree.Func })
	class := s.Role == tokentree.Block && hasMethod && len(s.Head) > 0 && len(s.Head) <= 2
	if class || len(s.Head) == 4 && s.Head[1].Is("=") && m.receivers[s.Head[2].Text] && s.Head[3].Opens("(") {
		m.receivers[s.Head[0].Text] = true
	}
}

func (m *module) function(f *tokentree.Function, outer *scope, onStdin bool) {
	in := newScope(outer)
	m.scopes[f] = in
	if _, taken := m.functions[f.Name]; taken {
		m.functions[f.Name] = nil
	} else if f.Name != "" {
		m.functions[f.Name] = f
	}
	for _, param := range f.Params {
		if !param[0].Is("self", "cls") {
			sym := in.declare(param[0].Text)
			if i := param.Index("="); i > 0 {
				sym.fallback = param[i+1:]
			}
			in.params = append(in.params, sym)
		}
	}
	m.collect(f.Body, in, onStdin)
}

// defineInHead notes the names that a loop, a with or a handler binds.
func (m *module) defineInHead(s tokentree.Statement, in *scope) {
	names, from := tokentree.Tokens(nil), s.Head
	if i := s.Head.Index("in", "of"); i > 0 && s.Role == tokentree.Loop {
		names, from = s.Head[:i], s.Head[i+1:]
	} else if i := s.Head.Index("as"); i > 0 && s.Role != tokentree.If {
		names, from = s.Head[i+1:], s.Head[:i]
	}
	deriveAll(names, definition{expr: from, in: in})
}

func deriveAll(names tokentree.Tokens, from definition) {
	from.derived = true
	for run, i := range names.Places() {
		if run[i].Kind == tokentree.Name {
			sym := from.in.declare(run[i].Text)
			sym.definitions = append(sym.definitions, from)
		}
	}
}

func (m *module) define(ts tokentree.Tokens, in *scope, onStdin bool) {
	if ts.At(0).Is("return") && ts.At(2).Is("Promise") {
		if executor := ts[len(ts)-1].Items.At(0).Func; executor != nil && len(m.scopes[executor].params) > 0 {
			m.scopes[executor].params[0].resolves = &in.returns
			return
		}
	}
	if ts.At(0).Is("return") {
		in.returns.definitions = append(in.returns.definitions, definition{expr: ts[1:], in: in})
		if ts = ts[1:]; len(ts) == 1 && ts[0].Opens("(") {
			ts = ts[0].Items
		}
		noteAppend(ts, in, onStdin) // as in chunk => text += chunk
		return
	}
	if ts.At(0).Is("export") {
		ts = ts[1:]
	}
	if ts.At(0).Is("const", "let", "var") {
		for _, one := range ts[1:].Split(",") {
			in.declare(one[0].Text)
			m.assign(one, in, in.declare)
		}
		return
	}
	noteAppend(ts, in, onStdin)
	if sym := in.lookup(ts.At(0).Text); sym != nil && ts.At(0).Kind == tokentree.Name && !ts.At(1).Is("=", ":") {
		sym.mutated = true
		if key, next := m.member(ts, 1); next > 1 && ts.At(next).Is("=") {
			sym.members = append(sym.members, assignment{Span{ts[0].Start, ts[next-1].End}, definition{expr: ts[next+1:], in: in}, key})
		}
	}
	m.assign(ts, in, func(name string) *symbol {
		if sym := in.lookup(name); sym != nil && m.syntax == tokentree.JavaScript {
			return sym
		}
		return in.declare(name)
	})
}

func noteAppend(ts tokentree.Tokens, in *scope, onStdin bool) {
	if sym := in.lookup(ts.At(0).Text); sym != nil && onStdin && (ts.At(1).Is("+=") || ts.At(2).Is("push", "append")) {
		sym.collects = true
	}
}

func (m *module) assign(ts tokentree.Tokens, in *scope, symbolFor func(string) *symbol) {
	equals := ts.Index("=")
	if equals < 1 {
		return
	}
	d := definition{expr: ts[equals+1:], in: in}
	switch target := ts[0]; {
	case target.Kind == tokentree.Name && (equals == 1 || ts[1].Is(":")):
		sym := symbolFor(target.Text)
		sym.definitions, sym.assigned = append(sym.definitions, d), true
	case target.Opens("{"):
		m.destructure(target.Items, d)
	case target.Kind == tokentree.Group || ts[1].Is(","):
		deriveAll(ts[:equals], d)
	}
}

func (m *module) destructure(items tokentree.Tokens, from definition) {
	for _, item := range items.Split(",") {
		if item[0].Kind != tokentree.Name {
			continue
		}
		d, target := from, item[0]
		d.keys = slices.Concat(from.keys, []string{item[0].Text})
		m.patterns = append(m.patterns, pattern{d, item[0]})
		if item.At(1).Is(":") {
			target = item.At(2)
		}
		if target.Opens("{") {
			m.destructure(target.Items, d)
		} else {
			sym := d.in.declare(target.Text)
			sym.definitions = append(sym.definitions, d)
		}
	}
}

// callee returns the function of this module that a dotted name calls, or nil.
func (m *module) callee(name string) *tokentree.Function {
	if receiver, method, dotted := strings.Cut(name, "."); dotted && m.receivers[receiver] {
		name = method
	}
	return m.functions[name]
}

// passArguments makes the arguments of each call definitions of the function's parameters.
func (m *module) passArguments(l line) {
	for run, i := range l.tokens.Places() {
		name, next := run.Dotted(i)
		if name == "" || !run.At(next).Opens("(") {
			continue
		}
		if sym := l.in.lookup(name); sym != nil && sym.resolves != nil {
			sym.resolves.definitions = append(sym.resolves.definitions, definition{expr: run[next].Items, in: l.in})
		}
		f := m.callee(name)
		if f == nil {
			continue
		}
		if then := run.At(next + 3).Items.At(0).Func; run.At(next+2).Is("then") && then != nil && len(m.scopes[then].params) > 0 {
			result := m.scopes[then].params[0]
			result.definitions = append(result.definitions, definition{expr: run[i : next+1], in: l.in})
		}
		in := m.scopes[f]
		for n, arg := range run[next].Items.Split(",") {
			var param *symbol
			if arg.At(1).Is("=") {
				param, arg = in.names[arg[0].Text], arg[2:]
			} else if n < len(in.params) {
				param = in.params[n]
			}
			if param != nil {
				param.definitions = append(param.definitions, definition{expr: arg, in: l.in})
			}
		}
	}
}

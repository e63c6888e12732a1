package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Hole stands in a word's value for a part that is not known until the command runs.
const Hole = "\x00"

// Vars holds the values of variables. One that is absent is unknown, not empty.
type Vars map[string]string

// A Word is the value of one shell word, and where each of its bytes was written.
// It is never split into fields: splitting comes from missing quotes, and is not what was meant.
type Word struct {
	Value      string
	Start, End int // the word as written, quotes included
	Expansions []Expansion
	offsets    []int // of each byte of Value
}

// An Expansion is a variable whose value is part of a word. A leading ~ counts
// as HOME, $(pwd) as PWD, and the command GitRoot as a variable of that name.
type Expansion struct {
	Name       string
	Start, End int  // as written
	Index      int  // where its value starts in the word's
	Unquoted   bool // the shell splits its value at white space
}

// GitRoot is the key in Vars for the output of this command.
const GitRoot = "git rev-parse --show-toplevel"

// Known reports whether the value has no Hole.
func (w Word) Known() bool { return !strings.Contains(w.Value, Hole) }

// Offset returns where byte i of the value was written. The bytes of an
// expansion share its start, and the end of the value is the word's.
func (w Word) Offset(i int) int {
	if i >= len(w.offsets) {
		return w.End
	}
	return w.offsets[i]
}

// Literal returns the value of a word that expands nothing.
func Literal(word *syntax.Word) (string, bool) {
	w := Expand(word, nil)
	if !w.Known() || len(w.Expansions) > 0 {
		return "", false
	}
	return w.Value, true
}

// Expand returns the value of a word, as far as vars determine it.
func Expand(word *syntax.Word, vars Vars) Word {
	e := expander{vars: vars, start: Start(word), end: End(word)}
	e.word(word, bare)
	return e.result()
}

// ExpandDocument returns the text that a here-document or here-string feeds to its command.
func ExpandDocument(r *syntax.Redirect, vars Vars) Word {
	if r.Hdoc == nil {
		if r.Op == syntax.WordHdoc {
			return Expand(r.Word, vars)
		}
		return Word{Start: End(r.Word), End: End(r.Word)}
	}
	q := document
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		q = singleQuoted
	}
	e := expander{vars: vars, start: Start(r.Hdoc), end: End(r.Hdoc)}
	e.parts(r.Hdoc.Parts, q)
	return e.result()
}

// quoting is the context of a literal, which decides what a backslash escapes.
type quoting int

const (
	bare quoting = iota
	doubleQuoted
	document
	singleQuoted
)

func (q quoting) escapes(c byte) bool {
	if q == bare || q == singleQuoted {
		return q == bare
	}
	return strings.IndexByte("$`\\\n", c) >= 0 || c == '"' && q == doubleQuoted
}

type expander struct {
	vars       Vars
	start, end int
	value      []byte
	offsets    []int
	expansions []Expansion
}

func (e *expander) result() Word {
	return Word{Value: string(e.value), Start: e.start, End: e.end, Expansions: e.expansions, offsets: e.offsets}
}

func (e *expander) word(word *syntax.Word, q quoting) {
	parts := word.Parts
	if len(parts) > 0 && q == bare {
		if lit, ok := parts[0].(*syntax.Lit); ok && strings.HasPrefix(lit.Value, "~") {
			e.tilde(lit, len(parts) == 1)
			parts = parts[1:]
		}
	}
	e.parts(parts, q)
}

func (e *expander) tilde(lit *syntax.Lit, alone bool) {
	rest := lit.Value[1:]
	if strings.HasPrefix(rest, "/") || rest == "" && alone {
		e.variable(Expansion{Name: "HOME", Start: Start(lit), End: Start(lit) + 1})
	} else {
		e.insert(Hole, Start(lit))
	}
	e.literal(rest, Start(lit)+1, bare)
}

func (e *expander) parts(parts []syntax.WordPart, q quoting) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			e.literal(part.Value, Start(part), q)
		case *syntax.SglQuoted:
			if part.Dollar {
				e.insert(Hole, Start(part))
			} else {
				e.verbatim(part.Value, Start(part)+1)
			}
		case *syntax.DblQuoted:
			e.parts(part.Parts, doubleQuoted)
		case *syntax.ParamExp:
			e.parameter(part, q)
		case *syntax.CmdSubst:
			e.substitution(part, q)
		default:
			e.insert(Hole, Start(part))
		}
	}
}

func (e *expander) literal(text string, at int, q quoting) {
	if !strings.Contains(text, `\`) {
		e.verbatim(text, at)
		return
	}
	for i := 0; i < len(text); i++ {
		escaped := text[i] == '\\' && i+1 < len(text) && q.escapes(text[i+1])
		if !escaped {
			e.verbatim(text[i:i+1], at+i)
			continue
		}
		if text[i+1] != '\n' {
			e.verbatim(text[i+1:i+2], at+i)
		}
		i++
	}
}

func (e *expander) parameter(p *syntax.ParamExp, q quoting) {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil && p.Param.Value != "BASH_SOURCE" || p.Slice != nil || p.Repl != nil {
		e.insert(Hole, Start(p))
		return
	}
	name := p.Param.Value
	value, known := e.vars[name]
	switch {
	case p.Exp == nil, keepsValue(p.Exp.Op) && (!known || value != ""):
		e.variable(Expansion{Name: name, Start: Start(p), End: End(p), Unquoted: q == bare})
	case p.Exp.Op == syntax.DefaultUnsetOrNull || p.Exp.Op == syntax.AssignUnsetOrNull:
		if p.Exp.Word != nil {
			e.word(p.Exp.Word, q)
		}
	case p.Exp.Op == syntax.RemSmallSuffix && p.Exp.Word != nil && p.Exp.Word.Lit() == "/*" && strings.Contains(value, "/"):
		e.insert(value[:strings.LastIndexByte(value, '/')], Start(p))
	default:
		e.insert(Hole, Start(p))
	}
}

// keepsValue reports whether an expansion gives a variable that is not empty as it is.
func keepsValue(op syntax.ParExpOperator) bool {
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull,
		syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return true
	}
	return false
}

// substitution evaluates the few commands with which scripts name a folder.
func (e *expander) substitution(c *syntax.CmdSubst, q quoting) {
	// Each is expanded again for every one around it, so only short ones are.
	const longest = 256
	var words []string
	if End(c)-Start(c) <= longest {
		words = simpleWords(c.Stmts, e.vars)
	}
	as := Expansion{Start: Start(c), End: End(c), Unquoted: q == bare}
	switch text := strings.Join(words, " "); {
	case text == "pwd":
		as.Name = "PWD"
		e.variable(as)
	case text == GitRoot:
		as.Name = GitRoot
		e.variable(as)
	case len(words) == 2 && words[0] == "dirname" && !strings.Contains(words[1], Hole):
		e.insert(path.Dir(words[1]), as.Start)
	case len(words) == 4 && words[0] == "cd" && words[3] == "pwd":
		e.insert(words[1], as.Start)
	default:
		e.insert(Hole, as.Start)
	}
}

// simpleWords returns the words of a lone simple command or of two joined by &&, without any "--".
func simpleWords(stmts []*syntax.Stmt, vars Vars) (words []string) {
	if len(stmts) != 1 {
		return nil
	}
	switch cmd := stmts[0].Cmd.(type) {
	case *syntax.CallExpr:
		for _, arg := range cmd.Args {
			if value := Expand(arg, vars).Value; value != "--" {
				words = append(words, value)
			}
		}
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			words = append(simpleWords([]*syntax.Stmt{cmd.X}, vars), "&&")
			words = append(words, simpleWords([]*syntax.Stmt{cmd.Y}, vars)...)
		}
	}
	return words
}

func (e *expander) variable(x Expansion) {
	x.Index = len(e.value)
	e.expansions = append(e.expansions, x)
	value, known := e.vars[x.Name]
	if !known {
		value = Hole
	}
	e.insert(value, x.Start)
}

// verbatim adds text that appears unchanged in the source, starting at an offset.
func (e *expander) verbatim(text string, at int) {
	e.value, e.offsets = append(e.value, text...), slices.Grow(e.offsets, len(text))
	for i := range len(text) {
		e.offsets = append(e.offsets, at+i)
	}
}

// insert adds text that an expansion at an offset gives.
func (e *expander) insert(text string, at int) {
	e.value, e.offsets = append(e.value, text...), slices.Grow(e.offsets, len(text))
	for range len(text) {
		e.offsets = append(e.offsets, at)
	}
}

package script

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A Bashism is something that bash understands and dash does not.
type Bashism struct {
	Span
	What   string
	Effect Effect
}

// An Effect is what dash makes of a bashism.
type Effect int

// The effects, from the mildest.
const (
	Misread Effect = iota // it runs, but with another meaning
	Fails                 // the command fails, and the script goes on
	Aborts                // dash exits 2 when it reaches it
	Refused               // dash exits 2 as soon as it reads it
)

func bashisms(file *syntax.File) (found []Bashism) {
	for node := range syntax.Preorder(file) {
		if what, effect := bashism(node); what != "" {
			found = append(found, Bashism{spanOf(node), what, effect})
		}
	}
	return found
}

func bashism(node syntax.Node) (string, Effect) {
	switch n := node.(type) {
	case *syntax.Redirect:
		switch n.Op {
		case syntax.WordHdoc:
			return "<<<", Refused
		case syntax.RdrAll, syntax.AppAll:
			return n.Op.String(), Misread
		}
	case *syntax.ProcSubst:
		return n.Op.String() + "...)", Refused
	case *syntax.ArrayExpr:
		return "an array", Refused
	case *syntax.CStyleLoop:
		return "for ((...))", Refused
	case *syntax.BinaryCmd:
		if n.Op == syntax.PipeAll {
			return "|&", Refused
		}
	case *syntax.FuncDecl:
		if n.RsrvWord {
			return `the keyword "function"`, Refused
		}
	case *syntax.ParamExp:
		changesCase := n.Exp != nil && slices.Contains([]string{"^", "^^", ",", ",,"}, n.Exp.Op.String())
		if changesCase || n.Excl || n.Index != nil || n.Slice != nil || n.Repl != nil {
			return "this form of ${...}", Aborts
		}
	case *syntax.TestClause:
		return "[[", Fails
	case *syntax.ArithmCmd:
		return "((...))", Fails
	case *syntax.LetClause:
		return `"let"`, Fails
	case *syntax.DeclClause:
		if n.Variant.Value == "declare" || n.Variant.Value == "typeset" {
			return `"` + n.Variant.Value + `"`, Fails
		}
	case *syntax.CallExpr:
		return bashCommand(n.Args)
	}
	return "", Misread
}

func bashCommand(words []*syntax.Word) (string, Effect) {
	if len(words) == 0 {
		return "", Misread
	}
	has := func(arg string) bool {
		return slices.ContainsFunc(words[1:], func(w *syntax.Word) bool { return w.Lit() == arg })
	}
	switch name := words[0].Lit(); {
	case slices.Contains([]string{"source", "shopt", "pushd", "mapfile", "readarray"}, name):
		return `"` + name + `"`, Fails
	case (name == "[" || name == "test") && has("=="):
		return "== in a test", Fails
	case name == "set" && has("pipefail"):
		return "pipefail", Aborts
	}
	return "", Misread
}

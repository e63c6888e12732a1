// Package shell reads and writes shell text without running it: a bounded
// parser, quoting, the values of words, and the programs and scripts that a
// command line starts.
package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxDepth is how deeply compound commands and expansions may nest.
const MaxDepth = 1000

// ErrTooDeep is the cause of an Error for text nested past MaxDepth.
var ErrTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)

// A Dialect is the grammar that text is read with.
type Dialect int

// The dialects. POSIX is what dash accepts.
const (
	Bash Dialect = iota
	POSIX
)

// An Error says where and why text does not parse.
type Error struct {
	Offset int
	Err    error
	// Certain says that every shell refuses the text too. The parser is stricter
	// than they are about here-documents, arithmetic and back quotes.
	Certain bool
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Parse reads a command line or a script. Its error is an *Error.
func Parse(src string, dialect Dialect) (*syntax.File, error) {
	variant := syntax.LangBash
	if dialect == POSIX {
		variant = syntax.LangPOSIX
	}
	file, err := syntax.NewParser(syntax.Variant(variant)).Parse(strings.NewReader(src), "")
	if err != nil {
		return nil, parseError(err, src)
	}
	if node := pastMaxDepth(file); node != nil {
		return nil, &Error{Offset: Start(node), Err: ErrTooDeep}
	}
	return file, nil
}

// Check returns the error that Parse would for Bash. It keeps one statement at a time, so it suits text of any size.
func Check(src string) error {
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(src)) {
		if err != nil {
			return parseError(err, src)
		}
		if node := pastMaxDepth(stmt); node != nil {
			return &Error{Offset: Start(node), Err: ErrTooDeep}
		}
	}
	return nil
}

// Start returns the offset of a node's first byte.
func Start(node syntax.Node) int { return int(node.Pos().Offset()) }

// End returns the offset just past a node.
func End(node syntax.Node) int { return int(node.End().Offset()) }

func parseError(err error, src string) *Error {
	at := func(pos syntax.Pos) int { return min(int(pos.Offset()), len(src)) }
	if lang, ok := errors.AsType[syntax.LangError](err); ok {
		return &Error{Offset: at(lang.Pos), Err: fmt.Errorf("%s: not in this shell's grammar", lang.Feature)}
	}
	parse, ok := errors.AsType[syntax.ParseError](err)
	switch {
	case !ok:
		return &Error{Err: err}
	case strings.HasPrefix(parse.Text, "nesting is deeper than"):
		// The parser's own, higher limit prevents a stack overflow.
		return &Error{Offset: at(parse.Pos), Err: ErrTooDeep}
	}
	return &Error{Offset: at(parse.Pos), Err: errors.New(parse.Text), Certain: certain(parse.Text, src[:at(parse.Pos)], src[at(parse.Pos):])}
}

// certain reports whether the parser's complaint about a place is one that shells make too.
func certain(complaint, before, after string) bool {
	line := before[strings.LastIndexByte(before, '\n')+1:] + after[:min(len(after), 3)]
	lenient := strings.Contains(line, "((") || strings.Contains(line, "`") || strings.Contains(line, "[[")
	return !lenient && slices.ContainsFunc([]string{
		"must end with", "must be followed by", "without closing quote", "without matching", "can only be used",
		"can only contain words", "can only immediately follow", "must be separated by", "parameter expansion operator",
	}, func(phrase string) bool { return strings.Contains(complaint, phrase) })
}

// pastMaxDepth returns the first node that lies deeper than MaxDepth, or nil.
func pastMaxDepth(root syntax.Node) (found syntax.Node) {
	depth := 0
	var outer []int
	syntax.Walk(root, func(node syntax.Node) bool {
		if node == nil {
			depth, outer = outer[len(outer)-1], outer[:len(outer)-1]
			return true
		}
		if found != nil {
			return false
		}
		outer = append(outer, depth)
		if opensLevel(node) {
			depth++
		}
		if depth > MaxDepth {
			found = node
		}
		return true
	})
	return found
}

func opensLevel(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell, *syntax.Block, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause,
		*syntax.CaseClause, *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp, *syntax.ArithmCmd,
		*syntax.ParenArithm, *syntax.ParenTest:
		return true
	case *syntax.ParamExp:
		return node.Exp != nil || node.Repl != nil || node.Index != nil || node.Slice != nil
	}
	return false
}

package bashview

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// A Line is a command as permission rules see it. Unlike an `if`, they get its
// simple commands even where Claude Code does not understand the whole.
type Line struct {
	View
	Simple      []Simple // in the order in which they start
	Pipeline    bool     // the whole line is one pipeline of simple commands
	HasPipe     bool
	HasSubshell bool
	Sets        bool // it has a for loop, or an assignment by itself
	Guessed     bool // the line does not parse, so Simple comes from splitting its text

	// NotPlain names what keeps allow rules from applying to the single commands, if anything.
	NotPlain string
	// NotBasic names what keeps every command of the line from counting as read-only, if anything.
	NotBasic string
}

// A Simple is one simple command. It has no words if it only assigns or redirects.
type Simple struct {
	Words     []Word // the assignments, then the program and its arguments
	Assigns   int    // how many of the words are assignments
	Redirects []Redirect
}

// A Word is one word of a command.
type Word struct {
	Source string // as written
	After  string // the rest of the command as written, without its redirects
	// Value is the word without its quotes. An expansion is a [shell.Hole] in a
	// line that is understood, and in any other line leaves the word as written.
	Value string
	Glob  bool // it has a wildcard outside quotes
}

// A Redirect is a redirect from or to a file.
type Redirect struct {
	Path   string
	Writes bool
}

// Split reads a command for the permission check. home is the value of $HOME.
func Split(command, home string) Line {
	file, src, err := parse(command)
	if err != nil {
		view := View{Class: Opaque, Obstacle: "a syntax error"}
		return Line{View: view, Simple: splitText(command), Guessed: true, NotPlain: view.Obstacle, NotBasic: view.Obstacle}
	}
	r := newReader(src, home)
	line := Line{View: View{Class: Opaque, Obstacle: refusal(command)}}
	if line.Obstacle == "" {
		line.View = r.view(file)
	}
	if line.Class != Understood {
		clear(r.values)
	}
	texts := r.hereTexts(file)
	for node := range syntax.Preorder(file) {
		if stmt, ok := node.(*syntax.Stmt); ok && !slices.Contains(texts, stmt) {
			line.HasPipe = line.HasPipe || pipelineLength(stmt) > 1
			_, isSubshell := stmt.Cmd.(*syntax.Subshell)
			line.HasSubshell = line.HasSubshell || isSubshell
			_, isLoop := stmt.Cmd.(*syntax.ForClause)
			simple := r.simple(stmt)
			line.Sets = line.Sets || isLoop || simple.Assigns > 0 && simple.Assigns == len(simple.Words)
			if len(simple.Words)+len(simple.Redirects) > 0 {
				line.Simple = append(line.Simple, simple)
			}
		}
	}
	line.Pipeline = len(file.Stmts) == 1 && pipelineLength(file.Stmts[0]) == len(line.Simple)
	line.NotPlain = cmp.Or(line.Obstacle, r.notPlain(file))
	line.NotBasic = cmp.Or(line.NotPlain, r.notBasic(file))
	return line
}

// pipelineLength counts the simple commands that pipes join.
func pipelineLength(stmt *syntax.Stmt) int {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return 1
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return pipelineLength(cmd.X) + pipelineLength(cmd.Y)
		}
	}
	return 0
}

func (r *reader) simple(stmt *syntax.Stmt) Simple {
	var (
		s     Simple
		nodes []syntax.Node
	)
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		s.Assigns = len(cmd.Assigns)
		nodes = appendNodes(appendNodes(nil, cmd.Assigns), cmd.Args)
	case *syntax.DeclClause:
		nodes = appendNodes([]syntax.Node{cmd.Variant}, cmd.Args)
	case *syntax.TestClause:
		nodes = []syntax.Node{cmd}
	}
	if len(nodes) > 0 {
		end := min(commandEnd(stmt, nodes[len(nodes)-1]), len(r.src))
		for _, node := range nodes {
			word := r.describe(node)
			word.After = r.src[min(shell.End(node), end):end]
			s.Words = append(s.Words, word)
		}
	}
	for _, redirect := range stmt.Redirs {
		path := r.describe(redirect.Word).Value
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.DplIn:
		default:
			if isDescriptor := redirect.Op == syntax.DplOut && strings.Trim(path, "0123456789-") == ""; !isDescriptor {
				s.Redirects = append(s.Redirects, Redirect{Path: path, Writes: redirect.Op != syntax.RdrIn})
			}
		}
	}
	return s
}

// commandEnd returns where the text of a command ends. Unlike other redirects,
// a here-string after its last word is a part of it (if-bash-here-string).
func commandEnd(stmt *syntax.Stmt, lastWord syntax.Node) int {
	end := shell.End(lastWord)
	for _, redirect := range stmt.Redirs {
		if shell.Start(redirect) < end {
			continue
		}
		if redirect.Op != syntax.WordHdoc {
			break
		}
		end = shell.End(redirect)
	}
	return end
}

func appendNodes[T syntax.Node](nodes []syntax.Node, more []T) []syntax.Node {
	for _, node := range more {
		nodes = append(nodes, node)
	}
	return nodes
}

func (r *reader) describe(node syntax.Node) Word {
	w := Word{Source: r.source(node), Value: r.source(node)}
	word, ok := node.(*syntax.Word)
	if !ok {
		return w
	}
	if value, ok := r.values[word]; ok {
		w.Value = value
	} else if value, ok := shell.Literal(word); ok && !strings.HasPrefix(w.Source, "$") {
		w.Value = value
	}
	w.Glob = slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && hasUnescaped(lit.Value, func(c rune) bool { return strings.ContainsRune("*?[", c) })
	})
	return w
}

// hasUnescaped reports whether unquoted text has a character of some kind with no backslash before it.
func hasUnescaped(text string, is func(rune) bool) bool {
	escaped := false
	for _, c := range text {
		if !escaped && is(c) {
			return true
		}
		escaped = c == '\\' && !escaped
	}
	return false
}

// splitText finds the commands in text that does not parse, by its operators alone.
func splitText(command string) []Simple {
	var commands []Simple
	for part := range strings.FieldsFuncSeq(command, func(c rune) bool { return strings.ContainsRune(";&|()'\"`\n", c) }) {
		var s Simple
		for rest := strings.TrimSpace(part); rest != ""; rest = strings.TrimSpace(rest) {
			text, _, _ := strings.Cut(rest, " ")
			rest = rest[len(text):]
			s.Words = append(s.Words, Word{Source: text, Value: text, After: rest})
		}
		commands = append(commands, s)
	}
	return commands
}

// First returns the words of the line's first simple command, if it has one.
func (l Line) First() []Word {
	if len(l.Simple) == 0 {
		return nil
	}
	return l.Simple[0].Words
}

// Package script finds out, without running it, what a hook's shell, Python or
// JavaScript source does for Claude Code: how it exits, what it prints, and which
// input fields and variables it reads. It reports what it is sure of, and leaves
// the judging to the rules.
//
// Each language is lowered to the same few kinds of step, and one walk over the
// steps gives the exits and answers.
package script

import (
	"bytes"
	"errors"
	"slices"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// MaxSize is the size past which source is taken to be generated, and not analysed.
const MaxSize = 256 << 10

// ErrTooLarge is the error for source that is too long, or has too many ways through it.
var ErrTooLarge = errors.New("too large to analyse")

// A Span is a range of bytes in the source.
type Span struct{ Start, End int }

// A Script is what one piece of source does.
type Script struct {
	Exits     []Exit
	Remarks   []Exit // where it prints something on a match of the input, and goes on
	Dropped   []Exit // where a function returns 2, and its caller does not look
	Answers   []*Answer
	Fields    []Field
	Variables []Variable

	Comparisons []Comparison
	Gates       [][]Comparison  // it exits 0 early unless one comparison of each list holds
	Hazards     map[Hazard]Span // the first place of each
	Imports     []Import        // of JavaScript only

	// Of shell source only.
	Runs     []Run
	Bashisms []Bashism
	Confined []Span // where exit 2 ends a subshell whose status nothing looks at
	Strict   bool   // it sets options, so any command that fails may end it

	// Of Python and JavaScript only: the command lines that it hands to a shell.
	Commands []Command

	Prints     bool   // something may reach its standard output, not counting the programs that it runs
	ReadsInput bool   // it reads standard input
	Rereads    []Span // where it reads it once more, and gets nothing
	Argument   *Span  // where it relies on being given an argument
	// Includes says that it loads other source, which may set variables, print or exit.
	Includes bool

	sets  map[string]bool // the variables that it assigns
	words []byte          // its names and strings, a line each
}

// Two values of an exit's Code.
const (
	Unknown = -1 // it is computed
	Blocks  = 2  // the one status that Claude Code treats as a refusal
)

// An Exit is one way in which the script ends. Falling off the end is one, with an empty Span.
type Exit struct {
	Span
	Code int

	Message  string  // the text printed on the way from the last decision to it
	Printed  *Span   // where some of that goes to standard output
	Stderr   bool    // something may have been written to standard error
	Answered bool    // JSON may have been written to standard output
	Answer   *Answer // the answer that is certainly written

	Recovery bool // it handles an exception, or a file or program that is absent
	Routine  bool // what it recovers from may be an everyday state, and not bad input or a missing program
	Matched  bool // it is taken because the input matches a pattern
	Caught   bool // an exception handler keeps it from ending the script
}

// An Answer is a JSON object that the script prints.
type Answer struct {
	Value
	Stream shell.Stream
	// NotJSON says that it is printed in a form which only looks like JSON.
	NotJSON bool
	// Noise is where plain text certainly goes to the same stream, before or after it.
	Noise *Span

	Matched bool // it is given because the input matches a pattern
	Default bool // it is given when no condition holds
}

// maxPath is how many keys deep a field is followed.
const maxPath = 8

// A Field is a read of a field of the event's JSON.
type Field struct {
	Span
	Path []string
	// Choice is shared by reads that stand in for each other, as in a || b. It is 0 for a lone one.
	Choice int
}

// A Comparison tests whether a field is, or starts with, literal text. Its Span is that of the text.
type Comparison struct {
	Span
	Path    []string
	Text    string
	Quoted  bool // the field's value is still JSON, so a string has its quotes
	negated bool
}

// An Import is a module that the script always loads.
type Import struct {
	Span
	Name     string
	Required bool // with require, and not with an import statement
}

// A Variable is a read of the environment.
type Variable struct {
	Span
	Name     string
	Optional bool // the script provides for its being unset
}

// A Run is a call that shell source makes, other than of a builtin that runs nothing. It has no Stmt.
// Of the calls that neither run nor download code, only the first of a kind is kept, without its arguments.
type Run struct {
	*shell.Call
	GetsInput bool // the event's JSON is its standard input
}

// A Command is a shell command line that is written out as a string.
type Command struct {
	Span
	Line string
}

// Sets reports whether the script assigns a variable anywhere.
func (s *Script) Sets(name string) bool { return s.sets[name] }

// Mentions reports whether a word occurs outside comments.
func (s *Script) Mentions(word string) bool {
	return bytes.Contains(s.words, []byte(word))
}

// Repeats reports whether a word occurs more than once outside comments.
func (s *Script) Repeats(word string) bool { return bytes.Count(s.words, []byte(word)) > 1 }

// Names reports whether a key occurs as code would use it, and not only in a comment or a sentence.
func (s *Script) Names(key string) bool {
	parts := bytes.Split(s.words, []byte(key))
	for i, after := range parts[1:] {
		before := parts[i]
		inSentence := bytes.HasSuffix(before, []byte(" ")) || bytes.HasSuffix(before, []byte("`")) ||
			bytes.HasPrefix(after, []byte(" ")) && bytes.HasSuffix(before, []byte("\n"))
		if !inSentence {
			return true
		}
	}
	return false
}

func (s *Script) addWord(word string) { s.words = append(append(s.words, word...), '\n') }

// Analyze returns what source does, or nil for a language that it does not read. Vars are the variables
// that it inherits. The error is a *shell.Error, a *tokentree.Error or ErrTooLarge.
func Analyze(src string, language shell.Language, vars shell.Vars) (*Script, error) {
	s := &Script{sets: map[string]bool{}}
	var p program
	var err error
	switch {
	case language.IsShell():
		p, err = lowerShell(s, src, vars)
	case language == shell.Python || language == shell.JavaScript:
		p, err = lowerCode(s, dialectOf(language), src)
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if !trace(s, p) {
		return nil, ErrTooLarge
	}
	// These outlive the analysis, so they should not keep their spare capacity.
	s.Variables, s.Exits, s.words = slices.Clone(s.Variables), slices.Clone(s.Exits), bytes.Clone(s.words)
	return s, nil
}

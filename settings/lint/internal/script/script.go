// Package script finds out, without running it, what a hook's shell, Python or
// JavaScript source does with the client: how it exits, what it prints, and which
// input fields and variables it reads. It reports what it is sure of, and leaves
// the judging to the rules.
//
// Each language is lowered to the same few kinds of step, and one walk over the
// steps gives the exits and answers.
package script

import (
	"bytes"
	"errors"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// MaxSize is the size past which source is taken to be generated, and not analysed.
const MaxSize = 256 << 10

// A Span is a range of bytes in the source.
type Span struct{ Start, End int }

// A Script is what one piece of source does.
type Script struct {
	Exits     []Exit
	Answers   []*Answer
	Fields    []Field
	Variables []Variable

	// Of shell source only.
	Runs     []Run
	Bashisms []Bashism
	Confined []Span // where exit 2 ends a subshell whose status nothing looks at

	Prints     bool   // something may reach its standard output, what it runs aside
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
	Blocks  = 2  // the one status that the client takes for a refusal
)

// An Exit is one way in which the script ends. Falling off the end is one, with an empty Span.
type Exit struct {
	Span
	Code int

	Message  string  // the text printed on the way from the last decision to it
	Printed  *Span   // where some of that goes to standard output
	Stderr   bool    // something may have been written to standard error
	Answered bool    // JSON may have been written to standard output
	Answer   *Answer // the answer that surely has

	Recovery bool // it handles an exception, or a file or program that is absent
	Matched  bool // it is taken because the input matches a pattern
}

// An Answer is a JSON object that the script prints.
type Answer struct {
	Value
	Stream shell.Stream
	// NotJSON says that it is printed in a form which only looks like JSON.
	NotJSON bool
	// Noise is where plain text surely goes to the same stream, before or after it.
	Noise *Span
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

// A Variable is a read of the environment.
type Variable struct {
	Span
	Name     string
	Optional bool // the script provides for its being unset
}

// A Run is a call that shell source makes, other than of a builtin that runs nothing. It has no Stmt.
type Run struct {
	*shell.Call
	GetsInput bool // the event's JSON is its standard input
}

// Sets reports whether the script assigns a variable anywhere.
func (s *Script) Sets(name string) bool { return s.sets[name] }

// Mentions reports whether a word occurs outside comments.
func (s *Script) Mentions(word string) bool {
	return bytes.Contains(s.words, []byte(word))
}

func (s *Script) addWord(word string) { s.words = append(append(s.words, word...), '\n') }

// Analyze returns what source does, or nil where it cannot tell. The error is
// that of shell source which does not parse. Vars are the variables that it inherits.
func Analyze(src string, language shell.Language, vars shell.Vars) (*Script, error) {
	s := &Script{sets: map[string]bool{}}
	var p program
	var ok bool
	switch {
	case len(src) > MaxSize:
		if _, err := shell.Parse(src[:MaxSize], shell.Bash); language.IsShell() && errors.Is(err, shell.ErrTooDeep) {
			return nil, err
		}
		return nil, nil
	case language.IsShell():
		file, err := shell.Parse(src, shell.Bash)
		if err != nil {
			return nil, err
		}
		p, ok = lowerShell(s, file, vars)
	case language == shell.Python || language == shell.JavaScript:
		p, ok = lowerCode(s, dialectOf(language), src)
	}
	if !ok || !trace(s, p) {
		return nil, nil
	}
	return s, nil
}

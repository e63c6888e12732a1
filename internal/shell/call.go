package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Call is one program, builtin or function that shell text starts. A wrapper
// such as env or timeout is a Call, and what it starts is the next.
type Call struct {
	Program Word
	Args    []Word
	Origin  Origin

	// Script is the file that the call runs: an interpreter's operand, or
	// Program itself where that is a path. Code is source given inline.
	Script, Code *Word
	// Language is that of Script or Code. It is empty for a file that is run
	// directly, whose #! line decides. With neither, the source is standard input.
	Language Language

	// Dir is where an earlier cd has led: empty for the folder that the text
	// starts in, relative to that, or absolute. It may hold a Hole.
	Dir string
	// Conditional says that some runs of the text do not reach the call.
	Conditional bool
	// Probed lists the files and programs whose presence was tested before it.
	Probed []string

	Status         Status
	Stdout, Stderr Stream
	// PipedFrom is the command before it in a pipeline, where that is a simple one.
	PipedFrom *Call
	// Redirected says that its input is not the standard input of the whole text.
	Redirected bool
	// Document is the here-document or here-string that it reads.
	Document *Word

	Stmt   *syntax.Stmt // nil for a program that is started without a shell
	Within *Call        // the call whose Code holds this one
}

// An Origin says where a call's program is found.
type Origin int

// The origins.
const (
	OnPath   Origin = iota // looked up on the PATH
	File                   // named by its path
	Builtin                // built into the shell
	Function               // defined in the same text
	Provided               // supplied by a runner such as npx or uv
	Unknown                // not known until the text runs
)

// A Status says what becomes of a call's exit status.
type Status int

// The statuses.
const (
	Returned Status = iota // its failure is the failure of the whole text
	Tested                 // a condition or a fallback acts on it
	Dropped                // nothing looks at it
)

// A Stream is where output ends up.
type Stream int

// The streams.
const (
	Stdout   Stream = iota // the text's own standard output
	Stderr                 // its standard error
	Captured               // a pipe or a substitution
	Diverted               // a file, or nowhere
)

// Through returns where output ends up when the text's own two streams lead to stdout and stderr.
func (s Stream) Through(stdout, stderr Stream) Stream {
	switch s {
	case Stdout:
		return stdout
	case Stderr:
		return stderr
	}
	return s
}

// Name returns the program's name without its folder.
func (c *Call) Name() string { return path.Base(c.Program.Value) }

// Downloads reports whether the program fetches from the network.
func (c *Call) Downloads() bool { return listed("curl wget", c.Name()) }

// ScriptPath returns the slash-separated path of Script: absolute, or relative to
// the folder that the text starts in. It is false when there is none or it is not known.
func (c *Call) ScriptPath() (string, bool) {
	if c.Script == nil || c.Script.Value == "" || strings.ContainsAny(c.Script.Value, Hole+"*?") || strings.Contains(c.Script.Value, eachInput) {
		return "", false
	}
	p := inFolder(c.Dir, c.Script.Value)
	return p, !strings.Contains(p, Hole)
}

// IsAbs reports whether a path starts at the root of a file system or at a drive.
func IsAbs(p string) bool {
	return path.IsAbs(p) || len(p) > 2 && p[1] == ':' && (p[2] == '/' || p[2] == '\\')
}

func inFolder(dir, p string) string {
	switch {
	case strings.Contains(p, Hole), (strings.Contains(dir, Hole) || len(dir) > maxValue) && !IsAbs(p):
		return Hole
	case IsAbs(p):
		return path.Clean(p)
	}
	return path.Join(dir, p)
}

// Calls returns what a command line starts, in the order written, looking into
// the code of sh -c and eval too. Every offset counts from the start of line.
func Calls(line string, vars Vars) ([]*Call, error) {
	file, err := Parse(line, Bash)
	if err != nil {
		return nil, err
	}
	return withNested(Scan(file, vars), vars, maxShells), nil
}

// ExecCalls is Calls for a program that is started without a shell. In its
// words ${NAME} stands for each of the placeholders, and nothing else is special.
// Offsets count in the words joined by single spaces.
func ExecCalls(argv []string, placeholders, vars Vars) []*Call {
	words := make([]Word, len(argv))
	at := 0
	for i, arg := range argv {
		words[i] = substitute(arg, at, placeholders)
		at += len(arg) + 1
	}
	return withNested(unwrap(Call{Stdout: Stdout, Stderr: Stderr}, words), vars, maxShells)
}

func substitute(text string, at int, placeholders Vars) Word {
	e := expander{vars: placeholders, start: at, end: at + len(text)}
	for i := 0; i < len(text); i++ {
		if rest, opens := strings.CutPrefix(text[i:], "${"); opens {
			name, _, closes := strings.Cut(rest, "}")
			if _, known := placeholders[name]; known && closes {
				size := len("${}") + len(name)
				e.variable(Expansion{Name: name, Start: at + i, End: at + i + size})
				i += size - 1
				continue
			}
		}
		e.verbatim(text[i:i+1], at+i)
	}
	return e.result()
}

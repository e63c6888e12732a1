package script

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// A program is source reduced to what Claude Code can observe.
type program struct {
	main      []step
	functions map[string][]step
	// statusFuncs are the functions whose result the script exits with later.
	statusFuncs map[string]bool
}

// A step is one of the types below.
type step any

type (
	// A printStep prints text, or one of some objects.
	printStep struct {
		Span
		stream  shell.Stream
		text    string // a tokentree.Gap stands for what is computed
		objects []Value
		notJSON bool
		relayed bool // it passes on a file or another program's output
	}
	// An exitStep ends the script or, if it only returns, the function.
	exitStep struct {
		Span
		code    int
		returns bool
		// param is the parameter, counted from 1, that holds the status. Code is then its default.
		param int
		// postponed says that the script continues for a while, as after process.exitCode = 2.
		postponed bool
	}
	// A statusStep chooses a status that the script may exit with later, by way of a variable.
	statusStep struct {
		Span
		code int
	}
	// A branchStep runs one of its arms or, unless it is complete, none.
	branchStep struct {
		arms     []arm
		complete bool
		traps    bool // the later arms catch an exit in the first
	}
	// A callStep calls a function, or runs a body in place as one.
	callStep struct {
		name           string
		body           []step
		text           string // its arguments, which it may print
		codes          []int  // its arguments, as exit statuses
		stdout, stderr shell.Stream
		status         bool // the script exits with what it returns
		dropped        bool // nothing looks at what it returns
	}
	// A readStep reads standard input to its end.
	readStep struct{ Span }
	// An opaqueStep runs code from outside this source, which may print anything and exit.
	opaqueStep struct{}
)

// An arm is a body and what its condition says about it.
type arm struct {
	body              []step
	recovery, matched bool
	routine           bool // as in Exit
}

// sequence appends steps. What is printed just after a status was chosen goes
// before it, since that is the status's message.
func sequence(steps, next []step) []step {
	for _, s := range next {
		steps = append(steps, s)
		if _, says := s.(printStep); says && len(steps) > 1 && postponesExit(steps[len(steps)-2]) {
			slices.Reverse(steps[len(steps)-2:])
		}
	}
	return steps
}

func lastOf(steps []step) step {
	if len(steps) == 0 {
		return nil
	}
	return steps[len(steps)-1]
}

func postponesExit(s step) bool {
	q, _ := s.(exitStep)
	_, sets := s.(statusStep)
	return sets || q.postponed
}

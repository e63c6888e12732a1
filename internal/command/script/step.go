package script

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// A program is source with all left out that the client cannot observe.
type program struct {
	main      []step
	functions map[string][]step
	// planners are the functions whose result the script exits with later.
	planners map[string]bool
}

// A step is one of the types below.
type step any

type (
	// A say prints text, or one of some objects.
	say struct {
		Span
		stream  shell.Stream
		text    string // a tokentree.Gap stands for what is computed
		objects []Value
		notJSON bool
		relayed bool // it passes on a file or another program's output
	}
	// A quit ends the script or, if it only returns, the function.
	quit struct {
		Span
		code    int
		returns bool
		// param is the parameter, counted from 1, that holds the status. Code is then its default.
		param int
		// postponed says that the script runs on for a while, as after process.exitCode = 2.
		postponed bool
	}
	// A plan chooses a status that the script may exit with later, by way of a variable.
	plan struct {
		Span
		code int
	}
	// A branch runs one of its arms or, unless it is complete, none.
	branch struct {
		arms     []arm
		complete bool
		traps    bool // the later arms catch an exit in the first
	}
	// An invoke calls a function, or runs a body in place as one.
	invoke struct {
		name           string
		body           []step
		text           string // its arguments, which it may print
		codes          []int  // its arguments, as exit statuses
		stdout, stderr shell.Stream
		status         bool // the script exits with what it returns
		dropped        bool // nothing looks at what it returns
	}
	// A consume reads standard input to its end.
	consume struct{ Span }
	// A foreign runs code that is not in sight, which may print anything and exit.
	foreign struct{}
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
		if _, says := s.(say); says && len(steps) > 1 && waits(steps[len(steps)-2]) {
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

func waits(s step) bool {
	q, _ := s.(quit)
	_, plans := s.(plan)
	return plans || q.postponed
}

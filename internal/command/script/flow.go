package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// A route is what is known at a point of a run.
type route struct {
	Exit               // as it would be here
	noise        *Span // plain text has certainly been printed
	earlierNoise *Span // plain text that an earlier decision has printed
	consumed     bool
	unseen       bool // code from elsewhere has run since the last decision
	ended        bool
	chosen       bool // it is inside an arm that has a condition of its own
}

// A frame is a function that is being followed.
type frame struct {
	callStep
	returned route
}

type tracer struct {
	script    *Script
	program   program
	stack     []string
	answers   map[Span]*Answer
	postponed []int // the exits, by index, that the script takes only later
	budget    int
	// mayAnswer says that computed text may be an answer, since the source names an answer's fields.
	mayAnswer bool
}

// trace follows each route through a program, and reports false if there are too many.
func trace(s *Script, p program) bool {
	const mostSteps = 200_000
	t := tracer{script: s, program: p, answers: map[Span]*Answer{}, budget: mostSteps}
	t.mayAnswer = s.Includes || s.Mentions("ecision") || s.Mentions("hookSpecificOutput")
	top := frame{callStep: callStep{stdout: shell.Stdout, stderr: shell.Stderr}, returned: route{ended: true}}
	if end := join(t.steps(p.main, route{}, &top), top.returned); !end.ended {
		t.exit(end, Span{}, 0)
	}
	return t.budget > 0
}

func (t *tracer) steps(steps []step, r route, f *frame) route {
	for _, s := range steps {
		if t.budget--; r.ended || t.budget <= 0 {
			break
		}
		switch s := s.(type) {
		case printStep:
			r = t.printStep(s, r, f)
		case exitStep:
			r = t.exitStep(s, r, f)
		case statusStep:
			t.statusStep(r, s.Span, s.code)
		case branchStep:
			r = t.branchStep(s, r, f)
		case callStep:
			r = t.callStep(s, r, f)
		case readStep:
			if r.consumed && !slices.Contains(t.script.Rereads, s.Span) {
				t.script.Rereads = append(t.script.Rereads, s.Span)
			}
			r.consumed = true
		case opaqueStep:
			r.unseen = true
			t.exit(r, Span{}, Unknown)
		}
	}
	return r
}

func (t *tracer) exit(r route, at Span, code int) {
	r.Span, r.Code = at, code
	r.Stderr, r.Answered = r.Stderr || r.unseen, r.Answered || r.unseen
	if code == Blocks {
		r.Printed = cmp.Or(r.Printed, r.earlierNoise)
	}
	t.script.Exits = append(t.script.Exits, r.Exit)
	if code != Unknown || r.Recovery {
		return
	}
	// This may be where a postponed status takes effect, after more has been printed.
	t.budget -= len(t.postponed)
	for _, i := range t.postponed {
		e := &t.script.Exits[i]
		e.Stderr, e.Answered = e.Stderr || r.Stderr, e.Answered || r.Answered
	}
}

func (t *tracer) statusStep(r route, at Span, code int) {
	if code > 0 {
		t.exit(r, at, code)
		t.postponed = append(t.postponed, len(t.script.Exits)-1)
	}
}

func (t *tracer) exitStep(s exitStep, r route, f *frame) route {
	if 0 < s.param && s.param <= len(f.codes) {
		s.code = f.codes[s.param-1]
	}
	if !s.returns || f.status {
		t.exit(r, s.Span, s.code)
		return route{ended: true}
	}
	if t.program.statusFuncs[f.name] {
		t.statusStep(r, s.Span, s.code)
	} else if f.dropped && s.code == Blocks {
		lost := r.Exit
		lost.Span = s.Span
		t.script.Dropped = append(t.script.Dropped, lost)
	}
	f.returned = join(f.returned, r)
	return route{ended: true}
}

// through returns where a function's output to a stream ends up.
func (f *frame) through(stream shell.Stream) shell.Stream {
	return stream.Through(f.stdout, f.stderr)
}

func (t *tracer) printStep(s printStep, r route, f *frame) route {
	stream := f.through(s.stream)
	if stream != shell.Stdout && stream != shell.Stderr {
		return r
	}
	t.script.Prints = t.script.Prints || stream == shell.Stdout
	for _, object := range s.objects {
		answer := t.answer(object, stream, s.notJSON)
		answer.Matched = answer.Matched || r.chosen && r.Matched
		answer.Default = answer.Default || !r.chosen && len(s.objects) == 1
		if stream == shell.Stdout && r.noise != nil {
			answer.Noise = r.noise
		}
		if stream == shell.Stdout && len(s.objects) == 1 {
			r.Answer = answer
		}
	}
	text := strings.TrimSpace(s.text)
	if strings.Contains(text, tokentree.Gap) && f.text != "" {
		text = strings.Replace(text, tokentree.Gap, f.text, 1)
	}
	switch plain := text != "" && !strings.ContainsAny(text[:1], tokentree.Gap+`{}"`) && s.objects == nil; {
	case stream == shell.Stderr:
		r.Stderr = true
	case plain && r.Answer != nil:
		r.Answer.Noise = &s.Span
	case plain && !r.Answered:
		r.Printed, r.noise = &s.Span, &s.Span
	case text != "" && s.objects == nil && !s.relayed && !t.mayAnswer:
		r.Printed = &s.Span
	case text != "" || s.objects != nil:
		r.Answered = true
	}
	const longest = 2000
	if len(r.Message) < longest {
		r.Message += text + "\n"
	}
	return r
}

// answer returns the one Answer for an object, however many routes print it.
func (t *tracer) answer(object Value, stream shell.Stream, notJSON bool) *Answer {
	a := t.answers[object.Span]
	if a == nil {
		a = &Answer{Value: object, Stream: stream, NotJSON: notJSON}
		t.answers[object.Span] = a
		t.script.Answers = append(t.script.Answers, a)
	}
	if stream == shell.Stdout {
		a.Stream, a.NotJSON = stream, notJSON
	}
	return a
}

func (t *tracer) branchStep(s branchStep, r route, f *frame) route {
	after, decides, matched := r, false, false
	after.ended = s.complete
	start, tried := len(t.script.Exits), 0
	for i, a := range s.arms {
		in := r
		in.Message, in.Printed, in.Matched, in.unseen = "", nil, a.matched, false
		in.Recovery, in.Routine = r.Recovery || a.recovery, r.Routine || a.recovery && a.routine
		otherwise := s.complete && i == len(s.arms)-1 && !a.recovery || len(s.arms) > 1 && i == 0 && s.arms[1].recovery // else, or the body of try
		in.chosen = r.chosen || !otherwise
		out := t.steps(a.body, in, f)
		if i == 0 {
			tried = len(t.script.Exits)
		}
		if last, says := lastOf(a.body).(printStep); says && a.matched && !out.ended && out.Message != "" {
			remark := out.Exit
			remark.Span = last.Span
			t.script.Remarks = append(t.script.Remarks, remark)
		}
		out.earlierNoise = cmp.Or(out.earlierNoise, out.Printed)
		decides, matched = decides || out.ended, matched || a.matched
		if !a.recovery || after.ended {
			after = join(after, out)
		} else if !out.ended {
			after.Stderr, after.Answered = after.Stderr || out.Stderr, after.Answered || out.Answered
		}
	}
	if s.traps {
		t.trap(start, tried)
	}
	after.Recovery, after.Routine, after.Matched, after.chosen = r.Recovery, r.Routine, r.Matched, r.chosen
	if decides && !s.complete {
		// What follows an early exit is the other arm of its decision.
		after.Message, after.Printed, after.Matched = "", nil, matched
	}
	return after
}

// trap marks a range of exits as caught, unless the handlers after it may end the script with a refusal itself.
func (t *tracer) trap(start, end int) {
	tried, handlers := t.script.Exits[start:end], t.script.Exits[end:]
	mayRefuse := func(e Exit) bool { return e.Code == Blocks || e.Code == Unknown }
	if slices.ContainsFunc(handlers, mayRefuse) || t.script.Mentions("_exit") {
		return
	}
	for i := range tried {
		tried[i].Caught = !slices.Contains(t.postponed, start+i)
	}
}

// join returns what is known where two routes meet.
func join(a, b route) route {
	if a.ended {
		return b
	}
	if b.ended {
		return a
	}
	a.Stderr, a.Answered = a.Stderr || b.Stderr, a.Answered || b.Answered
	a.consumed, a.unseen = a.consumed && b.consumed, a.unseen || b.unseen
	a.Printed, a.earlierNoise, a.Message = cmp.Or(a.Printed, b.Printed), cmp.Or(a.earlierNoise, b.earlierNoise), cmp.Or(a.Message, b.Message)
	if a.Answer != b.Answer {
		a.Answer = nil
	}
	if b.noise == nil {
		a.noise = nil
	}
	return a
}

func (t *tracer) callStep(s callStep, r route, f *frame) route {
	const deepest = 12
	if s.name != "" {
		if slices.Contains(t.stack, s.name) || len(t.stack) >= deepest {
			return r
		}
		s.body = t.program.functions[s.name]
		t.stack = append(t.stack, s.name)
		defer func() { t.stack = t.stack[:len(t.stack)-1] }()
	}
	inner := frame{callStep: s, returned: route{ended: true}}
	inner.stdout, inner.stderr = f.through(s.stdout), f.through(s.stderr)
	if s.text == "" || s.text == tokentree.Gap {
		inner.text = f.text
	}
	after := join(t.steps(s.body, r, &inner), inner.returned)
	after.chosen = r.chosen
	return after
}

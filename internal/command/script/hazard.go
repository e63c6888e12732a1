package script

// The paths under which a process can usually open its own streams.
const (
	stdinPath  = "/dev/stdin"
	stderrPath = "/dev/stderr"
)

// A Hazard is a construct that may not work as it reads.
type Hazard int

// The hazards.
const (
	OpensStdin       Hazard = iota // it opens /dev/stdin, or tests that for a pipe
	OpensStderr                    // it redirects to /dev/stderr
	PerlRegexp                     // grep -P
	PipeHidesFailure               // a refusal depends on the status of tee or tail
	PipeLosesMatch                 // under pipefail, grep -q reads long text from a pipe
	NewPython                      // it needs a Python newer than 3.9
	RelativeImport                 // it is part of a Python package
)

// note records the first place of a hazard.
func (s *Script) note(h Hazard, at Span) {
	if s.Hazards == nil {
		s.Hazards = map[Hazard]Span{}
	}
	if _, noted := s.Hazards[h]; !noted {
		s.Hazards[h] = at
	}
}

//go:build linux && realclient

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A bench times commands and compares the results with their targets. After the first failure its
// methods do nothing, and err holds that failure.
type bench struct {
	ctx    context.Context
	root   string // the scratch folder
	peers  string
	rounds int

	met, missed int
	err         error
}

// A subject is a command to time.
type subject struct {
	label  string
	dir    string
	argv   []string
	env    []string
	stdin  string
	before func() // restores the starting state, untimed

	ms        float64 // the median
	megabytes float64 // the peak of resident memory, which Linux counts from this process's own
}

func command(dir string, argv ...string) *subject {
	return &subject{label: strings.Join(argv, " "), dir: dir, argv: argv}
}

func (s *subject) as(label string) *subject {
	s.label = label
	return s
}

// timeAll times the subjects in turn, round after round, so that a change in the
// machine's load affects all of them equally. A first round warms the caches.
func (b *bench) timeAll(rounds int, subjects ...*subject) {
	times := make([][]time.Duration, len(subjects))
	for round := range 1 + max(rounds, 1) {
		for i, s := range subjects {
			if _, took := b.run(s); round > 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	if b.err != nil {
		return
	}
	for i, s := range subjects {
		slices.Sort(times[i])
		s.ms = times[i][len(times[i])/2].Seconds() * 1000
		fmt.Printf("  %-58s %8.1f ms\n", s.label, s.ms)
	}
}

// run runs a subject once. It must succeed, since a failure may be quick.
func (b *bench) run(s *subject) (stdout []byte, took time.Duration) {
	if s.before != nil {
		s.before()
	}
	if b.err != nil {
		return nil, 0
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(b.ctx, s.argv[0], s.argv[1:]...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(s.stdin), &stderr
	start := time.Now()
	stdout, err := cmd.Output()
	took = time.Since(start)
	if err != nil {
		b.err = fmt.Errorf("%s: %w\n%s%s", s.label, err, stdout, &stderr)
		return nil, 0
	}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		s.megabytes = max(s.megabytes, float64(usage.Maxrss)*1024/1e6)
	}
	return stdout, took
}

func (b *bench) atLeast(what string, got, target float64) {
	b.checkTarget(what, got, ">=", target, got >= target)
}

func (b *bench) atMost(what string, got, target float64) {
	b.checkTarget(what, got, "<=", target, got <= target)
}

func (b *bench) checkTarget(what string, got float64, relation string, target float64, met bool) {
	if b.err != nil {
		return
	}
	verdict := "met"
	if met {
		b.met++
	} else {
		b.missed++
		verdict = "MISSED"
	}
	fmt.Printf("  %-6s %-51s %8.2f (%s %g)\n", verdict, what, got, relation, target)
}

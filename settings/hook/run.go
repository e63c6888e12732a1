package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// Replies stand in for what hookpkg does not reach. An empty one is not given.
type Replies struct {
	// Verdict is a model's answer to prompt and agent handlers and, without an
	// Answer, the text that mcp_tool handlers return.
	Verdict string
	// Answer is the reply of http and mcp_tool handlers. With it, nothing is posted.
	Answer string
}

// Run runs the handlers that fire, as Claude Code would, and says what it would
// then do. A handler's failure is part of the outcome; the error is ctx's, or
// one in preparing the session.
func (s *Session) Run(ctx context.Context, o *Occurrence, replies Replies) (*Outcome, error) {
	if err := s.prepare(); err != nil {
		return nil, fmt.Errorf("creating the session's files: %w", err)
	}
	var results, first, rest []*Result
	for _, choice := range s.Explain(o) {
		r := &Result{Choice: choice, Effect: Effect{Decision: None}}
		results = append(results, r)
		switch {
		case !r.Fires && !r.refused:
		case r.Hook.Source == settings.Managed && !o.Event.Unranked:
			first = append(first, r)
		default:
			rest = append(rest, r)
		}
	}
	s.runTogether(ctx, o, first, replies)
	if i := slices.IndexFunc(first, (*Result).blocks); i >= 0 { // managed-block-*
		for _, r := range rest {
			r.Fires, r.Why = false, fmt.Sprintf("the managed hook %s blocks before this one runs", first[i].Hook.ID)
		}
	} else {
		s.runTogether(ctx, o, rest, replies)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return combine(o, results), nil
}

func (s *Session) runTogether(ctx context.Context, o *Occurrence, results []*Result, replies Replies) {
	var all sync.WaitGroup
	for _, r := range results {
		all.Go(func() { s.runOne(ctx, reading{r, o}, replies) })
	}
	all.Wait()
}

func (s *Session) runOne(ctx context.Context, r reading, replies Replies) {
	limit, cause := timeout(r.o.Event, r.Hook)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, cause)
	defer cancel()

	started := time.Now()
	r.Ran = !r.refused
	switch kind := r.Hook.Type; {
	case r.refused:
		r.fail(r.Why)
	case kind == schema.Command:
		s.command(ctx, r)
	case kind == schema.HTTP && replies.Answer == "":
		r.post(ctx, s.environFor(r.o, r.Hook))
	case kind == schema.HTTP:
		r.Stdout = replies.Answer
		r.output(0)
	case kind == schema.MCPTool:
		r.simulate(cmp.Or(replies.Answer, replies.Verdict))
	default:
		r.simulate(replies.Verdict)
	}
	r.finished = time.Now()
	r.Duration = r.finished.Sub(started)
}

const (
	defaultTimeout = 10 * time.Minute
	longestTimeout = 24 * time.Hour // keeps a huge number from overflowing
	// backgroundLimit is how long hookpkg waits for a handler that Claude Code would not wait for.
	backgroundLimit = 10 * time.Second
)

var (
	errTimeout    = errors.New("it timed out")
	errBackground = fmt.Errorf("it runs in the background, and hookpkg stopped it after %v", backgroundLimit)
)

// timeout returns how long a handler may take, and what to say if it takes longer.
func timeout(event *schema.Event, h *settings.Hook) (time.Duration, error) {
	limit := cmp.Or(event.Timeout, defaultTimeout)
	if h.Timeout > 0 {
		limit = time.Duration(min(h.Timeout, longestTimeout.Seconds()) * float64(time.Second))
	}
	if h.Async && limit > backgroundLimit {
		return backgroundLimit, errBackground
	}
	return limit, fmt.Errorf("%w after %v", errTimeout, limit)
}

// ended reads a handler that hookpkg has ended. Its output counts for nothing (pre-timeout).
func (r reading) ended(ctx context.Context) {
	cause := context.Cause(ctx)
	if errors.Is(cause, errBackground) {
		r.note("%v", cause)
		return
	}
	r.timedOut = errors.Is(cause, errTimeout)
	r.fail(cause.Error())
}

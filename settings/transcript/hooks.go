package transcript

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A Record sums up what the transcripts say of one hook. Nothing in it is masked.
type Record struct {
	Hook    *settings.Hook // nil if it is no longer configured, or cannot be told
	Event   string
	Text    string // what it runs; empty if the transcripts do not say
	Project string // the start folder, if that is not the query's

	Failures  int // crashes, and answers that Claude Code ignored
	Ignored   int // those answers
	Timeouts  int
	Blocks    int
	Unguarded int // calls that went ahead after it failed or timed out

	LastError   string
	LastFailure time.Time

	Timed          int // how many runs have a time
	Total, Slowest time.Duration
	Tokens         int // an estimate of what it added to conversations
}

// Hooks returns a record for each hook that left a trace, worst first.
func Hooks(ctx context.Context, q Query) ([]*Record, Coverage, error) {
	t := &tally{config: q.Config, session: hook.NewSession(q.Config, nil), records: map[recordKey]*Record{}, candidates: map[candidateKey][]*settings.Hook{}}
	coverage, err := q.read(ctx, visitor{run: t.add})
	records := slices.SortedFunc(maps.Values(t.records), func(a, b *Record) int {
		return cmp.Or(b.Unguarded-a.Unguarded, b.Failures+b.Timeouts-a.Failures-a.Timeouts, cmp.Compare(b.Total, a.Total), b.Blocks-a.Blocks,
			strings.Compare(a.Event+a.Text+a.Project, b.Event+b.Text+b.Project))
	})
	return records, coverage, err
}

type (
	recordKey struct {
		hook                 *settings.Hook
		event, text, project string
	}
	candidateKey struct {
		event, value, command string
		here                  bool
	}
	tally struct {
		config     *settings.Config
		session    *hook.Session
		records    map[recordKey]*Record
		candidates map[candidateKey][]*settings.Hook
	}
)

func (t *tally) add(r *run) {
	here := fspath.Within(t.config.Paths.Start, r.start)
	key := recordKey{hook: t.identify(r, here), event: r.event}
	if key.hook == nil {
		if key.text = r.command; !here {
			key.project = r.start
		}
	}
	record := t.records[key]
	if record == nil {
		record = &Record{Hook: key.hook, Event: key.event, Text: key.text, Project: key.project}
		if t.records[key] = record; key.hook != nil {
			record.Text = key.hook.Text()
		}
	}
	count := func(n *int, condition bool) {
		if condition {
			*n++
		}
	}
	broken := r.failed || r.timedOut
	event := schema.LookupEvent(r.event)
	count(&record.Failures, r.failed)
	count(&record.Ignored, r.ignored)
	count(&record.Timeouts, r.timedOut)
	count(&record.Blocks, r.blocked)
	count(&record.Unguarded, broken && event != nil && event.Guard && r.call != nil && (r.call.Outcome == Allowed || r.call.Outcome == Approved))
	count(&record.Timed, r.took > 0)
	record.Total, record.Slowest, record.Tokens = record.Total+r.took, max(record.Slowest, r.took), record.Tokens+r.tokens
	if broken && !r.at.Before(record.LastFailure) {
		record.LastError, record.LastFailure = strings.TrimSpace(r.message), r.at
	}
}

// identify returns the configured hook that a run must have been of, or nil.
func (t *tally) identify(r *run, here bool) *settings.Hook {
	key := candidateKey{r.event, r.value, r.command, here}
	candidates, known := t.candidates[key]
	if !known {
		candidates = slices.DeleteFunc(slices.Clone(t.config.Hooks), func(h *settings.Hook) bool { return !key.admits(h) })
		t.candidates[key] = candidates
	}
	if r.command == "" && r.fits != nil {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(h *settings.Hook) bool { return !r.fits(h.Handler) })
	}
	if len(candidates) > 1 && r.call != nil {
		candidates = t.firing(r, candidates)
	}
	// Of copies, the last one runs.
	if len(candidates) == 0 || slices.ContainsFunc(candidates, func(h *settings.Hook) bool { return h.Text() != candidates[0].Text() || h.If != candidates[0].If }) {
		return nil
	}
	return candidates[len(candidates)-1]
}

func (k candidateKey) admits(h *settings.Hook) bool {
	event := schema.LookupEvent(k.event)
	switch {
	case event == nil, h.Event != k.event && (h.Part == nil || h.Event != "Stop" || !event.Stops):
		return false
	case !k.here && h.Source != settings.User && h.Source != settings.Managed && h.Source != settings.Plugin:
		return false
	case k.value != "" && !hook.ParseMatcher(event, h.Matcher).Match(k.value) && k.value != "Monitor":
		return false
	case k.command == "":
		return h.Status == settings.Active
	}
	return k.command == h.Text() || k.command == h.Node.Get("statusMessage").Str()
}

// firing narrows hooks down to those that would fire for a run's call.
func (t *tally) firing(r *run, hooks []*settings.Hook) (firing []*settings.Hook) {
	o, err := t.session.Occur(hook.Spec{Event: r.event, Payload: r.call.Payload()})
	if err != nil {
		return hooks
	}
	for _, choice := range t.session.Explain(o) {
		if choice.Fires && slices.Contains(hooks, choice.Hook) {
			firing = append(firing, choice.Hook)
		}
	}
	return firing
}

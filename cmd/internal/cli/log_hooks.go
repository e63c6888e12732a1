package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/settings/transcript"
)

type logJSON struct {
	Sessions        int          `json:"sessions"`
	Hooks           []recordJSON `json:"hooks"`
	SkippedLines    int          `json:"skippedLines"`
	UnreadableFiles int          `json:"unreadableFiles"`
	NewerVersion    string       `json:"newerVersion,omitempty"`
}

type recordJSON struct {
	ID          string    `json:"id"`
	Event       string    `json:"event"`
	Text        string    `json:"text"`
	File        string    `json:"file"`
	Line        int       `json:"line"`
	Project     string    `json:"project,omitempty"`
	Failures    int       `json:"failures"`
	Ignored     int       `json:"ignoredAnswers"`
	Timeouts    int       `json:"timeouts"`
	Blocks      int       `json:"blocks"`
	Unguarded   int       `json:"unguardedCalls"`
	SlowestMS   int64     `json:"slowestMs"`
	TotalMS     int64     `json:"totalMs"`
	Tokens      int       `json:"tokens"`
	LastError   string    `json:"lastError"`
	LastFailure time.Time `json:"lastFailure,omitzero"`
}

func newLogJSON(records []*transcript.Record, c transcript.Coverage) logJSON {
	view := logJSON{c.Sessions, []recordJSON{}, c.SkippedLines, len(c.Unreadable), c.NewerVersion}
	for _, r := range records {
		j := recordJSON{
			Event: r.Event, Text: secret.Mask("", r.Text), Project: r.Project, Failures: r.Failures, Ignored: r.Ignored, Timeouts: r.Timeouts,
			Blocks: r.Blocks, Unguarded: r.Unguarded, SlowestMS: r.Slowest.Milliseconds(), TotalMS: r.Total.Milliseconds(), Tokens: r.Tokens,
			LastError: secret.Mask("", r.LastError), LastFailure: r.LastFailure,
		}
		if r.Hook != nil {
			j.ID, j.File, j.Line = r.Hook.ID, r.Hook.Pos().Path(), r.Hook.Pos().Line()
		}
		view.Hooks = append(view.Hooks, j)
	}
	return view
}

func failing(records []*transcript.Record) []*transcript.Record {
	return slices.DeleteFunc(slices.Clone(records), func(r *transcript.Record) bool { return r.Failures+r.Timeouts == 0 })
}

func (a *app) printRecords(q transcript.Query, records []*transcript.Record, coverage transcript.Coverage) {
	if coverage.Sessions == 0 {
		a.printNoConversations(q)
		return
	}
	broken := failing(records)
	if len(broken) > 0 {
		a.out.Println(ui.Bold("Failing"))
	}
	for _, r := range broken {
		a.printFailures(r)
	}
	a.printRanking("Blocks", records, func(r *transcript.Record) (int, string) { return r.Blocks, ui.Count(r.Blocks, "time") })
	a.printRanking("Time", records, func(r *transcript.Record) (int, string) {
		return int(r.Total.Milliseconds()), fmt.Sprintf("%s, slowest %s", showDuration(r.Total), showDuration(r.Slowest))
	})
	a.printRanking("Tokens added", records, func(r *transcript.Record) (int, string) { return r.Tokens, "about " + thousands(r.Tokens) })

	summary := "No hook is recorded as failing"
	if len(broken) > 0 {
		summary = ui.Count(len(broken), "hook") + " failed"
	}
	if summary += " in " + ui.Count(coverage.Sessions, "conversation"); !q.Since.IsZero() {
		summary += " since " + showTime(q.Since)
	}
	a.out.Wrap("", ui.Bold(summary+"."))
	a.out.Wrap("", ui.Dim("Transcripts do not record a hook that exits 0 in silence (except on Stop), the time of one that blocks, "+
		"or a failure on SessionEnd. The real times are therefore higher."))
}

// recordName names a hook on one line.
func recordName(r *transcript.Record) string {
	if r.Hook != nil {
		return fmt.Sprintf("%s  %s  %s", r.Hook.ID, r.Event, hookText(r.Hook))
	}
	return r.Event + "  " + cmp.Or(secret.Mask("", strings.Join(strings.Fields(r.Text), " ")), "(the transcript does not say which hook)")
}

func (a *app) printFailures(r *transcript.Record) {
	const margin, mostLines = "    ", 4
	a.out.Printf("%s %s\n", ui.Red("✗"), ui.Truncate(recordName(r), a.out.Width-2))
	switch {
	case r.Hook != nil:
		a.out.Printf("%s%s\n", margin, ui.Dim(a.hookOrigin(r.Hook)))
	case r.Project != "":
		a.out.Printf("%s%s\n", margin, ui.Dim("in "+a.short(r.Project)))
	case r.Text != "":
		a.out.Printf("%s%s\n", margin, ui.Dim("not among the hooks that are configured now"))
	}
	var counts []string
	for _, c := range []struct {
		n    int
		noun string
	}{{r.Failures - r.Ignored, "failure"}, {r.Ignored, "ignored answer"}, {r.Timeouts, "timeout"}} {
		if c.n > 0 {
			counts = append(counts, ui.Count(c.n, c.noun))
		}
	}
	a.out.Wrap(margin, strings.Join(counts, ", ")+", last at "+showTime(r.LastFailure))
	if r.Unguarded > 0 {
		a.out.Wrap(margin, ui.Red(ui.Count(r.Unguarded, "call")+" went ahead unguarded"))
	}
	// A traceback has its cause at the end.
	lines := strings.Split(secret.Mask("", r.LastError), "\n")
	if len(lines) > mostLines {
		lines = slices.Concat(lines[:1], []string{"…"}, lines[len(lines)-mostLines+2:])
	}
	for _, line := range lines {
		a.out.Quote(ui.Dim(margin+"│ "), ui.Truncate(strings.TrimRight(line, "\r"), 3*a.out.Width))
	}
	a.out.Println()
}

// printRanking prints the hooks with the most of something, each with a bar.
func (a *app) printRanking(title string, records []*transcript.Record, measure func(*transcript.Record) (amount int, text string)) {
	const mostShown = 10
	amount := func(r *transcript.Record) int { n, _ := measure(r); return n }
	records = slices.DeleteFunc(slices.Clone(records), func(r *transcript.Record) bool { return amount(r) == 0 })
	if len(records) == 0 {
		return
	}
	slices.SortStableFunc(records, func(a, b *transcript.Record) int { return amount(b) - amount(a) })
	a.out.Println(ui.Bold(title))
	for _, r := range records[:min(len(records), mostShown)] {
		n, text := measure(r)
		a.out.Printf("  %s\n    %s %s\n", ui.Truncate(recordName(r), a.out.Width-2), ui.Cyan(ui.Pad(bar(n, amount(records[0])), barColumns)), text)
	}
	if len(records) > mostShown {
		a.out.Printf("  and %d more; pass --json to see them all\n", len(records)-mostShown)
	}
	a.out.Println()
}

func showDuration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

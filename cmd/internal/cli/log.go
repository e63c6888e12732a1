package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/transcript"
)

// queryFlags choose the conversations to read.
type queryFlags struct {
	since, session string
	allProjects    bool
}

func (f *queryFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.since, "since", "", "read back this far, as a `TIME` such as 12h, 2026-01-31 or all (default 7d)")
	cmd.Flags().StringVar(&f.session, "session", "", "read only the conversation with this `ID`")
}

// query returns the query for a project. One session is read whole, unless --since says otherwise.
func (f *queryFlags) query(config *settings.Config) (transcript.Query, error) {
	q := transcript.Query{Config: config, Session: f.session, AllProjects: f.allProjects}
	if f.since == "" && f.session == "" {
		f.since = "7d"
	}
	if f.since == "" || f.since == "all" {
		return q, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, f.since, time.Local); err == nil {
			q.Since = at
			return q, nil
		}
	}
	span, err := time.ParseDuration(f.since)
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(f.since, unit); ok {
			var n int
			if n, err = strconv.Atoi(number); err == nil && n > 0 {
				q.Since = time.Now().AddDate(0, 0, -n*days)
				return q, nil
			}
		}
	}
	if err != nil || span <= 0 {
		return q, usagef("--since %q is not a time such as 12h, 7d, 2026-01-31 or all", f.since)
	}
	q.Since = time.Now().Add(-span)
	return q, nil
}

type logOptions struct {
	queryFlags
	load         settings.Options
	calls, check bool
	test         string
}

func newLogCmd(a *app) *cobra.Command {
	var opts logOptions
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show what hooks really did in recent conversations",
		Long: `Read Claude Code's transcripts of this project, and show which hooks failed,
timed out or blocked, how long they took and how many tokens they added.
Credentials are masked. Nothing is written or sent.

With --calls, list the tool calls and what decided each. Give a call's id to
'hookpkg explain --call' or 'hookpkg run --call' to see why, or to --test to
turn it into a hook test.`,
		Example: `  hookpkg log
  hookpkg log --since 30d --all-projects
  hookpkg log --calls
  hookpkg log --test toolu_01AbC >> .claude/policy.hooktest.yaml`,
		SuggestFor: []string{"history", "logs", "stats"},
		Args:       cobra.NoArgs,
		RunE:       func(cmd *cobra.Command, _ []string) error { return runLog(cmd.Context(), a, opts) },
	}
	opts.add(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&opts.allProjects, "all-projects", false, "read the conversations of every project")
	flags.BoolVar(&opts.calls, "calls", false, "list the tool calls, and what decided each")
	flags.BoolVar(&opts.check, "check", false, "exit 1 if a hook failed or timed out")
	flags.StringVar(&opts.test, "test", "", "print the call with this `ID` as a hook test")
	cmd.MarkFlagsMutuallyExclusive("calls", "check", "test")
	addLayerFlags(cmd, &opts.load)
	return cmd
}

func runLog(ctx context.Context, a *app, opts logOptions) error {
	config, err := settings.Load(a.paths, opts.load)
	if err != nil {
		return err
	}
	if opts.test != "" {
		call, err := findCall(ctx, config, opts.session, opts.test)
		if err != nil {
			return err
		}
		return a.printCallAsTest(call)
	}
	q, err := opts.query(config)
	if err != nil {
		return err
	}
	if opts.calls {
		return a.printCalls(ctx, q)
	}
	records, coverage, err := transcript.Hooks(ctx, q)
	if err != nil {
		return err
	}
	a.warnOfCoverage(coverage)
	if a.json {
		err = a.printJSON(newLogJSON(records, coverage))
	} else {
		a.printRecords(q, records, coverage)
	}
	if err == nil && opts.check && (len(failing(records)) > 0 || len(coverage.Unreadable) > 0) {
		return errReported
	}
	return err
}

func findCall(ctx context.Context, config *settings.Config, session, id string) (*transcript.Call, error) {
	call, err := transcript.FindCall(ctx, transcript.Query{Config: config, Session: session}, id)
	if errors.Is(err, transcript.ErrNoCall) {
		err = usagef("%w", err)
	}
	return call, err
}

// warnOfCoverage says what was not read, or may have been misread.
func (a *app) warnOfCoverage(c transcript.Coverage) {
	if n := len(c.Unreadable); n > 0 {
		a.warn("skipped %s that cannot be read, such as: %v", ui.Count(n, "transcript"), c.Unreadable[0])
	}
	if c.SkippedLines > 0 {
		a.warn("skipped %s that hookpkg cannot read (cut off, too long or of an unknown kind)", ui.Count(c.SkippedLines, "line"))
	}
	if c.NewerVersion != "" {
		a.warn("some transcripts are from Claude Code %s, which is newer than the %s that hookpkg follows, so it may miss something in them", c.NewerVersion, schema.ClaudeCodeVersion)
	}
}

// printNoConversations says where nothing was found, and what else to try.
func (a *app) printNoConversations(q transcript.Query) {
	text := "Found no conversations"
	if q.Session != "" {
		text += " with the id " + q.Session
	}
	if !q.AllProjects {
		text += " that started in this folder"
	}
	if !q.Since.IsZero() {
		text += " since " + showTime(q.Since) + ". Pass --since to look further back"
	}
	a.out.Wrap("", text+".")
}

func showTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/audit"
	"github.com/hookpkg/hookpkg/settings/transcript"
)

var diffFormats = []string{"text", "json", "markdown", "github"}

type diffOptions struct {
	queryFlags
	format        string
	check, replay bool
}

func newDiffCmd(a *app) *cobra.Command {
	var opts diffOptions
	cmd := &cobra.Command{
		Use:   "diff [REV [REV]]",
		Short: "Show how a change alters what runs and what is permitted",
		Long: `Compare what two commits would run or permit in Claude Code, or one commit (by
default HEAD) with the working tree. Reformatting and reordering are no change;
an edited script, option or matcher is. Changes that may weaken protection are
marked. Nothing is executed.

As in git, A..B compares two commits, and A...B starts at their merge base.`,
		Example: `  hookpkg diff
  hookpkg diff origin/main...HEAD --check
  hookpkg diff main --format markdown
  hookpkg diff --replay`,
		SuggestFor: []string{"compare", "changes"},
		Args:       cobra.MaximumNArgs(2),
		RunE:       func(cmd *cobra.Command, args []string) error { return runDiff(cmd.Context(), a, args, opts) },
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.format, "format", "text", "`NAME`: "+strings.Join(diffFormats, ", "))
	flags.BoolVar(&opts.check, "check", false, "exit 1 if a change may weaken protection")
	flags.BoolVar(&opts.replay, "replay", false, "also list your logged calls that would go differently")
	opts.add(cmd)
	completeFlag(cmd, "format", diffFormats...)
	return cmd
}

func runDiff(ctx context.Context, a *app, revs []string, opts diffOptions) error {
	if err := a.chooseFormat(&opts.format, diffFormats); err != nil {
		return err
	}
	root := git.Root(a.paths.Start)
	if root == "" {
		return usagef("%s is not in a git repository, so there is nothing to compare with", a.paths.Start)
	}
	sides, done, err := git.Runner{Environ: a.environ}.MountPair(ctx, root, revs)
	if errors.Is(err, git.ErrNoObject) {
		return usagef("%w; in a shallow clone, fetch it first", err)
	} else if err != nil {
		return err
	}
	defer done()
	var items [2][]audit.Item
	for i, files := range sides {
		if items[i], err = audit.Folder(files, root); err != nil {
			return err
		}
	}
	result := report.Differences{Root: root, Changes: []report.Change{}}
	for _, change := range audit.Compare(items[0], items[1]) {
		result.Changes = append(result.Changes, describeChange(change))
	}
	if opts.replay {
		if result.Calls, err = a.replay(ctx, opts, sides); err != nil {
			return err
		}
	}
	switch opts.format {
	case "json":
		err = a.printJSON(result)
	case "markdown":
		_, err = a.stdout.Write(result.Markdown())
	case "github":
		_, err = a.stdout.Write(result.GitHub())
	default:
		result.Print(a.out)
	}
	if err == nil && opts.check && slices.ContainsFunc(result.Changes, func(c report.Change) bool { return c.Weakens }) {
		return errReported
	}
	return err
}

func describeChange(c audit.Change) report.Change {
	item := *c.Item()
	view := report.Change{Kind: string(item.Kind), Change: "changed", File: item.Pos.Path(), Line: item.Pos.Line(), Weakens: c.Weakens, Why: c.Why}
	if c.Old == nil {
		view.Change = "added"
	} else if c.New == nil {
		view.Change = "removed"
	}
	if c.Old != nil {
		item.Details = nil // the reason names those that differ
	}
	if h := item.Hook; h != nil && h.Bundle != nil {
		item.Text = "(" + h.Bundle.Name + ") " + h.Summary()
	}
	if view.Text = secret.Mask("", itemLine(&item)); item.Scope != "" {
		view.Text = fmt.Sprintf("[%s] %s", item.Scope, view.Text)
	}
	if c.Old != nil && c.Old.Kind == audit.Variable {
		view.Why = strings.ReplaceAll(view.Why, c.Old.Text, itemText(c.Old))
	}
	view.Why = secret.Mask("", view.Why)
	return view
}

// replay judges the user's logged calls on both sides, together with their own layers.
func (a *app) replay(ctx context.Context, opts diffOptions, sides [2]vfs.FS) ([]report.Replayed, error) {
	var configs [2]*settings.Config
	for i, files := range sides {
		// No commit has the user's local settings, which apply on both sides.
		if local, err := a.paths.Target(settings.Local); err == nil && !files.Exists(local.File) {
			if raw, err := disk.ReadFile(local.File); err == nil {
				files = files.Overlay(map[string]vfs.File{local.File: {Data: raw}})
			}
		}
		var err error
		if configs[i], err = settings.Load(a.paths, settings.Options{FS: files}); err != nil {
			return nil, err
		}
	}
	q, err := opts.query(configs[1])
	if err != nil {
		return nil, err
	}
	calls, coverage, err := transcript.Calls(ctx, q, nil)
	if err != nil {
		return nil, err
	}
	if a.warnOfCoverage(coverage); len(calls) == 0 {
		a.warn("there are no logged calls to replay; 'hookpkg log --calls' reads the same transcripts")
	}
	differences, err := transcript.Replay(ctx, calls, configs[0], configs[1])
	views := []report.Replayed{}
	for _, d := range differences {
		view := report.Replayed{ID: d.ID, Call: a.callText(d.Call), Count: d.Count, Before: string(d.Before.Decision), After: string(d.After.Decision), Lost: []string{}, Gained: []string{}}
		for _, h := range d.Lost {
			view.Lost = append(view.Lost, h.Event+" "+hookText(h))
		}
		for _, h := range d.Gained {
			view.Gained = append(view.Gained, h.Event+" "+hookText(h))
		}
		views = append(views, view)
	}
	return views, err
}

package cli

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/settings/monorepo"
)

type syncOptions struct {
	writeFlags
	check, remove bool
}

func newSyncCmd(a *app) *cobra.Command {
	var opts syncOptions
	cmd := &cobra.Command{
		Use:   "sync [DIR...]",
		Short: "Give folders of a monorepo the root's hooks and rules",
		Long: `Claude Code reads project settings only in the folder where it starts, so a
conversation in packages/web runs without the root's guards. This command copies
the root's hooks, permission settings and variables into the settings of each
DIR, and remembers the folders. The scripts stay at the root, and a folder's own
settings are kept.

Without DIR, it brings the remembered folders up to date.`,
		Example: `  hookpkg sync packages/web packages/api
  hookpkg sync --check
  hookpkg sync --remove packages/api`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.runSync(cmd.Context(), opts, args) },
	}
	cmd.Flags().BoolVar(&opts.check, "check", false, "write nothing, and exit 1 if a folder is out of date")
	cmd.Flags().BoolVar(&opts.remove, "remove", false, "undo the sync of these folders, or of all")
	addWriteFlags(cmd, &opts.writeFlags)
	return cmd
}

func (a *app) runSync(ctx context.Context, opts syncOptions, dirs []string) (err error) {
	if opts.check && opts.remove {
		return usagef("--check and --remove cannot be used together")
	}
	req := monorepo.Request{Paths: a.paths, Remove: opts.remove}
	for _, dir := range dirs {
		req.Dirs = append(req.Dirs, a.abs(dir))
	}
	var result *monorepo.Result
	if opts.check || opts.dryRun {
		result, err = monorepo.Plan(req)
	} else {
		result, err = monorepo.Apply(ctx, req)
	}
	if err != nil {
		return err
	}

	if a.json {
		err = a.printSyncJSON(result)
	} else {
		a.printSync(result, opts)
	}
	if err == nil && opts.check && slices.ContainsFunc(result.Folders, (*monorepo.Folder).Changed) {
		return errReported
	}
	return err
}

func (a *app) printSync(result *monorepo.Result, opts syncOptions) {
	if len(result.Folders) == 0 {
		a.out.Println("No folders are synced. To add one, run 'hookpkg sync DIR'.")
	}
	for _, f := range result.Folders {
		counts := ui.Count(f.Hooks, "hook") + " and " + ui.Count(f.Rules, "rule")
		switch {
		case f.Missing:
			a.out.Println(ui.Yellow("!"), f.Name, "was skipped")
		case opts.check && f.Changed():
			a.out.Println(ui.Red("✗"), f.Name, "is out of date")
		case opts.dryRun && f.Changed():
			report.Diff(a.out, filepath.ToSlash(a.short(f.File)), maskedText(f.Before), maskedText(f.After))
		case opts.remove:
			a.out.Println(ui.Green("✓"), f.Name, "is no longer synced")
		case f.Changed():
			a.out.Println(ui.Green("✓"), f.Name, "now has", counts, "from the root")
		default:
			a.out.Println(ui.Green("✓"), f.Name, "is up to date, with", counts, "from the root")
		}
		for _, note := range f.Notes {
			a.out.Wrap("  note: ", note)
		}
	}
	switch {
	case opts.dryRun:
		a.out.Println("Dry run: nothing was written.")
	case !slices.ContainsFunc(result.Folders, (*monorepo.Folder).Changed):
	case opts.check:
		a.out.Println("Run 'hookpkg sync' to update.")
	case !opts.remove:
		a.out.Wrap("", ui.Dim("Commit the changes. Run 'hookpkg sync' again when the root's settings change."))
	}
}

func (a *app) printSyncJSON(result *monorepo.Result) error {
	type folderJSON struct {
		Dir     string   `json:"dir"`
		Changed bool     `json:"changed"`
		Hooks   int      `json:"hooks"`
		Rules   int      `json:"rules"`
		Notes   []string `json:"notes"`
	}
	folders := []folderJSON{}
	for _, f := range result.Folders {
		folders = append(folders, folderJSON{f.Name, f.Changed(), f.Hooks, f.Rules, append([]string{}, f.Notes...)})
	}
	return a.printJSON(map[string]any{"root": result.Root, "folders": folders})
}

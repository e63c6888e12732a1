package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint"
)

var lintFormats = []string{"text", "json", "sarif", "github"}

type lintOptions struct {
	lint.Request
	writeFlags
	format, writeBaseline  string
	fix, diff, strict, all bool
}

func newLintCmd(a *app) *cobra.Command {
	var o lintOptions
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find the hooks that will not work, and fix them",
		Long: `Find hooks that Claude Code does not load, that can never fire, that cannot
start, or whose answer is ignored. No hook is run.

Without a path, lint checks everything that Claude Code would load in this
folder, including your user settings and plugins. With paths, it checks only
those files and folders, and reads nothing from your home folder.

The exit code is 1 if there is an error. To ignore a finding permanently, add it
to .claude/hookpkg.yaml, or write "# hookpkg:ignore RULE" above it in a script.
To fail only on new findings, record today's with --write-baseline.`,
		Example: `  hookpkg lint                     check what Claude Code would load here
  hookpkg lint --fix               apply the automatic fixes
  hookpkg lint . --format github   check the whole repository in CI`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.runLint(cmd.Context(), &o, args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "text", "`NAME`: text, json, sarif, github")
	flags.BoolVar(&o.fix, "fix", false, "apply the automatic fixes")
	flags.BoolVar(&o.diff, "diff", false, "only show what --fix would change")
	flags.BoolVar(&o.strict, "strict", false, "exit 1 on warnings too")
	flags.StringSliceVar(&o.Ignore, "ignore", nil, "do not report `RULE` (repeatable)")
	flags.StringVar(&o.Baseline, "baseline", "", "report only the findings that are not in `FILE`")
	flags.StringVar(&o.writeBaseline, "write-baseline", "", "record the current findings in `FILE`")
	cmd.MarkFlagsMutuallyExclusive("write-baseline", "baseline")
	cmd.MarkFlagsMutuallyExclusive("write-baseline", "fix")
	cmd.MarkFlagsMutuallyExclusive("write-baseline", "diff")
	flags.BoolVar(&o.all, "all", false, "show every finding, even if it repeats")
	flags.BoolVar(&o.TrackedOnly, "tracked", false, "in folders, check only files that git tracks")
	addWriteFlags(cmd, &o.writeFlags)
	addLayerFlags(cmd, &o.Load)
	completeFlag(cmd, "format", lintFormats...)
	_ = cmd.RegisterFlagCompletionFunc("ignore", a.completeEach(describedRules))
	return cmd
}

func (a *app) runLint(ctx context.Context, o *lintOptions, args []string) error {
	if err := a.completeLintOptions(o, args); err != nil {
		return err
	}
	text := report.Text{Out: a.out, Name: a.short, ShowAll: o.all}
	if o.format != "text" {
		text.Out = a.errOut
	}
	if !o.fix && !o.diff {
		found, err := lint.Run(ctx, o.Request)
		if err != nil {
			return err
		}
		if o.writeBaseline != "" {
			return a.writeBaseline(ctx, o, text, found)
		}
		return a.printLint(o, text, found, nil)
	}

	if len(args) == 0 { // with paths, lint stays out of the scopes
		a.recoverFirst(ctx, o.diff || o.dryRun)
	}
	plan, err := lint.Repair(ctx, o.Request)
	if err != nil {
		return err
	}
	if o.diff || o.dryRun {
		return a.previewFixes(o, text, plan)
	}
	if err := plan.Apply(ctx); err != nil {
		return err
	}
	printFixed(text, plan.Fixed)
	return a.printLint(o, text, plan.Left, plan.Fixed)
}

func (a *app) writeBaseline(ctx context.Context, o *lintOptions, text report.Text, found *lint.Report) error {
	plan, err := found.Baseline(a.abs(o.writeBaseline))
	if err != nil {
		return err
	}
	for _, gap := range found.Gaps {
		a.warn("%s", gap)
	}
	if o.dryRun {
		text.Changes(plan.Changes)
		return nil
	}
	if err := plan.Apply(ctx); err != nil {
		return err
	}
	text.Out.Printf("Recorded %s in %s.\nCommit it, and add %s to your lint command.\n",
		ui.Count(len(found.Diagnostics), "finding"), o.writeBaseline, ui.Cyan("--baseline "+shell.Quote(o.writeBaseline)))
	return nil
}

// previewFixes prints the diff. As text it stands alone on standard output, for patch to read.
func (a *app) previewFixes(o *lintOptions, text report.Text, plan *lint.Plan) error {
	text.Changes(plan.Changes)
	a.errOut.Printf("--fix would fix %s in %s; %d would remain.\n",
		ui.Count(len(plan.Fixed), "problem"), ui.Count(len(plan.Changes), "file"), len(plan.Left.Diagnostics))
	if o.format == "text" {
		return lintResult(o, plan.Found)
	}
	return a.printLint(o, text, plan.Found, nil)
}

// completeLintOptions checks the flags, and fills in the request.
func (a *app) completeLintOptions(o *lintOptions, args []string) error {
	if err := a.chooseFormat(&o.format, lintFormats); err != nil {
		return err
	}
	if o.TrackedOnly && len(args) == 0 {
		return usagef("--tracked needs a folder to search, for example: hookpkg lint --tracked .")
	}
	for _, name := range o.Ignore {
		if _, err := parseRule(name); err != nil {
			return err
		}
	}
	o.Paths, o.SearchPath = a.paths, a.getenv("PATH")
	if o.Baseline != "" {
		o.Baseline = a.abs(o.Baseline)
	}
	for _, arg := range args {
		o.Targets = append(o.Targets, a.abs(arg))
	}
	return nil
}

// printLint prints a report in the requested format, and returns the command's result.
func (a *app) printLint(o *lintOptions, text report.Text, found *lint.Report, fixed []*lint.Diagnostic) (err error) {
	for _, gap := range found.Gaps {
		a.warn("%s", gap)
	}
	root := cmp.Or(git.Root(a.paths.Start), a.paths.Start)
	switch o.format {
	case "json":
		result := map[string]any{"diagnostics": report.Findings(found.Diagnostics)}
		if o.fix {
			result["fixed"] = report.Findings(fixed)
		}
		err = a.printJSON(result)
	case "sarif":
		err = a.printJSON(report.SARIF(found.Diagnostics, root, a.version))
	case "github":
		_, err = a.stdout.Write(report.GitHub(found.Diagnostics, root, o.all))
	default:
		text.Print(found.Diagnostics)
		a.printLintSummary(found)
	}
	return cmp.Or(err, lintResult(o, found))
}

func (a *app) printLintSummary(found *lint.Report) {
	if found.Files == 0 && len(found.Diagnostics) == 0 {
		a.out.Println("Nothing to check: found no settings, plugin or marketplace.")
		return
	}
	a.out.Println(report.Summary(found))
	fixable := 0
	for _, d := range found.Diagnostics {
		if d.Fixable() {
			fixable++
		}
	}
	if fixable > 0 {
		a.out.Printf("%d can be fixed with %s; use %s to preview the changes.\n", fixable, ui.Cyan("--fix"), ui.Cyan("--diff"))
	}
}

// printFixed prints a line for each rule and file that fixes were made for.
func printFixed(text report.Text, fixed []*lint.Diagnostic) {
	type kind struct{ rule, file string }
	var kinds []kind
	counts := map[kind]int{}
	for _, d := range fixed {
		k := kind{d.Rule.Name, text.Name(d.Pos.Path())}
		if counts[k]++; counts[k] == 1 {
			kinds = append(kinds, k)
		}
	}
	for _, k := range kinds {
		if counts[k] == 1 {
			text.Out.Printf("%s %s in %s\n", ui.Green("Fixed"), k.rule, k.file)
		} else {
			text.Out.Printf("%s %s in %s, %d times\n", ui.Green("Fixed"), k.rule, k.file, counts[k])
		}
	}
	if len(kinds) > 0 {
		text.Out.Println()
	}
}

func lintResult(o *lintOptions, found *lint.Report) error {
	if found.Count(lint.Error) > 0 || o.strict && found.Count(lint.Warning)+len(found.Gaps) > 0 {
		return errReported
	}
	return nil
}

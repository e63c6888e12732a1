package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hooktest"
)

var testFormats = []string{"text", "json", "junit", "github"}

type testOptions struct {
	load    settings.Options
	paths   []string
	pattern string
	format  string
	smoke   bool
}

func newTestCmd(a *app) *cobra.Command {
	var opts testOptions
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the tests in *.hooktest.yaml files",
		Long: `Run the hook tests of the project and its installed bundles, or the tests in
each PATH. A test runs the hooks as they are configured, so it checks the
matcher, the "if" rule, the script's path and the script itself. Each test gets
a temporary project and a temporary home folder.

A test file is a list of tests:

  - name: a forced push is refused
    call: Bash(git push --force)
    expect: deny
    reason: force

'hookpkg schema hooktest' describes every key.

With --smoke, no test file is needed. Each command hook really runs on this
machine, on harmless inputs that are made for its event and matcher. It fails if
it crashes, times out, hides an error, gives an answer that Claude Code ignores,
or blocks everything. Use it only on hooks that you trust. No http hook is sent.`,
		Example: `  hookpkg test
  hookpkg test --smoke
  hookpkg test --run 'push|rebase'
  hookpkg test path/to/bundle`,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.paths = args
			return runTest(cmd.Context(), a, opts)
		},
	}
	cmd.Flags().StringVar(&opts.pattern, "run", "", "run only the tests whose name matches `PATTERN`")
	cmd.Flags().BoolVar(&opts.smoke, "smoke", false, "run every command hook on generated inputs")
	cmd.Flags().StringVar(&opts.format, "format", "text", "`NAME`: text, json, junit, github")
	completeFlag(cmd, "format", testFormats...)
	addLayerFlags(cmd, &opts.load)
	return cmd
}

func runTest(ctx context.Context, a *app, opts testOptions) error {
	if err := a.chooseFormat(&opts.format, testFormats); err != nil {
		return err
	}
	if opts.format != "text" {
		a.out = a.errOut
	}
	runner := &hooktest.Runner{Environ: a.environ, Options: opts.load}
	for i, dir := range opts.load.PluginDirs {
		runner.Options.PluginDirs[i] = a.abs(dir)
	}
	files, err := findTests(ctx, a, runner, opts)
	if err != nil {
		return err
	}
	results, skipped := []report.Test{}, []report.Test{}
	for _, file := range files {
		a.out.Println(ui.Bold(a.short(file.Path)))
		for _, fault := range file.Faults {
			a.out.Wrap(ui.Red("  ✗ "), a.place(fault.Pos)+": "+fault.Message)
			results = append(results, report.Test{Name: filepath.Base(file.Path), File: file.Path, Line: fault.Pos.Line(), Message: fault.Message})
		}
		for _, test := range file.Tests {
			r, err := runner.Run(ctx, test)
			if err != nil {
				return err
			}
			a.printReport(r, opts.smoke)
			if r.Skipped != "" {
				skipped = append(skipped, testResult(r))
			} else {
				results = append(results, testResult(r))
			}
		}
	}
	switch opts.format {
	case "json":
		err = a.printJSON(map[string]any{"tests": results, "skipped": skipped})
	case "junit":
		err = report.JUnit(a.stdout, results, skipped, a.paths.Start)
	case "github":
		_, err = a.stdout.Write(report.GitHubTests(results, skipped, cmp.Or(git.Root(a.paths.Start), a.paths.Start)))
	}
	if err != nil {
		return err
	}
	return a.printTestSummary(results, len(skipped), opts)
}

// findTests returns the files that contain a selected test or a fault.
func findTests(ctx context.Context, a *app, runner *hooktest.Runner, opts testOptions) ([]*hooktest.File, error) {
	pattern, err := regexp.Compile(opts.pattern)
	if err != nil {
		return nil, usagef("--run: %w", err)
	}
	var targets []string
	for _, path := range opts.paths {
		if _, err := (vfs.FS{}).Stat(a.abs(path)); err != nil {
			return nil, usagef("%s: %w", path, textfile.Cause(err))
		}
		targets = append(targets, a.abs(path))
	}
	var files []*hooktest.File
	if opts.smoke {
		files, err = runner.FindSmoke(a.paths, targets)
	} else {
		files, err = hooktest.Find(ctx, a.paths, targets)
	}
	for _, file := range files {
		file.Tests = slices.DeleteFunc(file.Tests, func(t *hooktest.Test) bool { return !pattern.MatchString(t.Name) })
	}
	return slices.DeleteFunc(files, func(f *hooktest.File) bool { return len(f.Tests) == 0 && len(f.Faults) == 0 }), err
}

func testResult(r *hooktest.Report) report.Test {
	j := report.Test{
		Name: r.Test.Name, File: r.Test.Pos.Path(), Line: r.Test.Pos.Line(),
		Passed: len(r.Problems) == 0, Message: strings.Join(slices.Concat(r.Problems, r.Commands), "\n"),
		MS: r.Duration.Milliseconds(), Note: r.Note,
	}
	if r.Skipped != "" {
		j.Passed, j.Message = false, r.Skipped
	} else if !j.Passed && r.Pos != r.Test.Pos {
		j.Message = fmt.Sprintf("the step on line %d: %s", r.Pos.Line(), j.Message)
	}
	return j
}

func (a *app) printReport(r *hooktest.Report, smoke bool) {
	if r.Skipped != "" {
		a.out.Wrap(ui.Yellow("  - "), ui.Yellow(r.Test.Name+" (skipped: "+r.Skipped+")"))
		return
	}
	if len(r.Problems) == 0 {
		name := r.Test.Name
		if r.Note != "" {
			name += " (" + r.Note + ")"
		}
		a.out.Wrap(ui.Green("  ✓ "), name)
		return
	}
	const margin = "    "
	a.out.Wrap(ui.Red("  ✗ "), r.Test.Name)
	a.out.Wrap(margin, ui.Dim(a.place(r.Pos)))
	if smoke {
		a.printSmokeProblems(margin, r)
		return
	}
	if r.Occurrence != nil {
		a.out.Wrap(margin, ui.Truncate(r.Occurrence.String(), a.out.Width-len(margin)))
	}
	for _, problem := range r.Problems {
		a.out.Wrap(margin, ui.Red(problem))
	}
	if r.Outcome != nil {
		a.printResults(margin, r.Outcome.Results, false)
	}
}

// printSmokeProblems prints each problem with the command that reproduces it, which is never wrapped.
func (a *app) printSmokeProblems(margin string, r *hooktest.Report) {
	for i, problem := range r.Problems {
		a.out.Wrap(margin, ui.Red(problem))
		if i < len(r.Commands) {
			a.out.Printf("%s  %s\n", margin, r.Commands[i])
		}
	}
	if r.Outcome != nil {
		result := r.Outcome.Results[0]
		a.printText(margin, "stdout", result.Stdout, false)
		a.printText(margin, "stderr", result.Stderr, false)
	}
}

// printTestSummary prints the totals. Finding no tests is a failure only if the user gave a path or a pattern.
func (a *app) printTestSummary(results []report.Test, skipped int, opts testOptions) error {
	passed := len(slices.DeleteFunc(slices.Clone(results), func(t report.Test) bool { return !t.Passed }))
	rest := "."
	if skipped > 0 {
		rest = fmt.Sprintf(", %d skipped.", skipped)
	}
	switch failed := len(results) - passed; {
	case failed > 0:
		a.out.Printf("\n%s, %d passed%s\n", ui.Red(fmt.Sprintf("%d failed", failed)), passed, rest)
	case passed+skipped > 0:
		a.out.Printf("\n%s\n", ui.Green(ui.Count(passed, "test")+" passed"+rest))
		return nil
	case opts.pattern != "":
		a.out.Printf("No tests match %q.\n", opts.pattern)
	case opts.smoke:
		a.out.Println("No hooks found. For a plugin, name its folder.")
		if len(opts.paths) == 0 {
			return nil
		}
	case len(opts.paths) > 0:
		a.out.Wrap("", "No tests found in "+strings.Join(opts.paths, ", ")+". Test files are named *.hooktest.yaml.")
	default:
		a.out.Println("No tests found. Run 'hookpkg new' to create a hook with a test.")
		return nil
	}
	return errReported
}

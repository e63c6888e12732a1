package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hooktest"
)

type testOptions struct {
	load    settings.Options
	paths   []string
	pattern string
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

'hookpkg schema hooktest' describes every key.`,
		Example: `  hookpkg test
  hookpkg test --run 'push|rebase'
  hookpkg test path/to/bundle`,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.paths = args
			return runTest(cmd.Context(), a, opts)
		},
	}
	cmd.Flags().StringVar(&opts.pattern, "run", "", "run only the tests whose name matches `PATTERN`")
	addLayerFlags(cmd, &opts.load)
	return cmd
}

// testJSON is one result in the output of test --json: a test, or a fault in a test file.
type testJSON struct {
	Name    string `json:"name"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Passed  bool   `json:"passed"`
	Message string `json:"message"`
	MS      int64  `json:"ms"`
}

func runTest(ctx context.Context, a *app, opts testOptions) error {
	files, err := findTests(ctx, a, opts)
	if err != nil {
		return err
	}
	runner := &hooktest.Runner{Environ: a.environ, Options: opts.load}
	for i, dir := range opts.load.PluginDirs {
		runner.Options.PluginDirs[i] = a.abs(dir)
	}
	results, skipped := []testJSON{}, []testJSON{}
	for _, file := range files {
		a.out.Println(ui.Bold(a.short(file.Path)))
		for _, fault := range file.Faults {
			a.out.Wrap(ui.Red("  ✗ "), a.place(fault.Pos)+": "+fault.Message)
			results = append(results, testJSON{Name: filepath.Base(file.Path), File: file.Path, Line: fault.Pos.Line(), Message: fault.Message})
		}
		for _, test := range file.Tests {
			report, err := runner.Run(ctx, test)
			if err != nil {
				return err
			}
			a.printReport(report)
			if report.Skipped != "" {
				skipped = append(skipped, newTestJSON(report))
			} else {
				results = append(results, newTestJSON(report))
			}
		}
	}
	if a.json {
		if err := a.printJSON(map[string]any{"tests": results, "skipped": skipped}); err != nil {
			return err
		}
	}
	return a.printTestSummary(results, len(skipped), opts)
}

// findTests returns the files that contain a selected test or a fault.
func findTests(ctx context.Context, a *app, opts testOptions) ([]*hooktest.File, error) {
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
	files, err := hooktest.Find(ctx, a.paths, targets)
	for _, file := range files {
		file.Tests = slices.DeleteFunc(file.Tests, func(t *hooktest.Test) bool { return !pattern.MatchString(t.Name) })
	}
	return slices.DeleteFunc(files, func(f *hooktest.File) bool { return len(f.Tests) == 0 && len(f.Faults) == 0 }), err
}

func newTestJSON(r *hooktest.Report) testJSON {
	j := testJSON{
		Name: r.Test.Name, File: r.Test.Pos.Path(), Line: r.Test.Pos.Line(),
		Passed: len(r.Problems) == 0, Message: strings.Join(r.Problems, "\n"), MS: r.Duration.Milliseconds(),
	}
	if r.Skipped != "" {
		j.Passed, j.Message = false, r.Skipped
	} else if !j.Passed && r.Pos != r.Test.Pos {
		j.Message = fmt.Sprintf("the step on line %d: %s", r.Pos.Line(), j.Message)
	}
	return j
}

func (a *app) printReport(r *hooktest.Report) {
	if r.Skipped != "" {
		a.out.Wrap(ui.Dim("  - "), ui.Dim(r.Test.Name+" (skipped: "+r.Skipped+")"))
		return
	}
	if len(r.Problems) == 0 {
		a.out.Wrap(ui.Green("  ✓ "), r.Test.Name)
		return
	}
	const margin = "    "
	a.out.Wrap(ui.Red("  ✗ "), r.Test.Name)
	a.out.Wrap(margin, ui.Dim(a.place(r.Pos)))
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

// printTestSummary prints the totals. Finding no tests is a failure only if the user gave a path or a pattern.
func (a *app) printTestSummary(results []testJSON, skipped int, opts testOptions) error {
	passed := len(slices.DeleteFunc(slices.Clone(results), func(t testJSON) bool { return !t.Passed }))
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
	case len(opts.paths) > 0:
		a.out.Wrap("", "No tests found in "+strings.Join(opts.paths, ", ")+". Test files are named *.hooktest.yaml.")
	default:
		a.out.Println("No tests found. Run 'hookpkg new' to create a hook with a test.")
		return nil
	}
	return errReported
}

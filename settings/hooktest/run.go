package hooktest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A Runner runs tests, one at a time.
type Runner struct {
	// Environ is what hooks inherit, except for the variables that lead to the user's own files.
	Environ []string
	// Options narrow or add to the layers of a project's tests. The user's settings never load.
	Options settings.Options

	required map[subject][]string // the files to copy, which take a while to work out
}

// A Report says how a test went. It stops at the first step that fails.
type Report struct {
	Test     *Test
	Duration time.Duration

	Skipped  string     // why it neither passed nor failed, if so
	Note     string     // what a pass covers, where that is not obvious
	Problems []string   // none if it passed
	Pos      schema.Pos // of the step that failed, or else of the test
	// Occurrence and Outcome are those of the step that failed, if it got as far as running the hooks.
	Occurrence *hook.Occurrence
	Outcome    *hook.Outcome
	// Commands reproduce the problems of a smoke test, in the same order.
	Commands []string

	base         optionBase
	baseOptions  map[string]string // the values from the base that another base would change
	needsProject bool              // the smoke test may go differently among the project's files
}

// Run runs one test. The error is ctx's, or one in handling the scratch folder.
func (r *Runner) Run(ctx context.Context, t *Test) (report *Report, err error) {
	started := time.Now()
	if t.smoke != nil {
		report, err = r.smoke(ctx, t)
	} else if report, err = r.attempt(ctx, t, inForce); err == nil && report.Skipped == "" {
		report, err = r.compareOptions(ctx, report)
	}
	if report != nil {
		report.Duration = time.Since(started)
	}
	return report, err
}

// attempt runs a test once, in a new scratch folder.
func (r *Runner) attempt(ctx context.Context, t *Test, base optionBase) (report *Report, err error) {
	sc, err := newScratch(r.Environ)
	if err != nil {
		return nil, fmt.Errorf("making a scratch project: %w", err)
	}
	defer func() { err = errors.Join(err, sc.close()) }()

	report = &Report{Test: t, Pos: t.Pos, base: base, baseOptions: map[string]string{}}
	run := sc.runSteps
	if t.smoke != nil {
		run = sc.runInputs
	}
	problem := r.prepare(ctx, sc, report)
	if problem == nil {
		problem = run(ctx, report)
	}
	if reason, skipped := errors.AsType[skip](problem); skipped {
		report.Skipped = string(reason)
	} else if problem != nil {
		report.Problems, report.Commands = []string{problem.Error()}, nil
	}
	return report, ctx.Err()
}

func (sc *scratch) runSteps(ctx context.Context, report *Report) error {
	t := report.Test
	for _, step := range t.steps {
		report.Pos = step.Pos()
		if step != t.node { // a test's own files are already there
			if err := sc.write(step.Get("files")); err != nil {
				return err
			}
		}
		o, policy, err := sc.occur(ctx, step)
		if err != nil {
			return err
		}
		out, err := sc.session.Run(ctx, o, hook.Replies{Verdict: reply(step.Get("verdict")), Answer: reply(step.Get("answer"))})
		if err != nil {
			return err
		}
		problems := append(sc.problems(step, out), wrongPermission(step.Get("permission").Str(), policy, o, out)...)
		if len(problems) > 0 {
			report.Problems, report.Occurrence, report.Outcome = problems, o, out
			return nil
		}
	}
	return nil
}

// prepare fills a scratch folder with the hooks under test, their scripts and the test's own files.
func (r *Runner) prepare(ctx context.Context, sc *scratch, report *Report) error {
	t := report.Test
	config, err := sc.load(t, r.Options)
	if err != nil {
		return err
	}
	if err := r.checkInForce(t, config); err != nil {
		return err
	}
	if err := r.copyScripts(ctx, sc, t, config); err != nil {
		return fmt.Errorf("copying the hooks' files: %w", err)
	}
	if err := sc.initRepository(t.subject); err != nil {
		return err
	}
	if err := sc.selectHooks(report, config); err != nil {
		return err
	}
	sc.config, sc.session = config, hook.NewSession(config, sc.environ())
	if err := sc.write(t.node.Get("files")); err != nil {
		return err
	}
	return sc.setUp(ctx, t.node.Get("setup"))
}

const setupLimit = time.Minute

func (sc *scratch) setUp(ctx context.Context, setup *jsondoc.Node) error {
	if setup == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, setupLimit)
	defer cancel()
	if output, err := sc.session.Shell(ctx, "set -e\n"+setup.Text); err != nil {
		return fmt.Errorf("the setup failed (%w): %s", err, excerpt(strings.TrimSpace(output)))
	}
	return nil
}

package hooktest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A Runner runs tests, one at a time.
type Runner struct {
	// Environ is what hooks inherit, less whatever leads to the user's own files.
	Environ []string
	// Options narrow or add to the layers of a project's tests. The user's never loads.
	Options settings.Options

	needs map[subject][]string // the files to copy, which take a while to work out
}

// A Report says how a test went. It stops at the first step that fails.
type Report struct {
	Test     *Test
	Duration time.Duration

	Skipped  string       // why it was not run, if it was not
	Problems []string     // none if it passed
	Pos      textfile.Pos // of the step that failed, or else of the test
	// Occurrence and Outcome are those of the step that failed, if it came so far.
	Occurrence *hook.Occurrence
	Outcome    *hook.Outcome
}

// Run runs one test. The error is ctx's, or one in handling the scratch folder.
func (r *Runner) Run(ctx context.Context, t *Test) (report *Report, err error) {
	started := time.Now()
	w, err := newWorld(r.Environ)
	if err != nil {
		return nil, fmt.Errorf("making a scratch project: %w", err)
	}
	defer func() { err = errors.Join(err, w.close()) }()

	report = &Report{Test: t, Pos: t.Pos}
	if err := r.play(ctx, w, report); errors.Is(err, errDisabled) {
		report.Skipped = err.Error()
	} else if err != nil {
		report.Problems = []string{err.Error()}
	}
	report.Duration = time.Since(started)
	return report, ctx.Err()
}

func (r *Runner) play(ctx context.Context, w *world, report *Report) error {
	t := report.Test
	if err := r.furnish(ctx, w, t); err != nil {
		return err
	}
	for _, step := range t.steps {
		report.Pos = step.Pos()
		if step != t.node { // a test's own files are already there
			if err := w.write(step.Get("files")); err != nil {
				return err
			}
		}
		o, err := w.session.Occur(spec(step))
		if err != nil {
			return err
		}
		out, err := w.session.Run(ctx, o, hook.Replies{Verdict: reply(step.Get("verdict")), Answer: reply(step.Get("answer"))})
		if err != nil {
			return err
		}
		if problems := w.unmet(step, out); len(problems) > 0 {
			report.Problems, report.Occurrence, report.Outcome = problems, o, out
			return nil
		}
	}
	return nil
}

// furnish gives a world the hooks under test with their scripts, and what the test starts from.
func (r *Runner) furnish(ctx context.Context, w *world, t *Test) error {
	config, err := w.load(t, r.Options)
	if err != nil {
		return err
	}
	if err := r.copyScripts(ctx, w, t, config); err != nil {
		return fmt.Errorf("copying the hooks' files: %w", err)
	}
	if err := w.initRepository(t.subject); err != nil {
		return err
	}
	if err := w.adopt(t, config); err != nil {
		return err
	}
	w.session = hook.NewSession(config, w.environ())
	if err := w.write(t.node.Get("files")); err != nil {
		return err
	}
	return w.setUp(ctx, t.node.Get("setup"))
}

const setupLimit = time.Minute

func (w *world) setUp(ctx context.Context, setup *jsondoc.Node) error {
	if setup == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, setupLimit)
	defer cancel()
	if output, err := w.session.Shell(ctx, "set -e\n"+setup.Text); err != nil {
		return fmt.Errorf("the setup failed (%w): %s", err, excerpt(strings.TrimSpace(output)))
	}
	return nil
}

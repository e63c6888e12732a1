package hooktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

const (
	// smokeLimit is how long one hook gets for all of its inputs. Its own timeout is ten minutes by default.
	smokeLimit = 30 * time.Second
	maxCauses  = 3
)

// A smokeRun is one hook's way through its inputs.
type smokeRun struct {
	sc     *scratch
	report *Report

	ran, blocked int
	first        input    // the first one that ran
	reason       string   // of its block
	causes       []string // tell one problem from another
	doubt        string   // why a failure may not be the hook's fault
}

// smoke runs a hook in a project that holds only its scripts and, if it fails
// there, again among the real project's files. Only the second result counts.
func (r *Runner) smoke(ctx context.Context, t *Test) (*Report, error) {
	switch h := t.smoke; {
	case h.Status != settings.Active && h.Status != settings.Conditional:
		return &Report{Test: t, Pos: t.Pos, Skipped: fmt.Sprintf("%s: %s", h.Status, h.Reason)}, nil
	case h.Type != schema.Command:
		return &Report{Test: t, Pos: t.Pos, Skipped: "only command hooks are run"}, nil
	}
	report, err := r.attempt(ctx, t, inForce)
	if err == nil && report.needsProject && t.realProject() != "" {
		whole := *t
		whole.withProject = true
		return r.attempt(ctx, &whole, inForce)
	}
	return report, err
}

// runInputs runs a smoke test in a scratch folder that has been prepared.
func (sc *scratch) runInputs(ctx context.Context, report *Report) error {
	t := report.Test
	if t.withProject {
		sc.copyProject(ctx, t.realProject())
	}
	sc.commit(ctx, t)
	limited, cancel := context.WithTimeout(ctx, smokeLimit)
	defer cancel()

	run, event := &smokeRun{sc: sc, report: report}, schema.LookupEvent(t.smoke.Event)
	for _, in := range inputsFor(t.smoke, event, t.subfolder()) {
		started := time.Now()
		stop, err := run.try(limited, in)
		if errors.Is(err, context.DeadlineExceeded) {
			run.outOfTime(in, event, time.Since(started))
			break
		} else if err != nil {
			return err
		}
		if stop {
			break
		}
	}
	return run.conclude(event)
}

// try runs the hook on one input, and reports whether to leave out the rest.
func (run *smokeRun) try(ctx context.Context, in input) (stop bool, err error) {
	sc, t := run.sc, run.report.Test
	o, err := sc.session.Occur(in.spec)
	if err != nil {
		return false, nil //nolint:nilerr // A name that was taken from the matcher need not be a valid one.
	}
	if err := sc.furnish(o); err != nil {
		return false, err
	}
	out, err := sc.session.Run(ctx, o, hook.Replies{})
	if err != nil || len(out.Results) == 0 || !out.Results[0].Fires && out.Results[0].Failure == "" {
		return false, err
	}
	r := out.Results[0]
	if run.ran++; run.ran == 1 {
		run.first, run.reason = in, r.Reason
	}
	problem := judge(r)
	if problem == "" && !blocks(r) {
		return r.Exit == nil, nil
	}
	switch missing := sc.lacks(t, o, r); {
	case !r.Ran && strings.Contains(r.Hook.Text(), "${"+command.Option):
		run.doubt = r.Failure
	case missing != "" && (problem != "" || firstError(r.Stderr) != ""):
		run.doubt, run.report.needsProject = "it needs "+missing+", which the scratch project lacks", true
	case problem == "":
		run.blocked++
	case in.guessed && missingField().MatchString(r.Stderr):
		run.doubt = "hookpkg does not know the input of " + in.spec.Call
	default:
		if run.fail(in, sc.toReal(t, problem)); run.report.Outcome == nil {
			run.report.Occurrence, run.report.Outcome = o, out
		}
		run.report.needsProject = run.report.needsProject || r.Exit != nil
	}
	return r.Exit == nil, nil // one timeout is enough to wait for
}

// fail reports a problem, unless it differs from an earlier one only in numbers and quoted text.
func (run *smokeRun) fail(in input, problem string) {
	cause := variableText().ReplaceAllString(problem, "")
	if slices.Contains(run.causes, cause) || len(run.causes) == maxCauses {
		return
	}
	run.causes = append(run.causes, cause)
	run.report.Problems = append(run.report.Problems, fmt.Sprintf("%s, %.400s", in.kind, problem))
	if t := run.report.Test; t.smoke.Source != settings.Skill { // run cannot put a skill in use
		run.report.Commands = append(run.report.Commands, in.commandLine(t))
	}
}

var variableText = lazyRegexp(`\d+`, `'[^']*'`, `"[^"]*"`)

// outOfTime handles an input that smokeLimit has cut short. A test suite may take that long; a guard may not.
func (run *smokeRun) outOfTime(in input, event *schema.Event, took time.Duration) {
	if event.Guard && took > smokeLimit/2 {
		run.ran++
		run.fail(in, fmt.Sprintf("it was still running after %v, and every call waits for it", took.Round(time.Second)))
		return
	}
	run.doubt = fmt.Sprintf("it got through only %d of its inputs in %v", run.ran, smokeLimit)
}

func (run *smokeRun) conclude(event *schema.Event) error {
	t := run.report.Test
	if run.ran > 0 && run.blocked == run.ran && !mayBlockAll(t.smoke, event) {
		run.report.needsProject = true
		site := command.Site{Project: t.realProject(), GitRoot: t.realProject(), Home: t.paths.Home, Config: t.paths.Config}
		if t.smoke.Plugin != nil {
			site.PluginRoot = t.smoke.Plugin.Root
		}
		if reason := excerpt(run.sc.toReal(t, run.reason)); isGate(t.smoke, site) {
			run.doubt = "it blocks every input until a condition holds: " + reason
		} else {
			run.first.kind = "whatever the input"
			run.fail(run.first, "it blocks: "+reason)
		}
	}
	switch {
	case len(run.report.Problems) > 0:
	case run.ran == 0 || run.doubt != "":
		return skip(cmp.Or(run.doubt, "no generated input makes it fire; 'hookpkg lint' says if none can"))
	default:
		run.report.Note = fmt.Sprintf("%d inputs", run.ran)
		if run.ran == 1 {
			run.report.Note = "1 input"
		}
	}
	return nil
}

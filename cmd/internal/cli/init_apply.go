package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/setup"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

// finish turns the answers into one plan, shows it, and applies it if the user agrees.
func (w *wizard) finish(ctx context.Context) error {
	w.scope = cmp.Or(w.scope, settings.Project)
	if !w.fix {
		w.unfixed, w.repairs = len(w.repairs.Fixed), &lint.Plan{Left: w.repairs.Left}
	}
	plan, err := w.plan(ctx)
	if errors.Is(err, settings.ErrRefused) && w.unfixed > 0 {
		return fmt.Errorf("%w; init --fix repairs what it can first", err)
	}
	if err != nil {
		return err
	}
	applied, err := w.confirm(plan)
	if err != nil {
		return err
	}
	if applied {
		if err := w.apply(ctx, plan); err != nil {
			return err
		}
		w.printOutcome(plan)
		if w.draft != nil {
			w.warnOfResult(ctx, w.draft)
		}
	}
	if !w.dryRun {
		w.printNextSteps(w.nextSteps())
	}
	if w.json {
		return w.printJSON(newPlanJSON(plan, applied))
	}
	return nil
}

// plan puts the repairs first, since nothing can be added to a file that does not parse.
func (w *wizard) plan(ctx context.Context) (*registry.Plan, error) {
	var requests []registry.Request
	for _, change := range w.repairs.Changes {
		if change.New != nil {
			requests = append(requests, repairEdit(change))
		}
	}
	for _, name := range w.bundles {
		if slices.Contains(w.installed[name], w.scope) {
			w.out.Printf("%s is already installed.\n", name)
			continue
		}
		bundle, err := w.registry.Fetch(ctx, name, "")
		if err != nil {
			return nil, err
		}
		requests = append(requests, registry.Install{Bundle: bundle, Scope: w.scope})
	}
	if w.hook.Event != nil {
		draft, err := w.draftHook(w.hook, w.scope)
		switch {
		case errors.Is(err, errTaken): // As on a second run.
			w.warn("%v", err)
		case err != nil:
			return nil, err
		default:
			w.draft, requests = draft, append(requests, draft.requests()...)
		}
	}
	if w.preCommit {
		requests = append(requests, lineEdit(w.preCommitFile(), setup.AddPreCommitEntry))
	}
	if w.gitignore {
		requests = append(requests, lineEdit(filepath.Join(w.project, ".gitignore"), setup.AddIgnoreLine))
	}
	return w.registry.Plan(ctx, requests...)
}

func repairEdit(change *lint.Change) registry.Edit {
	return registry.Edit{Path: change.Path, Change: func(old []byte) ([]byte, error) {
		if !bytes.Equal(old, change.Old) {
			return nil, fmt.Errorf("%s: %w", change.Path, safefile.ErrChanged)
		}
		return change.New, nil
	}}
}

func lineEdit(path string, add func(path string, old []byte) ([]byte, error)) registry.Edit {
	return registry.Edit{Path: path, Change: func(old []byte) ([]byte, error) { return add(path, old) }}
}

// modeRepairs returns the repairs that an edit of content cannot make.
func (w *wizard) modeRepairs() *lint.Plan {
	var modes lint.Plan
	for _, change := range w.repairs.Changes {
		if change.Executable {
			modes.Changes = append(modes.Changes, &lint.Change{Path: change.Path, Executable: true})
		}
	}
	return &modes
}

// confirm shows the whole change, and reports whether to make it.
func (w *wizard) confirm(plan *registry.Plan) (bool, error) {
	modes := w.modeRepairs().Changes
	if plan.Empty() && len(modes) == 0 {
		w.out.Println("There is nothing to change.")
		return false, nil
	}
	// A scaffold's own files are only named: in full they would push the rest off the screen.
	shown := *plan
	shown.Edits = nil
	var created []registry.FileChange
	for _, edit := range plan.Edits {
		if w.draft != nil && slices.ContainsFunc(w.draft.files, func(f templates.File) bool { return f.Name == edit.Path }) {
			created = append(created, edit)
		} else {
			shown.Edits = append(shown.Edits, edit)
		}
	}
	w.showPlan(&shown)
	for _, file := range created {
		w.out.Printf("%s %s (%s)\n", ui.Bold("Create"), w.short(file.Path), ui.Count(bytes.Count(file.New, []byte("\n")), "line"))
	}
	for _, change := range modes {
		w.out.Printf("%s %s\n", ui.Bold("Make executable"), w.short(change.Path))
	}
	if len(created)+len(modes) > 0 {
		w.out.Println()
	}
	if w.draft != nil {
		w.warnOfDraft(w.draft)
	}
	w.warnOfWhatIsLeft()
	if plan.Refusal != nil {
		return false, plan.Refusal
	}
	return w.agree(w.writeFlags)
}

// warnOfWhatIsLeft matters because a repair can make the client load a broken hook that it has so far ignored.
func (w *wizard) warnOfWhatIsLeft() {
	if len(w.repairs.Fixed) == 0 {
		return
	}
	for _, d := range w.repairs.Left.Diagnostics {
		if d.Severity == lint.Error {
			w.warn("the repairs leave %s, first %s: %s", ui.Count(w.repairs.Left.Count(lint.Error), "error"), w.place(d.Pos), d.Message)
			return
		}
	}
}

func (w *wizard) apply(ctx context.Context, plan *registry.Plan) error {
	if err := applyWith(ctx, plan, w.draft); err != nil {
		return err
	}
	return w.modeRepairs().Apply(ctx)
}

func (w *wizard) printOutcome(plan *registry.Plan) {
	done := func(text string) { w.out.Wrap(ui.Green("✓ "), text) }
	if n := len(w.repairs.Fixed); n > 0 {
		done("Repaired " + ui.Count(n, "finding") + ".")
	}
	var names []string
	for _, change := range plan.Changes {
		names = append(names, change.Name)
	}
	if len(names) > 0 {
		done("Installed " + strings.Join(names, ", ") + ".")
	}
	if w.draft != nil {
		done(fmt.Sprintf("Scaffolded %s, on %s.", w.draft.hook.Name, w.draft.hook.Event.Name))
	}
	if w.preCommit {
		done("pre-commit runs lint, once 'pre-commit install' has been run here.")
	}
	if w.gitignore {
		done("git ignores " + setup.IgnoreLine + ".")
	}
	if w.scope == settings.Project && (len(names) > 0 || w.draft != nil && w.draft.bundle == "") {
		w.out.Wrap("  ", ui.Dim("Commit .claude/ to share the hooks: teammates need no hookpkg to run them."))
	}
}

// nextSteps returns the two or three commands that best show what is now in place.
func (w *wizard) nextSteps() []nextStep {
	var steps []nextStep
	if w.unfixed > 0 || w.repairs.Left.Count(lint.Error) > 0 {
		steps = append(steps, nextStep{"hookpkg lint", "see what is still wrong"})
	}
	has := func(name string) bool { return slices.Contains(w.bundles, name) || w.installed[name] != nil }
	if has("block-dangerous") {
		steps = append(steps, nextStep{"hookpkg run 'Bash(rm -rf src)'", "see a guard refuse (no rm runs)"})
	} else if has("protect-files") {
		steps = append(steps, nextStep{"hookpkg run 'Read(.env)'", "see a guard refuse"})
	}
	if w.draft != nil {
		steps = append(steps, w.stepsAfter(w.draft)...)
	}
	steps = append(steps, nextStep{"hookpkg list", "see every hook"}, nextStep{"hookpkg new", "write a hook of your own"})
	return steps[:min(len(steps), 3)]
}

package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

// finish turns the answers into one plan, shows it, and applies it if the user agrees.
func (w *wizard) finish(ctx context.Context) error {
	w.scope = cmp.Or(w.scope, settings.Project)
	choices, err := w.choices(ctx)
	if err != nil {
		return err
	}
	plan, err := w.project.Plan(ctx, w.registry, choices)
	if errors.Is(err, settings.ErrRefused) && w.skipsFixes() {
		return fmt.Errorf("%w; 'hookpkg init --fix' fixes what it can first", err)
	}
	if err != nil {
		return err
	}
	applied, err := w.confirm(plan)
	if err != nil {
		return err
	}
	if applied {
		if err := plan.Apply(ctx); err != nil {
			return err
		}
		w.printOutcome(plan)
		if w.scaffold != nil {
			w.reviewScaffold(ctx, w.scaffold)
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

// skipsFixes reports whether there are problems that could be fixed automatically, but will not be.
func (w *wizard) skipsFixes() bool { return !w.fix && len(w.fixes.Fixed) > 0 }

// choices collects the answers. It leaves out what an earlier run has done, and says so.
func (w *wizard) choices(ctx context.Context) (setup.Choices, error) {
	choices := setup.Choices{Fixes: w.chosenFixes(), Scope: w.scope, PreCommit: w.preCommit, Gitignore: w.gitignore}
	for _, name := range w.bundles {
		if slices.Contains(w.installed[name], w.scope) {
			w.out.Printf("%s is already installed.\n", name)
		} else {
			choices.Bundles = append(choices.Bundles, name)
		}
	}
	if w.hook.Event == nil {
		return choices, nil
	}
	scaffold, err := w.planHook(&w.hook, w.scope)
	if err != nil {
		return choices, err
	}
	err = w.project.CheckHook(ctx, w.registry, scaffold)
	if _, exists := errors.AsType[*templates.ExistsError](err); exists {
		w.warn("%v", w.shortenExisting(err))
		return choices, nil
	}
	w.scaffold, choices.Hook = scaffold, scaffold
	return choices, err
}

// confirm shows the whole change, and reports whether to make it.
func (w *wizard) confirm(plan *registry.Plan) (bool, error) {
	if plan.Empty() {
		w.out.Println("There is nothing to change.")
		return false, nil
	}
	// A scaffold's files are only listed, since their content would push the rest off the screen.
	shown := *plan
	shown.Edits = nil
	var created, madeExecutable []registry.FileChange
	for _, edit := range plan.Edits {
		if edit.OldMode != 0 && edit.OldMode != edit.NewMode {
			madeExecutable = append(madeExecutable, edit)
		}
		if w.scaffold != nil && slices.ContainsFunc(w.scaffold.Files, func(f templates.File) bool { return f.Name == edit.Path }) {
			created = append(created, edit)
		} else if !bytes.Equal(edit.Old, edit.New) {
			shown.Edits = append(shown.Edits, edit)
		}
	}
	w.showPlan(&shown)
	for _, file := range created {
		w.out.Printf("%s %s (%s)\n", ui.Bold("Create"), w.short(file.Path), ui.Count(bytes.Count(file.New, []byte("\n")), "line"))
	}
	for _, file := range madeExecutable {
		w.out.Printf("%s %s\n", ui.Bold("Make executable"), w.short(file.Path))
	}
	if len(created)+len(madeExecutable) > 0 {
		w.out.Println()
	}
	if w.scaffold != nil {
		w.warnAboutScaffold(w.scaffold)
	}
	w.warnAboutRemainingErrors()
	if plan.Refusal != nil {
		return false, plan.Refusal
	}
	return w.agree(w.writeFlags)
}

// warnAboutRemainingErrors matters because a fix can make Claude Code load a broken hook that it ignored before.
func (w *wizard) warnAboutRemainingErrors() {
	if len(w.chosenFixes()) == 0 {
		return
	}
	for _, d := range w.fixes.Left.Diagnostics {
		if d.Severity == lint.Error {
			w.warn("%s will remain after the fixes, starting at %s: %s", ui.Count(w.fixes.Left.Count(lint.Error), "error"), w.place(d.Pos), d.Message)
			return
		}
	}
}

func (w *wizard) printOutcome(plan *registry.Plan) {
	done := func(text string) { w.out.Wrap(ui.Green("✓ "), text) }
	if n := len(w.fixes.Fixed); w.fix && n > 0 {
		done("Fixed " + ui.Count(n, "problem") + ".")
	}
	var names []string
	for _, change := range plan.Changes {
		names = append(names, change.Name)
	}
	if len(names) > 0 {
		done("Installed " + strings.Join(names, ", ") + ".")
	}
	if w.scaffold != nil {
		done(fmt.Sprintf("Created the %s hook %q.", w.scaffold.Hook.Event.Name, w.scaffold.Hook.Name))
	}
	if w.preCommit {
		done("Added lint to .pre-commit-config.yaml. Run 'pre-commit install' to turn it on.")
	}
	if w.gitignore {
		done("Added " + setup.IgnoreLine + " to .gitignore.")
	}
	if w.scope == settings.Project && (len(names) > 0 || w.scaffold != nil && w.scaffold.Place.Bundle == "") {
		w.out.Wrap("  ", ui.Dim("Commit .claude/ to share the hooks. Teammates can run them without hookpkg."))
	}
}

// nextSteps returns the two or three commands that best show what is now in place.
func (w *wizard) nextSteps() []nextStep {
	var steps []nextStep
	if w.skipsFixes() || w.fixes.Left.Count(lint.Error) > 0 {
		steps = append(steps, nextStep{"hookpkg lint", "see what is still wrong"})
	}
	has := func(name string) bool { return slices.Contains(w.bundles, name) || w.installed[name] != nil }
	if has("block-dangerous") {
		steps = append(steps, nextStep{"hookpkg run 'Bash(rm -rf src)'", "test the guard (nothing is deleted)"})
	} else if has("protect-files") {
		steps = append(steps, nextStep{"hookpkg run 'Read(.env)'", "test the guard"})
	}
	if w.scaffold != nil {
		steps = append(steps, w.stepsAfter(w.scaffold)...)
	}
	steps = append(steps, nextStep{"hookpkg list", "see every hook"}, nextStep{"hookpkg new", "write a hook of your own"})
	return steps[:min(len(steps), 3)]
}

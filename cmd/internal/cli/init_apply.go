package cli

import (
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
		for _, scaffold := range w.scaffolds {
			w.rememberScaffold(scaffold)
			w.reviewScaffold(ctx, scaffold)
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
	choices := setup.Choices{Fixes: w.chosenFixes(), Scope: w.scope, DenyRules: w.denyRules, PreCommit: w.preCommit, Gitignore: w.gitignore}
	for _, name := range w.bundles {
		if slices.Contains(w.installed[name], w.scope) {
			w.out.Printf("%s is already installed.\n", name)
		} else {
			choices.Bundles = append(choices.Bundles, name)
		}
	}
	for _, h := range append([]hookFlags{w.hook}, w.more...) {
		if h.Event == nil {
			continue
		}
		scaffold, err := w.planHook(&h, w.scope)
		if err != nil {
			return choices, err
		}
		err = w.project.CheckHook(ctx, w.registry, scaffold)
		if _, exists := errors.AsType[*templates.ExistsError](err); exists {
			w.warn("%v", w.shortenExisting(err))
			continue
		} else if err != nil {
			return choices, err
		}
		w.scaffolds = append(w.scaffolds, scaffold)
		w.addPublishing(ctx, &choices, &h)
	}
	choices.MoreHooks = w.scaffolds
	return choices, nil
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
	shared := len(names) > 0
	for _, s := range w.scaffolds {
		done(fmt.Sprintf("Created the %s hook %q.", s.Hook.Event.Name, s.Hook.Name))
		shared = shared || s.Place.Bundle == ""
	}
	if w.denyRules {
		done("Added the deny rules.")
	}
	if w.preCommit {
		hook := w.project.CommitHook()
		done(fmt.Sprintf("Added lint to %s. Run '%s' to turn it on.", w.short(hook.File), hook.Activate))
	}
	if w.gitignore {
		done("Added " + setup.IgnoreLine + " to .gitignore.")
	}
	if w.scope == settings.Project && shared {
		w.out.Wrap("  ", ui.Dim(sharingAdvice))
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
	if len(w.scaffolds) > 0 {
		steps = append(steps, w.stepsAfter(w.scaffolds[0])...)
	}
	steps = append(steps, nextStep{"hookpkg list", "see every hook"}, nextStep{"hookpkg new", "write a hook of your own"})
	return steps[:min(len(steps), 3)]
}

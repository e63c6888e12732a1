package cli

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

// confirm shows the change, and reports whether to make it. Someone who is asked gets
// a summary that fits the screen, and the details on request.
func (w *wizard) confirm(plan *registry.Plan) (bool, error) {
	if plan.Empty() {
		w.out.Println("There is nothing to change.")
		return false, nil
	}
	asks := w.prompter != nil && !w.yes && !w.dryRun && plan.Refusal == nil
	if asks {
		w.printSummary(plan)
	} else {
		w.printDetails(plan)
	}
	for _, scaffold := range w.scaffolds {
		w.warnAboutScaffold(scaffold)
	}
	w.warnAboutRemainingErrors()
	if plan.Refusal != nil {
		return false, plan.Refusal
	}
	if asks {
		answer, err := w.prompter.Input("Make this change? (y/N, or d for details)", "", func(answer string) error {
			if !slices.Contains([]string{"", "y", "yes", "n", "no", "d", "details"}, strings.ToLower(answer)) {
				return errors.New("type y, n or d")
			}
			return nil
		})
		switch answer = strings.ToLower(answer); {
		case err != nil || strings.HasPrefix(answer, "y"):
			return err == nil, err
		case !strings.HasPrefix(answer, "d"):
			w.out.Println("Nothing was changed.")
			return false, errReported
		}
		w.printDetails(plan)
	}
	return w.agree(w.writeFlags)
}

func (w *wizard) printSummary(plan *registry.Plan) {
	line := func(verb string, items ...string) {
		if len(items) > 0 {
			w.out.Wrap(ui.Bold(ui.Pad(verb, len("Install  "))), strings.Join(items, ", "))
		}
	}
	if len(w.chosenFixes()) > 0 {
		line("Fix", ui.Count(len(w.fixes.Fixed), "problem"))
	}
	var bundles, missing, hooks, files []string
	for _, c := range plan.Changes {
		bundles, missing = append(bundles, c.Name), append(missing, c.Missing...)
		files = append(files, w.short(c.Target.File), w.short(c.Target.Store.Dir)+"/")
	}
	for _, s := range w.scaffolds {
		hooks = append(hooks, s.Hook.Name+" on "+s.Hook.Event.Name)
	}
	for _, edit := range plan.Edits {
		if !w.isScaffolded(edit.Path) {
			files = append(files, w.short(edit.Path))
		}
	}
	line("Install", bundles...)
	line("Create", hooks...)
	if w.denyRules {
		line("Deny", w.project.StarterRules()...)
	}
	line("Change", slices.Compact(slices.Sorted(slices.Values(files)))...)
	line("Missing", slices.Compact(slices.Sorted(slices.Values(missing)))...)
	w.out.Println()
	for _, warning := range plan.Warnings {
		w.warn("%s", warning)
	}
}

func (w *wizard) isScaffolded(path string) bool {
	return slices.ContainsFunc(w.scaffolds, func(s *templates.Plan) bool {
		return slices.ContainsFunc(s.Files, func(f templates.File) bool { return f.Name == path })
	})
}

// printDetails only lists a scaffold's files, since their content would push the rest off the screen.
func (w *wizard) printDetails(plan *registry.Plan) {
	shown := *plan
	shown.Edits = nil
	var created, madeExecutable []registry.FileChange
	for _, edit := range plan.Edits {
		if edit.OldMode != 0 && edit.OldMode != edit.NewMode {
			madeExecutable = append(madeExecutable, edit)
		}
		if edit.Old == nil && w.isScaffolded(edit.Path) {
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

package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

// A wizard is one run of init.
type wizard struct {
	*app
	*initOptions
	registry *registry.Registry
	project  setup.Project

	installed map[string][]settings.Source // the scopes of each bundle
	fixes     *lint.Plan                   // what lint can fix, whether or not the user wants it to
	more      []hookFlags                  // the hooks that the user has described in answers
	scaffolds []*templates.Plan
}

// chosenFixes returns the fixes that the user has agreed to.
func (w *wizard) chosenFixes() []*lint.Change {
	if !w.fix {
		return nil
	}
	return w.fixes.Changes
}

// inspect shows what is already configured, and what is wrong with it.
func (w *wizard) inspect(ctx context.Context) error {
	config, err := settings.Load(w.paths, settings.Options{})
	if err != nil {
		return err
	}
	w.installed = map[string][]settings.Source{}
	bundles, err := w.registry.Installed("")
	if err != nil {
		return err
	}
	for _, b := range bundles {
		if b.Lock != nil {
			w.installed[b.Name] = append(w.installed[b.Name], b.Target.Scope)
		}
	}
	w.printConfigured(config)

	if w.fixes, err = lint.Repair(ctx, lint.Request{Paths: w.paths, SearchPath: w.getenv("PATH")}); err != nil {
		return err
	}
	w.printFindings(w.fixes.Found)
	return nil
}

func (w *wizard) printConfigured(config *settings.Config) {
	if len(config.Hooks) == 0 {
		w.out.Printf("No hooks are configured here yet.\n\n")
		return
	}
	var files []string
	counts, dropped := map[string]int{}, map[string]int{}
	for _, h := range config.Hooks {
		file := w.short(h.Pos().Path())
		if h.Plugin != nil {
			file = "the plugin " + h.Plugin.Name
		}
		if counts[file]++; counts[file] == 1 {
			files = append(files, file)
		}
		if h.Status == settings.Dropped {
			dropped[file]++
		}
	}
	w.out.Println(ui.Bold("Configured here:"))
	for _, file := range files {
		text := ui.Count(counts[file], "hook") + " in " + file
		if dropped[file] > 0 {
			text += fmt.Sprintf(" (Claude Code ignores %d)", dropped[file])
		}
		w.out.Wrap("  ", text)
	}
	w.out.Println()
}

// printFindings shows the most serious few, so that the first question stays on the screen with them.
func (w *wizard) printFindings(found *lint.Report) {
	const most = 3
	findings := slices.DeleteFunc(slices.Clone(found.Diagnostics), func(d *lint.Diagnostic) bool { return d.Severity == lint.Note })
	slices.SortStableFunc(findings, func(a, b *lint.Diagnostic) int { return int(b.Severity - a.Severity) })
	report.Text{Out: w.out, Name: w.short}.Print(findings[:min(most, len(findings))])
	if len(findings) > most {
		w.out.Printf("Run %s to see %d more.\n\n", ui.Cyan("hookpkg lint"), len(findings)-most)
	}
}

// ask asks each question that no flag has answered.
func (w *wizard) ask(ctx context.Context) error {
	for _, step := range []func(context.Context) error{w.askFix, w.askAdditions, w.askPreCommit, w.askGitignore} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	w.out.Println()
	return nil
}

func (w *wizard) askFix(context.Context) (err error) {
	if n := len(w.fixes.Fixed); n > 0 && !w.given("fix") {
		w.fix, err = w.prompter.Confirm(fmt.Sprintf("Fix %s automatically?", ui.Count(n, "problem")), true)
	}
	return err
}

// askAdditions asks which hooks to add and where, unless the scope's file cannot be edited.
func (w *wizard) askAdditions(ctx context.Context) error {
	if err := w.askScope(&w.scope); err != nil {
		return err
	}
	if err := w.project.CheckWritable(w.scope, w.chosenFixes()); err != nil {
		if len(w.bundles) > 0 || w.wantsHook() && w.hook.into == "" {
			return err
		}
		w.warn("cannot add hooks to the %s settings: %v", w.scope, err)
		if !w.wantsHook() {
			return nil
		}
	} else if err := w.askBundles(ctx); err != nil {
		return err
	}
	return w.askOwnHooks()
}

// inRepository reports whether the wizard is setting up a project that git tracks.
func (w *wizard) inRepository() bool { return w.scope != settings.User && w.project.InRepository() }

func (w *wizard) askPreCommit(context.Context) (err error) {
	if w.given("pre-commit") || !w.inRepository() {
		return nil
	}
	if used, runsLint := w.project.PreCommit(); !runsLint {
		w.preCommit, err = w.prompter.Confirm("Check the hooks before each commit, using "+w.project.CommitHook().Manager+"?", used)
	}
	return err
}

func (w *wizard) askGitignore(ctx context.Context) (err error) {
	if !w.given("gitignore") && w.inRepository() && !w.project.IgnoresLocalSettings(ctx) {
		w.gitignore, err = w.prompter.Confirm("Add "+setup.IgnoreLine+" to .gitignore?", true)
	}
	return err
}

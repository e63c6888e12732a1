package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/briandowns/spinner"
	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
)

// newRegistry returns a registry for a command that fetches nothing, or with the default time limit.
func (a *app) newRegistry(readOnly bool) *registry.Registry { return a.newRegistryWithin(0, readOnly) }

func (a *app) newRegistryWithin(timeout time.Duration, readOnly bool) *registry.Registry {
	return registry.New(a.registryConfig(timeout, readOnly))
}

func (a *app) registryConfig(timeout time.Duration, readOnly bool) registry.Config {
	config := registry.Config{Paths: a.paths, Environ: a.environ, Notes: noteFolders(), Timeout: timeout, Terminal: a.prompter != nil, ReadOnly: readOnly}
	if a.errOut.Terminal && a.getenv("TERM") != "dumb" {
		config.Progress = a.spin
	}
	if dir, err := os.UserCacheDir(); err == nil {
		config.Cache = filepath.Join(dir, "hookpkg", "commits")
	}
	return config
}

// spin shows that something is going on, until done is called.
func (a *app) spin(activity string) (done func()) {
	s := spinner.New(spinner.CharSets[9], 100*time.Millisecond, spinner.WithWriterFile(os.Stderr), spinner.WithHiddenCursor(false))
	_ = s.Color("reset") // a name that it knows
	s.Suffix = " " + ui.Truncate(activity, a.errOut.Width-3)
	s.Start()
	return s.Stop
}

func addTimeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	*timeout = registry.DefaultTimeout
	cmd.Flags().Var((*timeoutValue)(timeout), "timeout", "give up on a fetch after this long, such as 30s")
}

// A timeoutValue is a duration, or a bare number of seconds.
type timeoutValue time.Duration

func (v *timeoutValue) Type() string   { return "TIME" }
func (v *timeoutValue) String() string { return time.Duration(*v).String() }

func (v *timeoutValue) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d <= 0 {
		return errors.New("use a duration such as 30s or 10m")
	}
	*v = timeoutValue(d)
	return nil
}

// finishInterrupted completes what a killed hookpkg left, and returns the names of its bundles.
func (a *app) finishInterrupted(ctx context.Context, r *registry.Registry) ([]string, error) {
	names, err := r.Recover(ctx)
	if len(names) > 0 {
		a.out.Wrap("", "Finished an interrupted change of "+strings.Join(names, ", ")+".")
	}
	return names, err
}

// orFetchFailure returns the error of a command that skipped the sources it could not
// fetch. That failure takes precedence over a finding.
func orFetchFailure(err, failure error) error {
	if failure != nil && (err == nil || errors.Is(err, errReported)) {
		return failure
	}
	return err
}

// findInstalled returns the named bundles, or all if none is named.
func findInstalled(r *registry.Registry, scope settings.Source, names []string) ([]*registry.Installed, error) {
	if len(names) == 0 {
		return r.Installed(scope)
	}
	var found []*registry.Installed
	for _, name := range names {
		installed, err := r.Find(scope, name)
		if err != nil {
			return nil, err
		}
		found = append(found, installed)
	}
	return found, nil
}

func (a *app) installedNames() (words []string) {
	all, _ := a.newRegistry(true).Installed("") // completion has nowhere to report an error
	for _, installed := range all {
		words = append(words, installed.Name+"\t"+string(installed.Target.Scope)+" scope")
	}
	return words
}

// confirmAndApply shows a plan, asks once, and applies it. It reports whether it did.
func (a *app) confirmAndApply(ctx context.Context, plan *registry.Plan, flags writeFlags) (applied bool, err error) {
	a.showPlan(plan)
	if plan.Refusal != nil || plan.Empty() {
		return false, plan.Refusal
	}
	if agreed, err := a.agree(flags); !agreed {
		return false, err
	}
	return true, plan.Apply(ctx)
}

// agree reports whether to make the change that has just been shown, and asks unless a flag says.
func (a *app) agree(flags writeFlags) (bool, error) {
	switch {
	case flags.dryRun:
		a.out.Println("Dry run: nothing was written.")
		return false, nil
	case !flags.yes && a.prompter == nil:
		return false, usagef("cannot ask for confirmation without a terminal; pass --yes to make this change, or --dry-run to preview it")
	case !flags.yes:
		agreed, err := a.prompter.Confirm("Make this change?", false)
		if err != nil {
			return false, err
		}
		if !agreed {
			a.out.Println("Nothing was changed.")
			return false, errReported
		}
	}
	return true, nil
}

// changeBundles plans and makes a change, and says how it ended. Unchanged is
// what it says if there is nothing to do.
func (a *app) changeBundles(ctx context.Context, r *registry.Registry, requests []registry.Request, flags writeFlags, unchanged string) error {
	plan, err := r.Plan(ctx, requests...)
	if err != nil {
		return err
	}
	applied, err := a.confirmAndApply(ctx, plan, flags)
	if err != nil {
		return err
	}
	if plan.Empty() {
		a.out.Wrap("", unchanged)
	} else if applied {
		a.printDone(plan)
	}
	if a.json {
		return a.printJSON(newPlanJSON(plan, applied))
	}
	return nil
}

const sharingAdvice = "Commit .claude/ to share it. Teammates do not need hookpkg to run it; those on Windows need Git Bash."

func (a *app) printDone(plan *registry.Plan) {
	past := map[registry.Action]string{
		registry.Installs: "Installed", registry.Updates: "Updated", registry.Configures: "Configured",
		registry.Repairs: "Repaired", registry.Removes: "Removed",
	}
	for _, c := range plan.Changes {
		a.out.Printf("%s %s %s.\n", ui.Green("✓"), past[c.Action], c.Name)
	}
	if slices.ContainsFunc(plan.Changes, func(c *registry.Change) bool {
		return c.Action == registry.Installs && c.Target.Scope == settings.Project
	}) {
		a.out.Wrap("  ", ui.Dim(sharingAdvice))
	}
}

type planJSON struct {
	Applied  bool         `json:"applied"`
	Changes  []changeJSON `json:"changes"`
	Warnings []string     `json:"warnings"`
}

type changeJSON struct {
	Action registry.Action `json:"action"`
	bundleJSON
	File string `json:"file"`
}

func newPlanJSON(plan *registry.Plan, applied bool) planJSON {
	view := planJSON{Applied: applied, Changes: []changeJSON{}, Warnings: append([]string{}, plan.Warnings...)}
	for _, c := range plan.Changes {
		lock := cmp.Or(c.To, c.From)
		view.Changes = append(view.Changes, changeJSON{c.Action, newBundleJSON(c.Name, c.Target.Scope, lock), c.Target.File})
	}
	return view
}

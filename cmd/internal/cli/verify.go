package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
)

type verifyOptions struct {
	names   []string
	scope   settings.Source
	source  bool
	timeout time.Duration
}

func newVerifyCmd(a *app) *cobra.Command {
	var opts verifyOptions
	cmd := &cobra.Command{
		Use:   "verify [NAME...]",
		Short: "Check that installed bundles match their lock files",
		Long: `Compare the files and hooks of the installed bundles with their lock files, and
exit 1 if they differ. This needs no network.

With --source, also fetch each locked commit and compare the lock file with it.
Use this on pull requests: it catches a script that was edited together with
its checksum in the lock file.`,
		Example: `  hookpkg verify
  hookpkg verify --source --scope project`,
		SuggestFor:        []string{"drift"},
		ValidArgsFunction: a.completeEach(a.installedNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.names = args
			return runVerify(cmd.Context(), a, opts)
		},
	}
	cmd.Flags().BoolVar(&opts.source, "source", false, "also compare each lock with its source")
	addScopeFlag(cmd, &opts.scope, "where to look")
	addTimeoutFlag(cmd, &opts.timeout)
	return cmd
}

type driftJSON struct {
	Name    string          `json:"name"`
	Scope   settings.Source `json:"scope"`
	File    string          `json:"file"`
	Message string          `json:"message"`
}

func runVerify(ctx context.Context, a *app, opts verifyOptions) error {
	r := a.newRegistryWithin(opts.timeout, true)
	defer r.Close()
	bundles, err := findInstalled(r, opts.scope, opts.names)
	if err != nil {
		return err
	}
	var all []registry.Drift
	var failure error
	for _, installed := range bundles {
		drift, err := r.Verify(ctx, installed)
		if err != nil {
			return err
		}
		if opts.source {
			var more []registry.Drift
			if more, err = r.VerifySource(ctx, installed); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				failure = errors.Join(failure, fmt.Errorf("cannot compare %s with its source: %w", installed.Name, err))
			}
			drift = append(drift, more...)
		}
		all = append(all, a.printDrift(installed, drift, err == nil)...)
	}
	if len(bundles) == 0 {
		a.out.Println(noBundles)
	}
	return orFetchFailure(a.summariseDrift(all), failure)
}

// printDrift prints what was found in one bundle, and returns the drift that matters.
func (a *app) printDrift(installed *registry.Installed, drift []registry.Drift, complete bool) []registry.Drift {
	drift = slices.DeleteFunc(drift, func(d registry.Drift) bool {
		if d.Harmless {
			a.warn("%s: %s", a.short(d.File), d.Message)
		}
		return d.Harmless
	})
	sign := ui.Green("✓")
	if len(drift) > 0 {
		sign = ui.Red("✗")
	} else if !complete {
		sign = ui.Yellow("?")
	}
	a.out.Printf("%s %s %s\n", sign, installed.Name, ui.Dim("("+string(installed.Target.Scope)+")"))
	const most = 40
	for _, d := range drift[:min(most, len(drift))] {
		a.out.Wrap("    ", a.short(d.File)+": "+d.Message)
	}
	if len(drift) > most {
		a.out.Printf("    and %d more; pass --json to see them all\n", len(drift)-most)
	}
	return drift
}

// summariseDrift counts the differences, and says how to fix them.
func (a *app) summariseDrift(drift []registry.Drift) error {
	views, remedies := []driftJSON{}, []string{}
	for _, d := range drift {
		views = append(views, driftJSON{d.Name, d.Scope, d.File, d.Message})
		if !slices.Contains(remedies, d.Remedy) {
			remedies = append(remedies, d.Remedy)
		}
	}
	if a.json {
		if err := a.printJSON(map[string]any{"drift": views}); err != nil {
			return err
		}
	}
	if len(drift) == 0 {
		return nil
	}
	a.out.Println()
	a.out.Wrap("", ui.Count(len(drift), "difference")+". "+strings.Join(remedies, " "))
	return errReported
}

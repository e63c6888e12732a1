package cli

import (
	"context"
	"slices"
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
		Short: "Check that installed bundles are as their locks say",
		Long: `Compare the files, launchers and hooks of the installed bundles with their
locks, offline, and exit 1 if any differs. With --source, also fetch each
locked commit and compare the lock with that: the check for a pull request,
since it catches a script that was edited together with its digest.`,
		Example: `  hookpkg verify
  hookpkg verify --source --scope project`,
		SuggestFor:        []string{"audit", "drift"},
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
	views, ofSource := []driftJSON{}, 0
	for _, installed := range bundles {
		drift, err := r.Verify(ctx, installed)
		if err == nil && opts.source {
			var more []registry.Drift
			more, err = r.VerifySource(ctx, installed)
			drift, ofSource = append(drift, more...), ofSource+len(more)
		}
		if err != nil {
			return err
		}
		drift = slices.DeleteFunc(drift, func(d registry.Drift) bool {
			if d.Harmless {
				a.warn("%s: %s", a.short(d.File), d.Message)
			}
			return d.Harmless
		})
		a.printDrift(installed, drift)
		for _, d := range drift {
			views = append(views, driftJSON{d.Name, d.Scope, d.File, d.Message})
		}
	}
	if a.json {
		if err := a.printJSON(map[string]any{"drift": views}); err != nil {
			return err
		}
	}
	switch {
	case len(bundles) == 0:
		a.out.Println(noBundles)
		return nil
	case len(views) == 0:
		return nil
	case ofSource > 0:
		a.out.Printf("\n%s. 'hookpkg update NAME' replaces a bundle with its source's.\n", ui.Count(len(views), "difference"))
	default:
		a.out.Printf("\n%s. 'hookpkg install' restores what the locks say.\n", ui.Count(len(views), "difference"))
	}
	return errReported
}

func (a *app) printDrift(installed *registry.Installed, drift []registry.Drift) {
	sign := ui.Green("✓")
	if len(drift) > 0 {
		sign = ui.Red("✗")
	}
	a.out.Printf("%s %s %s\n", sign, installed.Name, ui.Dim("("+string(installed.Target.Scope)+")"))
	const most = 40
	for i, d := range drift {
		if i == most {
			a.out.Printf("    and %d more, which --json lists\n", len(drift)-most)
			return
		}
		a.out.Wrap("    ", a.short(d.File)+": "+d.Message)
	}
}

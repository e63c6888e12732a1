package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/permission"
)

type tidyOptions struct {
	writeFlags
	permissions permissionFlags
	scope       settings.Source
}

func newPermissionsTidyCmd(a *app) *cobra.Command {
	opts := tidyOptions{scope: settings.Project}
	cmd := &cobra.Command{
		Use:   "tidy",
		Short: "Remove duplicate and redundant rules from one settings file",
		Long: `Remove the rules that another rule of the same list in the same file covers,
after a preview. No decision changes, for you or for anyone else with that file.
Rules that an installed bundle needs are kept.

The rules that "always allow" adds are in the local scope.`,
		Example: "  hookpkg permissions tidy --scope local",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runTidy(cmd.Context(), a, opts) },
	}
	addScopeFlag(cmd, &opts.scope, "the settings file to tidy")
	addWriteFlags(cmd, &opts.writeFlags)
	opts.permissions.add(cmd)
	return cmd
}

func runTidy(ctx context.Context, a *app, opts tidyOptions) error {
	a.recoverFirst(ctx, opts.dryRun)
	target, err := a.paths.Target(opts.scope)
	if err != nil {
		return err
	}
	paths := a.paths
	if target.Project != "" {
		paths.Start = target.Project
	}
	config, err := settings.Load(paths, settings.Options{})
	if err != nil {
		return err
	}
	policy, err := opts.permissions.load(ctx, config)
	if err != nil {
		return err
	}
	tidying, err := policy.PlanTidy(target)
	if err != nil {
		return err
	}
	applied := false
	if len(tidying.Rules) == 0 {
		a.out.Printf("Nothing to tidy in %s.\n", a.short(target.File))
	} else {
		a.printTidying(tidying, target)
		if applied, err = a.agree(opts.writeFlags); err != nil {
			return err
		}
	}
	if applied {
		if err := tidying.Apply(ctx, newEditor(target, opts.writeFlags)); err != nil {
			return err
		}
		a.out.Printf("%s Removed %s.\n", ui.Green("✓"), ui.Count(len(tidying.Rules), "rule"))
	}
	if a.json {
		return a.printJSON(map[string]any{"file": target.File, "applied": applied, "rules": newVerdictsJSON(tidying.Rules)})
	}
	return nil
}

func (a *app) printTidying(tidying *permission.Tidying, target settings.Target) {
	a.printVerdicts(tidying.Rules)
	if i := slices.IndexFunc(tidying.Rules, func(v permission.Verdict) bool { return v.By.SetAsideInAutoMode() && !v.SetAsideInAutoMode() }); i >= 0 {
		a.warn("auto mode and plan mode set aside a rule as broad as %s, so there a model would judge the calls of the narrower ones; "+
			"pass --permission-mode auto to keep those", tidying.Rules[i].By.Text)
	}
	a.out.Wrap("", fmt.Sprintf("%s can be removed from %s.", ui.Count(len(tidying.Rules), "rule"), a.short(target.File)))
}

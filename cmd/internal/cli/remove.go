package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
)

type removeOptions struct {
	writeFlags
	names []string
	scope settings.Source
	force bool
}

func newRemoveCmd(a *app) *cobra.Command {
	var opts removeOptions
	cmd := &cobra.Command{
		Use:   "remove NAME|ID...",
		Short: "Remove a bundle, or a hook that new made",
		Long: `Remove a bundle's hooks from the settings file and delete its files. The rest of
the settings file is unchanged. If the bundle's files or hooks have been edited,
nothing is removed unless you pass --force.

The same goes for a hook that 'hookpkg new' made, by its name or its id.`,
		Example: `  hookpkg remove block-dangerous
  hookpkg remove guard --scope user --yes`,
		SuggestFor:        []string{"uninstall", "rm", "delete"},
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeEach(a.installedNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.names = args
			return runRemove(cmd.Context(), a, opts)
		},
	}
	cmd.Flags().BoolVar(&opts.force, "force", false, "discard edits to the bundle's files and hooks")
	addScopeFlag(cmd, &opts.scope, "where to look")
	addWriteFlags(cmd, &opts.writeFlags)
	return cmd
}

func runRemove(ctx context.Context, a *app, opts removeOptions) error {
	r := a.newRegistry(opts.dryRun)
	defer r.Close()
	finished, err := a.finishInterrupted(ctx, r)
	if err != nil {
		return err
	}
	var requests []registry.Request
	hooks, removedHook := false, false
	for _, name := range opts.names {
		installed, err := r.Find(opts.scope, name)
		if errors.Is(err, registry.ErrNotInstalled) && slices.Contains(finished, name) {
			continue
		}
		if errors.Is(err, registry.ErrNotInstalled) {
			found, applied, hookErr := a.removeOwnHook(ctx, name, opts)
			if hookErr != nil {
				return hookErr
			}
			if removedHook, hooks = removedHook || applied, hooks || found; found {
				continue
			}
		}
		if err != nil {
			return err
		}
		requests = append(requests, registry.Remove{Scope: installed.Target.Scope, Name: name, Force: opts.force})
	}
	if hooks && requests == nil {
		if a.json {
			return a.printJSON(newPlanJSON(&registry.Plan{}, removedHook))
		}
		return nil
	}
	return a.changeBundles(ctx, r, requests, opts.writeFlags, "Nothing is left to remove.")
}

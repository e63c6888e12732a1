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

type updateOptions struct {
	writeFlags
	names        []string
	scope        settings.Source
	set          []string
	check, force bool
	timeout      time.Duration
}

func newUpdateCmd(a *app) *cobra.Command {
	var opts updateOptions
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Move bundles to their newest commit, or change an option",
		Long: `Move bundles to the newest commit that their refs allow, after showing which
hooks are added, removed and changed, and how the scripts differ. Options and
disabled hooks stay as they are. To follow another ref, install the source
again with that ref.`,
		Example: `  hookpkg update
  hookpkg update --check
  hookpkg update block-dangerous --set allow=build,dist`,
		SuggestFor:        []string{"upgrade", "outdated"},
		ValidArgsFunction: a.completeEach(a.installedNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.names = args
			return runUpdate(cmd.Context(), a, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.check, "check", false, "only report, and exit 1 if there is an update")
	flags.StringArrayVar(&opts.set, "set", nil, "change an option and nothing else: `KEY=VALUE`")
	flags.BoolVar(&opts.force, "force", false, "go past lint errors, and discard edits")
	cmd.MarkFlagsMutuallyExclusive("check", "set")
	addScopeFlag(cmd, &opts.scope, "where to look")
	addTimeoutFlag(cmd, &opts.timeout)
	addWriteFlags(cmd, &opts.writeFlags)
	return cmd
}

func runUpdate(ctx context.Context, a *app, opts updateOptions) error {
	r := a.newRegistryWithin(opts.timeout, opts.dryRun || opts.check)
	defer r.Close()
	if _, err := a.finishInterrupted(ctx, r); err != nil {
		return err
	}
	bundles, err := findInstalled(r, opts.scope, opts.names)
	if err != nil {
		return err
	}
	if len(opts.set) > 0 {
		return runConfigure(ctx, a, r, bundles, opts)
	}

	updates, failure := findUpdates(ctx, r, bundles)
	if failure != nil && (len(updates) == 0 || ctx.Err() != nil) {
		return failure
	}
	unchanged := "Everything is up to date."
	if len(bundles) == 0 {
		unchanged = noBundles
	}
	if opts.check {
		err = a.printUpdates(updates, unchanged)
	} else {
		err = a.applyUpdates(ctx, r, updates, opts, unchanged)
	}
	return orUnreached(err, failure)
}

// An update is a bundle whose source has moved on.
type update struct {
	Name  string          `json:"name"`
	Scope settings.Source `json:"scope"`
	From  string          `json:"from"`
	To    string          `json:"to"`

	installed *registry.Installed
	newest    *registry.Bundle
}

func findUpdates(ctx context.Context, r *registry.Registry, bundles []*registry.Installed) (updates []update, failure error) {
	for _, installed := range bundles {
		u, outdated := update{Name: installed.Name, Scope: installed.Target.Scope, installed: installed}, false
		var err error
		if u.newest, err = r.Newest(ctx, installed); err == nil {
			u.From, u.To, outdated, err = installed.Outdated(u.newest)
		}
		if err != nil {
			failure = errors.Join(failure, fmt.Errorf("cannot update %s: %w", installed.Name, err))
		} else if outdated {
			updates = append(updates, u)
		}
	}
	return updates, failure
}

func (a *app) printUpdates(updates []update, unchanged string) error {
	for _, u := range updates {
		change := transition(u.installed.Lock.Version, u.newest.Version)
		if u.installed.Lock.Commit != "" || u.installed.Lock.Remote.Commit != "" {
			change += "  " + transition(shortCommit(u.From), shortCommit(u.To))
		} else if u.From == u.To {
			change += "  its files have changed"
		}
		a.out.Printf("%s %s  %s\n", ui.Bold(u.Name), ui.Dim("("+string(u.Scope)+")"), change)
	}
	if a.json {
		if err := a.printJSON(map[string][]update{"updates": append([]update{}, updates...)}); err != nil {
			return err
		}
	}
	if len(updates) == 0 {
		a.out.Println(unchanged)
		return nil
	}
	a.out.Printf("\n%s. 'hookpkg update' shows what changes, and asks.\n", ui.Count(len(updates), "update"))
	return errReported
}

func (a *app) applyUpdates(ctx context.Context, r *registry.Registry, updates []update, opts updateOptions, unchanged string) error {
	var requests []registry.Request
	for _, u := range updates {
		lock, values := u.installed.Lock, map[string]string{}
		unanswered := slices.DeleteFunc(slices.Clone(u.newest.Options), func(o registry.Option) bool {
			return o.Check(lock.Options[o.Key]) == nil || slices.Contains(lock.Secrets, o.Key)
		})
		if a.prompter != nil && !opts.yes && !opts.dryRun {
			if err := a.askOptions(unanswered, values); err != nil {
				return err
			}
		} else if i := slices.IndexFunc(unanswered, func(o registry.Option) bool { return !o.Sensitive }); i >= 0 {
			return usagef("the new version of %s needs a value for its option %s; run hookpkg install %s --bundle %s --set %[2]s=VALUE",
				u.Name, unanswered[i].Key, strings.TrimSuffix(lock.Source+"@"+lock.Ref, "@"), lock.Bundle)
		}
		requests = append(requests, registry.Install{
			Bundle: u.newest, Scope: u.Scope, As: u.Name, Options: values, HooksOnly: lock.HooksOnly, Force: opts.force,
		})
	}
	return a.changeBundles(ctx, r, requests, opts.writeFlags, unchanged)
}

func runConfigure(ctx context.Context, a *app, r *registry.Registry, bundles []*registry.Installed, opts updateOptions) error {
	if len(opts.names) == 0 && len(bundles) != 1 {
		return usagef("--set needs a bundle: hookpkg update NAME --set KEY=VALUE")
	}
	values, err := a.parseOptions(opts.set)
	if err != nil {
		return err
	}
	var requests []registry.Request
	for _, installed := range bundles {
		requests = append(requests, registry.Configure{Scope: installed.Target.Scope, Name: installed.Name, Options: values, Force: opts.force})
	}
	return a.changeBundles(ctx, r, requests, opts.writeFlags, "The options already have these values.")
}

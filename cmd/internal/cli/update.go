package cli

import (
	"context"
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
	set, unset   []string
	check, force bool
	timeout      time.Duration
}

func newUpdateCmd(a *app) *cobra.Command {
	var opts updateOptions
	cmd := &cobra.Command{
		Use:   "update [NAME[@REF]...]",
		Short: "Update bundles, or change their options",
		Long: `Update bundles to the newest commit of their branch, tag or version range.
hookpkg first shows the new commits, the changes to hooks and settings, and how
the files differ. Options keep their values, and disabled hooks stay disabled.
NAME@REF moves a bundle to another branch, tag, commit or range, which it then
follows. NAME@HEAD is the default branch.`,
		Example: `  hookpkg update
  hookpkg update --check
  hookpkg update team-policy@^2
  hookpkg update protect-files --set secrets+=.npmrc`,
		SuggestFor:        []string{"upgrade", "outdated"},
		ValidArgsFunction: a.completeEach(a.installedNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.names = args
			return runUpdate(cmd.Context(), a, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.check, "check", false, "only report, and exit 1 if there is an update")
	flags.StringArrayVar(&opts.set, "set", nil, "only change an option, as `KEY=VALUE` or KEY+=VALUE")
	flags.StringArrayVar(&opts.unset, "unset", nil, "only give the option `KEY` its default again")
	flags.BoolVar(&opts.force, "force", false, "ignore lint errors, and discard local edits")
	cmd.MarkFlagsMutuallyExclusive("check", "set")
	cmd.MarkFlagsMutuallyExclusive("check", "unset")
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
	refs, err := cutRefs(opts.names)
	if err != nil {
		return err
	}
	bundles, err := findInstalled(r, opts.scope, opts.names)
	if err != nil {
		return err
	}
	if len(opts.set)+len(opts.unset) > 0 && len(refs) == 0 {
		return runConfigure(ctx, a, r, bundles, opts)
	} else if len(opts.unset) > 0 {
		return usagef("--unset cannot be used together with NAME@REF")
	}
	var moved []registry.Update
	for _, installed := range bundles {
		if ref := refs[installed.Name]; ref != "" {
			u, err := r.Repin(ctx, installed, ref)
			if err != nil {
				return err
			}
			moved = append(moved, u)
		}
	}
	bundles = slices.DeleteFunc(bundles, func(i *registry.Installed) bool { return refs[i.Name] != "" })
	updates, failure := r.Updates(ctx, bundles)
	updates = append(moved, updates...)
	if failure != nil && (len(updates) == 0 || ctx.Err() != nil) {
		return failure
	}
	unchanged := "Everything is up to date."
	if len(bundles)+len(moved) == 0 {
		unchanged = noBundles
	}
	held := a.printHeldBack(r, bundles)
	if len(held) > 0 {
		unchanged = "Nothing else has an update."
	}
	if opts.check {
		err = a.printUpdates(updates, held, unchanged)
	} else {
		err = a.applyUpdates(ctx, r, updates, opts, unchanged)
	}
	return orFetchFailure(err, failure)
}

// cutRefs takes the @REF off each name that has one, and returns those refs by name.
func cutRefs(names []string) (map[string]string, error) {
	refs := map[string]string{}
	for i, arg := range names {
		if name, ref, moves := strings.Cut(arg, "@"); moves && ref == "" {
			return nil, usagef("a branch, tag, commit or version range must follow the @ in %s", arg)
		} else if moves {
			names[i], refs[name] = name, ref
		}
	}
	return refs, nil
}

type updateJSON struct {
	Name  string          `json:"name"`
	Scope settings.Source `json:"scope"`
	From  string          `json:"from"`
	To    string          `json:"to"`
}

type heldBackJSON struct {
	Name   string          `json:"name"`
	Scope  settings.Source `json:"scope"`
	Ref    string          `json:"ref"`
	Newest string          `json:"newest"`
}

// printHeldBack names the newer releases that the bundles' refs keep out.
func (a *app) printHeldBack(r *registry.Registry, bundles []*registry.Installed) (held []heldBackJSON) {
	for _, b := range bundles {
		if tag := r.NewerTag(b); tag != "" {
			a.out.Wrap("", fmt.Sprintf("%s is pinned to %s, and its source has %s. To move to it, run 'hookpkg update %[1]s@%[3]s'.", b.Name, b.Lock.Ref, tag))
			held = append(held, heldBackJSON{b.Name, b.Target.Scope, b.Lock.Ref, tag})
		}
	}
	return held
}

func (a *app) printUpdates(updates []registry.Update, held []heldBackJSON, unchanged string) error {
	views := []updateJSON{}
	for _, u := range updates {
		name, scope, lock := u.Installed.Name, u.Installed.Target.Scope, u.Installed.Lock
		change := transition(lock.Version, u.Newest.Version)
		if lock.Commit != "" || lock.Remote.Commit != "" {
			change += "  " + transition(shortCommit(u.From), shortCommit(u.To))
		} else if u.From == u.To {
			change += "  its files have changed"
		}
		a.out.Printf("%s %s  %s\n", ui.Bold(name), ui.Dim("("+string(scope)+")"), change)
		views = append(views, updateJSON{name, scope, u.From, u.To})
	}
	if a.json {
		if err := a.printJSON(struct {
			Updates  []updateJSON   `json:"updates"`
			HeldBack []heldBackJSON `json:"heldBack,omitempty"`
		}{views, held}); err != nil {
			return err
		}
	}
	if len(updates) == 0 {
		a.out.Println(unchanged)
		return nil
	}
	a.out.Printf("\n%s. Run 'hookpkg update' to review and apply the changes.\n", ui.Count(len(updates), "update"))
	return errReported
}

func (a *app) applyUpdates(ctx context.Context, r *registry.Registry, updates []registry.Update, opts updateOptions, unchanged string) error {
	var requests []registry.Request
	for _, u := range updates {
		values, err := a.parseOptions(opts.set)
		if err != nil {
			return err
		}
		if err := r.ReadLog(ctx, u); err != nil {
			a.warn("%s: cannot list the new commits: %v", u.Installed.Name, err)
		}
		lock, unanswered := u.Installed.Lock, slices.DeleteFunc(u.Unanswered(), func(o registry.Option) bool { return values[o.Key] != "" })
		if a.prompter != nil && !opts.yes && !opts.dryRun {
			if err := a.askOptions(unanswered, values); err != nil {
				return err
			}
		} else if i := slices.IndexFunc(unanswered, func(o registry.Option) bool { return !o.Sensitive }); i >= 0 {
			return usagef("the new version of %s needs a value for its option %s; run 'hookpkg install %s --bundle %s --set %[2]s=VALUE'",
				u.Installed.Name, unanswered[i].Key, strings.TrimSuffix(lock.Source+"@"+lock.Ref, "@"), lock.Bundle)
		}
		requests = append(requests, u.Request(values, opts.force))
	}
	return a.changeBundles(ctx, r, requests, opts.writeFlags, unchanged)
}

func runConfigure(ctx context.Context, a *app, r *registry.Registry, bundles []*registry.Installed, opts updateOptions) error {
	if len(opts.names) == 0 && len(bundles) != 1 {
		return usagef("--set and --unset need a bundle: hookpkg update NAME --set KEY=VALUE")
	}
	values, err := a.parseOptions(opts.set)
	if err != nil {
		return err
	}
	var requests []registry.Request
	for _, installed := range bundles {
		requests = append(requests, registry.Configure{Scope: installed.Target.Scope, Name: installed.Name, Options: values, Unset: opts.unset, Force: opts.force})
	}
	return a.changeBundles(ctx, r, requests, opts.writeFlags, "The options already have these values.")
}

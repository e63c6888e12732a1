package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/prompt"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

type installOptions struct {
	writeFlags
	sources          []string
	bundle, as       string
	scope            settings.Source
	set              []string
	hooksOnly, force bool
	timeout          time.Duration
}

func newInstallCmd(a *app) *cobra.Command {
	var opts installOptions
	cmd := &cobra.Command{
		Use:   "install [SOURCE...]",
		Short: "Install bundles of hooks and rules, or restore the installed ones",
		Long: `Install a bundle of hooks. hookpkg fetches and checks it, shows what will run,
and asks before it changes anything. The files go into .claude/hookpkg and the
hooks into the settings file, so they run for everyone who clones the project,
with or without hookpkg.

SOURCE is one of:
  NAME                     a built-in bundle; 'hookpkg bundles' lists them
  OWNER/REPO               a repository on GitHub
  URL                      any git URL, or a repository's address from the browser
  ./FOLDER                 a folder on this machine
Add //PATH to name a subfolder or a JSON file, and then @REF to name a branch,
a tag, a commit or a version range such as ^1.2. With several sources, --set
applies to each bundle that has the option; NAME.KEY=VALUE applies to one.

Without SOURCE, restore the installed bundles to what their lock files record.
Files of your own in a bundle's folder are deleted only with --force.`,
		Example: `  hookpkg install block-dangerous protect-files
  hookpkg install acme/hooks --bundle guard --set level=strict
  hookpkg install 'git@example.com:acme/hooks.git//plugins/guard@^1.2'
  hookpkg install`,
		SuggestFor:        []string{"add", "get", "repair"},
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: completeSource,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 && opts.bundle+opts.as != "" {
				return usagef("--bundle and --as need a single SOURCE; name a plugin's folder as SOURCE//PATH")
			}
			if opts.sources = args; len(args) > 0 {
				return runInstall(cmd.Context(), a, opts)
			}
			for _, name := range []string{"bundle", "as", "set", "hooks-only"} {
				if cmd.Flags().Changed(name) {
					return usagef("--%s needs a SOURCE", name)
				}
			}
			return runRepair(cmd.Context(), a, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.bundle, "bundle", "", "pick the bundle `NAME` from a source with several")
	flags.StringVar(&opts.as, "as", "", "install it under another `NAME`")
	flags.StringArrayVar(&opts.set, "set", nil, "set an option, as `KEY=VALUE`; KEY+=VALUE adds to a list")
	flags.BoolVar(&opts.hooksOnly, "hooks-only", false, "do not load its skills, commands and servers")
	flags.BoolVar(&opts.force, "force", false, "ignore lint errors, and discard local edits")
	addScopeFlag(cmd, &opts.scope, "where to install")
	addTimeoutFlag(cmd, &opts.timeout)
	addWriteFlags(cmd, &opts.writeFlags)
	return cmd
}

// completeSource offers the built-in bundles, or folders once a path is begun.
func completeSource(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	switch {
	case cmd.ValidateArgs(append(args, typed)) != nil:
		return nil, cobra.ShellCompDirectiveNoFileComp
	case typed != "" && (typed[0] == '.' || typed[0] == '/'):
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return templates.Bundles(), cobra.ShellCompDirectiveNoFileComp
}

func runInstall(ctx context.Context, a *app, opts installOptions) error {
	scope := cmp.Or(opts.scope, settings.Project)
	if _, err := a.paths.Target(scope); err != nil {
		return err // fail before the fetch, which may be slow
	}
	values, err := a.parseOptions(opts.set)
	if err != nil {
		return err
	}
	r := a.newRegistryWithin(opts.timeout, opts.dryRun)
	defer r.Close()
	if _, err := a.finishInterrupted(ctx, r); err != nil {
		return err
	}
	var bundles []*registry.Bundle
	for _, source := range opts.sources {
		bundle, err := a.fetchOne(ctx, r, source, opts)
		if err != nil {
			return err
		}
		bundles = append(bundles, bundle)
	}
	shares, err := registry.ShareOptions(bundles, values)
	if err != nil {
		return err
	}
	var requests []registry.Request
	var names []string
	for i, bundle := range bundles {
		name := cmp.Or(opts.as, bundle.Name)
		if _, err := r.Find(scope, name); err != nil && a.prompter != nil && !opts.yes && !opts.dryRun {
			if err := a.askOptions(bundle.Options, shares[i]); err != nil {
				return err
			}
		}
		names = append(names, name)
		requests = append(requests, registry.Install{Bundle: bundle, Scope: scope, As: opts.as, Options: shares[i], HooksOnly: opts.hooksOnly, Force: opts.force})
	}
	unchanged := names[0] + " is already installed; nothing changes."
	if len(names) > 1 {
		unchanged = strings.Join(names, ", ") + " are already installed; nothing changes."
	}
	return a.changeBundles(ctx, r, requests, opts.writeFlags, unchanged)
}

// fetchOne fetches the source's bundle, and has the user choose where it has several.
func (a *app) fetchOne(ctx context.Context, r *registry.Registry, source string, opts installOptions) (*registry.Bundle, error) {
	bundle, err := r.Fetch(ctx, source, opts.bundle)
	several, mustChoose := errors.AsType[*registry.ChoiceError](err)
	if !mustChoose {
		return bundle, err
	}
	if a.prompter == nil || opts.yes {
		printOffers(a.out, several.Offers)
		a.out.Println()
		return nil, err
	}
	choices := make([]prompt.Choice, len(several.Offers))
	for i, offer := range several.Offers {
		choices[i] = prompt.Choice{Name: offer.Name, About: offer.Description}
	}
	chosen, err := a.prompter.Select("Which bundle?", choices)
	if err != nil {
		return nil, err
	}
	return r.Fetch(ctx, source, several.Offers[chosen].Name)
}

func runRepair(ctx context.Context, a *app, opts installOptions) error {
	r := a.newRegistryWithin(opts.timeout, opts.dryRun)
	defer r.Close()
	if _, err := a.finishInterrupted(ctx, r); err != nil {
		return err
	}
	repairs := r.Repairs
	if opts.force {
		repairs = r.ForcedRepairs
	}
	requests, failure := repairs(ctx, opts.scope)
	if failure != nil && (len(requests) == 0 || ctx.Err() != nil) {
		return failure
	}
	unchanged := fmt.Sprintf("Nothing to repair in %s.", ui.Count(len(requests), "bundle"))
	if len(requests) == 0 {
		unchanged = noBundles
	} else if failure != nil {
		unchanged = fmt.Sprintf("Nothing to repair in %s.", ui.Count(len(requests), "other bundle"))
	}
	return orFetchFailure(a.changeBundles(ctx, r, requests, opts.writeFlags, unchanged), failure)
}

const noBundles = "No bundles are installed. Run 'hookpkg bundles' to list the built-in ones."

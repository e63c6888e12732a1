package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/prompt"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

type bundlesOptions struct {
	source, bundle, search string
	scope                  settings.Source
	timeout                time.Duration
}

func newBundlesCmd(a *app) *cobra.Command {
	var opts bundlesOptions
	cmd := &cobra.Command{
		Use:   "bundles [NAME | SOURCE [NAME]]",
		Short: "List installed and built-in bundles, or those in a source",
		Long: `List the bundles that are installed and those that are built in. With a SOURCE,
list the bundles in it instead. 'hookpkg install --help' describes sources.

For a single bundle, show its hooks, its settings and its options.`,
		Example: `  hookpkg bundles
  hookpkg bundles protect-files
  hookpkg bundles acme/hooks --search terraform
  hookpkg bundles acme/hooks no-prod`,
		SuggestFor:        []string{"plugins", "search", "installed"},
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: completeSource,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return runBundles(cmd.Context(), a, opts)
			}
			if opts.source = args[0]; len(args) > 1 {
				opts.bundle = args[1]
			}
			return runOffers(cmd.Context(), a, opts)
		},
	}
	cmd.Flags().StringVar(&opts.bundle, "bundle", "", "show only the bundle `NAME` of the source")
	cmd.Flags().StringVar(&opts.search, "search", "", "list only those with these `WORDS` in their name or description")
	addScopeFlag(cmd, &opts.scope, "where to look")
	addTimeoutFlag(cmd, &opts.timeout)
	return cmd
}

// bundleJSON has no scope for a bundle that is not installed.
type bundleJSON struct {
	Name        string          `json:"name"`
	Version     string          `json:"version"`
	Description string          `json:"description"`
	Scope       settings.Source `json:"scope"`
	Source      string          `json:"source"`
	Commit      string          `json:"commit"`
}

func newBundleJSON(name string, scope settings.Source, lock *plugin.Lock) bundleJSON {
	lock = cmp.Or(lock, &plugin.Lock{})
	return bundleJSON{name, lock.Version, lock.Description, scope, lock.Source, cmp.Or(lock.Remote.Commit, lock.Commit)}
}

func offerJSON(offer *registry.Offer, source, commit string) bundleJSON {
	if offer.Elsewhere != "" {
		commit = "" // the marketplace's commit does not identify the bundle's files
	}
	return bundleJSON{Name: offer.Name, Version: offer.Version, Description: offer.Description, Source: source, Commit: commit}
}

func runBundles(ctx context.Context, a *app, opts bundlesOptions) error {
	r := a.newRegistry(true)
	defer r.Close()
	all, err := r.Installed(opts.scope)
	if err != nil {
		return err
	}
	views := []bundleJSON{}
	for _, installed := range all {
		if installed.Err != nil {
			a.warn("%s: %v", installed.Name, installed.Err)
			continue
		}
		if !(prompt.Choice{Name: installed.Name, About: installed.Lock.Description}).Matches(opts.search) {
			continue
		}
		if len(views) == 0 {
			a.out.Println(ui.Bold("Installed"))
		}
		a.printInstalled(installed)
		views = append(views, newBundleJSON(installed.Name, installed.Target.Scope, installed.Lock))
	}

	var builtin []*registry.Offer
	heading := "Built in"
	if len(views) > 0 {
		a.out.Println()
		heading = "Also built in"
	}
	for _, name := range templates.Bundles() {
		if slices.ContainsFunc(views, func(b bundleJSON) bool { return b.Source == name && b.Name == name }) {
			continue
		}
		offers, _, err := r.Offers(ctx, name)
		if err != nil {
			return err
		}
		for _, offer := range searchOffers(offers, opts.search) {
			builtin, views = append(builtin, offer), append(views, offerJSON(offer, name, ""))
		}
	}
	if len(builtin) > 0 {
		a.out.Println(ui.Bold(heading))
		printOffers(a.out, builtin)
		a.out.Printf("\nRun 'hookpkg bundles NAME' for details, or 'hookpkg install NAME'.\n")
	}
	if a.json {
		return a.printJSON(map[string]any{"bundles": views})
	}
	return nil
}

func (a *app) printInstalled(installed *registry.Installed) {
	lock := installed.Lock
	a.out.Printf("  %s %s\n", strings.TrimSpace(installed.Name+" "+lock.Version), ui.Dim("("+string(installed.Target.Scope)+")"))
	if lock.Description != "" {
		a.out.Printf("    %s\n", ui.Truncate(lock.Description, a.out.Width-4))
	}
	a.out.Wrap("    ", ui.Dim(strings.TrimSpace(addressOf(lock.Pin)+"  "+shortCommit(cmp.Or(lock.Remote.Commit, lock.Commit)))))
}

func runOffers(ctx context.Context, a *app, opts bundlesOptions) error {
	r := a.newRegistryWithin(opts.timeout, true)
	defer r.Close()
	if installed, err := r.Find(opts.scope, opts.source); err == nil && installed.Lock != nil && !slices.Contains(templates.Bundles(), opts.source) {
		return a.printBundle(installed.Describe(), newBundleJSON(installed.Name, installed.Target.Scope, installed.Lock), installed.Lock)
	}
	offers, commit, err := r.Offers(ctx, opts.source)
	if err != nil {
		return err
	}
	if offer := slices.IndexFunc(offers, func(o *registry.Offer) bool { return o.Name == opts.bundle }); opts.bundle != "" || len(offers) == 1 && offers[0].Elsewhere == "" && opts.search == "" {
		b, err := r.Fetch(ctx, opts.source, opts.bundle)
		if err != nil {
			return err
		}
		var lock *plugin.Lock
		if installed, err := r.Find(opts.scope, opts.source); err == nil {
			lock = installed.Lock
		}
		return a.printBundle(b, offerJSON(offers[max(offer, 0)], opts.source, commit), lock)
	}
	offers = searchOffers(offers, opts.search)
	if i := slices.IndexFunc(offers, func(o *registry.Offer) bool { return o.Incomplete != "" }); i >= 0 {
		a.warn("%s", offers[i].Incomplete)
	}
	if a.json {
		views := make([]bundleJSON, len(offers))
		for i, offer := range offers {
			views[i] = offerJSON(offer, opts.source, commit)
		}
		return a.printJSON(map[string]any{"bundles": views})
	}
	printOffers(a.out, offers)
	a.out.Println()
	a.out.Wrap("", ui.Count(len(offers), "bundle")+". Run 'hookpkg bundles SOURCE NAME' for details, or 'hookpkg install SOURCE --bundle NAME'.")
	return nil
}

func searchOffers(offers []*registry.Offer, search string) []*registry.Offer {
	return slices.DeleteFunc(offers, func(o *registry.Offer) bool {
		return !(prompt.Choice{Name: o.Name, About: o.Description}).Matches(search)
	})
}

func printOffers(out *ui.Printer, offers []*registry.Offer) {
	width, elsewhere := 0, false
	for _, offer := range offers {
		width = min(max(width, ui.Width(offer.Name)+2), out.Width/2)
	}
	for _, offer := range offers {
		name := offer.Name
		if offer.Elsewhere != "" {
			name, elsewhere = name+"*", true
		}
		if offer.Description == "" {
			out.Printf("  %s\n", name)
			continue
		}
		name = ui.Pad(name+" ", width)
		out.Printf("  %s%s\n", name, ui.Dim(ui.Truncate(offer.Description, out.Width-2-ui.Width(name))))
	}
	if elsewhere {
		out.Println(ui.Dim("  * is in another repository"))
	}
}

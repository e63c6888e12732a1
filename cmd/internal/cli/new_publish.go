package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/templates"
)

func addPublishingFlags(cmd *cobra.Command, p *templates.Publishing) {
	flags := cmd.Flags()
	flags.StringArrayVar(&p.Options, "option", nil, "with --into: declare the option `KEY[=DEFAULT]`")
	flags.StringVar(&p.License, "license", "", "with --into: the licence, as an SPDX `ID`")
	flags.BoolVar(&p.Marketplace, "marketplace", false, "with --into: add a marketplace file")
}

// addPublishing completes the choices with what the flags add to the bundle of --into.
func (a *app) addPublishing(ctx context.Context, choices *setup.Choices, h *hookFlags) {
	if !h.publishing.Empty() {
		choices.Bundle, choices.Publishing = a.abs(h.into), h.publishing
		choices.Publishing.Author, _, _ = strings.Cut(gitUser(ctx, a), " <")
	}
}

// runPublish changes a bundle's manifest without adding a hook.
func (a *app) runPublish(ctx context.Context, o *newOptions) error {
	r := a.newRegistry(o.dryRun)
	defer r.Close()
	var choices setup.Choices
	a.addPublishing(ctx, &choices, &o.hookFlags)
	plan, err := setup.Open(a.paths).Plan(ctx, r, choices)
	if err != nil {
		return err
	}
	if a.showPlan(plan); !o.dryRun {
		if err := plan.Apply(ctx); err != nil {
			return err
		}
		a.printPublishing(o.publishing)
	}
	if a.json {
		return a.printJSON(newPlanJSON(plan, !o.dryRun))
	}
	return nil
}

func (a *app) printPublishing(p templates.Publishing) {
	for _, option := range p.Options {
		key, preset, _ := strings.Cut(option, "=")
		text := "the option " + key + ". A script reads it from $" + plugin.OptionVariable(key) + "."
		if preset != "" {
			text += " Give the script the default too, since Claude Code does not apply it."
		}
		a.out.Wrap(ui.Green("Added "), text)
	}
	if p.License != "" {
		a.out.Wrap(ui.Green("Added "), "the licence "+p.License+" to the manifest. Put its text in a file called LICENSE.")
	}
	if p.Marketplace {
		a.out.Wrap(ui.Green("Added "), plugin.MarketplaceFile+", so that '/plugin marketplace add' works too.")
	}
}

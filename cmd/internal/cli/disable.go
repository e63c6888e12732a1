package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/settings"
)

func newDisableCmd(a *app) *cobra.Command {
	return newParkCmd(a, &cobra.Command{
		Use:   "disable ID|NAME...",
		Short: "Turn off a hook or bundle without deleting it",
		Long: `Turn off one hook, or the hooks and settings of an installed bundle. Claude Code
has no setting for that, so hookpkg moves them out of the settings file, into the
hookpkg folder beside it. 'hookpkg enable' puts them back.

'hookpkg list' shows the ids. A unique prefix of an id is enough, and so is the
name of a hook that 'hookpkg new' made.`,
		Example: `  hookpkg disable 3f2a
  hookpkg disable block-dangerous`,
		SuggestFor: []string{"off", "park"},
	}, true)
}

type parkOptions struct {
	writeFlags
	park  bool // disable, not enable
	scope settings.Source
	names []string
}

// newParkCmd completes disable or enable, which mirror each other.
func newParkCmd(a *app, cmd *cobra.Command, park bool) *cobra.Command {
	opts := parkOptions{park: park}
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.ValidArgsFunction = a.completeEach(func() []string { return parkCompletions(a, park) })
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts.names = args
		return runPark(cmd.Context(), a, opts)
	}
	addScopeFlag(cmd, &opts.scope, "the scope to look in, if the name exists in several")
	addWriteFlags(cmd, &opts.writeFlags)
	return cmd
}

func runPark(ctx context.Context, a *app, opts parkOptions) error {
	a.recoverFirst(ctx, opts.dryRun)
	config, err := loadForParking(a)
	if err != nil {
		return err
	}
	inScope := slices.DeleteFunc(slices.Clone(config.Hooks), func(h *settings.Hook) bool { return opts.scope != "" && h.Source != opts.scope })
	r := a.newRegistry(opts.dryRun)
	defer r.Close()
	var chosen []*settings.Hook
	var policies []*registry.Installed
	for _, name := range opts.names {
		installed, _ := r.Find(opts.scope, name) // the name may be a hook's
		hasPolicy := installed != nil && installed.Lock != nil && len(installed.Lock.Settings)+len(installed.Lock.Requires) > 0
		if hasPolicy {
			if policies = append(policies, installed); len(installed.Lock.Handlers) == 0 {
				continue
			}
		}
		hooks, err := settings.FindHooks(inScope, name)
		if err != nil {
			own, _ := setup.Open(a.paths).FindOwn(config, opts.scope, name) // the first error says more
			if own == nil || own.Hooks == nil {
				return usagef("%w", err)
			}
			hooks = own.Hooks
		}
		if _, ok := config.TargetOf(hooks[0]); !ok {
			return notParkable(a, hooks[0])
		}
		chosen = append(chosen, hooks...)
	}

	var files []string
	byFile := map[string][]*settings.Hook{}
	isChosen := map[*settings.Hook]bool{}
	for _, h := range chosen {
		isChosen[h] = true
	}
	for _, h := range slices.DeleteFunc(config.Listing(), func(h *settings.Hook) bool { return !isChosen[h] }) {
		if byFile[h.Layer.Path] == nil {
			files = append(files, h.Layer.Path)
		}
		byFile[h.Layer.Path] = append(byFile[h.Layer.Path], h)
	}
	for _, file := range files {
		if err := parkIn(ctx, a, config, byFile[file], opts); err != nil {
			return err
		}
	}
	for _, installed := range policies {
		if err := a.switchSettings(ctx, r, installed, opts); err != nil {
			return err
		}
	}
	if opts.park {
		for _, other := range config.Copies(chosen) {
			a.warn("the same hook still runs as %s, from %s settings", other.ID, other.Source)
		}
	}
	if a.json {
		return printParkedJSON(a, chosen)
	}
	return nil
}

// switchSettings disables or enables the settings of a bundle.
func (a *app) switchSettings(ctx context.Context, r *registry.Registry, installed *registry.Installed, opts parkOptions) error {
	plan, err := r.Plan(ctx, registry.Switch{Scope: installed.Target.Scope, Name: installed.Name, Off: opts.park})
	if err == nil && !opts.dryRun {
		err = plan.Apply(ctx)
	}
	if err != nil {
		return err
	}
	if len(installed.Lock.Settings) > 0 {
		state := map[bool]string{true: "disabled", false: "enabled"}[opts.park]
		if opts.dryRun {
			a.out.Printf("Dry run: the settings of %s would be %s.\n", installed.Name, state)
		} else {
			a.out.Printf("The settings of %s are %s.\n", installed.Name, state)
		}
	}
	for _, c := range plan.Changes {
		preview{a, c}.printSettings()
	}
	if opts.park {
		for _, required := range installed.Lock.Requires {
			if !slices.Contains(opts.names, required.Name) {
				a.out.Wrap("", fmt.Sprintf("%s, which it requires, stays on; 'hookpkg disable %[1]s' turns that off.", required.Name))
			}
		}
	}
	return nil
}

// loadForParking loads the project that a command which writes would use, also from a subfolder.
func loadForParking(a *app) (*settings.Config, error) {
	paths := a.paths
	if target, err := paths.Target(settings.Project); err == nil {
		paths.Start = target.Project
	}
	return settings.Load(paths, settings.Options{})
}

func notParkable(a *app, h *settings.Hook) error {
	advice := "edit that file"
	switch {
	case h.Plugin != nil:
		advice = fmt.Sprintf("to turn the whole plugin off, run: hookpkg config set %s false --scope local", settings.Key{"enabledPlugins", h.Plugin.ID})
	case h.Source == settings.Managed:
		advice = "only an administrator can change it"
	}
	return &exitError{exitFinding, fmt.Errorf("%s is not in your user, project or local settings, but in %s\n%s", h.ID, a.hookOrigin(h), advice)}
}

// parkIn disables or enables hooks of one file.
func parkIn(ctx context.Context, a *app, config *settings.Config, hooks []*settings.Hook, opts parkOptions) error {
	target, _ := config.TargetOf(hooks[0])
	change, err := newEditor(target, opts.writeFlags).SetParked(ctx, config, hooks, opts.park)
	if err != nil {
		return err
	}
	done, undo := "Enabled", ""
	if opts.park {
		done, undo = "Disabled", "'hookpkg enable "+strings.Join(opts.names, " ")+"' undoes this."
	}
	switch {
	case change.Empty():
		a.out.Printf("Already %s in %s:\n", strings.ToLower(done), a.short(target.File))
	case opts.dryRun:
		a.printSettingsDiff(target.File, change)
		return nil
	default:
		a.out.Printf("%s in %s:\n", done, a.short(target.File))
	}
	for _, h := range hooks {
		a.out.Printf("  %s\n", hookLine(h, a.out.Width-2))
	}
	if undo != "" {
		a.out.Wrap("", ui.Dim(undo))
	}
	return nil
}

// printParkedJSON prints the hooks as they now are.
func printParkedJSON(a *app, chosen []*settings.Hook) error {
	config, err := loadForParking(a)
	if err != nil {
		return err
	}
	views, ids := []hookJSON{}, map[string]bool{}
	for _, h := range chosen {
		ids[h.ID] = true
	}
	for _, h := range config.Listing() {
		if ids[h.ID] {
			views = append(views, newHookJSON(h))
		}
	}
	return a.printJSON(map[string]any{"hooks": views})
}

// hookLine names a hook within width columns.
func hookLine(h *settings.Hook, width int) string {
	text := hookText(h)
	if h.Bundle != nil {
		text = "(" + h.Bundle.Name + ") " + text
	}
	return ui.Truncate(fmt.Sprintf("%s  %s  %s", h.ID, h.Event, text), width)
}

func parkCompletions(a *app, park bool) []string {
	config, err := loadForParking(a)
	if err != nil {
		return nil
	}
	var words []string
	for _, h := range config.Listing() {
		if _, ok := config.TargetOf(h); !ok || (h.Status == settings.Parked) == park {
			continue
		}
		words = append(words, strings.Replace(hookLine(h, 80), "  ", "\t", 1))
		if h.Bundle != nil && !slices.Contains(words, h.Bundle.Name) {
			words = append(words, h.Bundle.Name)
		}
	}
	return words
}

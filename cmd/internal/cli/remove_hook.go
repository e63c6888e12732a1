package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/settings"
)

// removeOwnHook removes a hook that new made. It reports false if the name means no hook at all.
func (a *app) removeOwnHook(ctx context.Context, name string, opts removeOptions) (found, applied bool, err error) {
	config, err := loadForParking(a)
	if err != nil {
		return false, false, err
	}
	own, err := setup.Open(a.paths).FindOwn(config, opts.scope, name)
	if err != nil {
		return false, false, err
	}
	if own == nil {
		return false, false, a.refuseForeignHook(config, name)
	}
	var keep []string
	if !opts.force {
		keep = own.Edited
	}
	// An edited test is kept, but the hook can go without it.
	if i := slices.IndexFunc(keep, func(path string) bool { return path != own.Files[len(own.Files)-1].Name }); i >= 0 {
		return true, false, &exitError{exitFinding, fmt.Errorf("%s has been edited, so nothing was removed\n"+
			"'hookpkg disable %s' turns the hook off, and --force discards the edits", a.short(keep[i]), name)}
	}
	a.out.Println(ui.Bold("Remove the hook " + own.Name))
	for _, h := range own.Hooks {
		a.out.Quote(ui.Red("  - "), hookLine(h, a.out.Width-4))
	}
	for _, file := range own.Files {
		if slices.Contains(keep, file.Name) {
			a.out.Quote(ui.Dim("    "), a.short(file.Name)+" stays, because it has been edited")
		} else {
			a.out.Quote(ui.Red("  - "), a.short(file.Name))
		}
	}
	a.out.Println()
	if agreed, err := a.agree(opts.writeFlags); !agreed {
		return true, false, err
	}
	if err := own.Remove(ctx, config, newEditor(own.Target, opts.writeFlags), keep); err != nil {
		return true, false, err
	}
	a.out.Printf("%s Removed %s.\n", ui.Green("✓"), own.Name)
	return true, true, nil
}

// refuseForeignHook returns an error if a name means a hook that hookpkg has no record of, and otherwise nil.
func (a *app) refuseForeignHook(config *settings.Config, name string) error {
	hooks, _ := settings.FindHooks(config.Hooks, name) // the caller reports an unknown name
	switch {
	case len(hooks) != 1 || hooks[0].Plugin != nil:
		return nil
	case hooks[0].Bundle != nil && hooks[0].Bundle.Name == name:
		return nil
	case hooks[0].Bundle != nil:
		return &exitError{exitFinding, fmt.Errorf("%s belongs to the bundle %s; remove that, or run 'hookpkg disable %[1]s'", name, hooks[0].Bundle.Name)}
	}
	return &exitError{exitFinding, fmt.Errorf("hookpkg has no record of creating %s, so it does not know which files belong to it\n"+
		"delete it from %s, or run 'hookpkg disable %[1]s'", name, a.place(hooks[0].Pos()))}
}

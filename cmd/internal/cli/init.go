package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/setup"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

// initOptions holds the answers to the wizard's questions, from flags or from the user.
type initOptions struct {
	writeFlags
	hook    hookFlags
	scope   settings.Source
	bundles []string

	fix, preCommit, gitignore bool

	given func(flag string) bool
}

func newInitCmd(a *app) *cobra.Command {
	var o initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set up hooks, by answering a few questions",
		Long: `Show what is configured here, and offer to repair it, to install built-in
bundles, to scaffold a hook or a bundle of your own, and to run lint before each
commit. Nothing is written until you have seen the whole change and agreed.

A flag answers its question. With --yes nothing is asked: it installs the
bundles that suit the project unless --bundle, --new or --into says what you
want, and does the rest only where a flag asks for it.`,
		Example: `  hookpkg init
  hookpkg init --yes --bundle block-dangerous
  hookpkg init --yes --fix --bundle none --pre-commit --gitignore
  hookpkg init --yes --new Stop --name finished --lang sh`,
		SuggestFor: []string{"setup", "wizard", "start"},
		Args:       cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.given = cmd.Flags().Changed
			return a.runInit(cmd.Context(), &o)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.fix, "fix", false, "repair what lint --fix would")
	addScopeFlag(cmd, &o.scope, "write to this `SCOPE`")
	flags.StringSliceVar(&o.bundles, "bundle", nil, "install the built-in bundle `NAME` (repeatable), or none")
	flags.BoolVar(&o.preCommit, "pre-commit", false, "add lint to .pre-commit-config.yaml")
	flags.BoolVar(&o.gitignore, "gitignore", false, "add the local settings file to .gitignore")
	flags.StringVar(&o.hook.event, "new", "", "scaffold a hook on `EVENT`, as the next flags say")
	flags.StringVar(&o.hook.Name, "name", "", "`NAME` of that hook")
	addHookFlags(cmd, &o.hook)
	addWriteFlags(cmd, &o.writeFlags)
	completeFlag(cmd, "bundle", templates.Bundles()...)
	completeFlag(cmd, "new", eventCompletions()...)
	return cmd
}

func (a *app) runInit(ctx context.Context, o *initOptions) error {
	if err := o.complete(); err != nil {
		return err
	}
	asks := a.prompter != nil && !o.yes
	if !asks && !o.yes && !o.dryRun {
		return usagef("there is no terminal to ask on; pass --yes, as in: hookpkg init --yes --bundle block-dangerous")
	}
	r := a.newRegistry(o.dryRun)
	defer r.Close()
	if _, err := a.finishInterrupted(ctx, r); err != nil {
		return err
	}
	w := &wizard{app: a, initOptions: o, registry: r, project: a.projectDir()}
	if err := w.survey(ctx); err != nil {
		return err
	}
	if asks {
		if err := w.ask(ctx); err != nil {
			return err
		}
	} else if err := w.assume(); err != nil {
		return err
	}
	return w.finish(ctx)
}

func (o *initOptions) complete() error {
	o.bundles = slices.DeleteFunc(o.bundles, func(name string) bool { return name == "none" })
	o.bundles = slices.Compact(slices.Sorted(slices.Values(o.bundles)))
	for _, name := range o.bundles {
		if !slices.Contains(templates.Bundles(), name) {
			hint := cmp.Or(suggest.DidYouMean(name, templates.Bundles()), "; there are "+strings.Join(templates.Bundles(), ", "))
			return usagef("%q is not a built-in bundle%s", name, hint)
		}
	}
	return o.hook.complete()
}

// wantsHook reports whether any flag describes a hook of the user's own.
func (o *initOptions) wantsHook() bool {
	h := o.hook
	return h.Event != nil || cmp.Or(h.into, h.Name, string(h.Type), h.Matcher, h.If) != ""
}

// assume answers, without asking, what the flags have left open.
func (w *wizard) assume() (err error) {
	if !w.given("bundle") && !w.wantsHook() {
		w.bundles = slices.DeleteFunc(setup.Suited(os.DirFS(w.project)), func(name string) bool { return w.installed[name] != nil })
	}
	switch {
	case !w.wantsHook() || w.hook.Event != nil:
	case w.hook.into != "":
		w.hook.Event, err = parseEvent("PreToolUse") // A bundle without a hook cannot be installed.
	default:
		err = usagef("say which event the hook is for, with --new EVENT")
	}
	return err
}

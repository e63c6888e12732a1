package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

// initOptions holds the answers to the wizard's questions, from flags or from the user.
type initOptions struct {
	writeFlags
	hook    hookFlags
	scope   settings.Source
	bundles []string

	fix, denyRules, preCommit, gitignore bool

	given func(flag string) bool
}

func newInitCmd(a *app) *cobra.Command {
	var o initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set up hooks by answering a few questions",
		Long: `Set up hooks in this project. hookpkg shows what is already configured, and
offers to fix problems, install built-in bundles, create hooks of your own, and
run lint before each commit. Nothing is written until you confirm the change.

Each question has a flag that answers it. With --yes, hookpkg asks nothing and
does only what the flags say. If you pass none of --bundle, --new and --into, it
also installs the bundles that it recommends for this project.`,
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
	flags.BoolVar(&o.fix, "fix", false, "fix problems automatically, as lint --fix does")
	addScopeFlag(cmd, &o.scope, "write to this `SCOPE`")
	flags.StringSliceVar(&o.bundles, "bundle", nil, "install the built-in bundle `NAME` (repeatable), or none")
	flags.BoolVar(&o.denyRules, "deny-rules", false, "add a few permission rules that suit any project")
	flags.BoolVar(&o.preCommit, "pre-commit", false, "run lint from pre-commit, lefthook or husky")
	flags.BoolVar(&o.gitignore, "gitignore", false, "add the local settings file to .gitignore")
	flags.StringVar(&o.hook.event, "new", "", "create a hook for `EVENT` (see the flags below)")
	flags.StringVar(&o.hook.Name, "name", "", "`NAME` of the new hook")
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
	interactive := a.prompter != nil && !o.yes
	if !interactive && !o.yes && !o.dryRun {
		return usagef("cannot ask questions without a terminal; pass --yes, for example: hookpkg init --yes --bundle block-dangerous")
	}
	r := a.newRegistry(o.dryRun)
	defer r.Close()
	if _, err := a.finishInterrupted(ctx, r); err != nil {
		return err
	}
	w := &wizard{app: a, initOptions: o, registry: r, project: setup.Open(a.paths)}
	if err := w.inspect(ctx); err != nil {
		return err
	}
	if interactive {
		if err := w.ask(ctx); err != nil {
			return err
		}
	} else if err := w.useDefaults(); err != nil {
		return err
	}
	return w.finish(ctx)
}

func (o *initOptions) complete() error {
	o.bundles = slices.DeleteFunc(o.bundles, func(name string) bool { return name == "none" })
	o.bundles = slices.Compact(slices.Sorted(slices.Values(o.bundles)))
	for _, name := range o.bundles {
		if !slices.Contains(templates.Bundles(), name) {
			hint := cmp.Or(suggest.DidYouMean(name, templates.Bundles()), "; choose from "+strings.Join(templates.Bundles(), ", "))
			return usagef("%q is not a built-in bundle%s", name, hint)
		}
	}
	return o.hook.complete()
}

// wantsHook reports whether any flag describes a hook of the user's own.
func (o *initOptions) wantsHook() bool {
	h := o.hook
	return h.Event != nil || h.Finished() || cmp.Or(h.into, h.Name, string(h.Type), h.Matcher, h.If) != ""
}

// useDefaults answers the questions that no flag has answered, without asking.
func (w *wizard) useDefaults() (err error) {
	if !w.given("bundle") && !w.wantsHook() {
		w.bundles = slices.DeleteFunc(w.project.Recommended(), func(name string) bool { return w.installed[name] != nil })
	}
	switch {
	case !w.wantsHook() || w.hook.Event != nil:
	case w.hook.into != "":
		w.hook.Event, err = parseEvent("PreToolUse") // A bundle without a hook cannot be installed.
	default:
		err = usagef("specify the hook's event with --new EVENT")
	}
	return err
}

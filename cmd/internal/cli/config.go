package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/permission"
)

type configOptions struct {
	load        settings.Options
	key         settings.Key
	origin      bool
	showSecrets bool
}

func newConfigCmd(a *app) *cobra.Command {
	var opts configOptions
	cmd := &cobra.Command{
		Use:   "config [KEY]",
		Short: "Show the merged settings and where they come from, or edit one",
		Long: `Show the settings as Claude Code merges them, or one key. Separate nested keys
with dots, and quote a name that contains a dot, as in 'env."a.b"'.

Values that look like credentials are masked, except with --json.
The exit code is 1 if the key is not set.`,
		Example: `  hookpkg config
  hookpkg config model --origin
  hookpkg config set cleanupPeriodDays 30
  hookpkg config add permissions.deny 'Read(./.env)'`,
		SuggestFor: []string{"settings", "get", "set"},
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) < 2:
				return nil
			case args[0] == "get":
				return usagef("there is no command \"get\"; write: hookpkg config %s", args[1])
			case schema.LookupKey(strings.Split(args[0], ".")[0]) != nil:
				return usagef("to change a setting, write: hookpkg config set %s VALUE", args[0])
			}
			return subcommandOnly(cmd, args)
		},
		ValidArgsFunction: a.completeKey,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				if opts.key, err = parseKey(args[0]); err != nil {
					return err
				}
			}
			return runConfig(cmd.Context(), a, opts)
		},
	}
	addLayerFlags(cmd, &opts.load)
	cmd.Flags().BoolVar(&opts.origin, "origin", false, "show each value's file and line, and what it overrides")
	cmd.Flags().BoolVar(&opts.showSecrets, "show-secrets", false, "do not mask credentials")
	cmd.AddCommand(newConfigSetCmd(a), newConfigUnsetCmd(a), newConfigAddCmd(a), newConfigDropCmd(a))
	return cmd
}

func runConfig(ctx context.Context, a *app, opts configOptions) error {
	config, err := settings.Load(a.paths, opts.load)
	if err != nil {
		return err
	}
	view := configView{app: a, config: config, configOptions: opts}
	value, found := config.Value(opts.key...)
	// Standard output holds the values alone, for scripts, unless the question is why.
	losses := a.errOut
	if opts.origin {
		losses = a.out
	}
	a.printLosses(losses, config)
	if len(opts.key) == 0 || opts.key[0] == "permissions" {
		a.printIgnoredRules(ctx, losses, config)
	}

	switch {
	case a.json && opts.origin:
		err = a.printJSON(map[string]any{"value": value, "origins": view.originsJSON(opts.key)})
	case a.json:
		err = a.printJSON(value)
	case found:
		view.print(value)
	}
	if !found {
		a.errOut.Wrap("", opts.key.String()+" is not set"+whyNotSet(a, config, opts.key))
		return errReported
	}
	return err
}

// printIgnoredRules says which of the merged permission rules Claude Code does not apply.
func (a *app) printIgnoredRules(ctx context.Context, out *ui.Printer, config *settings.Config) {
	policy, _ := permission.Load(ctx, config, permission.Options{}) // only a mode from a flag can be wrong
	type cause struct{ file, why string }
	var causes []cause
	counts := map[cause]int{}
	for _, r := range policy.Rules {
		if c := (cause{r.File(), r.Ignored}); c.why != "" {
			if counts[c]++; counts[c] == 1 {
				causes = append(causes, c)
			}
		}
	}
	for _, c := range causes {
		out.Wrap(ui.Yellow("! "), fmt.Sprintf("Claude Code ignores %s in %s, because %s; 'hookpkg permissions' shows which", ui.Count(counts[c], "rule"), a.short(c.file), c.why))
	}
}

// whyNotSet names a file that has the key but is ignored, or else the key that was probably meant.
func whyNotSet(a *app, config *settings.Config, key settings.Key) string {
	if n, fault := config.Dropped(key); fault != nil {
		return "; Claude Code ignores it in " + a.place(n.KeyPos()) + ": " + fault.Message
	}
	for i, part := range key {
		if names := keysBelow(config, key[:i]); !slices.Contains(names, part) {
			return suggest.DidYouMean(part, names)
		}
	}
	return ""
}

// keysBelow returns the keys one level down that Claude Code knows or that are set, sorted.
func keysBelow(config *settings.Config, key settings.Key) []string {
	value, _ := config.Value(key...)
	set, _ := value.(map[string]any)
	names := slices.AppendSeq(schema.LookupSetting(key).Fields, maps.Keys(set))
	slices.Sort(names)
	return slices.Compact(names)
}

func parseKey(text string) (settings.Key, error) {
	key, err := settings.ParseKey(text)
	if err != nil {
		return nil, usagef("%w", err)
	}
	return key, nil
}

// completeKey completes a key one level at a time.
func (a *app) completeKey(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.completeFirst(func() []string {
		config, err := settings.Load(a.paths, settings.Options{})
		if err != nil {
			return nil
		}
		var parent settings.Key
		if dot := strings.LastIndex(typed, "."); dot >= 0 {
			parent, _ = settings.ParseKey(typed[:dot])
		}
		var words []string
		for _, name := range keysBelow(config, parent) {
			word := append(slices.Clip(parent), name).String()
			if key := schema.LookupKey(word); key != nil {
				word += "\t" + key.Description
			}
			words = append(words, word)
		}
		return words
	})(cmd, args, typed)
}

package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/settings"
)

// addLayerFlags adds Claude Code's own flags for choosing which settings to load.
func addLayerFlags(cmd *cobra.Command, options *settings.Options) {
	flags := cmd.Flags()
	flags.Var((*sourcesValue)(&options.Sources), "setting-sources", "`LIST` of settings to load: user, project, local")
	flags.StringVar(&options.Settings, "settings", "", "load `FILE_OR_JSON` as additional settings")
	flags.StringArrayVar(&options.PluginDirs, "plugin-dir", nil, "load the plugin in `DIR` (repeatable)")
	_ = cmd.MarkFlagDirname("plugin-dir")
	completeFlag(cmd, "setting-sources", "user", "project", "local", "user,project", "project,local")
}

// addScopeFlag adds --scope. The scope stays as the caller set it, which may be "", unless the flag is given.
func addScopeFlag(cmd *cobra.Command, scope *settings.Source, usage string) {
	cmd.Flags().Var((*scopeValue)(scope), "scope", usage+": project, local or user")
	completeFlag(cmd, "scope", "project", "local", "user")
}

// writeFlags are shared by every command that writes.
type writeFlags struct {
	dryRun, yes bool
}

func addWriteFlags(cmd *cobra.Command, w *writeFlags) {
	cmd.Flags().BoolVar(&w.dryRun, "dry-run", false, "show what would change, without writing anything")
	cmd.Flags().BoolVarP(&w.yes, "yes", "y", false, "do not ask for confirmation")
}

// chooseFormat checks --format, and makes it agree with --json.
func (a *app) chooseFormat(format *string, known []string) error {
	switch {
	case !slices.Contains(known, *format):
		return usagef("--format %q is not one of %s%s", *format, strings.Join(known, ", "), suggest.DidYouMean(*format, known))
	case a.json && *format != "text" && *format != "json":
		return usagef("--json and --format %s cannot be used together", *format)
	case a.json:
		*format = "json"
	}
	a.json = *format == "json"
	return nil
}

func completeFlag(cmd *cobra.Command, name string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// completeFirst completes a command's one argument from words, which may read
// the layers: a.paths is set from the flags typed so far. A word may be followed
// by a tab and its description.
func (a *app) completeFirst(words func() []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeEach(words)(cmd, args, typed)
	}
}

// completeEach is completeFirst for a command that takes any number of them.
func (a *app) completeEach(words func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if a.prepare() != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var matching []string
		for _, word := range words() {
			if strings.HasPrefix(word, typed) {
				matching = append(matching, word)
			}
		}
		return matching, cobra.ShellCompDirectiveNoFileComp
	}
}

type scopeValue settings.Source

func (v *scopeValue) Type() string   { return "SCOPE" }
func (v *scopeValue) String() string { return string(*v) }

func (v *scopeValue) Set(name string) error {
	scope, err := settings.ParseScope(name)
	*v = scopeValue(scope)
	return err
}

type sourcesValue []settings.Source

func (v *sourcesValue) Type() string   { return "LIST" }
func (v *sourcesValue) String() string { return "" }

func (v *sourcesValue) Set(list string) error {
	*v = sourcesValue{} // not nil: an empty list loads none
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		scope, err := settings.ParseScope(name)
		if err != nil {
			return err
		}
		*v = append(*v, scope)
	}
	return nil
}

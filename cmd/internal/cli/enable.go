package cli

import "github.com/spf13/cobra"

func newEnableCmd(a *app) *cobra.Command {
	return newParkCmd(a, &cobra.Command{
		Use:   "enable ID|NAME...",
		Short: "Turn a disabled hook or bundle back on",
		Long: `Put a hook, or a bundle's hooks and settings, back into the settings file as they
were before 'hookpkg disable'. 'hookpkg list' shows disabled hooks as parked.`,
		Example: `  hookpkg enable 3f2a
  hookpkg enable block-dangerous`,
		SuggestFor: []string{"on", "unpark"},
	}, false)
}

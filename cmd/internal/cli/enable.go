package cli

import "github.com/spf13/cobra"

func newEnableCmd(a *app) *cobra.Command {
	return newParkCmd(a, &cobra.Command{
		Use:   "enable ID|BUNDLE...",
		Short: "Put a disabled hook or bundle back",
		Long: `Put a handler, or all those of a bundle, back into the settings file as they
were before hookpkg disable. hookpkg list shows them as parked.`,
		Example: `  hookpkg enable 3f2a
  hookpkg enable block-dangerous`,
		SuggestFor: []string{"on", "unpark"},
	}, false)
}

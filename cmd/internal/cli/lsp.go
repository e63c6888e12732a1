package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/lsp"
)

func newLSPCmd(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server for an editor",
		Long: `Speak the Language Server Protocol on standard input and output. An editor
starts this itself. It shows lint's findings as you type, in settings, plugin
and test files and in hook scripts. It also offers fixes, completes and explains
names, and jumps from a command to its script.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := lsp.Server{Paths: a.paths, SearchPath: a.getenv("PATH"), Version: a.version}
			err := server.Serve(cmd.Context(), a.in, os.Stdout)
			if errors.Is(err, lsp.ErrNoShutdown) {
				return &exitError{exitFinding, err} // the protocol asks for exit code 1
			}
			return err
		},
	}
	cmd.Flags().Bool("stdio", true, "has no effect; some editors pass it")
	return cmd
}

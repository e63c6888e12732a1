package cli

import "github.com/spf13/cobra"

func newLSPCmd(a *app) *cobra.Command { return &cobra.Command{Use: "lsp"} }

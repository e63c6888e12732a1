package cli

import "github.com/spf13/cobra"

func newEnableCmd(*app) *cobra.Command { return &cobra.Command{Use: "enable", Hidden: true} }

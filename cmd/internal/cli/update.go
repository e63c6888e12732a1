package cli

import "github.com/spf13/cobra"

func newUpdateCmd(*app) *cobra.Command { return &cobra.Command{Use: "update", Hidden: true} }

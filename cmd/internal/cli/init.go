package cli

import "github.com/spf13/cobra"

func newInitCmd(*app) *cobra.Command { return &cobra.Command{Use: "init", Hidden: true} }

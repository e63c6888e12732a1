package cli

import "github.com/spf13/cobra"

func newPackCmd(*app) *cobra.Command { return &cobra.Command{Use: "pack", Hidden: true} }

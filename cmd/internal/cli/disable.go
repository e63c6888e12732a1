package cli

import "github.com/spf13/cobra"

func newDisableCmd(*app) *cobra.Command { return &cobra.Command{Use: "disable", Hidden: true} }

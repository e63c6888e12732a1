package cli

import "github.com/spf13/cobra"

func newTestCmd(*app) *cobra.Command { return &cobra.Command{Use: "test", Hidden: true} }

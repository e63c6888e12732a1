package cli

import "github.com/spf13/cobra"

func newConfigCmd(*app) *cobra.Command { return &cobra.Command{Use: "config", Hidden: true} }

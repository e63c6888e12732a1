package cli

import "github.com/spf13/cobra"

func newNewCmd(*app) *cobra.Command { return &cobra.Command{Use: "new", Hidden: true} }

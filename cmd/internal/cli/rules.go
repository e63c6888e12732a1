package cli

import "github.com/spf13/cobra"

func newRulesCmd(*app) *cobra.Command { return &cobra.Command{Use: "rules", Hidden: true} }

package cli

import "github.com/spf13/cobra"

func newContextCmd(*app) *cobra.Command { return &cobra.Command{Use: "context", Hidden: true} }

package cli

import "github.com/spf13/cobra"

func newRemoveCmd(*app) *cobra.Command { return &cobra.Command{Use: "remove", Hidden: true} }

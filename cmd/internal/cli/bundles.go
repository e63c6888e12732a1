package cli

import "github.com/spf13/cobra"

func newBundlesCmd(*app) *cobra.Command { return &cobra.Command{Use: "bundles", Hidden: true} }

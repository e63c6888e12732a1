package cli

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/schema"
)

func newSchemaCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "schema " + strings.Join(schema.Names(), "|"),
		Short: "Print a JSON Schema, for editors",
		Long: `Print the JSON Schema that hookpkg checks a kind of file against. With it, an
editor completes and explains the file's keys.`,
		Example:           `  hookpkg schema settings > .claude/settings.schema.json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeFirst(schema.Names),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name a schema: %s", strings.Join(schema.Names(), ", "))
			}
			document, err := schema.JSON(args[0])
			if err != nil {
				return usagef("%w", err)
			}
			return a.printJSON(json.RawMessage(document))
		},
	}
}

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
		Short: "Print a JSON Schema for use in an editor",
		Long: `Print the JSON Schema that hookpkg uses to check one kind of file. An editor can
use it to complete and explain the keys of such a file.`,
		Example:           `  hookpkg schema settings > .claude/settings.schema.json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeFirst(schema.Names),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("specify a schema: %s", strings.Join(schema.Names(), ", "))
			}
			document, err := schema.JSON(args[0])
			if err != nil {
				return usagef("%w", err)
			}
			return a.printJSON(json.RawMessage(document))
		},
	}
}

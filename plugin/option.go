package plugin

import (
	"fmt"
	"strings"
)

// OptionText returns an option's value as a hook gets it. A list is joined with commas.
func OptionText(value any) string {
	items, isList := value.([]any)
	if !isList {
		return fmt.Sprint(value)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = OptionText(item)
	}
	return strings.Join(texts, ",")
}

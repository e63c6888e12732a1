package plugin

import (
	"fmt"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// OptionDefault returns the default of one member of a manifest's userConfig, as a hook gets it.
func OptionDefault(option *schema.Node) (text string, has bool) {
	value := option.Get("default").Value()
	return OptionText(value), value != nil
}

// OptionText returns an option's value as a hook gets it. A list is joined with commas.
func OptionText(value any) string {
	if value == nil {
		return ""
	}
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

package schema_test

import (
	"fmt"

	"github.com/hookpkg/hookpkg/schema"
)

func ExampleFormat_Parse() {
	text := schema.NewText("settings.json", []byte(`{"hooks": {"Stpo": [{"hooks": [{"type": "command", "command": "make test"}]}]}}`))
	file := schema.SettingsFormat.Parse(text)
	for _, fault := range file.Faults {
		fmt.Println(fault)
		fmt.Println("Claude Code ignores", fault.Reach)
	}
	// Output:
	// settings.json:1:12: "Stpo" is not an event
	// Claude Code ignores this event's hooks
}

func ExampleParseJSON() {
	root, err := schema.ParseJSON(schema.NewText("settings.json", []byte(`{"model": "opus"}`)))
	fmt.Println(root.Get("model").Str(), err)
	// Output: opus <nil>
}

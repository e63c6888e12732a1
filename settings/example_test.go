package settings_test

import (
	"fmt"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

func ExampleLoad() {
	// Without Options.FS, the files are read from the disk.
	files := schema.FS{}.Mount("/project", map[string]schema.MemFile{
		".claude/settings.json":       {Data: []byte(`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make test"}]}]}}`)},
		".claude/settings.local.json": {Data: []byte(`{"disableAllHooks": true}`)},
	})
	config, err := settings.Load(settings.Paths{Start: "/project"}, settings.Options{FS: files})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, h := range config.Hooks {
		fmt.Printf("%s is %s: %s\n", h.Command, h.Status, h.Reason)
	}
	// Output: make test is disabled: local settings set disableAllHooks
}

package plugin_test

import (
	"fmt"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

func ExampleLoader_Load() {
	files := schema.FS{}.Mount("/plugins/checks", map[string]schema.MemFile{
		plugin.ManifestFile: {Data: []byte(`{"name": "run-tests"}`)},
		plugin.HooksFile:    {Data: []byte(`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make test"}]}]}}`)},
	})
	loaded := plugin.Loader{FS: files}.Load("/plugins/checks", nil)
	for _, handler := range loaded.Handlers {
		fmt.Println(loaded.Name, handler.Event, handler.Command)
	}
	// Output: run-tests Stop make test
}

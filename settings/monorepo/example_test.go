package monorepo_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/monorepo"
)

func ExamplePlan() {
	root := filepath.Join(os.TempDir(), "shop")
	files := schema.FS{}.Mount(root, map[string]schema.MemFile{
		".claude/settings.json": {Data: []byte(`{"permissions": {"deny": ["Edit(/web/generated/**)"]}}`)},
		"web/index.html":        {},
	})
	result, err := monorepo.Plan(monorepo.Request{Paths: settings.Paths{Start: root}, FS: files, Dirs: []string{filepath.Join(root, "web")}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.Folders[0].After)
	// Output:
	// {
	//   "permissions": {
	//     "deny": [
	//       "Edit(/generated/**)"
	//     ]
	//   }
	// }
}

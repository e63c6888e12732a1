package templates_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

// This example plans a guard for a project that has no settings yet.
func Example() {
	paths := settings.Paths{Start: filepath.Join(os.TempDir(), "example-project"), Named: true}
	target, err := paths.Target(settings.Project)
	if err != nil {
		log.Fatal(err)
	}
	guard := templates.Hook{Event: schema.LookupEvent("PreToolUse"), Name: "guard", Language: "sh"}
	plan, err := guard.Plan(templates.InLayer(target))
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range plan.Files {
		fmt.Println(templates.Mode(file.Content), filepath.Base(file.Name))
	}
	content, err := plan.Register(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(content))
	// Output:
	// -rwxr-xr-x guard.sh
	// -rw-r--r-- guard.hooktest.yaml
	// {
	//   "hooks": {
	//     "PreToolUse": [
	//       {
	//         "matcher": "Bash",
	//         "hooks": [
	//           {
	//             "type": "command",
	//             "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh",
	//             "timeout": 30,
	//             "onFailure": "block"
	//           }
	//         ]
	//       }
	//     ]
	//   }
	// }
}

package lint_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// This checks a project that exists only in memory. Without Load.FS, the files are read from disk.
func ExampleRun() {
	project, err := filepath.Abs("/shop")
	if err != nil {
		log.Fatal(err)
	}
	files := schema.FS{}.Mount(project, map[string]schema.MemFile{
		".claude/settings.json": {Data: []byte(`{"hooks": {"PostToolUse": [{
			"matcher": "edit",
			"hooks": [{"type": "command", "command": "git diff --check"}]
		}]}}`)},
	})
	report, err := lint.Run(context.Background(), lint.Request{Targets: []string{project}, Load: settings.Options{FS: files}})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range report.Diagnostics {
		fmt.Printf("line %d: %s [%s], fixable: %v\n", d.Pos.Line(), d.Severity, d.Rule.Name, d.Fixable())
	}
	// Output: line 2: error [matcher-case], fixable: true
}

package setup_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/settings"
)

// This example plans what `hookpkg init --yes --gitignore` does in an empty folder.
func Example() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	paths := settings.Paths{Start: dir, Named: true}
	r := registry.New(registry.Config{Paths: paths, ReadOnly: true})
	defer r.Close()

	project := setup.Open(paths)
	choices := setup.Choices{Scope: settings.Project, Bundles: project.Recommended(), Gitignore: true}
	plan, err := project.Plan(context.Background(), r, choices)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, change := range plan.Changes {
		fmt.Println(change.Action, change.Name)
	}
	for _, edit := range plan.Edits {
		fmt.Printf("%s: %s", filepath.Base(edit.Path), edit.New)
	}
	// Output:
	// install block-dangerous
	// install protect-files
	// .gitignore: .claude/settings.local.json
}

package registry_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
)

// This example previews the install of a built-in bundle. [registry.Plan.Apply] would then make the change.
func Example() {
	home, err := os.MkdirTemp("", "example")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer func() { _ = os.RemoveAll(home) }()
	paths := settings.Paths{Start: home, Home: home, Config: filepath.Join(home, "config"), Managed: filepath.Join(home, "managed")}
	r := registry.New(registry.Config{Paths: paths, ReadOnly: true})
	defer r.Close()

	ctx := context.Background()
	bundle, err := r.Fetch(ctx, "block-dangerous", "")
	if err != nil {
		fmt.Println(err)
		return
	}
	plan, err := r.Plan(ctx, registry.Install{Bundle: bundle, Scope: settings.User})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, change := range plan.Changes {
		fmt.Println(change.Action, change.Name, "on", change.Handlers[0].New.Event)
	}
	// Output: install block-dangerous on PreToolUse
}

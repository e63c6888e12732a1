// Package layering holds the test that imports point one way, as docs/architecture.md says.
package layering

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/hookpkg/hookpkg/"

// layers run from the top to the bottom. A package may import its own layer and those below.
var layers = []string{
	"internal/dev/bench", "cmd", "registry", "templates",
	"settings/lint", "settings/audit", "settings/transcript", "settings/monorepo", "settings/hooktest", "settings/instructions", "settings/permission", "settings/hook", "settings",
	"plugin", "internal/command", "internal/dev/realclient", "schema", "internal",
}

// owners are the only packages that may import these libraries.
var owners = map[string]string{
	"github.com/hashicorp/go-getter":           "registry/internal/clone",
	"github.com/AlecAivazis/survey/v2":         "cmd/internal/prompt",
	"github.com/knadh/koanf/v2":                "settings",
	"github.com/santhosh-tekuri/jsonschema/v5": "schema",
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(pkg+"/", layer+"/") })
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	owned := 0
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		pkg := strings.TrimPrefix(names[0], module)
		for _, name := range names[1:] {
			if own, ok := strings.CutPrefix(name, module); ok && layerOf(own) < layerOf(pkg) {
				t.Errorf("%s imports %s, which is above it", pkg, own)
			}
			if owner, ok := owners[name]; ok && owner != pkg {
				t.Errorf("%s imports %s, which is for %s alone", pkg, name, owner)
			} else if ok {
				owned++
			}
		}
	}
	if owned != len(owners) {
		t.Errorf("%d of the %d libraries are imported by their owners", owned, len(owners))
	}
}

// pre-commit builds its hooks with "go install ./...", which installs every main package.
func TestHookpkgIsTheOnlyProgram(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if eq .Name "main"}}{{.ImportPath}}{{end}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := strings.TrimSpace(string(out)), module+"cmd/hookpkg"; got != want {
		t.Errorf("go install ./... builds:\n%s\nwant only %s", got, want)
	}
}

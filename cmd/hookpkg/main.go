// Hookpkg checks, writes and shares Claude Code hooks.
package main

import (
	"os"

	"github.com/hookpkg/hookpkg/cmd/internal/cli"
	_ "github.com/hookpkg/hookpkg/cmd/internal/latecollect"
)

// version is set when a release is linked.
var version string

func main() {
	os.Exit(cli.Main(version))
}

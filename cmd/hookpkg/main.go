// Hookpkg checks, writes and shares Claude Code hooks.
package main

import (
	"os"

	"github.com/hookpkg/hookpkg/cmd/internal/cli"
)

// version is set when a release is linked.
var version string

func main() {
	os.Exit(cli.Main(version))
}

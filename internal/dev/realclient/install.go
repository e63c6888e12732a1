package realclient

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/Masterminds/semver/v3"

	"github.com/hookpkg/hookpkg/schema"
)

// Version is the version of Claude Code that the recordings were made with.
const Version = schema.ClaudeCodeVersion

// A Client is one installed version of Claude Code.
type Client struct {
	version string
	path    string
}

// Install returns an exact version of Claude Code. The first use fetches it
// from npm into the temporary folder.
func Install(ctx context.Context, version string) (*Client, error) {
	if _, err := semver.StrictNewVersion(version); err != nil {
		return nil, fmt.Errorf("%q is not an exact version of Claude Code, such as %s", version, Version)
	}
	pkg := "@anthropic-ai/claude-code-linux-x64"
	if runtime.GOARCH == "arm64" {
		pkg = "@anthropic-ai/claude-code-linux-arm64"
	}
	modules, err := NPMInstall(ctx, "client-"+version, pkg+"@"+version)
	if err != nil {
		return nil, err
	}
	return &Client{version: version, path: filepath.Join(modules, pkg, "claude")}, nil
}

// NPMInstall returns a node_modules folder that holds the packages, cached
// under a name that must change with their versions. None of their code runs.
func NPMInstall(ctx context.Context, name string, packages ...string) (string, error) {
	cache := filepath.Join(os.TempDir(), "hookpkg-"+name)
	modules := filepath.Join(cache, "node_modules")
	if _, err := os.Stat(modules); err == nil {
		return modules, nil
	}
	// Staged, since go test runs packages side by side and each may get here.
	stage, err := os.MkdirTemp("", "hookpkg-npm-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	args := append([]string{"install", "--loglevel=error", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", stage}, packages...)
	if out, err := exec.CommandContext(ctx, "npm", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm install %v: %w\n%s", packages, err, out)
	}
	if err := os.Rename(stage, cache); err != nil {
		if _, statErr := os.Stat(modules); statErr != nil {
			return "", err
		}
	}
	return modules, nil
}

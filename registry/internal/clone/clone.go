// Package clone fetches a git repository with go-getter, which no other package
// imports.
//
// go-getter runs git with the environment and in the process group of its own
// process. So it runs in a child, which is this program under another name: that
// keeps a git hook's variables from it, and lets a timeout end all that it starts.
package clone

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-getter"

	"github.com/hookpkg/hookpkg/internal/git"
)

const childName = "hookpkg-clone"

// The child is recognised here rather than in main, so that it works in every
// program that links this package, tests included.
func init() {
	if len(os.Args) != 4 || os.Args[0] != childName {
		return
	}
	if err := get(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		// go-getter puts git's exit status and its progress before git's complaint.
		message := err.Error()
		if _, complaint, ok := strings.Cut(message, "...\n"); ok {
			message = complaint
		}
		fmt.Fprintln(os.Stderr, message)
		os.Exit(1)
	}
	os.Exit(0)
}

func get(address, ref, dir string) error {
	// As an opaque URL the address reaches git unchanged, be it user@host:path.
	u := &url.URL{Opaque: address}
	if ref != "" {
		u.RawQuery = url.Values{"ref": {ref}, "depth": {"1"}}.Encode()
	}
	return new(getter.GitGetter).Get(dir, u)
}

// template is what the clone's .git starts with. Files are read from the commit,
// so none is checked out and no filter runs; nor does a hook, and no submodule
// is fetched.
var template = map[string]string{
	"config": "[core]\nsparseCheckout = true\nsparseCheckoutCone = false\nfsmonitor = false\n" +
		"hooksPath = " + os.DevNull + "\n[submodule]\nactive = :(exclude)*\n",
	"info/sparse-checkout": "!/*\n",
}

// Into clones address into a new folder under scratch, and returns that folder.
// With the name of a branch or a tag, it fetches only that one's last commit.
func Into(ctx context.Context, runner git.Runner, scratch, address, ref string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(scratch, "clone")
	if err != nil {
		return "", err
	}
	templateDir, dir := filepath.Join(work, "template"), filepath.Join(work, "repository")
	if err := os.MkdirAll(filepath.Join(templateDir, "info"), 0o700); err != nil {
		return "", err
	}
	for name, content := range template {
		if err := os.WriteFile(filepath.Join(templateDir, name), []byte(content), 0o600); err != nil {
			return "", err
		}
	}
	cmd := runner.Command(ctx, work, self, address, ref, dir)
	cmd.Args[0] = childName
	cmd.Env = append(cmd.Env, "GIT_TEMPLATE_DIR="+templateDir)
	_, err = git.Run(ctx, cmd)
	return dir, err
}

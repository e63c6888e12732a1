//go:build linux && realclient

// Bench times the release build of hookpkg beside other tools, as whole
// processes, and prints each ratio against its target.
//
//	go run -tags realclient ./internal/dev/bench [-rounds N] [-hookpkg PROGRAM] [-earlier PROGRAM] [COMPARISON]...
//
// Everything is timed inside Claude Code's sandbox: a scratch home, no network.
// It needs bubblewrap, git, jq, node, npm and python3, and an idle machine.
// It exits 1 if a target is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
)

var (
	rounds  = flag.Int("rounds", 21, "how often each quick command is timed; slow ones get a third")
	program = flag.String("hookpkg", "", "time this `program` in place of a fresh release build")
	earlier = flag.String("earlier", "", "also time lint with this `program`, a build of an earlier release")
	peers   = flag.String("sandboxed", "", "set by bench for its run in the sandbox: the `folder` of the peers' programs")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, flag.Args())
	stop()
	if err != nil {
		// A failure in the sandbox has been reported there.
		if !errors.Is(err, errReported) {
			fmt.Fprintln(os.Stderr, "bench:", err)
		}
		os.Exit(1)
	}
}

var errReported = errors.New("already reported")

func run(ctx context.Context, names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(comparisons, func(c comparison) bool { return c.name == name }) {
			return fmt.Errorf("no comparison is called %q; see internal/dev/bench/comparisons.go", name)
		}
	}
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	if *peers != "" {
		return compare(&bench{ctx: ctx, root: os.Getenv("WORLD"), peers: *peers, rounds: *rounds}, names)
	}
	scratch, err := os.MkdirTemp("", "hookpkg-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	return enterSandbox(ctx, scratch, names)
}

// enterSandbox starts this program again in the sandbox, so that no time
// includes the sandbox's own start.
func enterSandbox(ctx context.Context, scratch string, names []string) error {
	client, err := realclient.Install(ctx, realclient.Version)
	if err != nil {
		return err
	}
	modules, err := realclient.NPMInstall(ctx, "peers-"+claudelintVersion+"-"+cclintVersion,
		"claude-code-lint@"+claudelintVersion, "@carlrannaberg/cclint@"+cclintVersion)
	if err != nil {
		return err
	}
	hookpkg, err := provideHookpkg(ctx, scratch)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	box := realclient.Sandbox{Client: client, Root: filepath.Join(scratch, "world"), Programs: []string{hookpkg, self}, ReadOnly: []string{modules}}
	args := []string{filepath.Base(self), "-sandboxed", filepath.Join(modules, ".bin"), "-rounds", strconv.Itoa(*rounds)}
	if *earlier != "" {
		box.Programs, args = append(box.Programs, *earlier), append(args, "-earlier", filepath.Base(*earlier))
	}
	cmd, err := box.Command(ctx, append(args, names...)...)
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	if cmd.Wait() != nil {
		return errReported
	}
	return nil
}

// provideHookpkg puts the program to time into dir, under its usual name.
func provideHookpkg(ctx context.Context, dir string) (string, error) {
	path := filepath.Join(dir, "hookpkg")
	if *program != "" {
		data, err := os.ReadFile(*program)
		if err != nil {
			return "", err
		}
		return path, os.WriteFile(path, data, 0o755)
	}
	// The flags of .goreleaser.yaml.
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-tags=disable_grpc_modules,grpcnotrace", "-ldflags=-s -w",
		"-o", path, "github.com/hookpkg/hookpkg/cmd/hookpkg")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building hookpkg: %w\n%s", err, out)
	}
	return path, nil
}

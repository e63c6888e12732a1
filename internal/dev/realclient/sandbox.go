// Package realclient asks the real Claude Code what it does with a set of files.
//
// Claude Code runs under bubblewrap against a scripted mock of the API.
// It needs no account and no network, and sees only /usr, loopback and one
// folder, the world, whose home/, project/ and managed/ stand for the machine.
//
// Tests that start Claude Code carry the build tag realclient and use [World].
// The replay command beneath this package checks and updates the recordings.
package realclient

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// Places inside the sandbox.
const (
	binDir     = "/opt/bin"
	managedDir = "/etc/claude-code"
	marksDir   = "/run/marks"
	modelAddr  = "127.0.0.1:8787"
)

// A Sandbox runs commands that see one world and nothing else of the machine.
type Sandbox struct {
	Client *Client
	Root   string // the world, by its real path

	Cwd      string            // relative to Root; by default "project"
	Env      map[string]string // added to the sandbox's fixed environment
	Programs []string          // put on the PATH, beside claude and mark
	ReadOnly []string          // further folders to show, at their own paths
}

// Command prepares a command to run in the sandbox.
func (s Sandbox) Command(ctx context.Context, command ...string) (*exec.Cmd, error) {
	start := filepath.Join(s.Root, cmp.Or(s.Cwd, "project"))
	for _, dir := range []string{filepath.Join(s.Root, "home"), start} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding the driver: %w", err)
	}
	args := []string{"--unshare-net", "--unshare-pid", "--die-with-parent", "--chdir", start, "--ro-bind", self, driverPath}
	args = slices.Concat(args, s.mounts(), s.environment(), []string{"--"}, command)
	return exec.CommandContext(ctx, "bwrap", args...), nil
}

func (s Sandbox) mounts() []string {
	args := []string{
		"--ro-bind", "/usr", "/usr",
		"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/run", "--dir", marksDir,
		"--bind", s.Root, s.Root,
		"--bind-try", filepath.Join(s.Root, "managed"), managedDir,
	}
	for _, name := range []string{"bin", "lib", "lib64"} {
		args = append(args, "--symlink", "usr/"+name, "/"+name)
	}
	for _, name := range []string{"passwd", "group", "alternatives", "ld.so.cache"} {
		args = append(args, "--ro-bind-try", "/etc/"+name, "/etc/"+name)
	}
	for _, dir := range s.ReadOnly {
		args = append(args, "--ro-bind", dir, dir)
	}
	mark := filepath.Join(recording.Dir(), "bin", "mark")
	for _, program := range append([]string{s.Client.path, mark}, s.Programs...) {
		args = append(args, "--ro-bind", program, binDir+"/"+filepath.Base(program))
	}
	return args
}

func (s Sandbox) environment() []string {
	env := map[string]string{
		"PATH":  binDir + ":/usr/bin:/bin",
		"HOME":  filepath.Join(s.Root, "home"),
		"LANG":  "C.UTF-8",
		"SHELL": "/bin/bash",
		"WORLD": s.Root,
		"MARKS": marksDir,

		"HOOKPKG_MANAGED_DIR":     filepath.Join(s.Root, "managed"),
		"PYTHONDONTWRITEBYTECODE": "1",

		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",

		"ANTHROPIC_BASE_URL":                       "http://" + modelAddr,
		"ANTHROPIC_API_KEY":                        "stand-in",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
		"DISABLE_AUTOUPDATER":                      "1",
	}
	maps.Copy(env, s.Env)
	args := []string{"--clearenv"}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		args = append(args, "--setenv", name, env[name])
	}
	return args
}

// Shell runs a bash script in the sandbox and returns its combined output.
func (s Sandbox) Shell(ctx context.Context, script string) (string, error) {
	cmd, err := s.Command(ctx, "bash", "-ec", script)
	if err != nil {
		return "", err
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", script, err, out)
	}
	return string(out), err
}

// Lay writes a case's files into the world and runs its set-up lines.
func (s Sandbox) Lay(ctx context.Context, c *recording.Case) error {
	laid, err := c.Write(s.Root)
	if err != nil {
		return err
	}
	s.Cwd, s.Env = ".", laid.Env
	for _, line := range laid.Setup {
		if _, err := s.Shell(ctx, line); err != nil {
			return fmt.Errorf("set-up line %w", err)
		}
	}
	return nil
}

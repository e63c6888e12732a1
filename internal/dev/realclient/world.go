package realclient

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// A World is a sandbox in a test's scratch folder, with the pinned Claude Code. Its
// methods fail the test where the sandbox's return an error.
type World struct {
	Sandbox
	t testing.TB
}

// NewWorld returns a world with these files, by their paths from its root:
// "project/.claude/settings.json", "home/.claude/settings.json", "managed/...".
func NewWorld(t testing.TB, files map[string]string) *World {
	t.Helper()
	testenv.Need(t, "bwrap")
	testenv.Need(t, "npm")
	client, err := Install(t.Context(), Version)
	if err != nil {
		t.Fatal(err)
	}
	w := &World{Sandbox{Client: client, Root: testenv.TempDir(t)}, t}
	testenv.WriteFiles(t, w.Root, files)
	return w
}

// Run runs a bash script that must succeed, and returns its combined output.
func (w *World) Run(script string) string {
	w.t.Helper()
	out, err := w.Shell(w.t.Context(), script)
	if err != nil {
		w.t.Fatal(err)
	}
	return out
}

// Play plays a scenario to Claude Code.
func (w *World) Play(scenario recording.Scenario) *Observation {
	w.t.Helper()
	seen, err := w.Observe(w.t.Context(), scenario)
	if err != nil {
		w.t.Fatal(err)
	}
	return seen
}

// WithHookpkg returns the same world with this checkout's hookpkg on the PATH.
// The receiver stays without it, like the machine of a teammate.
func (w *World) WithHookpkg() *World {
	w.t.Helper()
	program, err := buildHookpkg()
	if err != nil {
		w.t.Fatal(err)
	}
	with := *w
	with.Programs = append([]string{program}, w.Programs...)
	return &with
}

// AddPowerShell puts pwsh on the world's PATH and turns the PowerShell tool on.
// A scenario that needs either takes its Env from the world.
func (w *World) AddPowerShell() {
	w.t.Helper()
	pwsh, err := filepath.EvalSymlinks(testenv.Need(w.t, "pwsh"))
	if err != nil {
		w.t.Fatal(err)
	}
	w.ReadOnly = append(w.ReadOnly, filepath.Dir(filepath.Dir(pwsh))) // with the libraries beside it
	w.Env = map[string]string{
		"PATH":                                  filepath.Dir(pwsh) + ":" + binDir + ":/usr/bin:/bin",
		"CLAUDE_CODE_USE_POWERSHELL_TOOL":       "1",
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
	}
}

// PowerShell is the call that runs a PowerShell command.
func PowerShell(command string) recording.Call {
	return recording.Call{Tool: "PowerShell", Input: map[string]any{"command": command}}
}

// Bash is the call that runs a shell command.
func Bash(command string) recording.Call {
	return recording.Call{Tool: "Bash", Input: map[string]any{"command": command}}
}

// buildHookpkg builds into one place for each checkout, so that go links the
// program once for all packages' tests.
var buildHookpkg = sync.OnceValues(func() (string, error) {
	checkout := sha256.Sum256([]byte(recording.Dir()))
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("hookpkg-build-%x", checkout[:6]))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	program := filepath.Join(dir, "hookpkg")
	cmd := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", program, "github.com/hookpkg/hookpkg/cmd/hookpkg")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building hookpkg: %w\n%s", err, out)
	}
	return program, nil
})

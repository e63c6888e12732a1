//go:build unix

package procgroup

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// start runs a script that prints one line when its child is up. The pipe
// reaches its end only when every process of the group is gone.
func start(ctx context.Context, t *testing.T, script string) (*exec.Cmd, *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := Command(ctx, "/bin/sh", "-c", script)
	cmd.Stdout = w
	if err := errors.Join(cmd.Start(), w.Close(), r.SetDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(r).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return cmd, r
}

func TestCancelEndsChildren(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd, pipe := start(ctx, t, "sleep 300 & echo up; wait")
	cancel()
	if err := cmd.Wait(); err == nil {
		t.Error("Wait reports success for a killed command")
	}
	if _, err := io.ReadAll(pipe); err != nil {
		t.Errorf("the child outlived the command: %v", err)
	}
}

func TestKillEndsOrphans(t *testing.T) {
	cmd, pipe := start(t.Context(), t, "sleep 300 & echo up")
	if err := errors.Join(cmd.Wait(), Kill(cmd)); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(pipe); err != nil {
		t.Errorf("the orphan outlived Kill: %v", err)
	}
}

func TestKillAfterTheEnd(t *testing.T) {
	cmd, _ := start(t.Context(), t, "echo up")
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	if err := Kill(cmd); !errors.Is(err, os.ErrProcessDone) {
		t.Errorf("Kill = %v, want %v", err, os.ErrProcessDone)
	}
}

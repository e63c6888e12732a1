// Package procgroup runs a command in a process group of its own, so that
// ending the command also ends whatever it has started.
package procgroup

import (
	"context"
	"os/exec"
	"time"
)

// pipeGrace is how long Wait keeps reading a pipe that a child of the
// finished command still holds open.
const pipeGrace = 500 * time.Millisecond

// Command is like [exec.CommandContext], but when ctx is done it kills the
// whole group. The group has no terminal: Ctrl-C reaches it only through ctx,
// and a prompt on /dev/tty fails at once instead of hanging.
//
// If the command succeeds and leaves a child holding its output open, Wait
// soon returns [exec.ErrWaitDelay], and the child lives until [Kill].
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return Kill(cmd) }
	cmd.WaitDelay = pipeGrace
	return cmd
}

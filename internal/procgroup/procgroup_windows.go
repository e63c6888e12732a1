package procgroup

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Kill ends a started [Command] and its descendants. It returns
// [os.ErrProcessDone] once the command has been waited for: Windows finds
// descendants only through a living parent.
func Kill(cmd *exec.Cmd) error {
	// Signal 0 is never delivered here; it only tells whether Wait has returned.
	if err := cmd.Process.Signal(syscall.Signal(0)); !errors.Is(err, syscall.EWINDOWS) {
		return os.ErrProcessDone
	}
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() != nil {
		return cmd.Process.Kill()
	}
	return nil
}

// Terminate is [Kill], since Windows has no signal that asks a process to end.
func Terminate(cmd *exec.Cmd, _ time.Duration) error { return Kill(cmd) }

//go:build unix

package procgroup

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// Terminate sends SIGTERM to the group of a started [Command] and to the
// descendants that have left it, and kills those that outlive the grace period.
func Terminate(cmd *exec.Cmd, grace time.Duration) error {
	targets := append(detached(cmd.Process.Pid), -cmd.Process.Pid)
	send := func(signal syscall.Signal) (anyLeft bool) {
		targets = slices.DeleteFunc(targets, func(pid int) bool { return syscall.Kill(pid, signal) != nil })
		return len(targets) > 0
	}
	if !send(syscall.SIGTERM) {
		return os.ErrProcessDone
	}
	for deadline := time.Now().Add(grace); send(0) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	send(syscall.SIGKILL)
	return nil
}

// detached returns a group leader's descendants that are in another group.
// It finds none on a system without /proc.
func detached(leader int) (pids []int) {
	children, group := map[int][]int{}, map[int]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is valid
	for _, file := range files {
		stat, _ := os.ReadFile(file) // the process may have ended
		// The state, the parent and the group follow the name, which may hold any character.
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) >= 3 {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			parent, _ := strconv.Atoi(string(fields[1]))
			group[pid], _ = strconv.Atoi(string(fields[2]))
			children[parent] = append(children[parent], pid)
		}
	}
	pids = slices.Clone(children[leader])
	for i := 0; i < len(pids) && i < len(files); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return slices.DeleteFunc(pids, func(pid int) bool { return group[pid] == leader })
}

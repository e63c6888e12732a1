//go:build unix

package hook

import (
	"os"
	"strconv"
	"sync"
	"syscall"
)

// defaultShell returns the words that run a command of shell form: /bin/sh,
// whatever $SHELL is and even with shell: "bash" (env-shell).
func defaultShell(_ environ, line string) []string { return []string{"/bin/sh", "-c", line} }

// limitInheritance makes hooks inherit what they do from Claude Code: no descriptor but the
// standard three, and the hard limit on open files. Both are a matter of best effort.
var limitInheritance = sync.OnceFunc(func() {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	// Go raises its own limit, but passes that on only after a call of Setrlimit.
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil {
		limit.Cur = limit.Max
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
	}
})

//go:build unix

package procgroup

import (
	"os"
	"syscall"
)

// streamPair returns the two ends of a socket, which works in both directions.
func streamPair(bool) (parent, child *os.File, err error) {
	// macOS lacks SOCK_CLOEXEC, so no process may start until the flags are set.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	// Close interrupts a read only if the file does not block.
	err = syscall.SetNonblock(fds[0], true)
	parent, child = os.NewFile(uintptr(fds[0]), "socket"), os.NewFile(uintptr(fds[1]), "socket")
	if err != nil {
		closeAll([]*os.File{parent, child})
		return nil, nil, os.NewSyscallError("fcntl", err)
	}
	return parent, child, nil
}

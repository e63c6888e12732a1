package procgroup

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// Streams connect a command as Node.js and Bun connect theirs: on Unix through
// sockets, where [exec.Cmd] would use pipes. A program can tell the difference,
// since Linux cannot open /dev/stdin, /dev/stdout or /dev/stderr on a socket.
type Streams struct {
	ours            []*os.File
	writer, readers sync.WaitGroup
}

// Start starts a command with this input, and copies what it prints. The caller
// waits for the command and then calls [Streams.Close].
func Start(cmd *exec.Cmd, input string, stdout, stderr io.Writer) (*Streams, error) {
	s := &Streams{}
	var theirs []*os.File
	defer func() { closeAll(theirs) }()
	for fd := range 3 {
		parent, child, err := streamPair(fd == 0)
		if err != nil {
			closeAll(s.ours)
			return nil, err
		}
		s.ours, theirs = append(s.ours, parent), append(theirs, child)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
	if err := cmd.Start(); err != nil {
		closeAll(s.ours)
		return nil, err
	}
	// Copying fails only when one side has closed its end, which either is free to do.
	s.writer.Go(func() {
		_, _ = io.WriteString(s.ours[0], input)
		_ = s.ours[0].Close()
	})
	s.readers.Go(func() { _, _ = io.Copy(stdout, s.ours[1]) })
	s.readers.Go(func() { _, _ = io.Copy(stderr, s.ours[2]) })
	return s, nil
}

// ErrHeldOpen means that a child of the finished command still held its output open.
var ErrHeldOpen = errors.New("a child process still holds its output open")

// Close reads the rest of the output. If that does not end soon, it returns [ErrHeldOpen].
func (s *Streams) Close() error {
	giveUp := time.AfterFunc(pipeGrace, func() { closeAll(s.ours) })
	s.readers.Wait()
	inTime := giveUp.Stop()
	closeAll(s.ours)
	s.writer.Wait()
	if !inTime {
		return ErrHeldOpen
	}
	return nil
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close() // it may be closed already, and holds nothing to flush
	}
}

package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// The modes of a tree's entries, other than that of a plain file.
const (
	ModeExecutable = "100755"
	ModeLink       = "120000"
	ModeSubmodule  = "160000"
)

// A TreeEntry is one file of a commit.
type TreeEntry struct {
	Path, Mode, Object string
	Size               int64
}

// ListTree returns all files of a commit of the repository in dir. It needs a
// limit on their number, since a few objects can nest into billions of paths.
func (r Runner) ListTree(ctx context.Context, dir, commit string, limit int) (entries []TreeEntry, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := r.Command(ctx, dir, "git", "ls-tree", "-r", "-z", "-l", commit)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	for listing := bufio.NewReader(stdout); len(entries) <= limit; {
		record, err := listing.ReadString(0)
		meta, path, _ := strings.Cut(strings.TrimSuffix(record, "\x00"), "\t")
		fields := strings.Fields(meta) // mode, type, object, size
		if err != nil || len(fields) != 4 {
			if err := cmd.Wait(); err != nil {
				return nil, fmt.Errorf("git ls-tree: %w", errors.Join(ctx.Err(), err))
			}
			return entries, nil
		}
		size, _ := strconv.ParseInt(fields[3], 10, 64) // a submodule has none
		entries = append(entries, TreeEntry{Path: path, Mode: fields[0], Object: fields[2], Size: size})
	}
	cancel()
	_ = cmd.Wait() // killed just now
	return nil, fmt.Errorf("the repository has more than the limit of %d files", limit)
}

// Objects reads a repository's objects through one git process.
type Objects struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// OpenObjects starts reading the repository in dir.
func (r Runner) OpenObjects(ctx context.Context, dir string) (*Objects, error) {
	cmd := r.Command(ctx, dir, "git", "cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &Objects{cmd: cmd, requests: requests, answers: bufio.NewReaderSize(answers, 64<<10)}, cmd.Start()
}

// ErrNoObject reports a name that matches no object, or several.
var ErrNoObject = errors.New("no such object")

// Read returns the full id and the content of the object with this name.
func (o *Objects) Read(name string) (id string, content []byte, err error) {
	if _, err := fmt.Fprintln(o.requests, name); err != nil {
		return "", nil, fmt.Errorf("git cat-file: %w", err)
	}
	header, err := o.answers.ReadString('\n')
	if err != nil {
		return "", nil, fmt.Errorf("git cat-file: %w", err)
	}
	var kind string
	var size int
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return "", nil, fmt.Errorf("%s: %w", name, ErrNoObject)
	}
	content = make([]byte, size+1) // a line end follows
	if _, err := io.ReadFull(o.answers, content); err != nil {
		return "", nil, fmt.Errorf("git cat-file: %w", err)
	}
	return id, content[:size], nil
}

// Close ends the git process.
func (o *Objects) Close() {
	_ = o.requests.Close()
	_ = o.cmd.Wait() // whatever went wrong, Read has reported it
}

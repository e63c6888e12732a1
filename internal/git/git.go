// Package git finds repositories and asks the git program about them.
package git

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
)

// Output runs git in dir, with this process's environment, and returns its
// standard output, even if git fails. The error includes git's message.
func Output(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return outputWith(ctx, dir, nil, args...)
}

func outputWith(ctx context.Context, dir string, stdin io.Reader, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	// A repository's own configuration can name a program as its fsmonitor, which reading the index would run.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, stdin, &stderr
	out, err := cmd.Output()
	if complaint := summarize(stderr.String()); err != nil && complaint != "" {
		return out, fmt.Errorf("git %s: %s (%w)", args[0], complaint, err)
	} else if err != nil {
		return out, fmt.Errorf("git %s: %w", args[0], err)
	}
	return out, nil
}

package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/procgroup"
)

// A Runner starts git for a repository other than the one that hookpkg was
// started in.
type Runner struct {
	Environ []string
	// Prompt lets git and ssh ask for credentials. They then share hookpkg's
	// process group, since no other group may read the terminal.
	Prompt bool
}

// repositoryVariables lists the variables that git sets for its hooks. If kept, they
// make a clone overwrite the index of the repository that is being committed.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_NAMESPACE", "GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY",
	"GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// Command prepares git, or a program that runs git, in dir.
func (r Runner) Command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := procgroup.Command(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(append([]string{}, r.Environ...), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	})
	if r.Prompt {
		cmd.SysProcAttr = nil
		cmd.Cancel = func() error { return cmd.Process.Kill() }
	} else {
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0")
	}
	return cmd
}

// Output runs git in dir and returns its standard output.
func (r Runner) Output(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return Run(ctx, r.Command(ctx, dir, "git", args...))
}

// Run runs a prepared command and returns its standard output. If it fails, the
// error is its message, on one line, or the reason why ctx ended.
func Run(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // ssh's ControlPersist keeps the pipe
		return out, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case exited:
		return out, errors.New(cmp.Or(summarize(stderr.String()), err.Error()))
	default:
		return nil, err
	}
}

// summarize returns git's error messages without the advice that follows them.
func summarize(stderr string) string {
	var lines []string
	for line := range strings.Lines(stderr) {
		line = strings.Trim(line, " \t\r\n\x00")
		if line == "" && len(lines) > 0 || len(lines) == 4 {
			break
		}
		if line != "" && !strings.HasPrefix(line, "hint:") {
			lines = append(lines, strings.TrimSuffix(strings.TrimPrefix(line, "fatal: "), "."))
		}
	}
	return strings.Join(lines, "; ")
}

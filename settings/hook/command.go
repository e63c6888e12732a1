package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/procgroup"
	"github.com/hookpkg/hookpkg/settings"
)

// floodGrace is how long a command may keep running once it has printed more than is kept.
const floodGrace = 2 * time.Second

var errFlood = fmt.Errorf("hookpkg stopped it because it kept printing past the limit of %d MiB", maxOutput>>20)

var powerShellFlags = []string{"-NoProfile", "-NonInteractive", "-Command"}

// command runs a command handler and reads what it did.
func (s *Session) command(ctx context.Context, r reading) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	flooded := func() { time.AfterFunc(floodGrace, func() { cancel(errFlood) }) }
	stdout, stderr := &capture{onOverflow: flooded}, &capture{onOverflow: flooded}

	cmd, err := s.start(ctx, r, stdout, stderr)
	if err != nil {
		r.fail("it cannot start: " + startFailure(err))
		return
	}
	err = cmd.Wait()
	r.Stdout, r.Stderr = r.keep("standard output", stdout), r.keep("standard error", stderr)
	if errors.Is(err, exec.ErrWaitDelay) {
		r.note("a child process still holds its output open; anything that it prints later is lost")
	}
	switch exit := cmd.ProcessState.ExitCode(); {
	case ctx.Err() != nil && !cmd.ProcessState.Success() && exit != blockingExit: // else it was done in time
		r.ended(ctx)
	case exit < 0:
		r.fail(fmt.Sprintf("it was killed (%v)", cmd.ProcessState))
	default:
		r.Exit = &exit
		r.output(exit)
	}
}

func (s *Session) start(ctx context.Context, r reading, stdout, stderr *capture) (*exec.Cmd, error) {
	env, dir := s.environFor(r.o, r.Hook), r.o.workingDir()
	argv := commandLine(r.Hook, r.o.dirs.Start, env)
	program, err := env.lookPath(argv[0], dir)
	if err != nil {
		return nil, err
	}
	if r.Hook.Source == settings.Plugin {
		if err := os.MkdirAll(r.Hook.Plugin.DataDir, 0o755); err != nil {
			return nil, err
		}
	}
	cmd := procgroup.Command(ctx, program, argv[1:]...)
	cmd.Dir, cmd.Env = dir, env.list()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(r.o.Input()+"\n"), stdout, stderr
	return cmd, s.track(cmd)
}

// Shell runs a command line that is not a hook in the session's project, shell and
// environment, and returns its output.
func (s *Session) Shell(ctx context.Context, line string) (string, error) {
	env, output := s.baseEnviron(), &capture{}
	argv := append(defaultShell(env), line)
	cmd := procgroup.Command(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.config.Paths.Start, env.list(), output, output
	err := s.track(cmd)
	if err == nil {
		err = cmd.Wait()
	}
	if errors.Is(err, exec.ErrWaitDelay) { // it has started a server
		err = nil
	}
	return string(output.kept), err
}

// commandLine returns a handler's program and arguments. In shell form only the shell expands anything (exec-form).
func commandLine(h *settings.Hook, project string, env environ) []string {
	switch {
	case h.Args == nil && h.Shell == "powershell":
		return append(powerShell(env), h.Command)
	case h.Args == nil:
		return append(defaultShell(env), h.Command)
	}
	values := placeholders(h, project)
	argv := append([]string{h.Command}, h.Args...)
	for i, word := range argv {
		argv[i] = replacePlaceholders(word, func(name string) (string, bool) {
			value, known := values[name]
			return value, known
		})
	}
	return argv
}

func startFailure(err error) string {
	if missing, ok := errors.AsType[*exec.Error](err); ok {
		if filepath.Base(missing.Name) != missing.Name {
			return missing.Name + ": no such file"
		}
		return fmt.Sprintf("the program %q is not on PATH", missing.Name)
	}
	if refused, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Sprintf("%s: %v", refused.Path, refused.Err)
	}
	return err.Error()
}

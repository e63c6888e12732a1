package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/procgroup"
	"github.com/hookpkg/hookpkg/settings"
)

// floodGrace is how long a command may keep running once it has printed more than is kept.
const floodGrace = 2 * time.Second

var errFlood = fmt.Errorf("hookpkg stopped it because it kept printing past the limit of %d MiB", maxOutput>>20)

// termGrace is how long a command may take to end after SIGTERM.
const termGrace = 1500 * time.Millisecond

// command runs a command handler and reads what it did.
func (s *Session) command(ctx context.Context, r reading) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	flooded := func() { time.AfterFunc(floodGrace, func() { cancel(errFlood) }) }
	stdout, stderr := &capture{onOverflow: flooded}, &capture{onOverflow: flooded}

	cmd, err := s.newCommand(ctx, r)
	if err != nil {
		r.fail("it cannot start: " + startFailure(err))
		return
	}
	terminated := false // how it exits after that counts for nothing
	cmd.Cancel = func() error {
		terminated = true
		return procgroup.Terminate(cmd, termGrace)
	}
	streams, err := procgroup.Start(cmd, r.o.Input()+"\n", stdout, stderr)
	if err != nil {
		r.fail("it cannot start: " + startFailure(err))
		return
	}
	s.track(cmd)
	_ = cmd.Wait() // ProcessState says how it ended
	if err := streams.Close(); err != nil && !terminated {
		r.note("%v; anything that it prints later is lost", err)
	}
	r.Stdout, r.Stderr = r.keep("standard output", stdout), r.keep("standard error", stderr)
	switch exit := cmd.ProcessState.ExitCode(); {
	case terminated:
		r.ended(ctx)
	case exit < 0:
		r.fail(fmt.Sprintf("it was killed (%v)", cmd.ProcessState))
	default:
		r.Exit = &exit
		r.output(exit)
	}
}

// newCommand prepares a handler's process.
func (s *Session) newCommand(ctx context.Context, r reading) (*exec.Cmd, error) {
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
	limitInheritance()
	cmd := procgroup.Command(ctx, program, argv[1:]...)
	cmd.Dir, cmd.Env = dir, env.list()
	return cmd, nil
}

// Shell runs a command line that is not a hook in the session's project, shell and
// environment, and returns its output.
func (s *Session) Shell(ctx context.Context, line string) (string, error) {
	env, output := s.baseEnviron(), &capture{}
	argv := defaultShell(env, line)
	cmd := procgroup.Command(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.config.Paths.Start, env.list(), output, output
	err := cmd.Start()
	if err == nil {
		s.track(cmd)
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
		return powerShell(env, h.Command)
	case h.Args == nil:
		return defaultShell(env, h.Command)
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

// powerShell returns the words that run a line in PowerShell. Claude Code
// turns its placeholders into environment variables, and passes on a script's
// exit 2, which PowerShell would turn into 1.
func powerShell(env environ, line string) []string {
	program := "pwsh"
	if _, err := env.lookPath("powershell", ""); err == nil {
		if _, err := env.lookPath(program, ""); err != nil {
			program = "powershell"
		}
	}
	line = replacePlaceholders(line, func(name string) (string, bool) {
		return "${env:" + name + "}", name == command.ProjectDir || name == command.PluginRoot || name == command.PluginData
	})
	const keepExit2 = "\n; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 } }"
	return []string{program, "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", line + keepExit2}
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

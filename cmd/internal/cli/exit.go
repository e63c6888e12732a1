package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
)

// The exit codes.
const (
	exitFinding     = 1 // a finding, a failed test, drift or a refused change
	exitUsage       = 2
	exitFailure     = 3 // the work could not be done
	exitInterrupted = 130
)

// errReported ends a command with exitFinding once it has printed what it found.
var errReported = &exitError{exitFinding, errors.New("reported")}

// An exitError is an error with an exit code of its own.
type exitError struct {
	code int
	error
}

func (e *exitError) Unwrap() error { return e.error }

// usagef returns an error for a wrong argument or flag, or for an answer that only a flag can give.
func usagef(format string, args ...any) error {
	return &exitError{exitUsage, fmt.Errorf(format, args...)}
}

func exitCode(err error) int {
	exit, hasCode := errors.AsType[*exitError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case hasCode:
		return exit.code
	case errors.Is(err, registry.ErrUsage):
		return exitUsage
	case errors.Is(err, settings.ErrRefused):
		return exitFinding
	default:
		return exitFailure
	}
}

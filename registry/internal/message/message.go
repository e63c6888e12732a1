// Package message builds the errors and warnings of the registry's packages.
// They often quote a bundle, whose text must not pass for a line of hookpkg's own.
package message

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings"
)

// ErrUsage is the cause of every error from [Usagef].
var ErrUsage = errors.New("wrong usage")

// Usagef returns an error that different arguments would avoid.
func Usagef(format string, args ...any) error {
	return WithCause(fmt.Errorf(format, oneLineEach(args)...), ErrUsage)
}

// Refusef returns the error for a change that is understood but would do harm.
func Refusef(format string, args ...any) error {
	return WithCause(fmt.Errorf(format, oneLineEach(args)...), settings.ErrRefused)
}

// WithCause makes err match cause in [errors.Is] without changing its text.
func WithCause(err, cause error) error { return causedError{err, cause} }

type causedError struct {
	error
	cause error
}

func (e causedError) Unwrap() []error { return []error{e.error, e.cause} }

// Lines is an argument of [Usagef] or [Refusef] whose items each start a new
// line. Line breaks in plain strings are escaped.
type Lines []string

func (l Lines) String() (text string) {
	for _, line := range l {
		text += "\n" + OneLine(line)
	}
	return text
}

// OneLine escapes the line breaks in text.
func OneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

func oneLineEach(args []any) []any {
	safe := slices.Clone(args)
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			safe[i] = OneLine(text)
		}
	}
	return safe
}

// AppendOnce adds a message to a list that lacks it.
func AppendOnce(list []string, format string, args ...any) []string {
	if message := fmt.Sprintf(format, args...); !slices.Contains(list, message) {
		return append(list, message)
	}
	return list
}

// FirstFew shortens a list of messages of one kind.
func FirstFew(messages []string) []string {
	const most = 5
	if len(messages) <= most+1 {
		return messages
	}
	return append(messages[:most:most], fmt.Sprintf("and %d more like these", len(messages)-most))
}

// Count returns a number with its noun: "1 error", "2 errors".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

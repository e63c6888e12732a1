// Package registry shares hooks as bundles: it fetches them from their sources,
// installs, updates, verifies and removes them, and packs a layer's hooks into one.
//
// Every change takes three steps. [Registry.Fetch] reads a bundle and runs nothing
// of it; [Registry.Plan] works out what a list of requests would change; and
// [Plan.Apply] makes that change in one transaction for each store.
package registry

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/settings"
)

// Config is what a Registry needs to know of its surroundings.
type Config struct {
	Paths   settings.Paths
	Environ []string      // for git, and for the PATH in which programs are looked for
	Timeout time.Duration // of one fetch; by default DefaultTimeout

	// Notes is as in [settings.Editor], so that edits and bundles clean up after each other.
	Notes []string

	Terminal bool // git may ask for credentials
	ReadOnly bool // not even an interrupted change is finished, as for a dry run

	// Progress, if set, is told of each wait for the network.
	Progress func(activity string) (done func())
}

// A Registry serves one run of a command. It is not safe for concurrent use.
type Registry struct {
	config  Config
	scratch string // a temporary folder, once one is needed
	remotes map[string]*remote
	open    []*git.Objects

	probe func() error // see txn.Lock
}

// New returns a Registry, which the caller must close.
func New(config Config) *Registry {
	return &Registry{config: config, remotes: map[string]*remote{}}
}

// Close deletes what was fetched. Bundles and plans stay valid.
func (r *Registry) Close() {
	for _, objects := range r.open {
		objects.Close()
	}
	_ = os.RemoveAll(r.scratch) // the system clears its temporary folder in the end
}

func (r *Registry) makeScratch() (err error) {
	if r.scratch == "" {
		r.scratch, err = os.MkdirTemp("", "hookpkg-")
	}
	return err
}

// ErrUsage is the cause of every error that other arguments would avoid. A change
// that is understood but would do harm has the cause [settings.ErrRefused].
var ErrUsage = errors.New("wrong usage")

// A classed error has a cause that is no part of its message.
type classed struct {
	error
	class error
}

func (c classed) Unwrap() []error { return []error{c.error, c.class} }

func misuse(format string, args ...any) error {
	return classed{fmt.Errorf(format, oneLineEach(args)...), ErrUsage}
}

func refuse(format string, args ...any) error {
	return classed{fmt.Errorf(format, oneLineEach(args)...), settings.ErrRefused}
}

// lines is an argument of an error whose items each start a line. A string does
// not: it may be a bundle's, and pose as a line of hookpkg's own.
type lines []string

func (l lines) String() (text string) {
	for _, line := range l {
		text += "\n" + oneLine(line)
	}
	return text
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

func oneLineEach(args []any) []any {
	safe := slices.Clone(args)
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			safe[i] = oneLine(text)
		}
	}
	return safe
}

// Package registry shares hooks as bundles. It installs, updates, verifies and
// removes them, and packs a layer's hooks into a new one.
//
// Start with [New]. Every change takes three steps: [Registry.Fetch] reads a bundle
// without running any of it, [Registry.Plan] works out what a list of requests such
// as [Install] and [Remove] would change, and [Plan.Apply] makes that change.
//
// The other entry points are [Registry.Installed], [Registry.Updates],
// [Registry.Verify] and [Pack].
package registry

import (
	"cmp"
	"time"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/registry/internal/fetch"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/settings"
)

// DefaultTimeout is how long one fetch may take, unless [Config] says otherwise.
const DefaultTimeout = 5 * time.Minute

// Config describes the environment in which a Registry works.
type Config struct {
	Paths   settings.Paths
	Environ []string      // for git, and for the PATH in which programs are looked for
	Timeout time.Duration // of one fetch; by default DefaultTimeout
	Cache   string        // a private folder for fetched commits; without it, none is kept

	// Notes is as in [settings.Editor], so that edits and bundles clean up after each other.
	Notes []string

	Terminal bool // git may ask for credentials
	ReadOnly bool // write nothing, not even to finish an interrupted change

	// Untrusted keeps a fetch from using the project's git settings, which can name programs to run.
	Untrusted bool

	// Progress, if set, is called at the start of each wait for the network.
	Progress func(activity string) (done func())
}

// A Registry serves one run of a command. It is not safe for concurrent use.
type Registry struct {
	config  Config
	fetcher *fetch.Fetcher

	indexes map[string]storeIndex // by the store's folder

	required map[[5]string]*Bundle // the requirements that have been fetched
	verified map[string]*scopePlan // what Verify has read of each settings file

	recovered []string // see Plan.Recovered

	probe func() error // see txn.Lock
}

// New returns a Registry, which the caller must close.
func New(config Config) *Registry {
	fetcher := &fetch.Fetcher{
		Git: git.Runner{Environ: config.Environ}, Timeout: cmp.Or(config.Timeout, DefaultTimeout),
		Terminal: config.Terminal, Progress: config.Progress, Cache: config.Cache, ReadOnly: config.ReadOnly,
	}
	if !config.Untrusted {
		fetcher.Project = config.Paths.Start
	}
	return &Registry{config: config, fetcher: fetcher, indexes: map[string]storeIndex{}, required: map[[5]string]*Bundle{}, verified: map[string]*scopePlan{}}
}

// Close deletes what was fetched. Bundles and plans stay valid.
func (r *Registry) Close() { r.fetcher.Close() }

func (r *Registry) runner() git.Runner { return r.fetcher.Git }

// ErrUsage is the cause of every error that other arguments would avoid. A change
// that is understood but would do harm has the cause [settings.ErrRefused].
var ErrUsage = message.ErrUsage

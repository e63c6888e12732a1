package registry

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/discover"
	"github.com/hookpkg/hookpkg/registry/internal/fetch"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/templates"
)

// A Bundle is a plugin that has been fetched and checked, and is held in memory.
type Bundle struct {
	Name, Version, Description string
	Options                    []Option

	source source.Source
	commit string
	remote plugin.Pin

	files    tree.Files // as they are stored, except for the name in the manifest
	manifest string     // its path in files, past any links to folders
	handlers []*schema.Handler
	inspection
}

// An Offer is a bundle that a source holds or points to.
type Offer struct {
	Name, Version, Description string
	// Elsewhere is the other repository that a marketplace's entry points to.
	// Whether such a bundle has hooks is known only once it is fetched.
	Elsewhere string
}

func publicOffers(found []*discover.Offer) (offers []*Offer) {
	for _, o := range found {
		offers = append(offers, &Offer{Name: o.Name, Version: o.Version, Description: o.Description, Elsewhere: o.Elsewhere})
	}
	return offers
}

// A ChoiceError reports that a source holds several bundles, and none was named.
type ChoiceError struct {
	Source string
	Offers []*Offer
}

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("%s has %d bundles; pick one with --bundle NAME", e.Source, len(e.Offers))
}

// Unwrap returns [ErrUsage].
func (e *ChoiceError) Unwrap() error { return ErrUsage }

// Offers returns the bundles of a source, sorted by name, and the commit at
// which it was read, if it is a repository.
func (r *Registry) Offers(ctx context.Context, address string) (offers []*Offer, commit string, err error) {
	s, err := r.fetchAddress(ctx, address)
	if err != nil {
		return nil, "", err
	}
	found, err := discover.Offers(s, "")
	return publicOffers(found), s.Commit, err
}

// Fetch reads the bundle of this name from a source. The name may be empty
// where the source has one bundle; otherwise the error is a [*ChoiceError].
func (r *Registry) Fetch(ctx context.Context, address, name string) (*Bundle, error) {
	s, err := r.fetchAddress(ctx, address)
	if err != nil {
		return nil, err
	}
	return r.pick(ctx, s, name, "")
}

// Newest reads an installed bundle as its source and ref have it now.
func (r *Registry) Newest(ctx context.Context, installed *Installed) (*Bundle, error) {
	return r.refetch(ctx, installed, "", "")
}

// locked reads an installed bundle at its locked commit.
func (r *Registry) locked(ctx context.Context, installed *Installed) (*Bundle, error) {
	return r.refetch(ctx, installed, installed.Lock.Commit, installed.Lock.Remote.Commit)
}

func (r *Registry) refetch(ctx context.Context, installed *Installed, commit, remoteCommit string) (*Bundle, error) {
	if installed.Err != nil {
		return nil, message.Refusef("%w", installed.Err)
	}
	lock := installed.Lock
	src, err := source.Recorded(lock.Source, lock.Ref, installed.Target.Project)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", installed.path(plugin.LockFile), err)
	}
	s, err := r.fetcher.Fetch(ctx, src, commit)
	if err != nil {
		return nil, err
	}
	return r.pick(ctx, s, lock.Bundle, remoteCommit)
}

func (r *Registry) fetchAddress(ctx context.Context, address string) (*fetch.Snapshot, error) {
	src, err := source.Parse(address, r.config.Paths.Start)
	if slices.Contains(templates.Bundles(), address) {
		src, err = source.Locate(address, "", "") // whatever folder has that name: it is ./NAME
	}
	if err != nil {
		return nil, message.Usagef("%w", err)
	}
	return r.fetcher.Fetch(ctx, src, "")
}

func (r *Registry) pick(ctx context.Context, s *fetch.Snapshot, name, remoteCommit string) (*Bundle, error) {
	offers, err := discover.Offers(s, name)
	switch {
	case err != nil:
		return nil, err
	case len(offers) > 1:
		return nil, &ChoiceError{Source: s.Source.Location(), Offers: publicOffers(offers)}
	}
	offer := offers[0]
	b := &Bundle{Name: offer.Name, source: s.Source, commit: s.Commit}
	if offer.Elsewhere != "" {
		if offer, b.remote, err = offer.Follow(ctx, r.fetcher, remoteCommit); err != nil {
			return nil, err
		}
	}
	b.Version, b.Description = offer.Version, offer.Description
	b.files, b.warnings, err = offer.Read()
	if err == nil {
		err = r.inspect(ctx, b, offer)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", message.OneLine(b.Name), err)
	}
	return b, nil
}

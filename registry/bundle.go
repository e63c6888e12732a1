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
	dead     []*schema.Handler // left out, since they can never run
	settings []plugin.Setting
	requires []requirement
	log      []string // see Registry.ReadLog
	inspection
}

// An Offer is a bundle that a source holds or points to.
type Offer struct {
	Name, Version, Description string
	// Elsewhere is the other repository that a marketplace's entry points to.
	// What such a bundle holds is known only once it is fetched.
	Elsewhere string
	// Incomplete says why the bundle may lack hooks that its author gave it, if it may.
	Incomplete string
	Hookless   bool // it has only skills, commands or other parts
}

func publicOffers(found []*discover.Offer) (offers []*Offer) {
	for _, o := range found {
		offers = append(offers, &Offer{Name: o.Name, Version: o.Version, Description: o.Description, Elsewhere: o.Elsewhere, Incomplete: o.Incomplete, Hookless: !o.Hooks})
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
	src, err := r.parse(address)
	if err != nil {
		return nil, "", err
	}
	s, err := r.fetcher.Fetch(ctx, src, "")
	if err != nil {
		return nil, "", err
	}
	found, err := discover.Offers(s, "")
	return publicOffers(found), s.Commit, err
}

// Fetch reads the bundle of this name from a source. The name may be empty
// where the source has one bundle, or only one with hooks; otherwise the error is a [*ChoiceError].
func (r *Registry) Fetch(ctx context.Context, address, name string) (*Bundle, error) {
	src, err := r.parse(address)
	if err != nil {
		return nil, err
	}
	return r.fetchBundle(ctx, src, "", name)
}

func (r *Registry) fetchBundle(ctx context.Context, src source.Source, commit, name string) (*Bundle, error) {
	src.Plugin = name
	s, err := r.fetcher.Fetch(ctx, src, commit)
	if err != nil {
		return nil, err
	}
	if name == "" && s.Source.Ref != "" {
		// Which tags a range covers depends on the bundle's name, which only the source can tell.
		if offers, err := discover.Offers(s, ""); err == nil && discover.Only(offers) != nil {
			return r.fetchBundle(ctx, src, commit, discover.Only(offers).Name)
		}
	}
	return r.pick(ctx, s, name, "")
}

// Newest reads an installed bundle as its source and ref have it now.
func (r *Registry) Newest(ctx context.Context, installed *Installed) (*Bundle, error) {
	return r.refetch(ctx, installed, "", "")
}

// locked reads an installed bundle at its locked commit. Without the cache, the source must still have it.
func (r *Registry) locked(ctx context.Context, installed *Installed, cached bool) (*Bundle, error) {
	r.fetcher.AskSource = !cached
	defer func() { r.fetcher.AskSource = false }()
	return r.refetch(ctx, installed, installed.Lock.Commit, installed.Lock.Remote.Commit)
}

func (r *Registry) refetch(ctx context.Context, installed *Installed, commit, remoteCommit string) (*Bundle, error) {
	if installed.Err != nil {
		return nil, message.Refusef("%w", installed.Err)
	}
	src, err := installed.source()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", installed.path(plugin.LockFile), err)
	}
	s, err := r.fetcher.Fetch(ctx, src, commit)
	if err != nil {
		return nil, err
	}
	return r.pick(ctx, s, installed.Lock.Bundle, remoteCommit)
}

// source returns where the bundle came from. It needs the lock.
func (i *Installed) source() (source.Source, error) {
	src, err := source.Recorded(i.Lock.Source, i.Lock.Ref, i.Target.Project)
	src.Plugin = i.Lock.Bundle
	return src, err
}

func (r *Registry) parse(address string) (source.Source, error) {
	src, err := source.Parse(address, r.config.Paths.Start)
	if slices.Contains(templates.Bundles(), address) {
		src, err = source.Locate(address, "", "") // whatever folder has that name: it is ./NAME
	}
	if err != nil {
		return src, message.Usagef("%w", err)
	}
	return src, nil
}

func (r *Registry) pick(ctx context.Context, s *fetch.Snapshot, name, remoteCommit string) (*Bundle, error) {
	offers, err := discover.Offers(s, name)
	if err != nil {
		return nil, err
	}
	offer := discover.Only(offers)
	if offer == nil {
		return nil, &ChoiceError{Source: s.Source.Location(), Offers: publicOffers(offers)}
	}
	b := &Bundle{Name: offer.Name, source: s.Source, commit: s.Commit}
	if offer.Incomplete != "" {
		b.obstacles = append(b.obstacles, offer.Incomplete)
	}
	if offer.Elsewhere != "" {
		if offer, b.remote, err = offer.Follow(ctx, r.fetcher, remoteCommit); err != nil {
			return nil, err
		}
	}
	b.Version, b.Description = offer.Version, offer.Description
	b.files, b.warnings, err = offer.Read()
	if err == nil {
		b.warnOfCollisions()
		err = r.inspect(ctx, b, s, offer)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", message.OneLine(b.Name), err)
	}
	return b, nil
}

func (b *Bundle) warnOfCollisions() {
	var warnings []string
	for _, pair := range b.files.Collisions() {
		warnings = append(warnings, fmt.Sprintf("%s and %s are the same name on macOS or Windows, so a clone there gets only one of them", pair[0], pair[1]))
	}
	b.warnings = append(b.warnings, message.FirstFew(warnings)...)
}

package registry

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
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

	files    tree.Files // as they are stored, but for the name in the manifest
	manifest string     // its path in files, past any links to folders
	handlers []*schema.Handler
	inspection
}

// A ChoiceError reports that a source holds several bundles, and none was named.
type ChoiceError struct {
	Source string
	Offers []*Offer
}

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("%s has %d bundles; pick one with --bundle NAME", e.Source, len(e.Offers))
}

// Unwrap classes the error as wrong usage.
func (e *ChoiceError) Unwrap() error { return ErrUsage }

// Offers returns the bundles of a source, sorted by name, and the commit at
// which it was read, if it is a repository.
func (r *Registry) Offers(ctx context.Context, address string) (offers []*Offer, commit string, err error) {
	s, err := r.fetchAddress(ctx, address)
	if err != nil {
		return nil, "", err
	}
	offers, err = s.offers("")
	return offers, s.commit, err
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
		return nil, refuse("%w", installed.Err)
	}
	lock := installed.Lock
	src, err := source.Recorded(lock.Source, lock.Ref, installed.Target.Project)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", installed.path(plugin.LockFile), err)
	}
	s, err := r.fetch(ctx, src, commit)
	if err != nil {
		return nil, err
	}
	return r.pick(ctx, s, lock.Bundle, remoteCommit)
}

func (r *Registry) fetchAddress(ctx context.Context, address string) (*snapshot, error) {
	src, err := source.Parse(address, r.config.Paths.Start)
	if slices.Contains(templates.Bundles(), address) {
		src, err = source.Locate(address, "", "") // whatever folder has that name: it is ./NAME
	}
	if err != nil {
		return nil, misuse("%w", err)
	}
	return r.fetch(ctx, src, "")
}

func (r *Registry) pick(ctx context.Context, s *snapshot, name, remoteCommit string) (*Bundle, error) {
	offers, err := s.offers(name)
	switch {
	case err != nil:
		return nil, err
	case len(offers) > 1:
		return nil, &ChoiceError{Source: s.source.Location(), Offers: offers}
	}
	offer := offers[0]
	b := &Bundle{Name: offer.Name, source: s.source, commit: s.commit}
	if offer.Elsewhere != "" {
		if s, err = r.fetchEntry(ctx, s.source, offer, remoteCommit); err != nil {
			return nil, err
		}
		if offer, b.remote = s.plugin(s.at, offer.entry), s.pin(); !s.hasHooks(offer) {
			return nil, errNoHooks(offer.Name)
		}
	}
	b.Version, b.Description = offer.Version, offer.Description
	if offer.fragment != "" {
		b.files, b.warnings, err = s.readFragment(offer.fragment)
	} else {
		b.files, b.warnings, err = s.readPlugin(offer.dir)
	}
	if err == nil {
		err = r.inspect(ctx, b, offer)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", oneLine(b.Name), err)
	}
	return b, nil
}

// fetchEntry fetches the repository that a marketplace's entry names.
func (r *Registry) fetchEntry(ctx context.Context, market source.Source, offer *Offer, commit string) (*snapshot, error) {
	from := offer.entry.Node.Get("source")
	location, err := entryLocation(from)
	if err != nil {
		return nil, refuse("%s: %s: %w", from.Pos(), offer.Name, err)
	}
	src, err := source.Locate(location, cmp.Or(from.Get("sha").Str(), from.Get("ref").Str()), market.Folder)
	switch {
	case err != nil:
		return nil, refuse("%s: %s: %w", from.Pos(), offer.Name, err)
	case src.URL == "" || src.Local() && !market.Local():
		return nil, refuse("%s: %s: the marketplace names a path on this machine, which is not followed", from.Pos(), offer.Name)
	}
	return r.fetch(ctx, src, commit)
}

func entryLocation(from *jsondoc.Node) (string, error) {
	var location string
	switch kind := from.Get("source").Str(); kind {
	case "github":
		location = from.Get("repo").Str()
	case "url", "git-subdir":
		location = from.Get("url").Str()
	default:
		return "", fmt.Errorf("its source is of the kind %q, and only github, url and git-subdir can be fetched", kind)
	}
	if path.IsAbs(location) {
		location = "git::" + location // its commit is meant, not its working files
	}
	if sub := from.Get("path").Str(); sub != "" {
		location += "//" + sub
	}
	return location, nil
}

// readPlugin returns the files of the plugin in dir, and which were left out.
func (s *snapshot) readPlugin(dir string) (tree.Files, []string, error) {
	selection := s.Select(func(name string) bool {
		// A folder may be the very project, whose settings the install is about to change.
		return leftBehind(name) || s.source.Folder != "" && name == ".claude/settings.json"
	})
	if err := selection.Add(dir, "."); err != nil {
		return nil, nil, err
	}
	if err := s.addLicence(selection, dir); err != nil {
		return nil, nil, err
	}
	files, err := selection.Read()
	return files, firstFew(selection.LeftOut), err
}

// leftBehind reports whether a file of a source is never stored. Git's own
// would hide the bundle's files from the project, or change their line ends.
func leftBehind(name string) bool {
	base := path.Base(name)
	return base == ".gitignore" || base == ".gitattributes" || inStore(name) || strings.HasSuffix("/"+name, "/.claude/settings.local.json")
}

// addLicence adds the licence of the nearest folder, from dir upwards, that has one.
func (s *snapshot) addLicence(selection *tree.Selection, dir string) error {
	for found := false; ; dir = path.Dir(dir) {
		for _, name := range s.List(dir) {
			upper := strings.ToUpper(name)
			isLicence := strings.HasPrefix(upper, "LICENSE") || strings.HasPrefix(upper, "LICENCE") ||
				strings.HasPrefix(upper, "COPYING") || strings.HasPrefix(upper, "UNLICENSE")
			isNotice := strings.TrimSuffix(upper, path.Ext(upper)) == "NOTICE"
			if !isLicence && !isNotice || strings.Contains(name, "/") || !s.IsFile(path.Join(dir, name)) {
				continue
			}
			if found = found || isLicence; selection.Has(name) {
				continue
			}
			if err := selection.Add(path.Join(dir, name), name); err != nil {
				return err
			}
		}
		if found || dir == "." {
			return nil
		}
	}
}

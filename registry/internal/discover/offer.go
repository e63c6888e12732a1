package discover

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/fetch"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
)

// An Offer is a bundle that a source holds or points to.
type Offer struct {
	Name, Version, Description string

	Elsewhere string        // the other repository that a marketplace's entry points to
	Entry     *plugin.Entry // the marketplace's entry that lists it, or nil
	Fragment  string        // the JSON file whose hooks make the bundle, if it is no plugin

	// Incomplete says why the bundle may lack hooks that its author gave it, if it may.
	Incomplete string

	Hooks bool // it has, or may have, hooks or a policy

	from scanner
	dir  string // the plugin's root, unless it is elsewhere or a fragment
}

// Read returns the bundle's files, laid out as a plugin, and warnings about them.
// An offer that is elsewhere must be followed first.
func (o *Offer) Read() (files tree.Files, warnings []string, err error) {
	if o.Fragment != "" {
		return o.from.readFragment(o.Fragment)
	}
	return o.from.readPlugin(o.dir)
}

// Folder returns the snapshot that holds the bundle, and its folder there.
func (o *Offer) Folder() (*fetch.Snapshot, string) { return o.from.Snapshot, o.dir }

// Only returns the offer that needs no choosing: the only one, or the only one with hooks. Otherwise it returns nil.
func Only(offers []*Offer) *Offer {
	if hooked := slices.DeleteFunc(slices.Clone(offers), func(o *Offer) bool { return !o.Hooks }); len(hooked) == 1 {
		return hooked[0]
	} else if len(offers) == 1 {
		return offers[0]
	}
	return nil
}

// hasHooks also counts a policy, and hooks too broken to read, so that the user hears why.
func (o *Offer) hasHooks() bool {
	s := o.from
	switch {
	case o.Elsewhere != "":
		return true
	case o.Fragment != "":
		f, err := s.ReadText(o.Fragment)
		if err != nil {
			return true
		}
		events, err := eventsOf(f)
		return err != nil || len(events.Members()) > 0
	}
	p := s.load(o.dir, o.Entry)
	broken := func(f *schema.File) bool { return len(f.Faults) > 0 && (f != p.Manifest || f.Root == nil) }
	if len(p.Handlers) > 0 || s.IsFile(path.Join(o.dir, schema.PolicyFile)) || slices.ContainsFunc(p.Files, broken) {
		return true
	}
	return slices.ContainsFunc(s.List(o.dir), func(name string) bool {
		if path.Base(name) != schema.SkillFile && (!strings.HasPrefix(name, schema.CommandsDir+"/") || path.Ext(name) != ".md") {
			return false
		}
		f, err := s.ReadText(path.Join(o.dir, name))
		return err == nil && bytes.Contains(f.Text, []byte("hooks")) && len(schema.FrontmatterFormat.Parse(f).Handlers) > 0
	})
}

// Follow fetches the repository of an offer that is elsewhere, at a commit or else
// at its newest. It returns the offer as it is found there, and the repository's pin.
func (o *Offer) Follow(ctx context.Context, fetcher *fetch.Fetcher, commit string) (*Offer, plugin.Pin, error) {
	src, err := o.remoteSource()
	if err != nil {
		return nil, plugin.Pin{}, message.Refusef("%s: %s: %w", o.Entry.Node.Get("source").Pos(), o.Name, err)
	}
	snapshot, err := fetcher.Fetch(ctx, src, commit)
	if err != nil {
		return nil, plugin.Pin{}, err
	}
	return scanner{snapshot}.plugin(snapshot.At, o.Entry), snapshot.Pin(), nil
}

func (o *Offer) remoteSource() (source.Source, error) {
	market, from := o.from.Source, o.Entry.Node.Get("source")
	location, err := entryLocation(from)
	if err != nil {
		return source.Source{}, err
	}
	src, err := source.Locate(location, cmp.Or(from.Get("sha").Str(), from.Get("ref").Str()), market.Folder)
	if err == nil && (src.URL == "" || src.Local() && !market.Local()) {
		err = errors.New("the marketplace names a path on this machine, which is not allowed")
	}
	return src, err
}

func entryLocation(from *jsondoc.Node) (string, error) {
	var location string
	switch kind := from.Get("source").Str(); kind {
	case "github":
		location = from.Get("repo").Str()
	case "url", "git-subdir":
		location = from.Get("url").Str()
	default:
		return "", fmt.Errorf("its source is of the kind %q, but only github, url and git-subdir can be fetched", kind)
	}
	if path.IsAbs(location) {
		location = "git::" + location // its commit is meant, not its working files
	}
	if sub := from.Get("path").Str(); sub != "" {
		location += "//" + sub
	}
	return location, nil
}

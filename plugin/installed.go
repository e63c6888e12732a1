package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
)

// Installed is what Claude Code's own installer has recorded.
type Installed struct {
	loader   Loader
	known    *schema.Node // by marketplace
	declared *schema.Node // likewise, from the user's settings
	records  *schema.Node // by NAME@MARKETPLACE
	catalogs map[string]*Marketplace
}

// OpenInstalled reads the records in Claude Code's plugins folder. declared is
// the user's extraKnownMarketplaces, which may be nil. As for Claude Code, a
// file that cannot be read records nothing (installed-file-broken).
func (l Loader) OpenInstalled(dir string, declared *schema.Node) *Installed {
	parse := func(name string) *schema.Node {
		f, err := l.FS.ReadText(filepath.Join(dir, name))
		if err != nil {
			return nil
		}
		root, _ := jsondoc.ParseStrict(f)
		return root
	}
	return &Installed{
		loader:   l,
		known:    parse("known_marketplaces.json"),
		declared: declared,
		records:  parse("installed_plugins.json").Get("plugins"),
		catalogs: map[string]*Marketplace{},
	}
}

// Source returns where a marketplace comes from, or nil if it is not known.
func (in *Installed) Source(market string) *schema.Node {
	return cmp.Or(in.known.Get(market), in.declared.Get(market)).Get("source")
}

// Load loads the plugin NAME@MARKETPLACE for a session that starts in the folder
// start. The error says why Claude Code does not find it.
func (in *Installed) Load(id, start string) (*Plugin, error) {
	name, market, ok := strings.Cut(id, "@")
	if !ok {
		return nil, errors.New("its key must have the form NAME@MARKETPLACE")
	}
	catalog, err := in.catalog(market, start)
	if err != nil {
		return nil, err
	}
	entry := catalog.Entry(name)
	if entry == nil {
		names := make([]string, len(catalog.Entries))
		for i, e := range catalog.Entries {
			names[i] = e.Name
		}
		return nil, fmt.Errorf("the marketplace %q has no plugin named %q%s", market, name, suggest.DidYouMean(name, names))
	}

	root := in.installPath(id, start)
	if entry.Dir != "" && isLocal(in.Source(market)) {
		root = filepath.Join(catalog.Root, entry.Dir) // never the cache (directory-read-in-place)
	}
	switch {
	case root == "" && entry.Dropped != nil:
		return nil, fmt.Errorf("its marketplace entry is invalid: %w", entry.Dropped)
	case root == "":
		return nil, errors.New("it is not installed for this folder")
	case !in.loader.FS.Exists(root):
		return nil, fmt.Errorf("its folder %s no longer exists", root)
	}
	return in.loader.Load(root, entry), nil
}

func isLocal(source *schema.Node) bool {
	kind := source.Get("source").Str()
	return kind == "directory" || kind == "file"
}

func (in *Installed) catalog(market, start string) (*Marketplace, error) {
	if in.catalogs[market] == nil {
		location := in.known.Get(market).Get("installLocation").Str()
		if source := in.Source(market); location == "" && isLocal(source) {
			if location = source.Get("path").Str(); !filepath.IsAbs(location) {
				location = filepath.Join(start, location)
			}
		}
		if location == "" {
			return nil, fmt.Errorf("the marketplace %q has not been added on this machine", market)
		}
		file := filepath.Join(location, MarketplaceFile)
		if in.loader.FS.IsFile(location) {
			file = location // a marketplace that is one file
		}
		if in.catalogs[market] = in.loader.LoadMarketplace(file); in.catalogs[market] == nil {
			return nil, fmt.Errorf("the marketplace %q is no longer in %s", market, location)
		}
	}
	catalog := in.catalogs[market]
	if fault := catalog.File.Dropped(); fault != nil && catalog.Entries == nil {
		return nil, fmt.Errorf("the marketplace %q is invalid: %w", market, fault)
	}
	return catalog, nil
}

// installPath returns the folder of the first record that applies in start, or "".
func (in *Installed) installPath(id, start string) string {
	repository := git.MainRoot(start)
	for _, record := range in.records.Get(id).Items() {
		scope, project := record.Get("scope").Str(), record.Get("projectPath").Str()
		sameRepository := repository != "" && project != "" && git.MainRoot(project) == repository
		if scope == "user" || scope == "managed" || project == start || sameRepository {
			return record.Get("installPath").Str()
		}
	}
	return ""
}

// DataDir returns CLAUDE_PLUGIN_DATA of the plugin NAME@MARKETPLACE, in Claude Code's plugins folder.
func DataDir(plugins, id string) string {
	return filepath.Join(plugins, "data", strings.Map(func(r rune) rune {
		if r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '-'
	}, id))
}

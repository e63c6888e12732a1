// Package discover finds the bundles in a fetched source and gathers their files.
// A bundle is a plugin, an entry of a marketplace, or a fragment: a JSON file with
// hooks that belongs to no plugin.
package discover

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/fetch"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/schema"
)

const projectSettings = schema.ClaudeDir + "/" + schema.SettingsFile

// A scanner looks for bundles in a snapshot.
type scanner struct{ *fetch.Snapshot }

func (s scanner) load(dir string, entry *plugin.Entry) *plugin.Plugin {
	files, root := s.Mounted(dir)
	return plugin.Loader{FS: files}.Load(root, entry)
}

// reader keeps paths relative, as they are shown in messages.
func (s scanner) reader() textfile.Reader {
	return func(name string) (*textfile.File, error) { return s.ReadText(filepath.ToSlash(name)) }
}

// Offers returns the bundles, or only those of this name. The layouts are tried in
// turn until one has hooks: a repository that publishes a plugin with hooks does not
// mean to offer those with which that plugin is developed.
func Offers(snapshot *fetch.Snapshot, name string) ([]*Offer, error) {
	s := scanner{snapshot}
	plugins, lost := s.plugins()
	tiers := [][]*Offer{plugins, s.fragment(projectSettings), s.bareHooks(), s.fragment(schema.SettingsFile)}
	if s.IsFile(s.At) {
		plugins, lost = s.inFile()
		tiers = [][]*Offer{plugins}
	}
	var names []string
	var found []*Offer
	for _, tier := range tiers {
		for _, offer := range tier {
			if name != "" && offer.Name != name {
				names = append(names, offer.Name)
			} else if offer.Incomplete, offer.Hooks = lost.about(offer), offer.hasHooks(); offer.Hooks || offer.Fragment == "" {
				found = append(found, offer)
			}
		}
		if slices.ContainsFunc(found, func(o *Offer) bool { return o.Hooks }) {
			break
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	if i := slices.IndexFunc(lost, func(g gap) bool { return g.dir != "" || name != "" && g.entry == name }); i >= 0 {
		return nil, message.Refusef("%s: %s", s.Source.Location(), lost[i].text)
	}
	if len(lost) == 0 {
		lost = s.submodules()
	}
	switch where := s.Source.Location(); {
	case name != "" && len(names) > 0:
		return nil, message.Usagef("%s has no bundle %q%s%s", where, name,
			cmp.Or(suggest.DidYouMean(name, names), "; run 'hookpkg bundles SOURCE' to list its bundles"), lost.lines())
	case s.IsFile(s.At):
		return nil, message.Refusef(`%s has no hooks: there is no "hooks" object, and no event at the top level%s`, where, lost.lines())
	default:
		return nil, message.Refusef("found no hooks in %s. Looked for:\n"+
			"- a plugin, here or in a subfolder: %s, %s\n- the entries of %s\n- .claude/settings.json\n"+
			"To use another JSON file with hooks, name it as SOURCE//PATH.%s%s",
			where, plugin.ManifestFile, plugin.HooksFile, plugin.MarketplaceFile, s.otherFragments(), lost.lines())
	}
}

// Sibling returns the source from which a plugin's dependency can be installed: the
// marketplace at or above the snapshot's folder that lists it. It returns nil if there is none.
func Sibling(snapshot *fetch.Snapshot, name, marketName string) *fetch.Snapshot {
	s, dir := scanner{snapshot}, snapshot.At
	for ; !s.IsFile(path.Join(dir, plugin.MarketplaceFile)); dir = path.Dir(dir) {
		if dir == "." {
			return nil
		}
	}
	market := plugin.LoadMarketplace(s.reader(), path.Join(dir, plugin.MarketplaceFile))
	src, commit, err := snapshot.Beside(dir)
	if err != nil || market.Entry(name) == nil || marketName != "" && marketName != market.Name {
		return nil
	}
	return &fetch.Snapshot{Source: src, Commit: commit}
}

// inFile returns the offers of a source that names a single file.
func (s scanner) inFile() ([]*Offer, gaps) {
	root := path.Dir(path.Dir(s.At))
	switch s.At {
	case path.Join(root, plugin.MarketplaceFile):
		return s.entries(s.At)
	case path.Join(root, plugin.ManifestFile):
		return []*Offer{s.plugin(root, nil)}, nil
	case path.Join(root, plugin.HooksFile):
		if s.isPlugin(root) {
			return []*Offer{s.plugin(root, nil)}, nil
		}
	}
	return s.fragment("."), nil
}

// plugins returns the entries of the marketplaces, and the plugins that none lists.
func (s scanner) plugins() (offers []*Offer, lost gaps) {
	markets, dirs := s.findManifests()
	for _, market := range markets {
		found, skipped := s.entries(market)
		offers, lost = append(offers, found...), append(lost, skipped...)
	}
	byDir := map[string]*Offer{}
	for _, o := range offers {
		byDir[o.dir] = o
	}
	for _, dir := range dirs {
		// What is inside a plugin with hooks is its example or its test data.
		covered := byDir[dir] != nil
		for outer := dir; outer != "." && !covered; {
			outer = path.Dir(outer)
			covered = byDir[outer] != nil && byDir[outer].hasHooks()
		}
		if !covered {
			byDir[dir] = s.plugin(dir, nil)
			offers = append(offers, byDir[dir])
		}
	}
	// An entry may point back at its own repository, whose files are already here.
	slices.SortStableFunc(offers, func(a, b *Offer) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Elsewhere, b.Elsewhere))
	})
	return slices.CompactFunc(offers, func(a, b *Offer) bool { return a.Name == b.Name }), lost
}

// findManifests returns the marketplace files and the plugins' folders, outermost first.
func (s scanner) findManifests() (markets, dirs []string) {
	for _, name := range s.List(s.At) {
		root := path.Dir(path.Dir(name))
		switch name {
		case path.Join(root, plugin.MarketplaceFile):
			if !isSample(root) {
				markets = append(markets, path.Join(s.At, name))
			}
		case path.Join(root, plugin.ManifestFile), path.Join(root, plugin.HooksFile):
			// A hooks.json anywhere else proves nothing: other tools use the name too.
			if !isSample(root) && root != "." && (path.Base(name) != "hooks.json" || path.Dir(root) == "plugins") {
				dirs = append(dirs, path.Join(s.At, root))
			}
		}
	}
	if top := path.Join(s.At, plugin.MarketplaceFile); s.IsFile(top) {
		markets = []string{top}
	}
	if s.isPlugin(s.At) {
		dirs = append(dirs, s.At)
	}
	slices.SortStableFunc(dirs, func(a, b string) int { return len(strings.TrimPrefix(a, ".")) - len(strings.TrimPrefix(b, ".")) })
	return markets, dirs
}

// isSample reports whether a folder is among dependencies, test data or installed bundles.
func isSample(dir string) bool {
	return inStore(dir) || slices.ContainsFunc(strings.Split(path.Dir(dir), "/"), func(part string) bool {
		return slices.Contains([]string{"node_modules", "vendor", "test", "tests", "testdata", "fixtures", "__fixtures__"}, part)
	})
}

// inStore reports whether a path is in what hookpkg itself keeps in a project.
func inStore(name string) bool {
	name = "/" + name + "/"
	return strings.Contains(name, "/"+schema.ClaudeDir+"/hookpkg/") || strings.Contains(name, "/"+schema.ClaudeDir+"/hookpkg.local/")
}

// isPlugin reports whether a folder has a manifest, a policy, or hooks that expect to be a plugin's.
func (s scanner) isPlugin(dir string) bool {
	if s.IsFile(path.Join(dir, plugin.ManifestFile)) || s.IsFile(path.Join(dir, schema.PolicyFile)) {
		return true
	}
	hooks, err := s.ReadText(path.Join(dir, plugin.HooksFile))
	return err == nil && usesPluginRoot(string(hooks.Text))
}

// bareHooks returns the offer of a hooks/hooks.json that shows no sign of a plugin.
// Beside a plugin's other parts it is one all the same, unless its commands name
// the places to which its author copies the scripts.
func (s scanner) bareHooks() []*Offer {
	hasPart := slices.ContainsFunc([]string{schema.SkillsDir, schema.CommandsDir, schema.AgentsDir}, func(part string) bool { return s.IsDir(path.Join(s.At, part)) })
	hooks, err := s.ReadText(path.Join(s.At, plugin.HooksFile))
	if err == nil && hasPart && !bytes.Contains(hooks.Text, []byte(schema.ClaudeDir+"/")) {
		return []*Offer{s.plugin(s.At, nil)}
	}
	return s.fragment(plugin.HooksFile)
}

func usesPluginRoot(text string) bool { return strings.Contains(text, command.PluginRoot) }

// plugin names a plugin as its marketplace does, since that is what users are told to type.
func (s scanner) plugin(dir string, entry *plugin.Entry) *Offer {
	p := s.load(dir, entry)
	offer := &Offer{
		Name: cmp.Or(p.Field("name").Str(), s.nameOf(dir)), Version: p.Field("version").Str(),
		Description: p.Field("description").Str(), dir: dir, Entry: entry, from: s,
	}
	if entry != nil {
		offer.Name = entry.Name
	}
	return offer
}

// fragment returns the offer of a JSON file, if it exists.
func (s scanner) fragment(name string) []*Offer {
	if file := path.Join(s.At, name); s.IsFile(file) {
		return []*Offer{{Name: s.nameOf(file), Fragment: file, from: s}}
	}
	return nil
}

// otherFragments names a few settings files with hooks that are in no usual place.
func (s scanner) otherFragments() (found message.Lines) {
	const most = 8
	for _, name := range s.List(s.At) {
		file := path.Join(s.At, name)
		if path.Ext(name) != ".json" || !strings.Contains(name, "settings") && !strings.Contains(name, "hook") || isSample(name) {
			continue
		}
		if f, err := s.ReadText(file); err != nil || len(schema.SettingsFormat.Parse(f).Handlers) == 0 {
			continue
		}
		if len(found) == most {
			return append(found, "...")
		}
		found = append(found, s.Source.Base+"//"+path.Join(s.Source.Sub, name))
	}
	return found
}

// nameOf names a bundle after the last distinctive part of its path.
func (s scanner) nameOf(name string) string {
	for ; name != "."; name = path.Dir(name) {
		base := strings.TrimPrefix(strings.TrimSuffix(path.Base(name), ".json"), "settings.")
		if !slices.Contains([]string{schema.ClaudeDir, "settings", "local", "hooks", "example"}, base) {
			return bundleName(base)
		}
	}
	address := strings.TrimRight(filepath.ToSlash(cmp.Or(s.Source.Folder, s.Source.URL, s.Source.Builtin)), "/")
	address = strings.TrimRight(strings.TrimSuffix(address, ".git"), "/")
	return bundleName(address[strings.LastIndexAny(address, "/:")+1:])
}

// bundleName turns a file name into a valid bundle name.
func bundleName(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return plugin.CheckName("a"+string(r)+"a") != nil })
	return cmp.Or(strings.Trim(strings.Join(words, "-"), "._-"), "hooks")
}

package registry

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
)

// An Offer is a bundle that a source holds or points to.
type Offer struct {
	Name, Version, Description string
	// Elsewhere is the repository in which a marketplace says that the bundle
	// lies. Whether such a bundle has hooks shows only when it is fetched.
	Elsewhere string

	dir      string        // the plugin's root, unless it is elsewhere or a fragment
	entry    *plugin.Entry // that lists it, or nil
	fragment string        // a JSON file whose hooks make the bundle
}

func (s *snapshot) reader() textfile.Reader {
	return func(name string) (*textfile.File, error) { return s.ReadText(filepath.ToSlash(name)) }
}

// offers returns the bundles with hooks, or only those of this name. The layouts
// are tried in turn: a repository that publishes a plugin does not mean to offer
// the hooks with which that plugin is developed.
func (s *snapshot) offers(name string) ([]*Offer, error) {
	tiers := [][]*Offer{s.plugins(), s.fragment(".claude/settings.json"), s.bareHooks(), s.fragment("settings.json")}
	if s.IsFile(s.at) {
		tiers = [][]*Offer{s.inFile()}
	}
	var names []string
	for _, tier := range tiers {
		for _, offer := range tier {
			names = append(names, offer.Name)
		}
		tier = slices.DeleteFunc(tier, func(o *Offer) bool { return name != "" && o.Name != name || !s.hasHooks(o) })
		if len(tier) > 0 {
			return tier, nil
		}
	}
	switch where := s.source.Location(); {
	case name != "" && slices.Contains(names, name):
		return nil, errNoHooks(name)
	case name != "" && len(names) > 0:
		return nil, misuse("%s has no bundle %q%s", where, name,
			cmp.Or(suggest.DidYouMean(name, names), "; hookpkg bundles SOURCE lists what it has"))
	case s.IsFile(s.at):
		return nil, refuse(`%s holds no hooks: it has no "hooks" object, and no event at its top`, where)
	default:
		return nil, refuse("found no hooks in %s. Looked for:\n"+
			"- a plugin, here or in a subfolder: %s, %s\n- the entries of %s\n- .claude/settings.json\n"+
			"Any other JSON file with hooks can be named as SOURCE//PATH.%s",
			where, plugin.ManifestFile, plugin.HooksFile, plugin.MarketplaceFile, s.strayFragments())
	}
}

func errNoHooks(name string) error {
	return refuse("the plugin %s has no hooks; claude plugin install is the way to get its other parts", name)
}

// inFile returns what the file that the source names stands for.
func (s *snapshot) inFile() []*Offer {
	root := path.Dir(path.Dir(s.at))
	switch s.at {
	case path.Join(root, plugin.MarketplaceFile):
		return s.entries(s.at)
	case path.Join(root, plugin.ManifestFile):
		return []*Offer{s.plugin(root, nil)}
	case path.Join(root, plugin.HooksFile):
		if s.isPlugin(root) {
			return []*Offer{s.plugin(root, nil)}
		}
	}
	return s.fragment(".")
}

// plugins returns the entries of the marketplaces, and the plugins that none lists.
func (s *snapshot) plugins() []*Offer {
	var offers []*Offer
	markets, dirs := s.survey()
	for _, market := range markets {
		offers = append(offers, s.entries(market)...)
	}
	for _, dir := range dirs {
		// What lies inside a plugin with hooks is its example or its test data.
		covered := func(o *Offer) bool { return o.dir == dir || o.dir != "" && tree.Within(dir, o.dir) && s.hasHooks(o) }
		if !slices.ContainsFunc(offers, covered) {
			offers = append(offers, s.plugin(dir, nil))
		}
	}
	// An entry may point back at its own repository, whose files are already here.
	slices.SortStableFunc(offers, func(a, b *Offer) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Elsewhere, b.Elsewhere))
	})
	return slices.CompactFunc(offers, func(a, b *Offer) bool { return a.Name == b.Name })
}

// survey returns the marketplace files and the plugins' folders, outermost first.
func (s *snapshot) survey() (markets, dirs []string) {
	for _, name := range s.List(s.at) {
		root := path.Dir(path.Dir(name))
		switch name {
		case path.Join(root, plugin.MarketplaceFile):
			if !isSample(root) {
				markets = append(markets, path.Join(s.at, name))
			}
		case path.Join(root, plugin.ManifestFile), path.Join(root, plugin.HooksFile):
			// A hooks.json anywhere else proves nothing: other tools use the name too.
			if !isSample(root) && root != "." && (path.Base(name) != "hooks.json" || path.Dir(root) == "plugins") {
				dirs = append(dirs, path.Join(s.at, root))
			}
		}
	}
	if top := path.Join(s.at, plugin.MarketplaceFile); s.IsFile(top) {
		markets = []string{top}
	}
	if s.isPlugin(s.at) {
		dirs = append(dirs, s.at)
	}
	slices.SortStableFunc(dirs, func(a, b string) int { return len(strings.TrimPrefix(a, ".")) - len(strings.TrimPrefix(b, ".")) })
	return markets, dirs
}

// isSample reports whether a folder lies among dependencies, test data or installed bundles.
func isSample(dir string) bool {
	return inStore(dir) || slices.ContainsFunc(strings.Split(path.Dir(dir), "/"), func(part string) bool {
		return slices.Contains([]string{"node_modules", "vendor", "test", "tests", "testdata", "fixtures", "__fixtures__"}, part)
	})
}

// inStore reports whether a path lies in what hookpkg itself keeps in a project.
func inStore(name string) bool {
	name = "/" + name + "/"
	return strings.Contains(name, "/.claude/hookpkg/") || strings.Contains(name, "/.claude/hookpkg.local/")
}

// isPlugin reports whether a folder has a manifest, or hooks that expect to be a plugin's.
func (s *snapshot) isPlugin(dir string) bool {
	if s.IsFile(path.Join(dir, plugin.ManifestFile)) {
		return true
	}
	hooks, err := s.ReadText(path.Join(dir, plugin.HooksFile))
	return err == nil && usesPluginRoot(string(hooks.Text))
}

// bareHooks returns the offer of a hooks/hooks.json that shows no sign of a plugin.
// Beside a plugin's other parts it is one all the same, unless its commands name
// the places to which its author copies the scripts.
func (s *snapshot) bareHooks() []*Offer {
	hasPart := slices.ContainsFunc([]string{"skills", "commands", "agents"}, func(part string) bool { return s.IsDir(path.Join(s.at, part)) })
	hooks, err := s.ReadText(path.Join(s.at, plugin.HooksFile))
	if err == nil && hasPart && !bytes.Contains(hooks.Text, []byte(".claude/")) {
		return []*Offer{s.plugin(s.at, nil)}
	}
	return s.fragment(plugin.HooksFile)
}

func usesPluginRoot(text string) bool { return strings.Contains(text, "CLAUDE_PLUGIN_ROOT") }

func (s *snapshot) entries(file string) []*Offer {
	market := plugin.LoadMarketplace(s.reader(), file)
	var offers []*Offer
	for _, entry := range market.Entries {
		// A fault of the marketplace stops the client's installer, not this one.
		entry.Dropped = nil
		from := entry.Node.Get("source")
		dir := path.Join(filepath.ToSlash(market.Root), cmp.Or(entry.Dir, from.Str()))
		switch {
		case entry.Name == "":
		case from.Is(jsondoc.Object):
			offers = append(offers, &Offer{
				Name: entry.Name, Version: entry.Node.Get("version").Str(), Description: entry.Node.Get("description").Str(),
				Elsewhere: cmp.Or(from.Get("repo").Str(), from.Get("url").Str(), from.Get("package").Str(), "?"), entry: entry,
			})
		case from.Is(jsondoc.String) && s.IsDir(dir):
			offers = append(offers, s.plugin(dir, entry))
		}
	}
	return offers
}

// plugin names a plugin as its marketplace does, since that is what users are told to type.
func (s *snapshot) plugin(dir string, entry *plugin.Entry) *Offer {
	p := plugin.Load(s.reader(), dir, entry)
	offer := &Offer{
		Name: cmp.Or(p.Field("name").Str(), s.nameOf(dir)), Version: p.Field("version").Str(),
		Description: p.Field("description").Str(), dir: dir, entry: entry,
	}
	if entry != nil {
		offer.Name = entry.Name
	}
	return offer
}

// fragment returns the offer of a JSON file, if it exists.
func (s *snapshot) fragment(name string) []*Offer {
	if file := path.Join(s.at, name); s.IsFile(file) {
		return []*Offer{{Name: s.nameOf(file), fragment: file}}
	}
	return nil
}

// strayFragments names a few settings files with hooks that lie in no usual place.
func (s *snapshot) strayFragments() (found lines) {
	const most = 8
	for _, name := range s.List(s.at) {
		file := path.Join(s.at, name)
		if path.Ext(name) != ".json" || !strings.Contains(name, "settings") && !strings.Contains(name, "hook") || isSample(name) {
			continue
		}
		if f, err := s.ReadText(file); err != nil || len(schema.SettingsFormat.Parse(f).Handlers) == 0 {
			continue
		}
		if len(found) == most {
			return append(found, "...")
		}
		found = append(found, s.source.Base+"//"+path.Join(s.source.Sub, name))
	}
	return found
}

// nameOf names a bundle after the last part of its path that says anything.
func (s *snapshot) nameOf(name string) string {
	for ; name != "."; name = path.Dir(name) {
		base := strings.TrimPrefix(strings.TrimSuffix(path.Base(name), ".json"), "settings.")
		if !slices.Contains([]string{".claude", "settings", "local", "hooks", "example"}, base) {
			return plainName(base)
		}
	}
	address := strings.TrimRight(filepath.ToSlash(cmp.Or(s.source.Folder, s.source.URL, s.source.Builtin)), "/")
	address = strings.TrimRight(strings.TrimSuffix(address, ".git"), "/")
	return plainName(address[strings.LastIndexAny(address, "/:")+1:])
}

// plainName makes a bundle's name of a file's.
func plainName(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return plugin.CheckName("a"+string(r)+"a") != nil })
	return cmp.Or(strings.Trim(strings.Join(words, "-"), "._-"), "hooks")
}

// hasHooks also counts hooks too broken to read, so that the user hears why.
func (s *snapshot) hasHooks(o *Offer) bool {
	switch {
	case o.Elsewhere != "":
		return true
	case o.fragment != "":
		f, err := s.ReadText(o.fragment)
		if err != nil {
			return true
		}
		events, err := eventsOf(f)
		return err != nil || len(events.Members()) > 0
	}
	p := plugin.Load(s.reader(), o.dir, o.entry)
	broken := func(f *schema.File) bool { return len(f.Faults) > 0 && (f != p.Manifest || f.Root == nil) }
	if len(p.Handlers) > 0 || slices.ContainsFunc(p.Files, broken) {
		return true
	}
	return slices.ContainsFunc(s.List(o.dir), func(name string) bool {
		if path.Base(name) != "SKILL.md" && (!strings.HasPrefix(name, "commands/") || path.Ext(name) != ".md") {
			return false
		}
		f, err := s.ReadText(path.Join(o.dir, name))
		return err == nil && bytes.Contains(f.Text, []byte("hooks")) && len(schema.FrontmatterFormat.Parse(f).Handlers) > 0
	})
}

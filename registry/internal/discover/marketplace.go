package discover

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/fetch"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
)

// A gap is a part of a source that may hold a bundle or hooks, and cannot be read.
type gap struct {
	text  string
	entry string        // the name of the marketplace's entry that is lost, if it is known
	part  *plugin.Entry // the entry that loses only some of its hooks
	dir   string        // the plugins in this folder may lack hooks that their entries add
}

type gaps []gap

// about returns the first gap that may take hooks from an offer, or "".
func (all gaps) about(o *Offer) string {
	for _, g := range all {
		if o.Entry != nil && o.Entry == g.part || o.Entry == nil && g.dir != "" && (o.Fragment != "" || tree.Within(o.dir, g.dir)) {
			return g.text
		}
	}
	return ""
}

// lines returns the gaps as further lines of an error.
func (all gaps) lines() message.Lines {
	var texts []string
	for _, g := range all {
		texts = append(texts, g.text)
	}
	return message.FirstFew(texts)
}

// entries returns the offers of a marketplace, and the entries that lead nowhere.
func (s scanner) entries(file string) (offers []*Offer, lost gaps) {
	market := plugin.LoadMarketplace(s.reader(), file)
	if market == nil {
		return nil, gaps{{text: file + " is a symbolic link that is broken or points outside the source", dir: path.Dir(path.Dir(file))}}
	}
	root := filepath.ToSlash(market.Root)
	if !market.File.Root.Get("plugins").Is(jsondoc.Array) {
		why := file + ` has no "plugins" list`
		if market.File.Root == nil && len(market.File.Faults) > 0 {
			why = market.File.Faults[0].Error()
		}
		return nil, gaps{{text: "the marketplace cannot be read, so any hooks in its entries are missing (" + why + ")", dir: root}}
	}
	for _, entry := range market.Entries {
		// A fault in the marketplace stops Claude Code's installer, but need not stop hookpkg.
		entry.Dropped = nil
		from := entry.Node.Get("source")
		dir := path.Join(root, cmp.Or(entry.Dir, from.Str()))
		skip := func(why, dir string) {
			lost = append(lost, gap{text: fmt.Sprintf("%s: %s", entry.Node.Pos(), why), entry: entry.Name, dir: dir})
		}
		if fault := hookFault(market, entry); fault != nil {
			lost = append(lost, gap{text: "hooks in the marketplace's entry are not valid (" + fault.Error() + ")", entry: entry.Name, part: entry})
		}
		switch {
		case entry.Name == "" && from.Is(jsondoc.String) && len(entry.Handlers) > 0:
			skip("an entry has no name, so its hooks are missing", dir)
		case entry.Name == "":
			skip("an entry has no name", "")
		case from.Is(jsondoc.Object):
			offers = append(offers, &Offer{
				Name: entry.Name, Version: entry.Node.Get("version").Str(), Description: entry.Node.Get("description").Str(),
				Elsewhere: cmp.Or(from.Get("repo").Str(), from.Get("url").Str(), from.Get("package").Str(), "?"), Entry: entry, from: s,
			})
		case from.Is(jsondoc.String) && s.IsDir(dir):
			offers = append(offers, s.plugin(dir, entry))
		case s.SubmoduleOf(dir) != "":
			skip(fetch.SubmoduleAdvice(s.SubmoduleOf(dir)), "")
		default:
			skip(fmt.Sprintf("the source of the entry %q is not a folder of this repository", entry.Name), "")
		}
	}
	return offers, lost
}

// hookFault returns a mistake in an entry's own hooks, which linting its plugin does not find, or nil.
func hookFault(market *plugin.Marketplace, entry *plugin.Entry) *schema.Fault {
	hooks := entry.Node.Get("hooks")
	for _, fault := range market.File.Faults {
		mayBeNewer := fault.Kind == schema.FaultUnknownEvent && fault.Meant == ""
		if hooks != nil && fault.Node.Within(hooks) && fault.Lost != nil && !mayBeNewer {
			return fault
		}
	}
	return nil
}

// submodules returns the submodules in the source, any of which may be a bundle.
func (s scanner) submodules() (found gaps) {
	for _, name := range s.List(s.At) {
		if sub := s.SubmoduleOf(path.Join(s.At, name)); sub != "" {
			found = append(found, gap{text: fetch.SubmoduleAdvice(sub)})
		}
	}
	return found
}

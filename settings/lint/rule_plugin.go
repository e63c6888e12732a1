package lint

import (
	"cmp"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

var pluginFamily = Family{
	Title: "Plugins and marketplaces",
	Rules: []*Rule{invalidManifest, hooksPath, invalidMarketplace, hooksReplaced},
	check: func(p *pass) {
		reportFaults(p, invalidManifest, hooksPath, invalidMarketplace, hooksReplaced)
		for _, f := range p.files {
			if f.Format == schema.ManifestFormat || f.Format == schema.FrontmatterFormat {
				checkPluginKeys(p, f.Root)
			}
		}
		if p.market != nil && p.has(p.market.File.Path) {
			checkEntries(p, p.market)
		}
	},
}

var invalidManifest = &Rule{
	Name:     string(schema.FaultManifest),
	Severity: Error,
	Summary:  "a field of plugin.json that is missing or invalid",
	Explanation: "One wrong field in a manifest makes the client skip the whole plugin, hooks included, without a word. " +
		"For the fields that only describe it, such as `author`, this is a warning.",
	Wrong: Example{{Path: plugin.ManifestFile, Content: `{"name": "checks", "version": 1}` + "\n"}},
	Right: Example{{Path: plugin.ManifestFile, Content: `{"name": "checks", "version": "1.0.0"}` + "\n"}},
}

var hooksPath = &Rule{
	Name:     string(schema.FaultHooksPath),
	Severity: Error,
	Summary:  "a hooks file that is named and not read",
	Explanation: "A path in a manifest's `hooks` starts at the plugin's root, not at the manifest, and must stay inside the plugin. " +
		"A path in a marketplace entry's `hooks` is never read. `hooks/hooks.json` is read without being named.",
	Wrong: Example{{Path: plugin.ManifestFile, Content: `{"name": "checks", "hooks": "./stop.json"}` + "\n"}, {Path: "hooks/stop.json", Content: stopHook}},
	Right: Example{{Path: plugin.ManifestFile, Content: `{"name": "checks", "hooks": "./hooks/stop.json"}` + "\n"}},
}

const (
	beforeEntry = `{"name": "team", "owner": {"name": "Platform"}, "plugins": [
  {"name": "checks", "source": `
	afterEntry = "}\n]}\n"
)

var invalidMarketplace = &Rule{
	Name:     string(schema.FaultMarketplace),
	Severity: Error,
	Summary:  "a marketplace or an entry that does not load",
	Explanation: "Without its `name`, `owner` or `plugins`, none of a marketplace's plugins load. A wrong field in an entry costs that plugin, " +
		"and so does a `source` folder that does not exist. Of two entries with one name, the first counts.",
	Wrong: Example{exampleManifest, {Path: plugin.MarketplaceFile, Content: beforeEntry + `"./checks"` + afterEntry}},
	Right: Example{{Path: plugin.MarketplaceFile, Content: beforeEntry + `"./"` + afterEntry}},
}

var hooksReplaced = &Rule{
	Name:     string(schema.FaultReplaced),
	Severity: Warning,
	Summary:  "an entry whose hooks replace the plugin's",
	Explanation: "The `hooks` of a marketplace entry do not add to the plugin's own. They replace those of the events that they name, " +
		"and all of them if the plugin has no manifest.",
	Wrong: Example{exampleManifest, {Path: plugin.HooksFile, Content: stopHook}, {Path: plugin.MarketplaceFile, Content: beforeEntry + `"./", "hooks": {
    "Stop": [{"hooks": [{"type": "command", "command": "git status"}]}]
  }` + afterEntry}},
	Right: Example{{Path: plugin.MarketplaceFile, Content: beforeEntry + `"./"` + afterEntry}},
}

// checkPluginKeys reports a near miss of the two keys that hooks depend on.
func checkPluginKeys(p *pass, object *jsondoc.Node) {
	for _, n := range object.Members() {
		meant := suggest.Nearest(n.Key, []string{"hooks", "userConfig"})
		if n.Is(jsondoc.Object) || filepath.Ext(n.Str()) == ".json" {
			meant = cmp.Or(meant, suggest.Closest(n.Key, []string{"hooks"}))
		}
		if meant != "" && object.Get(meant) == nil && !isRemark(n.Key) && !p.faulted(n) {
			p.reportMisspelt(n).withHint(didYouMean(meant))
		}
	}
}

func checkEntries(p *pass, market *plugin.Marketplace) {
	first := map[string]*plugin.Entry{}
	for _, entry := range market.Entries {
		checkPluginKeys(p, entry.Node)
		if entry.Dir != "" && !fspath.IsFolder(filepath.Join(market.Root, entry.Dir)) {
			p.reportValue(invalidMarketplace, entry.Node.Get("source"), "the folder %s does not exist, so this plugin cannot be installed", quote(entry.Dir)).
				withHint("paths start at the folder that holds .claude-plugin")
		}
		if earlier := first[entry.Name]; earlier != nil {
			p.reportValue(invalidMarketplace, entry.Node.Get("name"), "the entry on line %d has this name too, and only the first counts", earlier.Node.Pos().Line()).
				withHint("rename or remove one").as(Warning)
		} else if entry.Name != "" {
			first[entry.Name] = entry
		}
	}
}

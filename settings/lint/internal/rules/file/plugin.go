package file

import (
	"cmp"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Plugins holds the rules about manifests and marketplaces.
var Plugins = check.Family{
	Title: "Plugins and marketplaces",
	Rules: []*check.Rule{invalidManifest, hooksPath, invalidMarketplace, hooksReplaced, versionMismatch, invalidPolicy},
	Check: func(p *check.Pass) {
		ReportFaults(p, invalidManifest, hooksPath, invalidMarketplace, hooksReplaced, invalidPolicy)
		for _, f := range p.Files {
			if f.Format == schema.ManifestFormat || f.Format == schema.FrontmatterFormat {
				checkPluginKeys(p, f.Root)
			}
		}
		if p.Marketplace != nil && p.HasFile(p.Marketplace.File.Path) {
			checkEntries(p, p.Marketplace)
		}
	},
}

var invalidManifest = &check.Rule{
	Name:     string(schema.FaultManifest),
	Severity: check.Error,
	Summary:  "a field of plugin.json that is missing or invalid",
	Explanation: "One wrong field in a manifest makes Claude Code silently skip the whole plugin, including its hooks. " +
		"For the fields that only describe the plugin, such as `author`, this is a warning.",
	Wrong: check.Example{{Path: plugin.ManifestFile, Content: `{"name": "checks", "version": 1}` + "\n"}},
	Right: check.Example{{Path: plugin.ManifestFile, Content: `{"name": "checks", "version": "1.0.0"}` + "\n"}},
}

var hooksPath = &check.Rule{
	Name:     string(schema.FaultHooksPath),
	Severity: check.Error,
	Summary:  "a path to a hooks file that is never read",
	Explanation: "A path in a manifest's `hooks` is relative to the plugin's root, not to the manifest, and must stay inside the plugin. " +
		"A path in a marketplace entry's `hooks` is never read. `hooks/hooks.json` is always read, and need not be listed.",
	Wrong: check.Example{{Path: plugin.ManifestFile, Content: `{"name": "checks", "hooks": "./stop.json"}` + "\n"}, {Path: "hooks/stop.json", Content: example.StopHook}},
	Right: check.Example{{Path: plugin.ManifestFile, Content: `{"name": "checks", "hooks": "./hooks/stop.json"}` + "\n"}},
}

var invalidMarketplace = &check.Rule{
	Name:     string(schema.FaultMarketplace),
	Severity: check.Error,
	Summary:  "a marketplace or an entry that does not load",
	Explanation: "If a marketplace lacks `name`, `owner` or `plugins`, none of its plugins load. A plugin does not load if its entry has an invalid field " +
		"or its `source` folder does not exist. If two entries have the same name, only the first is used.",
	Wrong: check.Example{example.Manifest, {Path: plugin.MarketplaceFile, Content: example.BeforeEntry + `"./checks"` + example.AfterEntry}},
	Right: check.Example{{Path: plugin.MarketplaceFile, Content: example.BeforeEntry + `"./"` + example.AfterEntry}},
}

var hooksReplaced = &check.Rule{
	Name:     string(schema.FaultReplaced),
	Severity: check.Warning,
	Summary:  "an entry whose hooks replace the plugin's",
	Explanation: "The `hooks` of a marketplace entry do not add to the plugin's own. They replace the plugin's hooks for the events that they name, " +
		"or all of its hooks if the plugin has no manifest.",
	Wrong: check.Example{example.Manifest, {Path: plugin.HooksFile, Content: example.StopHook}, {Path: plugin.MarketplaceFile, Content: example.BeforeEntry + `"./", "hooks": {
    "Stop": [{"hooks": [{"type": "command", "command": "git status"}]}]
  }` + example.AfterEntry}},
	Right: check.Example{{Path: plugin.MarketplaceFile, Content: example.BeforeEntry + `"./"` + example.AfterEntry}},
}

var versionMismatch = &check.Rule{
	Name: "version-mismatch", Severity: check.Warning,
	Summary: "an entry whose version is not its manifest's",
	Explanation: "The manifest's `version` is the one that counts. If only the marketplace entry's is raised, " +
		"users who have the plugin get no update.",
	Wrong: check.Example{
		{Path: plugin.ManifestFile, Content: `{"name": "checks", "version": "1.0.0"}` + "\n"},
		{Path: plugin.MarketplaceFile, Content: example.BeforeEntry + `"./", "version": "1.1.0"` + example.AfterEntry},
	},
	Right: check.Example{{Path: plugin.MarketplaceFile, Content: example.BeforeEntry + `"./"` + example.AfterEntry}},
}

var invalidPolicy = &check.Rule{
	Name: string(schema.FaultPolicy), Severity: check.Error,
	Summary: "a mistake in a bundle's hookpkg.json",
	Explanation: "`settings` takes what a settings file does, except for `hooks`, `disableAllHooks` and credentials. " +
		"Each item of `requires` has a `source`, and may have a `bundle` and `options`. `hookpkg install` refuses a bundle with any mistake in this file.",
	Wrong: check.Example{example.Manifest, {Path: schema.PolicyFile, Content: `{"permissions": {"deny": ["Read(.env)"]}}` + "\n"}},
	Right: check.Example{{Path: schema.PolicyFile, Content: `{"settings": {"permissions": {"deny": ["Read(.env)"]}}}` + "\n"}},
}

// checkVersion compares an entry's version with that of the plugin beside it.
func checkVersion(p *check.Pass, market *plugin.Marketplace, entry *plugin.Entry) {
	listed := entry.Node.Get("version")
	if entry.Dir == "" || listed.Str() == "" {
		return
	}
	manifest := schema.ManifestFormat.ReadFS(p.FS, filepath.Join(market.Root, entry.Dir, plugin.ManifestFile))
	if manifest == nil {
		return
	}
	if own := manifest.Root.Get("version").Str(); own != "" && own != listed.Text {
		p.ReportValue(versionMismatch, listed, "the entry has the version %s, but the plugin's manifest has %s, which is the one that counts", phrase.Quote(listed.Text), phrase.Quote(own)).
			WithHint("keep the version in the manifest alone")
	}
}

// checkPluginKeys reports a misspelling of the two keys that hooks depend on.
func checkPluginKeys(p *check.Pass, object *jsondoc.Node) {
	for _, n := range object.Members() {
		meant := suggest.Nearest(n.Key, []string{"hooks", "userConfig"})
		if n.Is(jsondoc.Object) || filepath.Ext(n.Str()) == ".json" {
			meant = cmp.Or(meant, suggest.Closest(n.Key, []string{"hooks"}))
		}
		if meant != "" && object.Get(meant) == nil && !check.IsCommentKey(n.Key) {
			reportMisspelt(p, n).WithHint(phrase.DidYouMean(meant))
		}
	}
}

func checkEntries(p *check.Pass, market *plugin.Marketplace) {
	first := map[string]*plugin.Entry{}
	for _, entry := range market.Entries {
		checkPluginKeys(p, entry.Node)
		checkVersion(p, market, entry)
		if entry.Dir != "" && !p.FS.IsDir(filepath.Join(market.Root, entry.Dir)) {
			p.ReportValue(invalidMarketplace, entry.Node.Get("source"), "the folder %s does not exist, so this plugin cannot be installed", phrase.Quote(entry.Dir)).
				WithHint("paths are relative to the folder that contains .claude-plugin")
		}
		if earlier := first[entry.Name]; earlier != nil {
			p.ReportValue(invalidMarketplace, entry.Node.Get("name"), "the entry on line %d has the same name, and only the first is used", earlier.Node.Pos().Line()).
				WithHint("rename or remove one of them").As(check.Warning)
		} else if entry.Name != "" {
			first[entry.Name] = entry
		}
	}
}

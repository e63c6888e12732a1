package lint

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
	"github.com/hookpkg/hookpkg/schema"
)

// recognize determines the format of a file by its name, or else by its content. It
// is false for any other file, such as a script or a package.json.
func recognize(files schema.FS, path string) (schema.Format, bool) {
	name, folder := filepath.Base(path), filepath.Base(filepath.Dir(path))
	switch {
	case name == "plugin.json":
		return schema.ManifestFormat, true
	case name == "marketplace.json":
		return schema.MarketplaceFormat, true
	case name == "hooks.json":
		return schema.HooksFormat, true
	case name == schema.ManagedFile || folder == schema.ManagedDropInsDir:
		return schema.ManagedFormat, true
	case name == schema.SettingsFile || name == schema.LocalSettingsFile:
		return schema.SettingsFormat, true
	case name == "package.json", name == schema.PolicyFile: // the second is checked with its plugin
		return 0, false
	}
	text, err := files.ReadText(path)
	if err != nil {
		return schema.SettingsFormat, true // reading it as that says why it cannot be read
	}
	if filepath.Ext(name) == ".md" {
		return schema.FrontmatterFormat, yamldoc.FindFrontmatter(text).Mentions("hooks")
	}
	isJSON := strings.Contains(name, ".json")
	doc, err := jsondoc.Parse(text)
	switch {
	case err != nil || len(doc.Root.Members()) == 0:
		return settingsOrHooks(text), isJSON || bytes.HasPrefix(text.Text, []byte("{")) && bytes.Contains(text.Text, []byte(`"hooks"`))
	case doc.Root.Get("plugins").Is(jsondoc.Array) && (doc.Root.Get("owner") != nil || doc.Root.Get("name") != nil):
		return schema.MarketplaceFormat, true
	case slices.ContainsFunc(doc.Root.Children, isSettingsKey):
		return schema.SettingsFormat, true
	case doc.Root.Get("name") != nil && folder != "hooks" && folder != "settings":
		return schema.ManifestFormat, true
	}
	if slices.ContainsFunc(doc.Root.Children, isHooksKey) {
		return settingsOrHooks(text), true
	}
	if words := folder + "/" + name; !strings.Contains(words, "marketplace") {
		return schema.SettingsFormat, strings.Contains(words, "settings")
	}
	return schema.MarketplaceFormat, true
}

func isHooksKey(n *jsondoc.Node) bool { return n.Key == "hooks" || schema.LookupEvent(n.Key) != nil }

// isSettingsKey reports whether only a settings file has this member.
func isSettingsKey(n *jsondoc.Node) bool {
	return n.Key != "hooks" && n.Key != "$schema" && schema.LookupKey(n.Key) != nil
}

// settingsOrHooks decides about a file that holds hooks and nothing else that shows its format.
func settingsOrHooks(text *textfile.File) schema.Format {
	name, folder := filepath.Base(text.Path), filepath.Base(filepath.Dir(text.Path))
	switch {
	case folder == "settings":
		return schema.SettingsFormat
	case folder == "hooks":
		return schema.HooksFormat
	case !strings.Contains(name, "settings") && namesPluginRoot(text):
		return schema.HooksFormat
	}
	return schema.SettingsFormat
}

func namesPluginRoot(text *textfile.File) bool {
	return bytes.Contains(text.Text, []byte("CLAUDE_PLUGIN_ROOT"))
}

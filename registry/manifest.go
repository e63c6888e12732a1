package registry

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
)

// entryFields are what a stored manifest takes over from a marketplace's entry,
// which Claude Code no longer sees.
var entryFields = []string{"userConfig", "skills", "commands", "agents", "outputStyles", "mcpServers", "lspServers"}

// storedManifest returns a plugin's manifest without its hooks, or makes one:
// Claude Code loads a plugin from a skills folder only if it has a manifest.
func storedManifest(p *plugin.Plugin, name string) (tree.File, error) {
	text, inherited := textfile.Decode(plugin.ManifestFile, jsondoc.Format(map[string]string{"name": name})), entryFields
	if p.Manifest != nil && p.Manifest.Root.Is(jsondoc.Object) {
		text = p.Manifest.Text
	} else {
		inherited = slices.Concat([]string{"version", "description"}, entryFields)
	}
	content, err := editJSON(text, func(root *jsondoc.Node) []textfile.Edit {
		// The user has chosen to install the plugin, so it must not default to disabled.
		for _, member := range root.Children {
			if member.Key == "hooks" || member.Key == "defaultEnabled" && member.False() {
				return []textfile.Edit{member.Remove()}
			}
		}
		for _, key := range inherited {
			if field := p.Field(key); field != nil && root.Get(key) == nil {
				return []textfile.Edit{root.Set(key, field)}
			}
		}
		return nil
	})
	return tree.File{Content: content, Mode: tree.Plain}, err
}

// renamed gives a manifest the bundle's installed name. Claude Code names the
// plugin's data folder after it, and so does the launcher.
func renamed(manifest tree.File, name string) (tree.File, error) {
	content, err := editJSON(textfile.Decode(plugin.ManifestFile, manifest.Content), func(root *jsondoc.Node) []textfile.Edit {
		if root.Get("name").Str() == name {
			return nil
		}
		return []textfile.Edit{root.Set("name", name)}
	})
	return tree.File{Content: content, Mode: manifest.Mode}, err
}

// editJSON applies the edits that next asks for, until it asks for none.
func editJSON(text *textfile.File, next func(root *jsondoc.Node) []textfile.Edit) ([]byte, error) {
	for {
		doc, err := jsondoc.Parse(text)
		if err != nil {
			return nil, err
		}
		edits := next(doc.Root)
		raw, err := text.Apply(edits...)
		if err != nil || len(edits) == 0 {
			return raw, err
		}
		text = textfile.Decode(text.Path, raw)
	}
}

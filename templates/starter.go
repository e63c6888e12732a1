package templates

import (
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
)

// Starter returns what a new bundle holds besides its hooks: a manifest and a README.
func Starter(name string) ([]File, error) {
	if err := plugin.CheckName(name); err != nil {
		return nil, err
	}
	manifest := object("name", name, "version", "0.1.0", "description", "The hooks of "+name)
	readme, err := render("readme.tmpl", name)
	return []File{{plugin.ManifestFile, jsondoc.Format(manifest)}, {"README.md", readme}}, err
}

package lsp

import (
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/schema"
)

// definition leads from a handler to the scripts that its command runs.
func (s *Server) definition(doc *document, p params) any {
	root := filepath.Dir(filepath.Dir(doc.Path))
	format, site := schema.HooksFormat, command.Site{PluginRoot: root, Home: s.Paths.Home, Config: s.Paths.Config}
	switch schemaOf(doc.Path) {
	case "settings":
		format, site.Project, site.GitRoot, site.PluginRoot = schema.SettingsFormat, root, root, ""
	case "plugin":
		format = schema.ManifestFormat
	}
	offset, scripts := offsetOf(doc.File, p.Position), []location{}
	for _, h := range format.Parse(doc.File).Handlers {
		if h.Command == "" || offset < h.Node.Start || offset >= h.Node.End {
			continue
		}
		for _, step := range command.NewResolver(s.files()).Resolve(h, site).Steps {
			if step.In == nil && step.File.Exists() && step.File.Text != nil {
				scripts = append(scripts, location{URI: uriOf(step.File.Path)})
			}
		}
	}
	return scripts
}

package match

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// checkOwnServers reports a plugin's matcher that names one of the plugin's MCP servers as a project would.
func checkOwnServers(p *check.Pass, h *check.Handler, m groupMatcher) {
	text := m.node.Text
	if h.Plugin == nil || h.Plugin.Plugin == nil || !m.event.Tool || !strings.Contains(text, check.MCPPrefix) || strings.Contains(text, "plugin_") {
		return
	}
	for _, server := range serversOf(p, h) {
		if plain := check.MCPPrefix + server.Key + "__"; strings.Contains(text, plain) {
			own := check.MCPPrefix + "plugin_" + h.Plugin.Name + "_" + server.Key + "__"
			p.ReportValue(matcherMCPServer, m.node, "the tools of this plugin's server %s start with %s, so this matches none of them", server.Key, own).
				WithHint("write " + phrase.Quote(strings.ReplaceAll(text, plain, own))).As(check.Warning)
		}
	}
}

func serversOf(p *check.Pass, h *check.Handler) []*jsondoc.Node {
	servers := h.Plugin.Field("mcpServers").Members()
	if text, err := p.FS.ReadText(filepath.Join(h.PluginRoot, schema.MCPFile)); err == nil {
		if doc, err := jsondoc.Parse(text); err == nil {
			return slices.Concat(servers, cmp.Or(doc.Root.Get("mcpServers"), doc.Root).Members())
		}
	}
	return servers
}

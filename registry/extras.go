package registry

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
)

// An Extra is a part of a bundle that Claude Code loads through the skills link.
type Extra struct {
	Kind string // such as "skill" or "MCP server"
	Name string
	Runs string // the command that it starts, or the URL that it calls; empty if it is only text

	program    string
	configured bool // it reads an option
}

const frontmatterHook = "frontmatter hook"

// extrasOf returns a plugin's parts other than its hooks files.
func extrasOf(p *plugin.Plugin, parts []*plugin.Part, files vfs.FS, listing tree.Files) []Extra {
	extras := slices.Concat(
		servers(p, files, "MCP server", ".mcp.json", "mcpServers"),
		servers(p, files, "language server", ".lsp.json", "lspServers"),
		monitors(p, files),
	)
	for _, part := range parts {
		for _, h := range part.File.Handlers {
			if !part.Agent { // Claude Code ignores the hooks of a plugin's agents
				name := strings.TrimSpace(h.Event+" "+h.Matcher) + ", in " + part.Name
				extras = append(extras, Extra{Kind: frontmatterHook, Name: name, Runs: h.Text()})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(listing)) {
		if extra := partAt(name, listing[name]); extra.Kind != "" {
			extras = append(extras, extra)
		}
	}
	for _, field := range [][2]string{{"skills", "skill"}, {"commands", "command"}, {"agents", "agent"}, {"outputStyles", "output style"}} {
		for _, place := range declared(p.Field(field[0])) {
			listed := slices.ContainsFunc(extras, func(e Extra) bool { return e.Kind == field[1] })
			if !listed && place.Is(jsondoc.String) {
				extras = append(extras, Extra{Kind: field[1], Name: place.Text})
			}
		}
	}
	return extras
}

// partAt returns the part that a file in one of the default places is, if any.
func partAt(name string, file tree.File) Extra {
	kinds := map[string]string{
		"skills": "skill", "commands": "command", "agents": "agent", "output-styles": "output style",
		"workflows": "workflow", "themes": "theme", "bin": "program",
	}
	folder, rest, _ := strings.Cut(name, "/")
	isPart := file.Mode == tree.Link && strings.Count(name, "/") <= 1
	switch folder {
	case schema.SkillFile:
		return Extra{Kind: "skill", Name: folder}
	case "skills":
		isPart = isPart || path.Base(rest) == schema.SkillFile && strings.Count(rest, "/") == 1
		rest, _, _ = strings.Cut(rest, "/")
	case "bin":
		isPart = isPart || file.Mode == tree.Executable
	case "workflows", "themes":
		isPart = rest != ""
	default:
		isPart = isPart || path.Ext(rest) == ".md"
	}
	if !isPart {
		return Extra{}
	}
	return Extra{Kind: kinds[folder], Name: cmp.Or(strings.TrimSuffix(rest, ".md"), folder)}
}

// declared returns the items of a manifest's field that takes one or a list.
func declared(field *jsondoc.Node) []*jsondoc.Node {
	if field == nil || field.Is(jsondoc.Array) {
		return field.Items()
	}
	return []*jsondoc.Node{field}
}

// jsonSources returns the JSON of a default file, and of each path or inline value in a field.
func jsonSources(p *plugin.Plugin, files vfs.FS, file string, field *jsondoc.Node) []*jsondoc.Node {
	var found []*jsondoc.Node
	seen := map[string]bool{}
	read := func(name string) {
		if name = path.Clean(name); seen[name] || !filepath.IsLocal(name) {
			return
		}
		seen[name] = true
		if text, err := files.ReadText(filepath.Join(p.Root, name)); err == nil {
			if doc, err := jsondoc.Parse(text); err == nil {
				found = append(found, doc.Root)
			}
		}
	}
	read(file)
	for _, item := range declared(field) {
		if item.Is(jsondoc.String) {
			read(item.Text)
		} else {
			found = append(found, item)
		}
	}
	return found
}

func servers(p *plugin.Plugin, files vfs.FS, kind, file, key string) []Extra {
	var extras []Extra
	for _, root := range jsonSources(p, files, file, p.Field(key)) {
		for _, server := range cmp.Or(root.Get(key), root).Members() {
			if !server.Is(jsondoc.Object) {
				continue
			}
			command := server.Get("command").Str()
			runs := strings.Join(append([]string{command}, server.Get("args").Strings()...), " ")
			if helper := server.Get("headersHelper").Str(); helper != "" {
				runs += " with headers from: " + helper
			}
			runs = strings.TrimSpace(server.Get("url").Str() + " " + strings.TrimSpace(runs))
			extras = append(extras, Extra{
				Kind: kind, Name: server.Key, Runs: runs, program: command,
				configured: strings.Contains(server.Raw(), "${user_config."),
			})
		}
	}
	for _, item := range declared(p.Field(key)) {
		if item.Is(jsondoc.String) && path.Ext(item.Text) != ".json" { // a packaged server, or its URL
			extras = append(extras, Extra{Kind: kind, Name: path.Base(item.Text), Runs: item.Text})
		}
	}
	return extras
}

func monitors(p *plugin.Plugin, files vfs.FS) []Extra {
	var extras []Extra
	for _, root := range jsonSources(p, files, "monitors/monitors.json", cmp.Or(p.Field("experimental").Get("monitors"), p.Field("monitors"))) {
		for _, monitor := range declared(cmp.Or(root.Get("monitors"), root)) {
			if command := monitor.Get("command").Str(); command != "" {
				extras = append(extras, Extra{Kind: "monitor", Name: monitor.Get("name").Str(), Runs: command})
			}
		}
	}
	return extras
}

package audit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// plainFields are the fields of a manifest that only describe the plugin, or that other items show.
var plainFields = strings.Fields(`$schema name version displayName description homepage repository license author keywords
	category tags defaultEnabled hooks skills commands agents outputStyles themes workflows mcpServers lspServers monitors
	experimental metadata userConfig settings dependencies`)

// addMarketplace adds the plugins that a marketplace in dir lists, if there is one.
func (c *collector) addMarketplace(dir string) {
	market := plugin.Loader{FS: c.files}.LoadMarketplace(filepath.Join(dir, plugin.MarketplaceFile))
	if market == nil {
		return
	}
	c.addFaults(market.File)
	for _, entry := range market.Entries {
		if root := filepath.Join(market.Root, entry.Dir); entry.Dir != "" && c.files.IsDir(root) {
			c.addSeparatePlugin(root, entry)
			continue
		}
		c.scope, c.site = "plugin "+entry.Name, command.Site{}
		c.add(Item{
			Kind: OtherPlugin, Name: entry.Name, Text: jsondoc.Inline(entry.Node.Get("source").Value()), Pos: entry.Node.Pos(),
			Details: otherFields(entry.Node, "name", "source", "description", "version", "author", "homepage", "category", "keywords", "tags"), effect: grants,
		})
	}
}

// addSeparatePlugin adds a plugin that opening the folder does not load.
func (c *collector) addSeparatePlugin(root string, entry *plugin.Entry) {
	if !c.first("plugin", c.files.Real(root)) && entry == nil {
		return
	}
	p := plugin.Loader{FS: c.files}.Load(root, entry)
	c.scope, c.site = "plugin "+p.Name, command.Site{}
	c.addPlugin(p, true)
}

// addFaults notes a file whose content cannot be told.
func (c *collector) addFaults(file *schema.File) {
	if fault := file.Dropped(); fault != nil && !file.Root.Is(jsondoc.Object) {
		c.unreadable(fault.Pos, fault.Message)
	}
}

// addPlugin adds a plugin's parts. One that a project loads has its hooks among the project's, and no policy.
func (c *collector) addPlugin(p *plugin.Plugin, separate bool) {
	c.first("plugin", c.files.Real(p.Root))
	c.site.PluginRoot = p.Root
	for _, file := range p.Files {
		c.addFaults(file)
	}
	if separate {
		c.addPluginHooks(p)
		c.addPolicy(p.Policy())
	}
	for _, root := range c.jsonSources(p, schema.MCPFile, p.Field("mcpServers"), MCPServer) {
		c.addServers(MCPServer, cmp.Or(root.Get("mcpServers"), root))
	}
	for _, root := range c.jsonSources(p, ".lsp.json", p.Field("lspServers"), LanguageServer) {
		c.addServers(LanguageServer, cmp.Or(root.Get("lspServers"), root))
	}
	for _, root := range c.jsonSources(p, "monitors/monitors.json", cmp.Or(p.Field("experimental").Get("monitors"), p.Field("monitors")), Monitor) {
		for _, monitor := range oneOrMore(cmp.Or(root.Get("monitors"), root)) {
			c.addServer(Monitor, monitor.Get("name").Str(), monitor)
		}
	}
	for _, document := range p.Documents() {
		c.addDocument(document)
	}
	for _, inline := range p.Field("commands").Members() {
		c.addShellLines("command "+inline.Key, inline.Get("content").Str(), func(int) schema.Pos { return inline.KeyPos() })
		c.addGrants("command "+inline.Key, inline)
	}
	c.addPrograms(filepath.Join(p.Root, "bin"), "on the PATH")
	c.addPrograms(filepath.Join(p.Root, "workflows"), "workflow")
	for _, path := range oneOrMore(p.Field("workflows")) {
		if filepath.IsLocal(path.Str()) {
			c.addPrograms(filepath.Join(p.Root, path.Text), "workflow")
		}
	}
	for _, root := range []*schema.Node{c.readJSON(filepath.Join(p.Root, schema.SettingsFile)), p.Field("settings")} {
		// Claude Code takes few keys from here. Which ones is not recorded, so all are shown.
		c.addSettings(&schema.File{Root: root}, settings.Project)
	}
	c.addUnknownFields(p)
}

func (c *collector) addPluginHooks(p *plugin.Plugin) {
	enabled := &settings.Enabled{Plugin: p}
	add := func(h *settings.Hook) {
		if h.Plugin, h.Status = enabled, settings.Active; h.Dropped != nil {
			h.Status, h.Reason = settings.Dropped, h.Dropped.Message
		}
		c.addHook(h)
	}
	for _, h := range p.Handlers {
		add(&settings.Hook{Handler: h, Source: settings.Plugin})
	}
	for _, part := range p.Parts(nil) {
		for _, h := range part.File.Handlers {
			if !part.Agent { // Claude Code ignores the hooks of a plugin's agents
				add(&settings.Hook{Handler: h, Source: settings.Skill, Part: &settings.Part{Part: part}})
			}
		}
	}
}

func (c *collector) addPolicy(policy *schema.Policy) {
	if policy == nil {
		return
	}
	if len(policy.Faults) > 0 {
		c.unreadable(policy.Faults[0].Pos, policy.Faults[0].Message)
	}
	c.addSettings(&schema.File{Root: policy.Root}, settings.Project)
	for _, required := range policy.Requires {
		name := strings.TrimSpace("requires " + required.Get("bundle").Str())
		c.add(Item{Kind: OtherPlugin, Name: name, Text: required.Get("source").Str(), Details: otherFields(required, "source", "bundle"), Pos: required.Pos(), effect: grants | restricts})
	}
}

func (c *collector) addUnknownFields(p *plugin.Plugin) {
	if p.Manifest == nil {
		return
	}
	root := p.Manifest.Root
	for _, field := range append(root.Members(), root.Get("experimental").Members()...) {
		if !slices.Contains(plainFields, field.Key) {
			c.add(Item{Kind: Setting, Name: field.Path(), Text: jsondoc.Inline(field.Value()), Pos: field.KeyPos(), effect: grants})
		}
	}
}

// oneOrMore returns the items of a field that takes one value or a list.
func oneOrMore(field *schema.Node) []*schema.Node {
	if field == nil || field.Is(jsondoc.Array) {
		return field.Items()
	}
	return []*schema.Node{field}
}

// readJSON returns a file's value, or nil. It reads past comments, so as to show more rather than less.
func (c *collector) readJSON(path string) *schema.Node {
	text := c.read(path)
	if text == nil {
		return nil
	}
	doc, err := jsondoc.Parse(text)
	if err != nil {
		c.unreadable(textfile.Top(path), "invalid JSON: "+strings.TrimPrefix(err.Error(), path+":"))
		return nil
	}
	return doc.Root
}

// jsonSources returns the JSON of a default file, and of each path or inline value in a field.
func (c *collector) jsonSources(p *plugin.Plugin, file string, field *schema.Node, kind Kind) []*schema.Node {
	found := []*schema.Node{c.readJSON(filepath.Join(p.Root, file))}
	for _, item := range oneOrMore(field) {
		switch {
		case !item.Is(jsondoc.String):
			found = append(found, item)
		case filepath.Ext(item.Text) == ".json" && filepath.IsLocal(item.Text):
			found = append(found, c.readJSON(filepath.Join(p.Root, item.Text)))
		default: // a packaged server, or its URL
			c.add(Item{Kind: kind, Name: filepath.Base(item.Text), Text: item.Text, Pos: item.Pos(), effect: grants})
		}
	}
	return found
}

func (c *collector) addServers(kind Kind, servers *schema.Node) {
	for _, server := range servers.Members() {
		c.addServer(kind, server.Key, server)
	}
}

func (c *collector) addServer(kind Kind, name string, server *schema.Node) {
	if !server.Is(jsondoc.Object) {
		return
	}
	item := Item{Kind: kind, Name: name, Program: server.Get("command").Str(), Pos: server.KeyPos(), effect: grants}
	shown := []string{"name"}
	words := []string{server.Get("url").Str(), item.Program}
	for _, key := range []string{"url", "command"} {
		if server.Get(key).Is(jsondoc.String) {
			shown = append(shown, key)
		}
	}
	args := server.Get("args")
	if len(args.Strings()) == len(args.Items()) && args.Is(jsondoc.Array) {
		words, shown = append(words, args.Strings()...), append(shown, "args")
	}
	item.Text, item.Details = strings.TrimSpace(strings.Join(words, " ")), otherFields(server, shown...)
	if kind == Monitor {
		item.Program = ""
		c.followScripts(&item, handlerOf(server.Get("command"), nil), c.site)
	} else if item.Program != "" {
		c.followScripts(&item, handlerOf(server.Get("command"), args), c.site)
	}
	c.add(item)
}

// addPrograms adds the files at or below a path by name.
func (c *collector) addPrograms(path, name string) {
	c.walkFiles(path, func(file string) {
		item := Item{Kind: Program, Name: name, Text: c.relative(file), Pos: textfile.Top(file), effect: grants}
		c.addScript(&item, file)
		item.Scripts = nil // its text names it
		c.add(item)
	})
}

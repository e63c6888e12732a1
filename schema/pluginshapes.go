package schema

import "maps"

var (
	pluginName = matching(`^[^\s@:/\\\x00-\x1f]+$`, "a name without spaces, @, : or slashes")
	localPath  = matching(`^\./`, "a path that starts with ./")
	jsonPath   = matching(`^\./.*\.json$`, "a path like ./x.json")
	person     = openObject(fields{"name": text, "email": text, "url": text}, "name")

	serversPath = matching(`^\./.*\.json$|\.(mcpb|dxt)$`, "a path like ./x.json")
	monitors    = either(localPath, listOf(nil))

	optionShape = closedObject(fields{
		"type":        oneOf("string", "number", "boolean", "directory", "file").about("The value's type."),
		"title":       text.about("The label in the question."),
		"description": text.about("What the option does."),
		"sensitive":   boolean.about("Keep the value out of settings files."),
		"required":    boolean.about("The plugin needs a value."),
		"default":     anything.about("The value that is offered. Claude Code does not pass it to hooks by itself."),
		"multiple":    boolean.about("The value is a list."),
		"options":     texts.about("The values to choose from."),
		"min":         number.about("The smallest number allowed."),
		"max":         number.about("The largest number allowed."),
	}, "type", "title", "description")
)

func oneOrMore(item *shape) *shape {
	return either(item, listOf(item)).with(func(s *shape) { s.noun = item.expects() + ", or a list of those" })
}

// descriptiveFields of a manifest are ignored where they are wrong. Any other fault drops the plugin.
var descriptiveFields = []string{"$schema", "displayName", "description", "homepage", "repository", "license", "author", "keywords", "metadata"}

var manifestShape = openObject(fields{
	"$schema":        text.about("The address of this schema, for editors."),
	"name":           pluginName.about("The plugin's name, usually in kebab-case."),
	"version":        text.about("The plugin's version."),
	"displayName":    text.about("The name that people see."),
	"description":    text.about("What the plugin does."),
	"homepage":       text.about("The address of its documentation."),
	"repository":     text.about("The address of its source."),
	"license":        text.about("Its licence, as an SPDX identifier."),
	"author":         person.about("Who wrote it."),
	"keywords":       texts.about("Keywords for searches."),
	"metadata":       anyObject.about("Anything else, which Claude Code ignores."),
	"experimental":   openObject(fields{"themes": oneOrMore(localPath), "monitors": monitors}).about("Parts whose format may change."),
	"monitors":       monitors.about("Programs that run in the background."),
	"defaultEnabled": boolean.about("Whether it is on without an entry in enabledPlugins. For --plugin-dir and skills folders only."),
	"dependencies":   listOf(either(openObject(fields{"name": text, "version": text}, "name"), text)).about("Plugins that must be installed and enabled."),
	"hooks":          oneOrMore(either(anyObject, jsonPath)).about("Hooks besides hooks/hooks.json: a file, a map of events, or a list of both."),
	"skills":         oneOrMore(matching(`^\.(/|$)`, localPath.noun)).about("Additional folders of skills."),
	"commands":       either(anyObject, oneOrMore(localPath)).about("Files or folders of commands."),
	"agents":         oneOrMore(matching(`^\./.*\.md$`, "a path like ./x.md")).about("Files of agents; not a folder."),
	"outputStyles":   oneOrMore(localPath).about("Files or folders of output styles."),
	"workflows":      oneOrMore(localPath).about("Files or folders of workflows."),
	"mcpServers":     oneOrMore(either(mapOf(anyObject), serversPath)).about("MCP servers: a file, or a map by name."),
	"lspServers":     oneOrMore(either(mapOf(openObject(fields{"command": text}, "command")), jsonPath)).about("Language servers: a file, or a map by name."),
	"channels":       listOf(openObject(fields{"server": text}, "server")).about("MCP servers that deliver messages."),
	"settings":       anyObject.about("Settings that apply while the plugin is on."),
	"userConfig": mapOf(optionShape).with(func(s *shape) {
		s.Names = matching(`^[A-Za-z_][A-Za-z0-9_]*$`, "made of letters, digits and _")
	}).about("Options. Hooks get each as CLAUDE_PLUGIN_OPTION_KEY."),
}, "name")

func gitSource(properties fields, required ...string) *shape {
	properties["ref"] = text.about("A branch or a tag.")
	properties["sha"] = matching(`^[0-9a-f]{40}$`, "a full commit id of 40 digits").about("A commit, which takes precedence over ref.")
	return openObject(properties, required...)
}

// entrySource is where a marketplace entry's plugin is.
var entrySource = either(tagged("source", "The kind of source.", nil, map[string]*shape{
	"github":     gitSource(fields{"repo": text.about("owner/repo")}, "repo"),
	"url":        gitSource(fields{"url": text.about("A git URL.")}, "url"),
	"git-subdir": gitSource(fields{"url": text.about("A git URL."), "path": text.about("The plugin's folder in it.")}, "url", "path"),
	"npm":        openObject(fields{"package": text, "version": text, "registry": text}, "package"),
	"archive":    openObject(fields{"url": text, "sha256": text}, "url"),
	"command":    openObject(fields{"command": text, "timeout": number, "mode": oneOf("copy", "link")}, "command"),
}), matching(`^\.(/|$)|^[^/\\]+$`, localPath.noun))

var (
	entryShape = manifestShape.with(func(s *shape) {
		s.Required, s.Properties = []string{"name", "source"}, maps.Clone(s.Properties)
		maps.Copy(s.Properties, fields{
			"source":    entrySource.about("Where the plugin is: ./path from the marketplace's root, or another repository."),
			"category":  text.about("A heading to list it under."),
			"tags":      texts.about("Keywords for searches."),
			"strict":    boolean.about("With false, this entry replaces the manifest, and the plugin must not have one."),
			"relevance": anyObject.about("When Claude Code suggests the plugin."),
			"hooks":     either(anyObject, text).about("A map of events, which replaces the plugin's own hooks for them."),
		})
	})
	bareEntry = openObject(fields{"name": anything, "source": anything}, entryShape.Required...)

	// catalogShape leaves the entries out, since a faulty one drops only itself.
	catalogShape = openObject(fields{
		"$schema":     text.about("The address of this schema, for editors."),
		"name":        someText.about("The marketplace's name, as in PLUGIN@NAME."),
		"owner":       person.about("Who maintains the marketplace."),
		"description": text.about("What it offers."),
		"version":     text.about("Its version."),
		"plugins":     listOf(nil).about("The plugins."),
		"renames":     anyObject.about("Plugins' former names, each with its new name or null."),
		"metadata": openObject(fields{
			"pluginRoot": text.about("The folder that contains the sources given as bare names."), "description": text, "version": text,
		}).about("Additional information."),
		"allowCrossMarketplaceDependenciesOn": texts.about("Marketplaces whose plugins these may depend on."),
	}, "name", "owner", "plugins")
)

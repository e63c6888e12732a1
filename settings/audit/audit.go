// Package audit lists everything that a folder or a plugin would run or permit in
// Claude Code, and says how two such lists differ. It executes nothing, not even git.
//
// The entry points are [Folder] and [Plugin], which return items, and [Compare].
package audit

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A Kind is what an item is.
type Kind string

// The kinds of item.
const (
	Unreadable     Kind = "unreadable file" // so the list may lack something
	HiddenText     Kind = "hidden text"     // invisible or direction-changing characters
	Hook           Kind = "hook"
	MCPServer      Kind = "MCP server"
	LanguageServer Kind = "language server"
	Monitor        Kind = "monitor"
	Helper         Kind = "helper command" // a status line, or a command that a setting names
	ShellLine      Kind = "shell line"     // in a skill or a command
	Program        Kind = "program"        // in a plugin's bin or workflows
	OtherPlugin    Kind = "plugin"         // that is enabled or required, and whose files are elsewhere
	Variable       Kind = "variable"
	Mode           Kind = "mode"
	AllowRule      Kind = "allow rule"
	AllowedTools   Kind = "allowed-tools" // of a skill or a command
	WorkingFolder  Kind = "working folder"
	AskRule        Kind = "ask rule"
	DenyRule       Kind = "deny rule"
	Setting        Kind = "setting" // any other key, known or not
)

// Kinds returns every kind, from what needs most attention.
func Kinds() []Kind {
	return []Kind{
		Unreadable, HiddenText, Hook, MCPServer, LanguageServer, Monitor, Helper, ShellLine, Program, OtherPlugin,
		Variable, Mode, AllowRule, AllowedTools, WorkingFolder, AskRule, DenyRule, Setting,
	}
}

// An Item is one thing that would run, or that changes what may.
type Item struct {
	Kind    Kind
	Name    string   // what it is called or when it applies, if Text does not say
	Text    string   // the command, address, rule or value, whole
	Details []string // its other fields, known or not, each as "key: value"
	Pos     schema.Pos
	Scripts []string // the files below the root that it runs
	// Scope is the folder in which Claude Code must start for it to apply, or the
	// plugin that must be installed. It is empty for the root.
	Scope string
	// Off says why Claude Code would not apply it as things stand.
	Off string

	Hook    *settings.Hook // for the kind Hook
	Program string         // the program that a server starts

	effect  effect
	inList  bool              // it is one item of a setting that is a list
	digests map[string]string // of Scripts and the files that they load, by their paths from the root
}

// An effect says in which direction an item moves protection.
type effect int

const (
	neutral   effect = 0
	grants    effect = 1 << iota // it runs or permits something
	restricts                    // it refuses something
)

// A collector gathers the items below one root.
type collector struct {
	files    schema.FS
	root     string
	resolver *command.Resolver
	scope    string
	site     command.Site

	items   []Item
	seen    map[string]bool              // items, plugins and scanned files
	digests map[string]map[string]string // by script
	names   map[string]map[string]bool   // by folder, see namesIn
}

func newCollector(files schema.FS, root string) *collector {
	return &collector{
		files: files, root: root, resolver: command.NewResolver(files),
		seen: map[string]bool{}, digests: map[string]map[string]string{}, names: map[string]map[string]bool{},
	}
}

// first reports whether something is met for the first time. A parent's skills
// and local settings also load in each project below it.
func (c *collector) first(what ...any) bool {
	key := fmt.Sprintln(what...)
	defer func() { c.seen[key] = true }()
	return !c.seen[key]
}

func (c *collector) add(item Item) {
	if !c.first(item.Kind, item.Pos.Path(), item.Pos.Offset, item.Name, item.Text) {
		return
	}
	item.Scope = c.scope
	c.items = append(c.items, item)
	if item.Kind != HiddenText {
		c.scanText(item.Pos, strings.Join(append([]string{item.Name, item.Text}, item.Details...), " "))
	}
}

func (c *collector) unreadable(pos schema.Pos, why string) {
	c.add(Item{Kind: Unreadable, Text: why, Pos: pos, effect: grants})
}

// read returns a file's text, or nil. It notes one that exists and cannot be read.
func (c *collector) read(path string) *schema.Text {
	text, err := c.files.ReadText(path)
	if err != nil && !textfile.Absent(err) {
		c.unreadable(textfile.Top(path), textfile.Cause(err).Error())
	}
	return text
}

func (c *collector) relative(path string) string {
	if rel, err := filepath.Rel(c.root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// Plugin returns the items of one plugin, which was loaded from files.
func Plugin(files schema.FS, p *plugin.Plugin) []Item {
	c := newCollector(files, p.Root)
	c.addPlugin(p, true)
	return c.items
}

// Folder returns the items of every project and plugin at or below root. It reads
// nothing of the user's own, and assumes that the user trusts the folder.
func Folder(files schema.FS, root string) ([]Item, error) {
	c := newCollector(files, root)
	projects, plugins, err := c.search()
	if err != nil {
		return nil, err
	}
	for _, dir := range projects {
		if c.scope = c.relative(dir); dir == root {
			c.scope = ""
		}
		if err := c.addProject(dir); err != nil {
			return nil, err
		}
	}
	for _, dir := range plugins {
		c.addMarketplace(dir)
	}
	for _, dir := range plugins {
		if c.files.Exists(dir, plugin.ManifestFile) || !c.files.Exists(dir, plugin.MarketplaceFile) || c.files.Exists(dir, plugin.HooksFile) {
			c.addSeparatePlugin(dir, nil)
		}
	}
	return c.items, nil
}

var instructionFiles = []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"}

// search finds the folders that are projects and those that are plugins or marketplaces, outermost first.
func (c *collector) search() (projects, plugins []string, err error) {
	projects = []string{c.root}
	err = c.files.WalkDir(c.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			if path == c.root {
				return err
			}
			c.unreadable(textfile.Top(path), textfile.Cause(err).Error())
			return nil
		}
		switch dir, name := filepath.Dir(path), entry.Name(); {
		case path == c.root:
			return nil
		case slices.Contains(instructionFiles, name):
			c.scanFile(path)
			return nil
		case name == schema.ClaudeDir, name == schema.MCPFile && !c.isPlugin(dir):
			projects = append(projects, dir)
		case name == filepath.Dir(plugin.ManifestFile), name == schema.PolicyFile, name == filepath.Dir(plugin.HooksFile) && c.isPlugin(dir):
			plugins = append(plugins, dir)
			return nil
		case name != ".git" && name != "node_modules":
			return nil
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(projects)
	slices.Sort(plugins)
	return slices.Compact(projects), slices.Compact(plugins), err
}

// isPlugin reports whether a folder has a manifest, or hooks that expect to be a plugin's.
func (c *collector) isPlugin(dir string) bool {
	hooks, err := c.files.ReadFile(filepath.Join(dir, plugin.HooksFile))
	return c.files.Exists(dir, plugin.ManifestFile) || err == nil && strings.Contains(string(hooks), command.PluginRoot)
}

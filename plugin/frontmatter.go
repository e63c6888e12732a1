package plugin

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// A Part is a skill, a command or an agent whose frontmatter declares hooks.
// They run only while it is in use.
type Part struct {
	Name  string
	Agent bool // else it is a skill or a command, which Claude Code treats alike
	File  *schema.File
}

// A Document is the Markdown file of a skill, a command or an agent.
type Document struct {
	Kind string // "skill", "command" or "agent"
	Name string // as its path gives it
	Path string
}

// The kinds of document.
const (
	skillKind   = "skill"
	commandKind = "command"
	agentKind   = "agent"
)

// Documents returns those in the skills, commands and agents folders of dir,
// which is a .claude folder, the config folder or a plugin's root.
func (l Loader) Documents(dir string) []Document {
	f := documentFinder{files: l.FS, seen: map[string]bool{}}
	f.usualPlaces(dir)
	return f.found
}

// Documents returns the plugin's, including those that its manifest names.
func (p *Plugin) Documents() []Document {
	f := documentFinder{files: p.files, seen: map[string]bool{}}
	f.usualPlaces(p.Root)
	f.add(Document{skillKind, p.Name, filepath.Join(p.Root, schema.SkillFile)})
	for _, dir := range p.paths("skills") {
		f.add(Document{skillKind, filepath.Base(dir), filepath.Join(dir, schema.SkillFile)})
		f.skills(dir)
	}
	for _, path := range p.paths("commands") {
		f.markdown(path, commandKind)
	}
	for _, path := range p.paths("agents") {
		f.markdown(path, agentKind)
	}
	return f.found
}

// Parts returns those of [Loader.Documents] that have hooks.
func (l Loader) Parts(dir string) []*Part { return partsOf(l.FS, l.Documents(dir)) }

// Parts returns those of [Plugin.Documents] that have hooks. With a nil read,
// the text comes from where the plugin was loaded.
func (p *Plugin) Parts(read schema.Reader) []*Part {
	reading := *p
	reading.files = p.files.WithReader(read)
	return partsOf(reading.files, reading.Documents())
}

func partsOf(files schema.FS, documents []Document) (parts []*Part) {
	for _, d := range documents {
		if file := schema.FrontmatterFormat.ReadFS(files, d.Path); file != nil && len(file.Handlers)+len(file.Faults) > 0 {
			parts = append(parts, &Part{Name: cmp.Or(file.Root.Get("name").Str(), d.Name), Agent: d.Kind == agentKind, File: file})
		}
	}
	return parts
}

// paths returns the places inside the plugin that a field of the manifest names.
func (p *Plugin) paths(key string) []string {
	field := p.Field(key)
	names := field.Strings()
	if field.Is(jsondoc.String) {
		names = []string{field.Text}
	}
	for _, member := range field.Members() { // commands may be a map of names
		names = append(names, member.Get("source").Str())
	}
	var paths []string
	for _, name := range names {
		if filepath.IsLocal(name) {
			paths = append(paths, filepath.Join(p.Root, name))
		}
	}
	return paths
}

type documentFinder struct {
	files schema.FS
	found []Document
	seen  map[string]bool // files by their paths, and folders by their real ones
}

func (f *documentFinder) usualPlaces(dir string) {
	f.skills(filepath.Join(dir, schema.SkillsDir))
	f.markdown(filepath.Join(dir, schema.CommandsDir), commandKind)
	f.markdown(filepath.Join(dir, schema.AgentsDir), agentKind)
}

func (f *documentFinder) skills(dir string) {
	entries, _ := f.files.ReadDir(dir) // an absent folder has none
	for _, entry := range entries {
		// A folder with a manifest is a plugin, and is read as one.
		if skill := filepath.Join(dir, entry.Name()); !f.files.Exists(skill, ManifestFile) {
			f.add(Document{skillKind, entry.Name(), filepath.Join(skill, schema.SkillFile)})
		}
	}
}

// markdown adds a Markdown file, or those at any depth in a folder, through any links.
func (f *documentFinder) markdown(path, kind string) {
	if name, ok := strings.CutSuffix(filepath.Base(path), ".md"); ok {
		f.add(Document{kind, name, path})
	}
	entries, _ := f.files.ReadDir(path) // what cannot be listed has no documents
	if len(entries) == 0 || f.seen[kind+f.files.Real(path)] {
		return
	}
	f.seen[kind+f.files.Real(path)] = true
	for _, entry := range entries {
		if !entry.Type().IsRegular() || filepath.Ext(entry.Name()) == ".md" {
			f.markdown(filepath.Join(path, entry.Name()), kind)
		}
	}
}

func (f *documentFinder) add(d Document) {
	if !f.seen[d.Path] && f.files.Exists(d.Path) {
		f.seen[d.Path], f.found = true, append(f.found, d)
	}
}

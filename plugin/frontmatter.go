package plugin

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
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

// Parts returns the parts with hooks in the skills, commands and agents folders
// of dir, which is a .claude folder, the config folder or a plugin's root.
func (l Loader) Parts(dir string) []*Part {
	f := partFinder{files: l.FS}
	f.skills(filepath.Join(dir, schema.SkillsDir))
	f.markdown(filepath.Join(dir, schema.CommandsDir), false)
	f.markdown(filepath.Join(dir, schema.AgentsDir), true)
	return f.parts
}

// Parts returns the plugin's parts with hooks, including those that its manifest
// names. With a nil read, the text comes from where the plugin was loaded.
func (p *Plugin) Parts(read schema.Reader) []*Part {
	files := p.files.WithReader(read)
	f := partFinder{files: files, parts: Loader{files}.Parts(p.Root)}
	f.add(filepath.Join(p.Root, schema.SkillFile), p.Name, false)
	for _, dir := range p.paths("skills") {
		f.add(filepath.Join(dir, schema.SkillFile), filepath.Base(dir), false)
		f.skills(dir)
	}
	for _, path := range p.paths("commands") {
		f.markdown(path, false)
	}
	for _, path := range p.paths("agents") {
		f.markdown(path, true)
	}
	return f.parts
}

// paths returns the places inside the plugin that a field of the manifest names.
func (p *Plugin) paths(key string) []string {
	field := p.Field(key)
	names := field.Strings()
	if field.Is(jsondoc.String) {
		names = []string{field.Text}
	}
	var paths []string
	for _, name := range names {
		if filepath.IsLocal(name) {
			paths = append(paths, filepath.Join(p.Root, name))
		}
	}
	return paths
}

type partFinder struct {
	files schema.FS
	parts []*Part
}

func (f *partFinder) skills(dir string) {
	entries, _ := f.files.ReadDir(dir) // an absent folder has none
	for _, entry := range entries {
		// A folder with a manifest is a plugin, and is read as one.
		if skill := filepath.Join(dir, entry.Name()); !f.files.Exists(skill, ManifestFile) {
			f.add(filepath.Join(skill, schema.SkillFile), entry.Name(), false)
		}
	}
}

// markdown adds a Markdown file, or those at any depth in a folder.
func (f *partFinder) markdown(path string, agent bool) {
	// The folder itself may be a link. What cannot be listed has no parts.
	resolved := f.files.Real(path)
	_ = f.files.WalkDir(resolved, func(file string, _ fs.DirEntry, _ error) error {
		file = filepath.Join(path, strings.TrimPrefix(file, resolved))
		if name, ok := strings.CutSuffix(filepath.Base(file), ".md"); ok {
			f.add(file, name, agent)
		}
		return nil
	})
}

func (f *partFinder) add(path, name string, agent bool) {
	if slices.ContainsFunc(f.parts, func(p *Part) bool { return p.File.Path == path }) {
		return
	}
	if file := schema.FrontmatterFormat.ReadFS(f.files, path); file != nil && len(file.Handlers)+len(file.Faults) > 0 {
		f.parts = append(f.parts, &Part{Name: cmp.Or(file.Root.Get("name").Str(), name), Agent: agent, File: file})
	}
}

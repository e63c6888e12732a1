package lint

import (
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/file"
)

// addNamed adds files that are named one by one. One that Claude Code reads is
// checked in its project or plugin, and one that merely has such a format on its
// own. Any other, such as a script, stands for its whole project or plugin: addNamed returns those marks.
func (d *driver) addNamed(files []string) (marks []string, err error) {
	named := map[string]bool{}
	for _, path := range files {
		named[path] = true
	}
	narrowed := map[string]*check.Pass{} // by mark
	for _, path := range files {
		dir, placed := filepath.Dir(path), false
		for _, mark := range d.marksReading(path) {
			if narrowed[mark] == nil {
				if narrowed[mark], err = d.addNarrowed(mark, named); err != nil {
					return nil, err
				}
			}
			placed = placed || narrowed[mark].HasFile(path) || file.IsStray(narrowed[mark], path)
		}
		switch {
		case slices.Contains(projectFiles, filepath.Base(path)) && !isMark(dir):
			marks = append(marks, filepath.Join(dir, schema.ClaudeDir))
		case !placed && !d.addLoose(path):
			marks = append(marks, d.marksAround(dir)...)
		}
	}
	return marks, nil
}

// marksReading returns the marks of the project and the plugin that may read the file at path.
func (d *driver) marksReading(path string) []string {
	root := filepath.Dir(filepath.Dir(path))
	switch ext := filepath.Ext(path); {
	case ext != ".json" && ext != ".md" && !file.IsStrayName(path):
		return nil
	case path == filepath.Join(root, plugin.HooksFile) && !isMark(root) && d.isPlugin(root):
		return []string{filepath.Join(root, check.PluginDir)}
	}
	return d.marksAround(filepath.Dir(path))
}

// addNarrowed adds a project or a plugin, of which only the named files are checked.
func (d *driver) addNarrowed(mark string, named map[string]bool) (p *check.Pass, err error) {
	dir := filepath.Dir(mark)
	switch local := filepath.Join(dir, check.LocalSettings); {
	case filepath.Base(mark) == check.PluginDir:
		p = d.addPlugin(dir, nil)
		delete(d.plugins, d.files.Real(dir)) // a search must still add all of it
	case named[local]:
		p, err = d.addProject(dir)
	default:
		p, err = d.addProject(dir, local)
	}
	if err != nil {
		return nil, err
	}
	p.Narrowed = true
	p.KeepFiles(func(path string) bool { return named[path] })
	p.OutOfScope = func(files []string) []string {
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return named[file] })
	}
	return p, nil
}

// addLoose adds a file that no project or plugin reads, such as a template, if
// it is of a format that holds hooks. Its scripts cannot be found.
func (d *driver) addLoose(path string) bool {
	format, ok := recognize(d.files, path)
	if !ok {
		return false
	}
	if format == schema.MarketplaceFormat {
		d.addMarketplace(path, false)
		return true
	}
	f := format.ReadFS(d.files, path)
	if f == nil {
		return false
	}
	p, source := d.newPass(filepath.Dir(path)), looseSource(f)
	if format == schema.FrontmatterFormat {
		p.AddPart(&settings.Part{Part: &plugin.Part{File: f, Agent: source == settings.Agent}})
		return true
	}
	// It may be meant for any layer, so it has no scope, and is not known to be shared.
	p.AddFile(f, "", source == settings.Plugin)
	for _, h := range f.Handlers {
		p.AddHook(&settings.Hook{Handler: h, Source: source})
	}
	return true
}

func looseSource(f *schema.File) settings.Source {
	switch f.Format {
	case schema.SettingsFormat:
		return settings.Flag
	case schema.ManagedFormat:
		return settings.Managed
	case schema.FrontmatterFormat:
		if filepath.Base(filepath.Dir(f.Path)) == schema.AgentsDir {
			return settings.Agent
		}
		return settings.Skill
	}
	return settings.Plugin
}

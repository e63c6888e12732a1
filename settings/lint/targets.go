package lint

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// addTargets adds the files and folders that the request names.
func (d *driver) addTargets() error {
	var marks, files []string
	for _, target := range d.req.Targets {
		info, err := os.Stat(target)
		if err != nil {
			return &fs.PathError{Op: "check", Path: target, Err: textfile.Cause(err)}
		}
		if !info.IsDir() {
			files = append(files, target)
			continue
		}
		found, err := d.marksOf(target)
		if err != nil {
			return err
		}
		marks = append(marks, found...)
	}
	if err := d.addFound(marks); err != nil {
		return err
	}
	return d.addNamed(files)
}

// projectFiles make a project of a folder that is named, even without a .claude.
var projectFiles = []string{"CLAUDE.md", "AGENTS.md"}

// marksOf returns the marks that a folder stands for: those below it, or else
// those of the project or plugin that it is a part of.
func (d *driver) marksOf(dir string) ([]string, error) {
	marks, err := d.git.discover(dir)
	if isMark(dir) {
		marks = append(marks, dir)
	}
	if d.isPlugin(dir) {
		marks = append(marks, filepath.Join(dir, pluginMark))
	}
	if slices.ContainsFunc(projectFiles, func(name string) bool { return exists(filepath.Join(dir, name)) }) {
		marks = append(marks, filepath.Join(dir, projectMark))
	}
	if len(marks) == 0 {
		marks = d.marksAround(dir)
	}
	return marks, err
}

// marksAround returns the marks of the nearest folder at or above dir that has
// any. It does not leave a repository, nor enter the home folder from outside .claude.
func (d *driver) marksAround(dir string) []string {
	for at, root := dir, d.git.root(dir); ; at = filepath.Dir(at) {
		marks := slices.DeleteFunc([]string{filepath.Join(at, projectMark), filepath.Join(at, pluginMark)}, func(mark string) bool {
			return !isFolder(mark) || at == d.req.Paths.Home && !within(mark, dir)
		})
		if len(marks) > 0 || at == root || at == d.req.Paths.Home || at == filepath.Dir(at) {
			return marks
		}
	}
}

// addFound adds the projects and plugins that a search has found, less the
// files that are not the repository's.
func (d *driver) addFound(marks []string) error {
	slices.Sort(marks) // a marketplace comes before its plugins, which are loaded through their entries
	marks = slices.Compact(marks)
	var locals []string
	for _, mark := range marks {
		if local := filepath.Join(filepath.Dir(mark), localSettings); filepath.Base(mark) == projectMark && exists(local) {
			locals = append(locals, local)
		}
	}
	hidden := d.foreign(locals)
	for _, mark := range marks {
		if filepath.Base(mark) == pluginMark {
			d.addMarketplace(filepath.Join(filepath.Dir(mark), plugin.MarketplaceFile), true)
		}
	}
	for _, mark := range marks {
		switch dir := filepath.Dir(mark); {
		case filepath.Base(mark) == projectMark:
			if _, err := d.addProject(dir, hidden...); err != nil {
				return err
			}
		case !d.plugins[realPath(dir)] && d.isPlugin(dir):
			d.addPlugin(dir, nil)
		}
	}

	var paths []string
	for _, p := range d.passes {
		p.foreign = d.foreign
		for _, f := range p.files {
			paths = append(paths, f.Path)
		}
	}
	foreign := map[string]bool{}
	for _, path := range d.foreign(paths) {
		foreign[path] = true
	}
	for _, p := range d.passes {
		p.keepFiles(func(path string) bool { return !foreign[path] })
	}
	return nil
}

// foreign returns those of the files that a search passes over.
func (d *driver) foreign(files []string) []string {
	files = slices.Clone(files)
	if !d.req.TrackedOnly {
		ignored := d.git.ignored(files)
		return slices.DeleteFunc(files, func(file string) bool { return !ignored[file] })
	}
	states := d.git.states(files)
	return slices.DeleteFunc(files, func(file string) bool {
		// Git tracks nothing beyond a link, which may itself be tracked.
		return states[file].Tracked() || d.git.root(filepath.Dir(file)) == "" || d.git.states([]string{realPath(file)})[realPath(file)].Tracked()
	})
}

// addNamed adds files by their names. One that the client reads is checked in
// its project or plugin, and any other that is not JSON stands for all of that.
func (d *driver) addNamed(files []string) error {
	var wholes []string
	for _, path := range files {
		if d.loaded[path] {
			continue
		}
		if dir := filepath.Dir(path); slices.Contains(projectFiles, filepath.Base(path)) && !isMark(dir) {
			wholes = append(wholes, filepath.Join(dir, projectMark))
			continue
		}
		placed, err := d.addInPlace(path, files)
		if err != nil {
			return err
		}
		if !placed && !d.addLoose(path) {
			wholes = append(wholes, d.marksAround(filepath.Dir(path))...)
		}
	}
	named := d.passes
	d.passes = nil
	err := d.addFound(wholes)
	d.passes = append(d.passes, named...)
	return err
}

// addInPlace adds the project or plugin that reads the file at path, narrowed to
// the files that are named, and reports whether there is one.
func (d *driver) addInPlace(path string, named []string) (bool, error) {
	if ext := filepath.Ext(path); ext != ".json" && ext != ".md" && !isStrayName(path) {
		return false, nil
	}
	marks := d.marksAround(filepath.Dir(path))
	if root := filepath.Dir(filepath.Dir(path)); path == filepath.Join(root, plugin.HooksFile) && !isMark(root) && d.isPlugin(root) {
		marks = []string{filepath.Join(root, pluginMark)}
	}
	for _, mark := range marks {
		dir := filepath.Dir(mark)
		if path == filepath.Join(dir, plugin.MarketplaceFile) {
			d.addMarketplace(path, false)
			return true, nil
		}
		p, err := d.addMarked(mark, named)
		if err != nil {
			return false, err
		}
		p.foreign = func(files []string) []string {
			return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(named, file) })
		}
		p.keepFiles(func(path string) bool { return slices.Contains(named, path) })
		if p.has(path) || slices.Contains(p.strayPaths(), path) {
			return true, nil
		}
		d.passes = d.passes[:len(d.passes)-1]
		for _, f := range p.files {
			delete(d.loaded, f.Path)
		}
	}
	return false, nil
}

func (d *driver) addMarked(mark string, named []string) (*pass, error) {
	dir := filepath.Dir(mark)
	if filepath.Base(mark) == pluginMark {
		defer delete(d.plugins, realPath(dir)) // it is narrowed, so a search must still add it whole
		return d.addPlugin(dir, nil), nil
	}
	if local := filepath.Join(dir, localSettings); !slices.Contains(named, local) {
		return d.addProject(dir, local)
	}
	return d.addProject(dir)
}

// addLoose adds a file that no project or plugin reads, such as a template, if
// it is of a format that holds hooks. Its scripts cannot be found.
func (d *driver) addLoose(path string) bool {
	format, ok := recognise(d.draft.read, path)
	if !ok {
		return false
	}
	if format == schema.MarketplaceFormat {
		d.addMarketplace(path, false)
		return true
	}
	f := format.Read(d.draft.read, path)
	if f == nil {
		return false
	}
	p, source := d.newPass(filepath.Dir(path)), looseSource(f)
	if format == schema.FrontmatterFormat {
		p.addPart(&settings.Part{Part: &plugin.Part{File: f, Agent: source == settings.Agent}})
		return true
	}
	// It may be meant for any layer, so it has no scope, and is not known to be shared.
	p.addFile(f, "", source == settings.Plugin)
	for _, h := range f.Handlers {
		p.addHook(&settings.Hook{Handler: h, Source: source})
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
		if filepath.Base(filepath.Dir(f.Path)) == "agents" {
			return settings.Agent
		}
		return settings.Skill
	}
	return settings.Plugin
}

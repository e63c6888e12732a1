package lint

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// addTargets adds the files and folders that the request names.
func (d *driver) addTargets() error {
	var marks, files []string
	for _, target := range d.req.Targets {
		info, err := d.files.Stat(target)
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
	around, err := d.addNamed(files)
	if err != nil {
		return err
	}
	return d.addFound(append(marks, around...))
}

// projectFiles make a project of a folder that is named, even without a .claude.
var projectFiles = []string{"CLAUDE.md", "AGENTS.md"}

// marksOf returns the marks that a folder stands for: those below it, or else
// those of the project or plugin that it is a part of.
func (d *driver) marksOf(dir string) ([]string, error) {
	marks, err := d.discover(dir)
	if isMark(dir) {
		marks = append(marks, dir)
	}
	if d.isPlugin(dir) {
		marks = append(marks, filepath.Join(dir, check.PluginDir))
	}
	if slices.ContainsFunc(projectFiles, func(name string) bool { return d.files.Occupied(dir, name) }) {
		marks = append(marks, filepath.Join(dir, schema.ClaudeDir))
	}
	if len(marks) == 0 {
		marks = d.marksAround(dir)
	}
	return marks, err
}

// marksAround returns the marks of the nearest folder at or above dir that has
// any. It does not leave a repository, nor enter the home folder from outside .claude.
func (d *driver) marksAround(dir string) []string {
	for at, root := dir, d.git.Root(dir); ; at = filepath.Dir(at) {
		marks := slices.DeleteFunc([]string{filepath.Join(at, schema.ClaudeDir), filepath.Join(at, check.PluginDir)}, func(mark string) bool {
			return !d.files.IsDir(mark) || at == d.req.Paths.Home && !fspath.Within(mark, dir)
		})
		if len(marks) > 0 || at == root || at == d.req.Paths.Home || at == filepath.Dir(at) {
			return marks
		}
	}
}

// addFound adds the projects and plugins that a search has found, without the
// files that are not the repository's.
func (d *driver) addFound(marks []string) error {
	slices.Sort(marks) // a marketplace comes before its plugins, which are loaded through their entries
	marks = slices.Compact(marks)
	var locals []string
	for _, mark := range marks {
		if local := filepath.Join(filepath.Dir(mark), check.LocalSettings); filepath.Base(mark) == schema.ClaudeDir && d.files.Occupied(local) {
			locals = append(locals, local)
		}
	}
	hidden, first := d.outOfScope(locals), len(d.passes)
	for _, mark := range marks {
		if filepath.Base(mark) == check.PluginDir {
			d.addMarketplace(filepath.Join(filepath.Dir(mark), plugin.MarketplaceFile), true)
		}
	}
	for _, mark := range marks {
		switch dir := filepath.Dir(mark); {
		case filepath.Base(mark) == schema.ClaudeDir:
			if _, err := d.addProject(dir, hidden...); err != nil {
				return err
			}
		case !d.plugins[d.files.Real(dir)] && d.isPlugin(dir):
			d.addPlugin(dir, nil)
		}
	}
	d.dropOutOfScope(d.passes[first:])
	return nil
}

// dropOutOfScope takes the files that a search skips out of its passes.
func (d *driver) dropOutOfScope(passes []*check.Pass) {
	var paths []string
	for _, p := range passes {
		p.OutOfScope = d.outOfScope
		for _, f := range p.Files {
			paths = append(paths, f.Path)
		}
	}
	foreign := map[string]bool{}
	for _, path := range d.outOfScope(paths) {
		foreign[path] = true
	}
	for _, p := range passes {
		p.KeepFiles(func(path string) bool { return !foreign[path] })
	}
}

// outOfScope returns those of the files that a search skips.
func (d *driver) outOfScope(files []string) []string {
	files = slices.Clone(files)
	if !d.req.TrackedOnly {
		ignored := d.git.Ignored(files)
		return slices.DeleteFunc(files, func(file string) bool { return !ignored[file] })
	}
	states := d.git.States(files)
	return slices.DeleteFunc(files, func(file string) bool {
		// Git tracks nothing beyond a link, which may itself be tracked.
		return states[file].Tracked() || d.git.Root(filepath.Dir(file)) == "" || d.git.States([]string{d.files.Real(file)})[d.files.Real(file)].Tracked()
	})
}

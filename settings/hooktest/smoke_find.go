package hooktest

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// FindSmoke returns a smoke test for each hook of the projects and bundles at
// targets, grouped by the file that holds the hook. Without targets, these
// are the project or bundle around paths.Start, and the user's own hooks.
func (r *Runner) FindSmoke(paths settings.Paths, targets []string) (files []*File, err error) {
	sc, err := newScratch(r.Environ)
	if err != nil {
		return nil, fmt.Errorf("making a scratch project: %w", err)
	}
	defer func() { err = errors.Join(err, sc.close()) }()

	fileAt := func(path string) *File {
		if i := slices.IndexFunc(files, func(f *File) bool { return f.Path == path }); i >= 0 {
			return files[i]
		}
		files = append(files, &File{Path: path})
		return files[len(files)-1]
	}
	for _, s := range smokeSubjects(paths, targets, r.Options.Sources) {
		config, err := sc.load(&Test{subject: s}, r.Options)
		if err != nil {
			return nil, err
		}
		loads := slices.ContainsFunc(config.Hooks, func(h *settings.Hook) bool { return h.Status != settings.Dropped })
		if s.kind == source && !loads && len(targets) == 0 && !disk.Occupied(s.root, plugin.ManifestFile) {
			continue // this hooks.json may be some other program's
		}
		for _, fault := range config.Faults() {
			if fault.Reach >= schema.LosesHooks {
				f := fileAt(fault.Pos.Path())
				f.Faults = append(f.Faults, faultAt(fault.Pos, "%s, so Claude Code ignores %s", fault.Message, fault.Reach))
			}
		}
		for _, h := range config.Hooks {
			if f := fileAt(h.Pos().Path()); len(f.Faults) == 0 {
				f.Tests = append(f.Tests, &Test{Name: smokeName(h), Pos: h.Pos(), subject: s, paths: paths, smoke: h})
			}
		}
	}
	return files, nil
}

func smokeName(h *settings.Hook) string {
	event := h.Event
	if h.Matcher != "" {
		event += "(" + h.Matcher + ")"
	}
	return fmt.Sprintf("%s %s %.80s", h.ID, event, strings.Join(strings.Fields(h.Summary()), " "))
}

func smokeSubjects(paths settings.Paths, targets []string, sources []settings.Source) (subjects []subject) {
	add := func(s subject) {
		if s.kind == project && s.root == paths.Home {
			s = subject{kind: personal, root: paths.Config}
		}
		if !slices.Contains(subjects, s) {
			subjects = append(subjects, s)
		}
	}
	dirs := targets
	if len(targets) == 0 {
		dirs = []string{paths.Start}
	}
	for _, dir := range dirs {
		if !disk.IsDir(dir) {
			dir = filepath.Dir(dir)
		}
		s := subjectAt(dir, paths, subject{root: dir})
		if s.kind != source || disk.Occupied(s.root, plugin.ManifestFile) || !disk.Occupied(s.root, schema.ClaudeDir) {
			add(s)
		}
		if s.kind == source && disk.Occupied(s.root, schema.ClaudeDir) { // a plugin's repository has hooks of its own
			add(subject{root: s.root})
		}
	}
	if len(targets) == 0 && paths.Config != "" && (sources == nil || slices.Contains(sources, settings.User)) {
		add(subject{kind: personal, root: paths.Config})
	}
	return subjects
}

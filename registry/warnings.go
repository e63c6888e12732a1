package registry

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/settings"
)

// warnOfSurroundings says what, outside the bundles, would keep them from
// working as the user expects.
func (p *planner) warnOfSurroundings() {
	var config *settings.Config
	for _, c := range p.plan.Changes {
		if c.Target.Scope == settings.Project && c.To != nil {
			p.warnOfSharedOptions(c)
		}
		if c.Action != Installs && c.Action != Updates {
			continue
		}
		if c.Target.Scope == settings.Project {
			p.warnOfTeammates(c)
		}
		p.warnOfDotfiles(c.Target)
		if config == nil {
			paths := p.config.Paths
			paths.Start = cmp.Or(c.Target.Project, paths.Start)
			var err error
			if config, err = settings.Load(paths, settings.Options{}); err != nil { // another layer's fault must not stop this change
				p.warn("cannot tell whether other settings stop or repeat these hooks: %v", err)
			}
		}
		if config != nil {
			p.warnOfDuplicates(c, config)
			p.warnOfSwitches(c, config)
		}
	}
}

func (p *planner) warnOfSharedOptions(c *Change) {
	for _, key := range slices.Sorted(maps.Keys(c.To.Options)) {
		if found := secret.FindIn(key, c.To.Options[key]); len(found) > 0 {
			p.warn("%s: the option %s looks like %s, but the bundle does not mark it as sensitive, so it goes into shared files",
				c.Name, key, found[0].Kind)
		}
	}
}

func (p *planner) warnOfTeammates(c *Change) {
	switch src, err := source.Recorded(c.To.Source, c.To.Ref, c.Target.Project); {
	case err != nil || !src.Local() || c.Action != Installs:
	case src.Within(cmp.Or(git.Root(c.Target.Project), c.Target.Project)):
		p.warn("%s: its source is a folder on this machine; commit %s too, so that teammates can update or repair it", c.Name, src.Base)
	default:
		p.warn("%s: its source is on this machine, so teammates get its hooks but cannot update or repair it", c.Name)
	}
	if p.ignoresModes(c.Target.Project) {
		p.warn("%s: git records no execute bits here (core.fileMode is false), and its hooks need them; "+
			"after 'git add', run 'hookpkg verify' to list the files to add with --chmod=+x", c.Name)
	}
	s := &scopePlan{Target: c.Target}
	paths := []string{s.File}
	if c.To.Linked {
		paths = append(paths, s.linkPath(c.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(fingerprints(c.To))) {
		paths = append(paths, filepath.Join(s.Store.Dir, c.Name, name))
	}
	if ignored, err := p.ignored(paths...); err != nil {
		p.warn("%s: cannot tell whether git ignores its files: %v", c.Name, err)
	} else if len(ignored) > 0 {
		more := ""
		if len(ignored) > 1 {
			more = " and " + message.Count(len(ignored)-1, "more file")
		}
		p.warn("%s: git ignores %s%s, so teammates will not get the whole bundle; add %s to the end of the project's .gitignore",
			c.Name, ignored[0], more, gitignoreFix(s, ignored))
	}
}

// ignoresModes reports whether git adds every file of a project as not executable, as it does on Windows.
func (p *planner) ignoresModes(project string) bool {
	if git.Root(project) == "" {
		return false
	}
	out, _ := p.runner().Output(p.ctx, project, "config", "--type=bool", "core.fileMode") // it also fails for an unset key
	return strings.TrimSpace(string(out)) == "false"
}

// gitignoreFix returns the lines of a .gitignore that let a project's bundles through.
func gitignoreFix(s *scopePlan, ignored []string) string {
	if slices.Contains(ignored, s.File) {
		return "the lines !.claude/, !.claude/settings.json, !.claude/hookpkg/ and !.claude/hookpkg/**"
	}
	return "the lines !.claude/hookpkg/ and !.claude/hookpkg/**"
}

// ignored returns those of a repository's paths that git would not add. They need not exist.
func (p *planner) ignored(paths ...string) ([]string, error) {
	root := git.Root(filepath.Dir(paths[0]))
	if root == "" {
		return nil, nil
	}
	excluded, err := git.Excluded(p.ctx, root, paths)
	if err != nil || len(excluded) == 0 {
		return nil, err
	}
	states, err := git.States(p.ctx, root, paths)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !excluded[path] || states[path].Tracked() }), err
}

func (p *planner) warnOfDotfiles(target settings.Target) {
	file, fileErr := safefile.RealPath(target.File)
	folder, folderErr := safefile.RealPath(filepath.Dir(target.File))
	store, storeErr := safefile.RealPath(target.Store.Dir)
	if cmp.Or(fileErr, folderErr, storeErr) != nil || filepath.Dir(file) == folder || filepath.Dir(store) != folder {
		return
	}
	if root := git.Root(filepath.Dir(file)); root == "" || root != git.Root(folder) {
		p.warn("%s is a link to %s, but the bundle's files in %s are not stored with it; on another machine, these hooks fail until the bundle is installed there",
			target.File, file, target.Store.Dir)
	}
}

func (p *planner) warnOfDuplicates(c *Change, config *settings.Config) {
	all, _ := p.Installed("") // a store that cannot be listed has no duplicate
	for _, other := range all {
		same := other.Lock != nil && other.Lock.Bundle == c.To.Bundle
		if same && (other.Name != c.Name || other.Target.Scope != c.Target.Scope) {
			p.warn("%s is already installed at %s scope, as %s, so its hooks would run twice", c.To.Bundle, other.Target.Scope, other.Name)
		}
	}
	for _, enabled := range config.Plugins {
		name, _, _ := strings.Cut(enabled.ID, "@")
		// A bundle's own link is a plugin too, but one without hooks.
		if enabled.Plugin != nil && len(enabled.Handlers) > 0 && (name == c.To.Bundle || enabled.Name == c.To.Bundle) {
			p.warn("the plugin %s is already enabled in Claude Code, so its hooks would run twice", enabled.ID)
		}
	}
}

func (p *planner) warnOfSwitches(c *Change, config *settings.Config) {
	if reason := config.Stops(c.Target.Scope); reason != "" {
		p.warn("%s: its hooks will not run here: %s", c.Name, reason)
	}
}

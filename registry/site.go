package registry

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/settings"
)

// A site is a scope's store and settings file in a plan.
type site struct {
	settings.Target
	locks map[string]*plugin.Lock // as planned so far; read on first use
	steps []*step
}

// A step is what a transaction does for one bundle, beside writing the settings.
type step struct {
	name     string
	from, to *plugin.Lock

	put          tree.Files // by their paths in the bundle's folder
	obsolete     []string
	link, unlink bool
}

func (p *planner) site(scope settings.Source) (*site, error) {
	if i := slices.IndexFunc(p.sites, func(s *site) bool { return s.Scope == scope }); i >= 0 {
		return p.sites[i], nil
	}
	target, err := p.config.Paths.Target(scope)
	if err != nil {
		return nil, err
	}
	s := &site{Target: target}
	p.sites = append(p.sites, s)
	return s, nil
}

// readable returns the locks that can be read, sorted by name.
func (s *site) readable() []*plugin.Lock {
	if s.locks == nil {
		s.locks = map[string]*plugin.Lock{}
		names, _ := s.Store.Names() // a store that cannot be listed fails when it is written
		for _, name := range names {
			s.locks[name], _ = s.Store.Open(name)
		}
	}
	var locks []*plugin.Lock
	for _, name := range slices.Sorted(maps.Keys(s.locks)) {
		if lock := s.locks[name]; lock != nil {
			locks = append(locks, lock)
		}
	}
	return locks
}

// planned reports whether an earlier request has dealt with the bundle.
func (s *site) planned(name string) bool {
	return slices.ContainsFunc(s.steps, func(st *step) bool { return st.name == name })
}

// folder returns the one that holds the settings file and the store.
func (s *site) folder() string { return filepath.Dir(s.File) }

func (s *site) skills() string { return filepath.Join(s.folder(), "skills") }

// linkPath returns where the link lies through which the client loads a bundle's other parts.
func (s *site) linkPath(name string) string { return filepath.Join(s.skills(), name) }

// linkTarget works from real paths, since either folder may itself be a link.
func (s *site) linkTarget(name string) (string, error) {
	skills, err := safefile.RealPath(s.skills())
	if err != nil {
		return "", err
	}
	store, err := safefile.RealPath(s.Store.Dir)
	if err != nil {
		return "", err
	}
	target, err := filepath.Rel(skills, filepath.Join(store, name, plugin.FilesFolder))
	return filepath.ToSlash(target), err
}

// A linkState says what lies where a bundle's skills link belongs.
type linkState int

const (
	linkAbsent linkState = iota
	linkOurs
	linkTaken // by something of the user's
)

func (s *site) linkState(name string) linkState {
	path := s.linkPath(name)
	if _, err := os.Lstat(path); os.IsNotExist(err) {
		return linkAbsent
	}
	target, err := os.Readlink(path)
	if err != nil {
		text, _ := textfile.ReadBytes(path) // where git cannot make a link, it writes the target
		target = string(text)
	}
	usual := "../" + filepath.Base(s.Store.Dir) + "/" + name + "/" + plugin.FilesFolder
	if want, err := s.linkTarget(name); err == nil && slices.Contains([]string{want, usual}, filepath.ToSlash(target)) {
		return linkOurs
	}
	return linkTaken
}

func absent(path string) bool {
	_, err := os.Lstat(path)
	return textfile.Absent(err)
}

package registry

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A scopePlan is the part of a plan for one scope's store and settings file.
type scopePlan struct {
	settings.Target
	locks  map[string]*plugin.Lock // as planned so far; read on first use
	parked *[]byte                 // likewise, the disabled handlers
	steps  []*step

	checked []string // the bundles whose requirements the plan must meet
	force   bool     // a request discards edits, and so may those that follow from it

	claimed *claimedDraft // the settings file as it was last read
	dropped *schema.Fault // for Verify, why Claude Code ignores it
}

// check notes that a bundle's requirements must be met.
func (s *scopePlan) check(name string) {
	if !slices.Contains(s.checked, name) {
		s.checked = append(s.checked, name)
	}
}

// A step is what a transaction does for one bundle, beside writing the settings.
type step struct {
	name     string
	from, to *plugin.Lock

	put          tree.Files // by their paths in the bundle's folder
	obsolete     []string
	link, unlink bool

	// What the files are staged from, in case the lock changes again.
	change            *Change
	disk, pluginFiles tree.Files
	options           []Option
}

func (p *planner) scopePlan(scope settings.Source) (*scopePlan, error) {
	if i := slices.IndexFunc(p.scopes, func(s *scopePlan) bool { return s.Scope == scope }); i >= 0 {
		return p.scopes[i], nil
	}
	target, err := p.config.Paths.Target(scope)
	if err != nil {
		return nil, err
	}
	s := &scopePlan{Target: target}
	p.scopes = append(p.scopes, s)
	return s, nil
}

// readable returns the locks that can be read, sorted by name.
func (s *scopePlan) readable() []*plugin.Lock {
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
func (s *scopePlan) planned(name string) bool {
	return slices.ContainsFunc(s.steps, func(st *step) bool { return st.name == name })
}

// folder returns the folder that holds the settings file and the store.
func (s *scopePlan) folder() string { return filepath.Dir(s.File) }

func (s *scopePlan) skills() string { return filepath.Join(s.folder(), "skills") }

// linkPath returns the link through which Claude Code loads a bundle's other parts.
func (s *scopePlan) linkPath(name string) string { return filepath.Join(s.skills(), name) }

// linkTarget works from real paths, since either folder may itself be a link.
func (s *scopePlan) linkTarget(name string) (string, error) {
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

// A linkState says what is where a bundle's skills link belongs.
type linkState int

const (
	linkAbsent linkState = iota
	linkOurs
	linkTaken // by something of the user's
)

func (s *scopePlan) linkState(name string) linkState {
	path := s.linkPath(name)
	var disk vfs.FS
	if _, err := disk.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return linkAbsent
	}
	target, err := disk.Readlink(path)
	if err != nil {
		text, _ := disk.ReadFile(path) // where git cannot make a link, it writes the target
		target = string(text)
	}
	usual := "../" + filepath.Base(s.Store.Dir) + "/" + name + "/" + plugin.FilesFolder
	if want, err := s.linkTarget(name); err == nil && slices.Contains([]string{want, usual}, filepath.ToSlash(target)) {
		return linkOurs
	}
	return linkTaken
}

func absent(path string) bool {
	_, err := vfs.FS{}.Lstat(path)
	return textfile.Absent(err)
}

package registry

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/settings"
)

// Installed is a bundle that has files in a store, or handlers in a settings file.
type Installed struct {
	Name   string
	Target settings.Target
	Lock   *plugin.Lock // nil if Err is set
	Err    error        // why its lock cannot be read; fs.ErrNotExist if only handlers are left
}

func (i *Installed) path(name string) string { return filepath.Join(i.Target.Store.Dir, i.Name, name) }

// targets returns where a scope is written, or for the empty scope all that exist here.
func (r *Registry) targets(scope settings.Source) ([]settings.Target, error) {
	if scope != "" {
		target, err := r.config.Paths.Target(scope)
		return []settings.Target{target}, err
	}
	var targets []settings.Target
	for _, scope := range settings.Scopes() {
		if target, err := r.config.Paths.Target(scope); err == nil {
			targets = append(targets, target)
		}
	}
	return targets, nil
}

// Installed returns the bundles of a scope, or of all three if it is empty.
func (r *Registry) Installed(scope settings.Source) ([]*Installed, error) {
	targets, err := r.targets(scope)
	if err != nil {
		return nil, err
	}
	clear(r.verified)
	var all []*Installed
	for _, target := range targets {
		names, err := target.Store.Names()
		if err != nil {
			return nil, err
		}
		names = append(names, launchedIn(target)...)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			all = append(all, open(target, name))
		}
	}
	return all, nil
}

func open(target settings.Target, name string) *Installed {
	i := &Installed{Name: name, Target: target}
	if i.Lock, i.Err = target.Store.Open(name); errors.Is(i.Err, fs.ErrNotExist) {
		i.Err = message.WithCause(fmt.Errorf("%s is missing", i.path(plugin.LockFile)), fs.ErrNotExist)
	}
	return i
}

// launchedIn returns the bundles whose launchers a settings file starts. It
// skips a file that does not parse: that matters only where there is a lock.
func launchedIn(target settings.Target) (names []string) {
	draft, err := (&scopePlan{Target: target}).draft(readOrNil)
	if err != nil {
		return nil
	}
	for _, name := range target.Store.Claim(draft.Handlers(), nil) {
		names = append(names, name)
	}
	return names
}

// draft returns the scope's settings file as if none of its handlers were disabled.
func (s *scopePlan) draft(read func(path string) ([]byte, error)) (*settings.Draft, error) {
	raw, err := read(s.File)
	if err != nil {
		return nil, err
	}
	if s.parked == nil {
		// The plan's own read comes first, so that a save after it fails the write.
		if _, err := read(parkedPath(s.Target)); err != nil {
			return nil, err
		}
		parked, err := s.ReadParked(vfs.FS{})
		if err != nil {
			return nil, err
		}
		s.parked = &parked
	}
	draft, err := settings.NewDraft(s.File, raw)
	if err != nil {
		return nil, err
	}
	return draft, draft.Unpark(parkedPath(s.Target), *s.parked)
}

func parkedPath(target settings.Target) string {
	return filepath.Join(target.Store.Dir, settings.ParkedFile)
}

func readOrNil(path string) ([]byte, error) {
	raw, err := vfs.FS{}.ReadFile(path)
	if textfile.Absent(err) {
		return nil, nil
	}
	return raw, err
}

// ErrNotInstalled is the cause of the error for a name that no bundle has. It is wrong usage.
var ErrNotInstalled = fmt.Errorf("not installed: %w", ErrUsage)

// Find returns the installed bundle of this name. The scope may be empty
// unless the name is in two.
func (r *Registry) Find(scope settings.Source, name string) (*Installed, error) {
	all, err := r.Installed(scope)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, i := range all {
		names = append(names, i.Name)
	}
	switch found := slices.DeleteFunc(all, func(i *Installed) bool { return i.Name != name }); len(found) {
	case 0:
		where := ""
		if scope != "" {
			where = fmt.Sprintf(" at %s scope", scope)
		}
		hint := cmp.Or(suggest.DidYouMean(name, names), "; run 'hookpkg bundles' to list the installed ones")
		return nil, message.WithCause(fmt.Errorf("no bundle %q is installed%s%s", name, where, hint), ErrNotInstalled)
	case 1:
		return found[0], nil
	default:
		return nil, message.Usagef("%s is installed in both the %s and the %s scope; choose one with --scope", name, found[0].Target.Scope, found[1].Target.Scope)
	}
}

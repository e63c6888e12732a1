package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

// An intent is the note that a transaction leaves. It names no path and no
// bytes to write, only locks: so finishing it keeps what was saved since, and
// one that arrives with a clone can do no more than a lock that does.
type intent struct {
	Settings string         `json:"settings"` // the digest of the settings file and parked.json before
	Bundles  []intendedLock `json:"bundles"`
}

type intendedLock struct {
	Name string          `json:"name"`
	From json.RawMessage `json:"from,omitempty"`
	To   json.RawMessage `json:"to,omitempty"`
}

func (s *scopePlan) intent(settingsFile, parked []byte) intent {
	raw := func(lock *plugin.Lock) json.RawMessage {
		if lock == nil {
			return nil
		}
		return json.RawMessage(jsondoc.Compact(lock))
	}
	in := intent{Settings: digest(slices.Concat(settingsFile, parked))}
	for _, st := range s.steps {
		in.Bundles = append(in.Bundles, intendedLock{st.name, raw(st.from), raw(st.to)})
	}
	return in
}

func storeOf(target settings.Target) txn.Store {
	return txn.Store{Dir: target.Store.Dir, Label: string(target.Scope)}
}

// Recover finishes the changes that were interrupted in any scope, and returns
// the names of their bundles. Planning does so too, for the scopes that it touches.
func (r *Registry) Recover(ctx context.Context) ([]string, error) { return r.recover(ctx, true) }

// RecoverOwn is Recover for a program that was not asked to change bundles. It leaves
// alone a change that may have arrived with a clone, and returns other files that it
// finished too.
func (r *Registry) RecoverOwn(ctx context.Context) (bundles, files []string, err error) {
	bundles, err = r.recover(ctx, false)
	return bundles, r.recovered, err
}

func (r *Registry) recover(ctx context.Context, foreignToo bool) ([]string, error) {
	targets, err := r.targets("")
	if err != nil {
		return nil, err
	}
	targets = slices.DeleteFunc(targets, func(target settings.Target) bool {
		store := storeOf(target)
		return !store.Used() && !txn.Interrupted(target.File) || !foreignToo && store.Foreign()
	})
	p := r.newPlanner(ctx)
	names, err := p.acquire(targets)
	if err == nil {
		p.lock.Release()
	}
	return names, err
}

// acquire waits for the other writers of these targets and files, and finishes what
// a killed one left. It returns the names of the bundles that this concerned.
func (p *planner) acquire(targets []settings.Target, paths ...string) (finished []string, err error) {
	for _, target := range targets {
		// The store counts too: the settings file may be a link to somewhere else.
		paths = append(paths, parkedPath(target), target.Store.Dir, target.File)
	}
	if p.lock, err = txn.Acquire(p.ctx, paths...); err != nil || p.config.ReadOnly {
		return nil, err
	}
	p.lock.Probe = p.probe
	files, err := p.lock.Recover()
	if err != nil {
		p.lock.Release()
		return nil, err
	}
	p.recovered = append(p.recovered, files...)
	p.plan.Recovered = p.recovered
	for _, target := range targets {
		resumer := p.newPlanner(context.WithoutCancel(p.ctx))
		resumer.lock = p.lock
		names, err := resumer.resume(target)
		if err != nil {
			p.lock.Release()
			return nil, fmt.Errorf("cannot finish an interrupted change: %w", err)
		}
		finished = append(finished, names...)
	}
	return finished, nil
}

// resume finishes an interrupted change to a target's store, if there is one.
func (p *planner) resume(target settings.Target) (names []string, err error) {
	note, err := storeOf(target).Note()
	if err != nil {
		return nil, err
	} else if note == nil {
		return nil, storeOf(target).Sweep()
	}
	s := &scopePlan{Target: target}
	before, err := s.readIntent(note)
	if err != nil {
		return nil, fmt.Errorf("%w; delete the folder %s, and run 'hookpkg install'", err, filepath.Dir(note.Path))
	}
	settingsFile, _ := p.read(s.File) // an error shows when the handlers are read
	parked, _ := p.read(parkedPath(target))
	saved := digest(slices.Concat(settingsFile, parked)) != before

	s.readable()
	for _, st := range s.steps {
		if s.locks[st.name] = st.from; saved {
			s.locks[st.name] = st.to
		}
	}
	for _, st := range s.steps {
		h := &bundleState{Installed: &Installed{Name: st.name, Target: target, Lock: s.locks[st.name]}, scope: s, savedSince: saved}
		if err := p.readHandlers(h); err != nil {
			return nil, err
		}
		if err := p.planAroundFiles(h, st, &Change{}); err != nil {
			return nil, err
		}
		if st.to == nil {
			if err := p.removeSecrets(s, st.from); err != nil {
				return nil, err
			}
		}
		s.locks[st.name], names = st.to, append(names, st.name)
	}
	p.scopes = []*scopePlan{s}
	return names, p.execute()
}

// readIntent sets the scope's steps, and returns the digest of its settings before them.
func (s *scopePlan) readIntent(note *textfile.File) (string, error) {
	var in intent
	if err := json.Unmarshal(note.Text, &in); err != nil || len(in.Bundles) == 0 {
		return "", fmt.Errorf("%s is damaged", note.Path)
	}
	for _, bundle := range in.Bundles {
		st := &step{name: bundle.Name}
		err := plugin.CheckName(bundle.Name)
		if err == nil && bundle.From != nil {
			st.from, err = plugin.ParseLock(textfile.Decode(note.Path, bundle.From), bundle.Name)
		}
		if err == nil && bundle.To != nil {
			st.to, err = plugin.ParseLock(textfile.Decode(note.Path, bundle.To), bundle.Name)
		}
		if err != nil {
			return "", err
		}
		s.steps = append(s.steps, st)
	}
	return in.Settings, nil
}

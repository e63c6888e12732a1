package registry

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// transition plans to make a bundle match a lock and these files of its plugin or,
// for a nil lock, to remove it. It completes the lock's record of what was created.
// The result is nil if there is nothing to change.
func (p *planner) transition(h *bundleState, action Action, to *plugin.Lock, pluginFiles tree.Files) (*Change, error) {
	if err := checkEncoding(h.Target, to); err != nil {
		return nil, message.Refusef("cannot %s %s: %w", action, h.Name, err)
	}
	c := &Change{Action: action, Name: h.Name, Target: h.Target, From: h.Lock, To: to}
	st := &step{name: h.Name, from: h.Lock, to: to, change: c, disk: h.disk, pluginFiles: pluginFiles}
	if to != nil {
		p.markUserSettings(h, to, action == Repairs)
	}
	if err := p.planAroundFiles(h, st, c); err != nil {
		return nil, err
	}
	if to != nil {
		p.recordFolders(h.scope, to)
	}
	if action == Repairs {
		st.obsolete = withoutParentsOf(h.discarded, fingerprints(h.Lock))
	}
	st.stageFiles()

	h.scope.locks[h.Name] = to
	if to != nil && len(c.Handlers)+len(c.Settings)+len(st.put)+len(st.obsolete) == 0 && c.Link == "" {
		return nil, nil
	}
	h.scope.steps, p.plan.Changes = append(h.scope.steps, st), append(p.plan.Changes, c)
	return c, nil
}

// planAroundFiles plans all of a step except for the files that it stages. That is
// also all that is left to plan for a step that was interrupted.
func (p *planner) planAroundFiles(h *bundleState, st *step, c *Change) error {
	if err := p.planSettings(h, st, c); err != nil {
		return err
	}
	if st.to != nil {
		still := fingerprints(st.to)
		for _, name := range slices.Sorted(maps.Keys(fingerprints(st.from))) {
			if _, stays := still[name]; !stays {
				st.obsolete = append(st.obsolete, name)
			}
		}
		st.obsolete = withoutParentsOf(st.obsolete, still)
	}
	switch state, linked := h.scope.linkState(h.Name), st.to != nil && st.to.Linked; {
	case linked && state == linkTaken:
		p.warn("%s is not a link to the bundle %s, so its skills, commands and servers will not load", h.scope.linkPath(h.Name), h.Name)
	case linked != (state == linkOurs):
		st.link, st.unlink, c.Link = linked, !linked, h.scope.linkPath(h.Name)
	}
	return nil
}

// withoutParentsOf leaves out the paths at which a folder replaces a file.
func withoutParentsOf(names []string, files map[string]fingerprint) []string {
	folders := map[string]bool{}
	for name := range files {
		for end := strings.LastIndexByte(name, '/'); end > 0 && !folders[name[:end]]; end = strings.LastIndexByte(name[:end], '/') {
			folders[name[:end]] = true
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return folders[name] })
}

// checkEncoding refuses a path that JSON cannot hold, which would be saved as another.
func checkEncoding(target settings.Target, lock *plugin.Lock) error {
	switch {
	case lock == nil:
	case !utf8.ValidString(target.Store.Command(lock.Name, "")):
		return fmt.Errorf("the path %q is not valid UTF-8, so hooks at %s scope cannot name it", target.Project, target.Scope)
	case !utf8.ValidString(lock.Source + lock.Ref):
		return fmt.Errorf("the source %q is not valid UTF-8, so the lock cannot record it", lock.Source)
	}
	return nil
}

// planSettings plans the settings file and parked.json.
func (p *planner) planSettings(h *bundleState, st *step, c *Change) error {
	store := h.Target.Store
	// A handler whose new version differs only in fields unknown to hookpkg is still written again.
	written := map[string]bool{}
	for _, handler := range wanted(store, h.Lock) {
		written[jsondoc.Compact(handler.Node.Value())] = true
	}
	paired := pair(store, h.owned, wanted(store, st.to), func(old, successor *schema.Handler) bool {
		return inPlace(h.Target)(old, successor) && written[jsondoc.Compact(successor.Node.Value())]
	})
	if h.settingsOnly {
		paired = pairing{}
	}
	made, err := rewire(h.draft, paired)
	if err != nil {
		return err
	}
	more, err := p.planPolicy(h, st, c)
	if err != nil {
		return err
	}
	// What disabled settings have left empty stays, as their place.
	var prunable []settings.Created
	for _, container := range containersOf(h, st) {
		if st.to != nil && st.to.Disabled && st.to.HasSettingsIn(container.Path) {
			more = append(more, container)
		} else {
			prunable = append(prunable, container)
		}
	}
	left, err := h.draft.Prune(prunable)
	if err != nil {
		return err
	}
	if st.to != nil {
		st.to.Created.Containers = p.inherit(h.scope, st.to, slices.Concat(made, more, left))
	}
	for _, change := range paired.changes {
		c.Handlers = append(c.Handlers, HandlerChange{shown(store, change.Old), shown(store, change.New), change.Parked})
	}
	saved, err := h.draft.Result()
	if err != nil {
		return err
	}
	return cmp.Or(p.write(h.Target.File, saved.Settings), p.writeParked(h.scope, saved.Parked))
}

// writeParked plans parked.json and the copies of its handlers.
func (p *planner) writeParked(s *scopePlan, parked []byte) error {
	if bytes.Equal(*s.parked, parked) {
		return nil
	}
	s.parked = &parked
	for _, file := range p.files {
		if filepath.Dir(file.Path) == filepath.Join(s.Store.Dir, settings.ParkedCopies) {
			file.New = nil // an earlier request may have planned a copy that is not wanted now
		}
	}
	copies, err := s.ParkedCopyFiles(parked)
	for _, path := range slices.Sorted(maps.Keys(copies)) {
		err = cmp.Or(err, p.write(path, copies[path]))
	}
	return cmp.Or(err, p.write(parkedPath(s.Target), parked))
}

// containersOf returns what a step may prune from the settings file. Without a
// lock, that is no more than the events that it empties.
func containersOf(h *bundleState, st *step) (created []settings.Created) {
	if st.from != nil {
		for _, c := range st.from.Created.Containers {
			created = append(created, settings.Created(c))
		}
	} else if st.to == nil {
		for _, handler := range h.owned {
			created = append(created, settings.Created{Path: []string{"hooks", handler.Event}})
		}
	}
	return created
}

// inherit returns the created containers that hold a lock's handlers or settings, whoever made them.
func (p *planner) inherit(s *scopePlan, lock *plugin.Lock, created []settings.Created) (containers []plugin.Container) {
	for _, c := range p.editor(s).Creations(s.readable()).Containers {
		created = append(created, settings.Created(c))
	}
	for _, c := range created {
		holds := slices.ContainsFunc(lock.Handlers, func(h plugin.LockedHandler) bool { return c.Holds(h.Event) })
		listed := slices.ContainsFunc(containers, func(other plugin.Container) bool { return slices.Equal(other.Path, c.Path) })
		if (holds || lock.HasSettingsIn(c.Path)) && !listed {
			containers = append(containers, plugin.Container(c))
		}
	}
	slices.SortFunc(containers, func(a, b plugin.Container) int { return slices.Compare(a.Path, b.Path) })
	return containers
}

// recordFolders is inherit for what is created outside the settings file.
func (p *planner) recordFolders(s *scopePlan, lock *plugin.Lock) {
	known := p.editor(s).Creations(s.readable())
	lock.Created.Folder = known.Folder || absent(s.folder())
	lock.Created.Skills = lock.Linked && (known.Skills || absent(s.skills()))
	lock.Created.Excluded = known.Excluded
	if !known.Excluded && s.Scope == settings.Local && absent(s.File) {
		ignored, _ := p.ignored(s.File) // where git cannot tell, the line is added
		lock.Created.Excluded = len(ignored) == 0
	}
}

func (p *planner) editor(s *scopePlan) settings.Editor {
	return settings.Editor{Target: s.Target, Notes: p.config.Notes}
}

// stageFiles stages the files that the bundle's folder lacks, and notes them in the change.
func (st *step) stageFiles() {
	if st.to != nil {
		st.to.SetVersion()
		st.put = generated(st.to)
		for name, file := range st.pluginFiles {
			st.put[pluginPrefix+name] = file
		}
		maps.DeleteFunc(st.put, func(name string, want tree.File) bool {
			have, exists := st.disk[name]
			return exists && sameFile(have, want)
		})
		if lock := jsondoc.Format(st.to); st.from == nil || !bytes.Equal(lock, jsondoc.Format(st.from)) {
			st.put[plugin.LockFile] = tree.File{Content: lock, Mode: tree.Plain}
		}
	}
	st.change.Files = st.fileChanges(st.disk)
}

func (st *step) fileChanges(disk tree.Files) (changes []FileChange) {
	names := slices.Concat(slices.Collect(maps.Keys(st.put)), st.obsolete)
	if st.to == nil {
		names = slices.Collect(maps.Keys(disk))
	}
	slices.Sort(names)
	content := func(files tree.Files, name string) []byte {
		if file, exists := files[name]; exists && file.Content == nil {
			return []byte{}
		}
		return files[name].Content
	}
	for _, name := range names {
		change := FileChange{name, content(disk, name), content(st.put, name), disk[name].Mode, st.put[name].Mode}
		if name != plugin.LockFile && (change.Old != nil || change.New != nil) {
			changes = append(changes, change)
		}
	}
	return changes
}

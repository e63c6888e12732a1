package registry

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/audit"
)

// A SettingChange is a value, or an item of a list, that is added to the settings file
// (no Old), removed from it (no New) or replaced. Values are JSON.
type SettingChange struct {
	Key      settings.Key
	Old, New string
	Widens   bool // it lets Claude Code do more
}

// A settingsView finds a bundle's settings in a draft. It holds until the draft is edited.
type settingsView struct {
	draft *settings.Draft
	lists map[string]map[string]*jsondoc.Node // by key, the last copy of each item
}

func viewOf(draft *settings.Draft) settingsView {
	return settingsView{draft, map[string]map[string]*jsondoc.Node{}}
}

// find returns what stands in a setting's place, or nil, and whether that is the setting's value.
func (v settingsView) find(s plugin.Setting) (n *jsondoc.Node, equal bool) {
	n = v.draft.Value(s.Path)
	if !s.Item {
		return n, n != nil && jsondoc.Compact(n.Value()) == s.Text()
	}
	key := strings.Join(s.Path, "\x00")
	if v.lists[key] == nil {
		v.lists[key] = map[string]*jsondoc.Node{}
		for _, item := range n.Items() {
			v.lists[key][jsondoc.Compact(item.Value())] = item
		}
	}
	n = v.lists[key][s.Text()]
	return n, n != nil
}

// activeSettings returns, by their ids, the settings that these locks have in the file.
func activeSettings(locks ...*plugin.Lock) map[string][]plugin.Setting {
	active := map[string][]plugin.Setting{}
	for _, lock := range locks {
		if lock != nil && !lock.Disabled {
			for _, s := range lock.Settings {
				active[s.ID()] = append(active[s.ID()], s)
			}
		}
	}
	return active
}

// othersOf returns the scope's locks as planned so far, without one bundle's.
func (s *scopePlan) othersOf(name string) []*plugin.Lock {
	return slices.DeleteFunc(s.readable(), func(lock *plugin.Lock) bool { return lock.Name == name })
}

// markUserSettings records in a new lock which of its settings the user has already.
// A repair takes back what the bundle wrote and someone changed; nothing else does.
func (p *planner) markUserSettings(h *bundleState, to *plugin.Lock, repairing bool) {
	to.Settings = slices.Clone(to.Settings)
	view, written := viewOf(h.draft), activeSettings(append(h.scope.othersOf(h.Name), h.Lock)...)
	earlier := map[string]plugin.Setting{}
	if h.Lock != nil {
		for _, s := range h.Lock.Settings {
			earlier[s.ID()] = s
		}
	}
	for i := range to.Settings {
		s := &to.Settings[i]
		n, equal := view.find(*s)
		s.Was = earlier[s.ID()].Was
		s.User = n != nil && !slices.ContainsFunc(written[s.ID()], func(w plugin.Setting) bool {
			_, untouched := view.find(w)
			return !w.User && (untouched || repairing)
		})
		if s.User && !equal && !earlier[s.ID()].User {
			p.warn("%s: %s keeps your value %s; the bundle asks for %s", h.Name, settings.Key(s.Path), showValue(s.Path, n), s.Value)
		}
	}
}

func showValue(path []string, n *jsondoc.Node) string {
	if n.Is(jsondoc.String) {
		return jsondoc.Compact(secret.Mask(path[len(path)-1], n.Text))
	}
	return jsondoc.Inline(n)
}

// planPolicy edits the draft from the settings of one lock to those of the next.
func (p *planner) planPolicy(h *bundleState, st *step, c *Change) (created []settings.Created, err error) {
	if (st.from == nil || len(st.from.Settings) == 0) && (st.to == nil || len(st.to.Settings) == 0) {
		return nil, nil
	}
	if err := p.dropSettings(h, st, c); err != nil || st.to == nil || st.to.Disabled {
		return nil, err
	}
	// Lowest first, so that each setting that was disabled finds its old place.
	wanted := slices.Clone(st.to.Settings)
	slices.SortStableFunc(wanted, func(a, b plugin.Setting) int { return cmp.Compare(indexFor(a), indexFor(b)) })
	view, before := viewOf(h.draft), activeSettings(st.from)
	wanted = slices.DeleteFunc(wanted, func(s plugin.Setting) bool {
		n, equal := view.find(s)
		if h.savedSince && n != nil { // only the bundle's earlier value may be replaced
			return !slices.ContainsFunc(before[s.ID()], func(old plugin.Setting) bool { _, same := view.find(old); return same }) || equal || s.User
		}
		return equal || s.User && n != nil
	})
	for _, s := range wanted {
		old, _ := view.find(s)
		c.Settings = append(c.Settings, settingChange(s.Path, old, s.Node()))
	}
	for i := range st.to.Settings {
		st.to.Settings[i].Was = 0
	}
	return addSettings(h.draft, wanted)
}

func indexFor(s plugin.Setting) int {
	if s.Was <= 0 {
		return math.MaxInt
	}
	return s.Was - 1
}

func settingChange(key settings.Key, old, now *jsondoc.Node) SettingChange {
	change := SettingChange{Key: key}
	if old != nil {
		change.Old = showValue(key, old)
	}
	if now != nil {
		change.New, change.Widens = jsondoc.Inline(now), audit.Widens(key, now)
	}
	return change
}

// addSettings writes settings in their order, with the neighbours of one list in one edit.
func addSettings(draft *settings.Draft, wanted []plugin.Setting) (created []settings.Created, err error) {
	var order []string
	byKey := map[string][]plugin.Setting{}
	for _, s := range wanted {
		key := strings.Join(s.Path, "\x00")
		if byKey[key] = append(byKey[key], s); len(byKey[key]) == 1 {
			order = append(order, key)
		}
	}
	for _, key := range order {
		for rest := byKey[key]; len(rest) > 0 && err == nil; {
			first, items := rest[0], []any{rest[0].Node()}
			for _, s := range rest[1:] {
				if s.Was != 0 && s.Was != first.Was+len(items) || (s.Was == 0) != (first.Was == 0) {
					break
				}
				items = append(items, s.Node())
			}
			var made []settings.Created
			if first.Item {
				made, err = draft.InsertItems(first.Path, indexFor(first), items...)
			} else {
				made, err = draft.Put(first.Path, indexFor(first), items[0])
			}
			created, rest = append(created, made...), rest[len(items):]
		}
	}
	return created, err
}

// dropSettings takes out what a bundle wrote and no bundle wants any more.
func (p *planner) dropSettings(h *bundleState, st *step, c *Change) error {
	if st.from == nil || st.from.Disabled {
		return nil
	}
	view, staying := viewOf(h.draft), activeSettings(append(h.scope.othersOf(h.Name), st.to)...)
	var keys []settings.Key
	items, places := map[string][]int{}, map[string]int{}
	for _, s := range st.from.Settings {
		switch n, equal := view.find(s); {
		case s.User || n == nil || staying[s.ID()] != nil:
		case !equal:
			p.warn("%s: %s keeps your value %s", h.Name, settings.Key(s.Path), showValue(s.Path, n))
		default:
			c.Settings, places[s.ID()] = append(c.Settings, settingChange(s.Path, n, nil)), n.Index+1
			if key := strings.Join(s.Path, "\x00"); s.Item {
				items[key] = append(items[key], n.Index)
			} else {
				keys = append(keys, s.Path)
			}
		}
	}
	if st.to != nil && st.to.Disabled {
		for i, s := range st.to.Settings {
			st.to.Settings[i].Was = cmp.Or(places[s.ID()], s.Was)
		}
	}
	var err error
	for _, key := range slices.Sorted(maps.Keys(items)) {
		err = cmp.Or(err, h.draft.DropItems(strings.Split(key, "\x00"), items[key]...))
	}
	for _, key := range keys {
		err = cmp.Or(err, h.draft.Unset(key))
	}
	return err
}

// settingsDrift compares the settings file with the lock's settings.
func (h *bundleState) settingsDrift() (drift []Drift) {
	if h.Lock.Disabled {
		d := h.drift(h.Target.File, "the settings of %s are disabled", h.Name)
		d.Harmless = true
		return []Drift{d}
	}
	view := viewOf(h.draft)
	for _, s := range h.Lock.Settings {
		switch n, equal := view.find(s); {
		case n == nil && s.Item:
			drift = append(drift, h.drift(h.Target.File, "%s lacks %s", settings.Key(s.Path), s.Value))
		case n == nil:
			drift = append(drift, h.drift(h.Target.File, "%s is missing; the bundle sets it to %s", settings.Key(s.Path), s.Value))
		case !equal:
			d := h.drift(h.Target.File, "%s is %s, where %s asks for %s", settings.Key(s.Path), showValue(s.Path, n), h.Name, s.Value)
			d.Harmless = s.User
			drift = append(drift, d)
		}
	}
	return drift
}

// Switch asks to take an installed bundle's settings out of the settings file, or to put them back.
// Its handlers have their own switch, in [settings.Editor.SetParked].
type Switch struct {
	Scope settings.Source
	Name  string
	Off   bool
}

func (s Switch) scope() settings.Source { return s.Scope }

func (s Switch) plan(p *planner) error {
	h, err := p.readBundle(s.Scope, s.Name)
	if err != nil || h.Lock == nil || len(h.Lock.Settings) == 0 || h.Lock.Disabled == s.Off || h.scope.planned(s.Name) {
		return err
	}
	to := *h.Lock
	to.Disabled, h.settingsOnly = s.Off, true
	_, err = p.transition(h, Configures, &to, nil)
	return err
}

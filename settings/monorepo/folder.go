package monorepo

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// An update turns what sync has written in one file into what it should hold now.
type update struct {
	draft       *settings.Draft
	had, now    *written
	want        *copies
	createdHere []settings.Created
}

// planFolder plans one folder, and updates its entry in rec. Without root settings, it removes the folder.
func planFolder(files schema.FS, rootDir, name string, root *schema.File, rec *record) (*Folder, error) {
	dir := filepath.Join(rootDir, name)
	f := &Folder{Name: name, Dir: dir, File: settingsPath(dir)}
	if listed := rec.position.Find("folders", name); listed != nil {
		f.Listed = listed.KeyPos()
	}
	u := &update{had: rec.Folders[name]}
	if u.had == nil {
		u.had = &written{}
	}
	if root != nil && !files.IsDir(dir) {
		// It may only be missing from a sparse checkout.
		f.Missing = true
		f.Notes = []string{"it does not exist; if it is gone for good, run 'hookpkg sync --remove " + name + "'"}
		return f, nil
	}
	for _, path := range []string{dir, filepath.Dir(f.File), f.File} {
		if resolved, err := files.Resolve(path); err == nil && !fspath.Within(filepath.Join(files.Real(rootDir), name), resolved) {
			return nil, refuse("%s is a link to %s, and syncing would change that too; replace the link first", path, resolved)
		}
	}

	var err error
	if f.Before, err = readIfThere(files, f.File); err != nil {
		return nil, err
	}
	if u.draft, err = settings.NewDraft(f.File, f.Before); err != nil {
		return nil, err
	}
	u.now = &written{Lists: map[string][]string{}, Folder: u.had.Folder || !files.Occupied(filepath.Dir(f.File))}
	u.want = copiesFor(root, name, rec.RootName, u.ownItems())
	if f.After, err = u.apply(); err != nil {
		return nil, err
	}

	f.Hooks, f.Rules, f.Notes = len(u.want.hooks), u.want.covered, u.want.notes
	if here := filepath.Base(rootDir); u.want.byName && here != rec.RootName {
		f.Notes = append(f.Notes, fmt.Sprintf("rules for files outside it need the repository's folder to be called %q, and here it is %q", rec.RootName, here))
	}
	f.emptied = u.now.Folder && f.After == nil
	if rec.Folders[name] = u.now; root == nil {
		delete(rec.Folders, name)
	}
	return f, nil
}

func (u *update) apply() ([]byte, error) {
	for _, step := range []func() error{u.updateHooks, u.updateLists, u.updateValues} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	for _, earlier := range u.had.Created {
		if !slices.ContainsFunc(u.createdHere, func(c settings.Created) bool { return slices.Equal(c.Path, earlier.Path) }) {
			u.createdHere = append(u.createdHere, earlier)
		}
	}
	var err error
	if u.now.Created, err = u.draft.Prune(u.createdHere); err != nil {
		return nil, err
	}
	saved, err := u.draft.Result()
	return saved.Settings, err
}

func (u *update) created(containers []settings.Created, err error) error {
	u.createdHere = append(u.createdHere, containers...)
	return err
}

func (u *update) updateHooks() error {
	wanted := map[string]bool{}
	for _, h := range u.want.hooks {
		wanted[h.digest()] = true
	}
	recorded, present := setOf(u.had.Hooks), map[string]bool{}
	var stale []*schema.Handler
	for _, h := range u.draft.Handlers() {
		digest := copiedHook{h.Event, h.Matcher, fieldsOf(h)}.digest()
		_, levels := command.CutSynced(h.Command)
		switch {
		case wanted[digest] && recorded[digest] && !present[digest]:
			u.now.Hooks = append(u.now.Hooks, digest)
		case !wanted[digest] && (recorded[digest] || levels > 0):
			stale = append(stale, h)
		}
		present[digest] = true
	}
	if err := u.draft.RemoveHandler(stale...); err != nil {
		return err
	}

	var events []string
	groups := map[string][]any{}
	for _, h := range u.want.hooks {
		digest := h.digest()
		if present[digest] {
			continue
		}
		present[digest] = true
		if h.handler["type"] != string(schema.Command) {
			u.now.Hooks = append(u.now.Hooks, digest)
		}
		if groups[h.event] == nil {
			events = append(events, h.event)
		}
		groups[h.event] = append(groups[h.event], h.group())
	}
	slices.Sort(u.now.Hooks)
	for _, event := range events {
		if err := u.created(u.draft.AddItems(settings.Key{"hooks", event}, groups[event]...)); err != nil {
			return err
		}
	}
	return nil
}

// ownItems returns the items of each list that sync has not written.
func (u *update) ownItems() map[string][]string {
	own := map[string][]string{}
	for _, list := range lists {
		synced := u.syncedIndexes(list)
		for i, item := range u.draft.Value(settings.Key{"permissions", list}).Items() {
			if _, found := slices.BinarySearch(synced, i); !found {
				own[list] = append(own[list], item.Str())
			}
		}
	}
	return own
}

// syncedIndexes returns where a list has the items that sync wrote, in order.
func (u *update) syncedIndexes(list string) (indexes []int) {
	recorded := setOf(u.had.Lists[list])
	for i, item := range u.draft.Value(settings.Key{"permissions", list}).Items() {
		if recorded[item.Str()] {
			indexes = append(indexes, i)
			delete(recorded, item.Str()) // a second copy is the user's
		}
	}
	return indexes
}

// updateLists rewrites the synced part of each list as a whole, since the order of exceptions matters.
func (u *update) updateLists() error {
	own := u.ownItems()
	for _, list := range lists {
		key, isOwn := settings.Key{"permissions", list}, setOf(own[list])
		wanted := slices.DeleteFunc(u.want.lists[list], func(item string) bool { return isOwn[item] })
		if len(wanted) > 0 {
			u.now.Lists[list] = wanted
		}
		synced, present := u.syncedIndexes(list), u.draft.Value(key).Items()
		if slices.EqualFunc(synced, wanted, func(i int, item string) bool { return present[i].Str() == item }) {
			continue
		}
		if err := u.draft.DropItems(key, synced...); err != nil {
			return err
		}
		items := make([]any, len(wanted))
		for i, item := range wanted {
			items[i] = item
		}
		if err := u.created(u.draft.AddItems(key, items...)); err != nil {
			return err
		}
	}
	return nil
}

func (u *update) updateValues() error {
	holds := func(v value) bool { n := u.draft.Value(v.Key); return n != nil && n.Text == v.Text }
	among := func(values []value, key settings.Key) bool {
		return slices.ContainsFunc(values, func(v value) bool { return slices.Equal(v.Key, key) })
	}
	// A value that has been changed since is the user's now.
	owned := slices.DeleteFunc(slices.Clone(u.had.Values), func(v value) bool { return !holds(v) })
	for _, v := range owned {
		if !among(u.want.values, v.Key) {
			if err := u.draft.Unset(v.Key); err != nil {
				return err
			}
		}
	}
	for _, v := range u.want.values {
		switch {
		case u.draft.Value(v.Key) == nil || among(owned, v.Key):
			if err := u.created(u.draft.Set(v.Key, v.Text)); err != nil {
				return err
			}
			u.now.Values = append(u.now.Values, v)
		case !holds(v):
			u.want.note("it keeps its own value of %s", v.Key)
		}
	}
	return nil
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

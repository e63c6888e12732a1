package registry

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A HandlerChange is a handler that is added (no Old), removed (no New) or changed.
// A command is given without the launcher in front.
type HandlerChange struct {
	Old, New *schema.Handler
	Parked   bool // it is disabled, and stays so
}

// A pairing compares a bundle's handlers in the settings file with those it should have.
type pairing struct {
	changes []HandlerChange // Old is of the draft
	kept    []*schema.Handler
}

// pair matches equal handlers, then those that are likely the same one changed.
func pair(store plugin.Store, have, want []*schema.Handler, keep func(old, successor *schema.Handler) bool) pairing {
	identities := map[*schema.Handler]string{}
	for _, h := range slices.Concat(have, want) {
		identities[h] = store.Identity(h)
	}
	equal := func(a, b *schema.Handler) bool { return identities[a] == identities[b] }
	sameText := func(a, b *schema.Handler) bool { return a.Event == b.Event && a.Text() == b.Text() }
	samePlace := func(a, b *schema.Handler) bool { return a.Event == b.Event && a.Matcher == b.Matcher }
	sameKind := func(a, b *schema.Handler) bool { return a.Event == b.Event && a.Type == b.Type }

	have = slices.Clone(have)
	partners := map[*schema.Handler]*schema.Handler{}
	for _, alike := range []func(a, b *schema.Handler) bool{
		equal, func(a, b *schema.Handler) bool { return sameText(a, b) && samePlace(a, b) }, sameText, samePlace, sameKind,
	} {
		for _, h := range want {
			i := slices.IndexFunc(have, func(old *schema.Handler) bool { return partners[h] == nil && alike(old, h) })
			if i >= 0 {
				partners[h] = have[i]
				have = slices.Delete(have, i, i+1)
			}
		}
	}
	var p pairing
	for _, h := range want {
		if old := partners[h]; old != nil && equal(old, h) && keep(old, h) {
			p.kept = append(p.kept, old)
		} else {
			p.changes = append(p.changes, HandlerChange{Old: old, New: h})
		}
	}
	for _, old := range have {
		p.changes = append(p.changes, HandlerChange{Old: old})
	}
	return p
}

// inPlace returns the keep function for pairing with a bundle's current lock. A local store
// is named by its absolute path, which is wrong once the project has moved.
func inPlace(target settings.Target) func(a, b *schema.Handler) bool {
	return func(a, b *schema.Handler) bool { return target.Scope != settings.Local || a.Command == b.Command }
}

// rewire turns a bundle's handlers in a draft into the wanted ones. A disabled
// handler's successor is disabled too, and so is all that a disabled bundle gains.
func rewire(draft *settings.Draft, p pairing) (created []settings.Created, err error) {
	had := slices.Clone(p.kept)
	for _, c := range p.changes {
		if c.Old != nil {
			had = append(had, c.Old)
		}
	}
	allParked := len(had) > 0 && !slices.ContainsFunc(had, func(h *schema.Handler) bool { return !draft.Parked(h) })

	var added []HandlerChange
	var removed []*schema.Handler
	for i := range p.changes {
		c := &p.changes[i]
		c.Parked = allParked || c.Old != nil && draft.Parked(c.Old)
		if c.Old != nil && c.New != nil && c.Old.Matcher == c.New.Matcher {
			if err := draft.ReplaceHandler(c.Old, c.New.Node); err != nil {
				return nil, err
			}
			continue
		}
		if c.New != nil {
			added = append(added, *c)
		}
		if c.Old != nil {
			removed = append(removed, c.Old)
		}
	}
	if created, err = addGroups(draft, added); err != nil {
		return nil, err
	}
	return created, draft.RemoveHandler(removed...)
}

// addGroups appends handlers, with neighbours of one event and matcher in one group.
func addGroups(draft *settings.Draft, added []HandlerChange) (created []settings.Created, err error) {
	for len(added) > 0 {
		event := added[0].New.Event
		run := leading(added, func(c HandlerChange) bool { return c.New.Event == event })
		made, err := addToEvent(draft, event, run)
		if err != nil {
			return nil, err
		}
		created, added = append(created, made...), added[len(run):]
	}
	return created, nil
}

func addToEvent(draft *settings.Draft, event string, added []HandlerChange) ([]settings.Created, error) {
	var groups []any
	for rest := added; len(rest) > 0; {
		matcher := rest[0].New.Matcher
		var nodes []*jsondoc.Node
		for _, c := range leading(rest, func(c HandlerChange) bool { return c.New.Matcher == matcher }) {
			nodes = append(nodes, c.New.Node)
		}
		groups, rest = append(groups, groupOf(matcher, nodes...)), rest[len(nodes):]
	}
	created, err := draft.AddGroup(event, groups[0], groups[1:]...)
	if err != nil {
		return nil, err
	}
	inEvent := slices.DeleteFunc(draft.Handlers(), func(h *schema.Handler) bool { return h.Event != event })
	for i, h := range inEvent[len(inEvent)-len(added):] {
		draft.SetParked(h, added[i].Parked)
	}
	return created, nil
}

// leading returns the changes up to the first that does not belong.
func leading(changes []HandlerChange, belongs func(HandlerChange) bool) []HandlerChange {
	if end := slices.IndexFunc(changes, func(c HandlerChange) bool { return !belongs(c) }); end >= 0 {
		return changes[:end]
	}
	return changes
}

func groupOf(matcher string, handlers ...*jsondoc.Node) jsondoc.Ordered {
	group := jsondoc.Ordered{{Key: "matcher", Value: matcher}, {Key: "hooks", Value: handlers}}
	if matcher == "" {
		return group[1:]
	}
	return group
}

// shown returns a handler with its launcher taken off the command.
func shown(store plugin.Store, h *schema.Handler) *schema.Handler {
	if h == nil {
		return nil
	}
	copied := *h
	if launch, _ := store.Launch(h.Command); launch.Plain {
		copied.Command = launch.Inner
	}
	return &copied
}

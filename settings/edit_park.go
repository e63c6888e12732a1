package settings

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// A parking marks a handler of a draft as disabled.
type parking struct {
	node *jsondoc.Node
	id   string
}

// Unpark shows the draft as if nothing were disabled: it puts back the handlers
// of the parked.json at path, whose bytes are raw, until [Draft.Result] takes
// them out again. Call it before any edit.
func (d *Draft) Unpark(path string, raw []byte) error {
	entries, err := parseParked(path, raw)
	if err != nil {
		return err
	}
	out := stillParked(entries, handlersIn(d.root))
	if err := d.unshare(len(out) > 0); err != nil {
		return err
	}
	for _, entry := range out {
		n, err := d.restore(entry)
		if err != nil {
			return err
		}
		d.track()
		d.parked = append(d.parked, parking{n, entry.ID})
	}
	d.saved.Parked, d.dirty, d.grown, d.stale = raw, false, false, len(out) < len(entries)
	return nil
}

// unshare gives the draft a text and a tree of its own, if it is about to edit them in place.
func (d *Draft) unshare(needed bool) error {
	if !needed || d.root == nil {
		return nil
	}
	return d.apply()
}

// Parked reports whether a handler is disabled.
func (d *Draft) Parked(h *schema.Handler) bool {
	return slices.ContainsFunc(d.parked, d.sameAs(h))
}

// SetParked disables or enables a handler.
func (d *Draft) SetParked(h *schema.Handler, parked bool) { d.setParked(h, "", parked) }

func (d *Draft) setParked(h *schema.Handler, id string, parked bool) {
	switch {
	case parked == d.Parked(h):
		return
	case parked:
		d.parked = append(d.parked, parking{h.Node, id})
	default:
		d.parked, d.grown = slices.DeleteFunc(d.parked, d.sameAs(h)), true
	}
	d.dirty = true
}

func (d *Draft) sameAs(h *schema.Handler) func(parking) bool {
	n := d.locate(h.Node)
	return func(p parking) bool {
		return n != nil && (p.node == n || p.node.File != n.File && d.locate(p.node) == n)
	}
}

// park cuts the parked handlers out and returns parked.json. It cuts from the
// end, so that restoring from the start undoes each cut exactly, whatever the
// order in which the user disabled and enables them.
func (d *Draft) park() ([]byte, error) {
	if err := d.unshare(len(d.parked) > 0); err != nil {
		return nil, err
	}
	var entries []parkedEntry
	ids := map[*jsondoc.Node]string{}
	for _, p := range d.parked {
		ids[d.locate(p.node)] = p.id
	}
	handlers := d.Handlers()
	staying := slices.DeleteFunc(slices.Clone(handlers), func(h *schema.Handler) bool {
		_, parked := ids[h.Node]
		return parked
	})
	for _, h := range slices.Backward(handlers) {
		id, parked := ids[h.Node]
		if !parked {
			continue
		}
		n := h.Node
		entry := parkedEntry{ID: id, Event: h.Event, Group: json.RawMessage(jsondoc.Compact(groupOfOne(n))), GroupIndex: h.Group.Index}
		entry.Copies = countSame(staying, h)
		entry.Cut, n = widestCut(n)
		_, entry.Cutting = n.Detach()
		entries = append(entries, entry)
	}
	slices.Reverse(entries)
	return formatParked(entries), nil
}

// groupOfOne returns a handler's group without its other handlers.
func groupOfOne(handler *jsondoc.Node) jsondoc.Ordered {
	var group jsondoc.Ordered
	for _, member := range handler.Parent.Parent.Members() {
		var value any = member
		if member == handler.Parent {
			value = []*jsondoc.Node{handler}
		}
		group = append(group, jsondoc.Member{Key: member.Key, Value: value})
	}
	return group
}

// widestCut returns the outermost value that holds nothing but this handler.
func widestCut(handler *jsondoc.Node) (cutLevel, *jsondoc.Node) {
	group := handler.Parent.Parent
	event := group.Parent
	switch {
	case len(handler.Parent.Children) > 1:
		return cutHandler, handler
	case len(event.Children) > 1 || shadows(event):
		return cutGroup, group
	case len(event.Parent.Children) > 1 || shadows(event.Parent):
		return cutEvent, event
	}
	return cutHooks, event.Parent
}

// restore puts a parked handler back and returns it. Where its place is gone,
// or someone has edited the entry, its group goes back in the file's style.
func (d *Draft) restore(e parkedEntry) (*jsondoc.Node, error) {
	event := []string{"hooks", e.Event}
	var (
		path []string // of the container that the cut was made in
		want any      // what the cutting must hold
		key  string
		down []string // from there to the handler
	)
	switch group := e.group.Value(); e.Cut {
	case cutHooks:
		key, want, down = "hooks", map[string]any{e.Event: []any{group}}, []string{e.Event, "0", "hooks", "0"}
	case cutEvent:
		path, key, want, down = event[:1], e.Event, []any{group}, []string{"0", "hooks", "0"}
	case cutGroup:
		path, want, down = event, group, []string{"hooks", "0"}
	default:
		path, want = slices.Concat(event, []string{strconv.Itoa(d.groupFor(e)), "hooks"}), e.handler().Node.Value()
	}
	kind := jsondoc.Array
	if e.Cut == cutHooks || e.Cut == cutEvent {
		kind = jsondoc.Object
	}
	into, child := d.root.Find(path...), e.Child(kind)
	if !into.Is(kind) || into.Get(key) != nil || child == nil || child.Key != key || !reflect.DeepEqual(child.Value(), want) {
		return d.restoreGroup(e)
	}
	edit, child := into.Attach(e.Cutting)
	d.edits = append(d.edits, edit)
	return child.Find(down...), nil
}

// groupFor returns the index of the group that a handler came from, or of
// another with its matcher, or -1.
func (d *Draft) groupFor(e parkedEntry) int {
	matches := func(group *jsondoc.Node) bool {
		return group.Get("hooks").Is(jsondoc.Array) && reflect.DeepEqual(group.Get("matcher").Value(), e.group.Get("matcher").Value())
	}
	groups := d.root.Get("hooks").Get(e.Event)
	if groups.Is(jsondoc.Array) && matches(groups.Find(strconv.Itoa(e.GroupIndex))) {
		return e.GroupIndex
	}
	return slices.IndexFunc(groups.Items(), matches)
}

func (d *Draft) restoreGroup(e parkedEntry) (*jsondoc.Node, error) {
	groups, _, err := d.container([]string{"hooks", e.Event}, jsondoc.Array)
	if err != nil {
		return nil, err
	}
	index := min(max(e.GroupIndex, 0), len(groups.Children))
	if err := d.apply(groups.Insert(index, "", e.group)); err != nil {
		return nil, err
	}
	return d.root.Find("hooks", e.Event, strconv.Itoa(index), "hooks", "0"), nil
}

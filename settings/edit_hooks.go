package settings

import (
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// Handlers returns the handlers that are in a group, in order, including parked ones.
func (d *Draft) Handlers() []*schema.Handler {
	d.track()
	return handlersIn(d.root)
}

func handlersIn(root *jsondoc.Node) []*schema.Handler {
	var handlers []*schema.Handler
	for _, event := range root.Get("hooks").Members() {
		for _, group := range event.Items() {
			for _, n := range group.Get("hooks").Items() {
				handlers = append(handlers, schema.NewHandler(event.Key, group, n))
			}
		}
	}
	return handlers
}

// AddGroup appends groups, which are any values that encoding/json writes, to an event.
func (d *Draft) AddGroup(event string, group any, more ...any) ([]Created, error) {
	return d.AddItems(Key{"hooks", event}, append([]any{group}, more...)...)
}

// ReplaceHandler writes another handler in this one's place. A parked one stays parked.
func (d *Draft) ReplaceHandler(h *schema.Handler, handler any) error {
	n, err := d.handler(h)
	if err != nil {
		return err
	}
	return d.grow(n.Replace(handler))
}

// RemoveHandler removes handlers, parked or not, and each group that this empties.
func (d *Draft) RemoveHandler(handlers ...*schema.Handler) error {
	for len(handlers) > 0 {
		nodes, losing := make([]*jsondoc.Node, len(handlers)), map[*jsondoc.Node]int{}
		for i, h := range handlers {
			n, err := d.handler(h)
			if err != nil {
				return err
			}
			if len(n.Parent.Children) == 1 {
				n = n.Parent.Parent
			}
			nodes[i] = n
			losing[n.Parent]++
		}
		// Only the removal of a last item overlaps its neighbour's, so that one waits for the next round.
		var edits []textfile.Edit
		var waiting []*schema.Handler
		for i, n := range nodes {
			if n.Index+1 == len(n.Parent.Children) && losing[n.Parent] > 1 {
				waiting = append(waiting, handlers[i])
			} else {
				edits = append(edits, n.Remove())
			}
		}
		if err := d.apply(edits...); err != nil {
			return err
		}
		handlers = waiting
	}
	return nil
}

func (d *Draft) handler(h *schema.Handler) (*jsondoc.Node, error) {
	if n := d.locate(h.Node); n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("%s: the handler is not in the draft", h.Pos())
}

// Holds reports whether the container is one of those above an event's groups.
func (c Created) Holds(event string) bool {
	return len(c.Path) <= 2 && slices.Equal(c.Path, []string{"hooks", event}[:len(c.Path)])
}

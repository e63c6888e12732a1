package settings

import (
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// Handlers returns the handlers that stand in a group, in order, parked ones too.
func (d *Draft) Handlers() []*schema.Handler {
	d.hold()
	var handlers []*schema.Handler
	for _, event := range d.root.Get("hooks").Members() {
		for _, group := range event.Items() {
			for _, n := range group.Get("hooks").Items() {
				handlers = append(handlers, schema.NewHandler(event.Key, group, n))
			}
		}
	}
	return handlers
}

// AddGroup appends a group, which is any value that encoding/json writes, to an event.
func (d *Draft) AddGroup(event string, group any) ([]Created, error) {
	groups, created, err := d.container([]string{"hooks", event}, jsondoc.Array)
	if err != nil {
		return nil, err
	}
	return created, d.grow(groups.Append(group))
}

// ReplaceHandler writes another handler in this one's place. A parked one stays parked.
func (d *Draft) ReplaceHandler(h *schema.Handler, handler any) error {
	n, err := d.handler(h)
	if err != nil {
		return err
	}
	return d.grow(n.Replace(handler))
}

// RemoveHandler removes a handler, parked or not, and its group unless that holds another.
func (d *Draft) RemoveHandler(h *schema.Handler) error {
	n, err := d.handler(h)
	if err != nil {
		return err
	}
	if len(n.Parent.Children) == 1 {
		n = n.Parent.Parent
	}
	return d.apply(n.Remove())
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

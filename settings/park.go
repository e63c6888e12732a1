package settings

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/schema"
)

func (t Target) parkedFile() string { return filepath.Join(t.Store.Dir, ParkedFile) }

// addParked appends the hooks that have been disabled. The Layer of each is the
// file that it came from, and its place is in parked.json.
func (c *Config) addParked() error {
	for _, target := range c.targets() {
		_, entries, dropped, err := target.readParked(c.Options.FS)
		if err != nil {
			return err
		}
		if entries = append(entries, dropped...); len(entries) == 0 {
			continue
		}
		layer := &Layer{File: &schema.File{Path: target.File, Text: textfile.Top(target.File).File}, Source: target.Scope}
		if i := slices.IndexFunc(c.Layers, func(l *Layer) bool { return l.Path == target.File }); i >= 0 {
			layer = c.Layers[i]
		}
		for _, entry := range stillParked(entries, handlersIn(layer.Root)) {
			c.Hooks = append(c.Hooks, &Hook{
				Handler: entry.handler(),
				ID:      entry.ID, Source: target.Scope, Layer: layer,
				Status: Parked, Reason: "turned off by 'hookpkg disable'; 'hookpkg enable' turns it back on",
			})
		}
	}
	return nil
}

// TargetOf returns the settings file that holds a hook, if it is one that hookpkg writes.
func (c *Config) TargetOf(h *Hook) (Target, bool) {
	for _, target := range c.targets() {
		if h.Layer != nil && h.Source == target.Scope && h.Layer.Path == target.File {
			return target, true
		}
	}
	return Target{}, false
}

// SetParked disables or enables hooks of the editor's file, as c has loaded them.
func (e Editor) SetParked(ctx context.Context, c *Config, hooks []*Hook, parked bool) (Change, error) {
	return e.editParked(ctx, func(d *Draft) error {
		handlers := d.Handlers()
		chosen := make([]*schema.Handler, len(hooks))
		for i, h := range hooks {
			copies := slices.DeleteFunc(slices.Clone(handlers), func(other *schema.Handler) bool {
				return !sameHandler(h.Handler, other) || d.Parked(other) != (h.Status == Parked)
			})
			switch nth := c.copiesBefore(h); {
			case nth < len(copies):
				chosen[i] = copies[nth]
			case h.Dropped != nil:
				return refuse("%s: this handler is not in a matcher group under an event, so it does not run; 'hookpkg lint' shows how to fix it", h.Pos())
			default:
				return fmt.Errorf("%s: %w", e.File, txn.ErrChanged)
			}
		}
		for i, handler := range chosen {
			d.setParked(handler, hooks[i].ID, parked)
		}
		return nil
	})
}

// copiesBefore counts the equal handlers that come before a hook in its file.
func (c *Config) copiesBefore(h *Hook) int {
	count := 0
	for _, other := range c.Hooks[:slices.Index(c.Hooks, h)] {
		if other.Node.File == h.Node.File && sameHandler(h.Handler, other.Handler) {
			count++
		}
	}
	return count
}

func sameHandler(a, b *schema.Handler) bool {
	return a.Event == b.Event && a.Matcher == b.Matcher && a.Command == b.Command && equal(a.Node, b.Node)
}

func countSame(handlers []*schema.Handler, h *schema.Handler) (count int) {
	for _, other := range handlers {
		if sameHandler(h, other) {
			count++
		}
	}
	return count
}

package settings

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// An Origin is a value as one layer has it.
type Origin struct {
	Layer *Layer
	Node  *schema.Node // in the layer's Kept
	// Overridden says that a higher layer has replaced the value. Objects and
	// lists that are merged with a higher layer's are not overridden.
	Overridden bool
}

func isOverridden(o Origin) bool { return o.Overridden }

// Value returns the merged value at a path of keys, as encoding/json would
// decode it, with json.Number for numbers. The empty path gives all settings.
// Below a list, a number selects an item of the merged list.
func (c *Config) Value(path ...string) (value any, found bool) {
	if len(path) == 0 {
		return c.merged.Raw(), true
	}
	if origins := c.inList(path); origins != nil {
		return origins[0].Node.Value(), true
	}
	key := strings.Join(path, delimiter)
	return c.merged.Get(key), c.merged.Exists(key)
}

// Origins returns each layer's value at a path of keys, from the lowest
// precedence to the highest. The items of a merged list come from those that
// are not overridden, in this order.
func (c *Config) Origins(path ...string) []Origin {
	if origins := c.inList(path); origins != nil {
		return origins
	}
	return c.origins[strings.Join(path, delimiter)]
}

// inList returns the one origin of a path that leads into a merged list, or nil.
func (c *Config) inList(path []string) []Origin {
	for i, part := range path {
		index, err := strconv.Atoi(part)
		if err != nil {
			continue
		}
		items := slices.DeleteFunc(joinItems(c.origins[strings.Join(path[:i], delimiter)]), isOverridden)
		if index >= 0 && index < len(items) {
			if n := items[index].Node.Find(path[i+1:]...); n != nil {
				return []Origin{{Layer: items[index].Layer, Node: n}}
			}
		}
	}
	return nil
}

// Items returns the origin of each item of the merged list at key. An item that
// is left out because it repeats an earlier one is marked as overridden.
func (c *Config) Items(key Key) []Origin { return joinItems(c.Origins(key...)) }

func joinItems(origins []Origin) []Origin {
	lists, repeated := slices.DeleteFunc(slices.Clone(origins), isOverridden), repeats()
	var items []Origin
	for _, list := range lists {
		for _, n := range list.Node.Items() {
			items = append(items, Origin{Layer: list.Layer, Node: n, Overridden: len(lists) > 1 && repeated(n.Value())})
		}
	}
	return items
}

// Leaves returns the keys at and below key that hold no other keys, sorted.
func (c *Config) Leaves(key Key) []Key {
	value, _ := c.Value(key...)
	return leaves(key, value)
}

func leaves(key Key, value any) []Key {
	members, _ := value.(map[string]any)
	if len(members) == 0 {
		return []Key{key}
	}
	var keys []Key
	for _, name := range slices.Sorted(maps.Keys(members)) {
		keys = append(keys, leaves(append(slices.Clip(key), name), members[name])...)
	}
	return keys
}

// Winner returns the value of key in the highest layer from which Claude Code
// reads that key. It is the zero Origin if there is none.
func (c *Config) Winner(key Key) Origin {
	for _, origin := range slices.Backward(c.Origins(key...)) {
		if key.ReadFrom(origin.Layer.Source) {
			return origin
		}
	}
	return Origin{}
}

// highest returns the value at a path in the highest layer that has one, among
// the sources given or else all. It is nil if there is none.
func (c *Config) highest(path []string, sources ...Source) *schema.Node {
	for _, origin := range slices.Backward(c.Origins(path...)) {
		if sources == nil || slices.Contains(sources, origin.Layer.Source) {
			return origin.Node
		}
	}
	return nil
}

// policy returns the value that managed settings give a key, or nil.
func (c *Config) policy(path ...string) *schema.Node { return c.highest(path, Managed) }

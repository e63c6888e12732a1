package cli

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A configView prints merged settings.
type configView struct {
	*app
	configOptions
	config *settings.Config
}

// value returns the merged value of the key that is asked for.
func (v configView) value() (value any, found bool) {
	if value, found = v.config.Value(v.key...); !found {
		if origins := v.origins(v.key); len(origins) == 1 && !origins[0].Overridden {
			return origins[0].Node.Value(), true
		}
	}
	return value, found
}

// origins is Config.Origins, and also follows an index into a merged list.
func (v configView) origins(key settings.Key) []settings.Origin {
	for i, part := range key {
		index, err := strconv.Atoi(part)
		if err != nil {
			continue
		}
		items := slices.DeleteFunc(joinedItems(v.config.Origins(key[:i]...)), isOverridden)
		if index >= 0 && index < len(items) {
			if n := items[index].Node.Find(key[i+1:]...); n != nil {
				return []settings.Origin{{Layer: items[index].Layer, Node: n}}
			}
		}
	}
	return v.config.Origins(key...)
}

func isOverridden(o settings.Origin) bool { return o.Overridden }

func (v configView) print(value any) {
	members, isObject := value.(map[string]any)
	items, isList := value.([]any)
	switch {
	case v.key == nil && len(members) == 0:
		v.out.Println("No settings here. 'hookpkg config set KEY VALUE' writes one.")
	case v.origin || isObject:
		for _, key := range v.leaves(v.key) {
			v.printSetting(key)
		}
	case isList:
		for _, item := range items {
			v.printBare(item)
		}
	default:
		v.printBare(value)
	}
}

// printBare prints a value for a script to read: a string without its quotes.
func (v configView) printBare(value any) {
	if text, ok := v.masked(v.key, value).(string); ok {
		v.out.Println(text)
	} else {
		v.out.Println(v.show(v.key, value))
	}
}

// leaves returns the keys at and below key that hold no other keys, sorted.
func (v configView) leaves(key settings.Key) []settings.Key {
	names := map[string]bool{}
	if key == nil {
		for _, layer := range v.config.Layers {
			addKeys(names, layer.Kept)
		}
	}
	for _, origin := range v.origins(key) {
		if !origin.Overridden {
			addKeys(names, origin.Node)
		}
	}
	if len(names) == 0 {
		return []settings.Key{key}
	}
	var keys []settings.Key
	for _, name := range slices.Sorted(maps.Keys(names)) {
		keys = append(keys, v.leaves(append(slices.Clip(key), name))...)
	}
	return keys
}

func addKeys(names map[string]bool, object *jsondoc.Node) {
	for _, member := range object.Members() {
		names[member.Key] = true
	}
}

// printSetting prints the value that wins, or the items that are joined, and then what lost.
func (v configView) printSetting(key settings.Key) {
	origins := v.origins(key)
	winner := origins[len(origins)-1]
	if items := joinedItems(origins); len(items) == 0 {
		v.printRow(key.String()+" = "+v.show(key, winner.Node.Value()), key, winner)
	} else {
		v.out.Println(key.String())
		for _, item := range items {
			switch {
			case !item.Overridden:
				v.printRow("  "+v.show(key, item.Node.Value()), key, item)
			case v.origin:
				v.printRow("  "+v.show(key, item.Node.Value())+" again", key, item)
			}
		}
	}
	for _, origin := range slices.Backward(origins) {
		if v.origin && origin.Overridden {
			v.printRow("  overrides "+v.show(key, origin.Node.Value()), key, origin)
		}
	}
}

// joinedItems returns the items of the lists that are joined. One that the
// client folds into an earlier copy is marked as overridden.
func joinedItems(origins []settings.Origin) []settings.Origin {
	lists := slices.DeleteFunc(slices.Clone(origins), isOverridden)
	var items []settings.Origin
	seen := map[any]bool{}
	for _, list := range lists {
		for _, n := range list.Node.Items() {
			item := settings.Origin{Layer: list.Layer, Node: n}
			if len(lists) > 1 && n.Kind != jsondoc.Array && n.Kind != jsondoc.Object {
				item.Overridden, seen[n.Value()] = seen[n.Value()], true
			}
			items = append(items, item)
		}
	}
	return items
}

// printRow prints a value, with its origin in a second column or, where that does not fit, below.
func (v configView) printRow(text string, key settings.Key, origin settings.Origin) {
	body := strings.TrimLeft(text, " ")
	place := ui.Pad(string(origin.Layer.Source), len(settings.Project)) + " " + v.place(origin.Node.KeyPos())
	column := max(min(v.out.Width/2, v.out.Width-ui.Width(place)), 4)
	if v.origin && ui.Width(text)+2 <= column {
		v.out.Printf("%s%s\n", ui.Pad(text, column), ui.Dim(place))
	} else {
		v.out.Wrap(text[:len(text)-len(body)], body)
		if v.origin {
			v.out.Printf("%s%s\n", ui.Pad("", column), ui.Dim(place))
		}
	}
	if why := ignoredIn(key, origin.Layer.Source); why != "" && !origin.Overridden {
		v.out.Wrap("    ", ui.Yellow("no effect: "+why))
	}
}

// ignoredIn says why the client does not act on a key in this layer, or returns "".
func ignoredIn(key settings.Key, source settings.Source) string {
	switch layers := schema.LookupSetting(key).ReadFrom; {
	case slices.Contains(schema.StateKeys, key[0]):
		return "the client reads it from ~/.claude.json alone"
	case len(layers) == 0:
		return "the client sets it itself"
	case !key.ReadFrom(source):
		return "it is read only from these layers: " + strings.Join(layers, ", ")
	}
	return ""
}

func (v configView) show(key settings.Key, value any) string {
	return jsondoc.Inline(v.masked(key, value))
}

func (v configView) masked(key settings.Key, value any) any {
	if v.showSecrets {
		return value
	}
	return maskValue(key[len(key)-1], value)
}

// maskValue hides the credentials in a fresh value from a node, in place.
func maskValue(name string, value any) any {
	switch value := value.(type) {
	case string:
		return secret.Mask(name, value)
	case []any:
		for i, item := range value {
			value[i] = maskValue(name, item)
		}
	case map[string]any:
		for key, member := range value {
			value[key] = maskValue(key, member)
		}
	}
	return value
}

// originJSON is one layer's value, or one item of its list.
type originJSON struct {
	Key        string          `json:"key"`
	Value      any             `json:"value"`
	Source     settings.Source `json:"source"`
	File       string          `json:"file"`
	Line       int             `json:"line"`
	Overridden bool            `json:"overridden"`
}

func (v configView) originsJSON(key settings.Key) []originJSON {
	views := []originJSON{}
	for _, key := range v.leaves(key) {
		origins := slices.Clone(v.origins(key))
		if items := joinedItems(origins); len(items) > 0 {
			origins = append(slices.DeleteFunc(origins, func(o settings.Origin) bool { return !o.Overridden }), items...)
		}
		for _, o := range origins {
			views = append(views, originJSON{key.String(), o.Node.Value(), o.Layer.Source, o.Layer.Path, o.Node.KeyPos().Line(), o.Overridden})
		}
	}
	return views
}

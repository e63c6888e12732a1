package cli

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/settings"
)

// A configView prints merged settings.
type configView struct {
	*app
	configOptions
	config *settings.Config
}

func (v configView) print(value any) {
	members, isObject := value.(map[string]any)
	items, isList := value.([]any)
	switch {
	case v.key == nil && len(members) == 0:
		v.out.Println("No settings found. To add one, run 'hookpkg config set KEY VALUE'.")
	case v.origin || isObject:
		for _, key := range v.config.Leaves(v.key) {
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

// printSetting prints the value that wins, or the items that are joined, and then what lost.
func (v configView) printSetting(key settings.Key) {
	origins := v.config.Origins(key...)
	winner := origins[len(origins)-1]
	if items := v.config.Items(key); len(items) == 0 {
		v.printRow(key.String()+" = "+v.show(key, winner.Node.Value()), key, winner)
	} else {
		v.out.Println(key.String())
		for _, item := range items {
			switch {
			case !item.Overridden:
				v.printRow("  "+v.show(key, item.Node.Value()), key, item)
			case v.origin:
				v.printRow("  "+v.show(key, item.Node.Value())+" (duplicate)", key, item)
			}
		}
	}
	for _, origin := range slices.Backward(origins) {
		if v.origin && origin.Overridden {
			v.printRow("  overrides "+v.show(key, origin.Node.Value()), key, origin)
		}
	}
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
	if why := key.IgnoredIn(origin.Layer.Source); why != "" && !origin.Overridden {
		v.out.Wrap("    ", ui.Yellow("no effect: "+why))
	}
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
	for _, key := range v.config.Leaves(key) {
		origins := slices.Clone(v.config.Origins(key...))
		if items := v.config.Items(key); len(items) > 0 {
			origins = append(slices.DeleteFunc(origins, func(o settings.Origin) bool { return !o.Overridden }), items...)
		}
		for _, o := range origins {
			views = append(views, originJSON{key.String(), o.Node.Value(), o.Layer.Source, o.Layer.Path, o.Node.KeyPos().Line(), o.Overridden})
		}
	}
	return views
}

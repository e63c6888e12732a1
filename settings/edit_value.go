package settings

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// Set gives a key the value that text stands for under the key's schema.
func (d *Draft) Set(key Key, text string) ([]Created, error) {
	value, err := parseValue(key, schema.LookupSetting(key), text)
	if err != nil {
		return nil, err
	}
	if old := d.root.Find(key...); old != nil {
		if equal(old, value) {
			return nil, nil
		}
		return nil, d.write(old.Replace(value), key)
	}
	parent, created, err := d.container(key[:len(key)-1], jsondoc.Object)
	if err != nil {
		return nil, err
	}
	return created, d.write(parent.Set(key[len(key)-1], value), key)
}

// Unset removes a key, however often the file repeats it.
func (d *Draft) Unset(key Key) error {
	n := d.root.Find(key...)
	if n == nil {
		return refuse("%s is not set in %s", key, d.file.Path)
	}
	repeated := shadows(n)
	if err := d.apply(n.Remove()); err != nil || !repeated {
		return err
	}
	return d.Unset(key)
}

// Add appends an item to a list, unless the list has it.
func (d *Draft) Add(key Key, text string) ([]Created, error) {
	item, err := parseItem(key, text)
	if err != nil {
		return nil, err
	}
	list, created, err := d.container(key, jsondoc.Array)
	if err != nil || indexOf(list, item) >= 0 {
		return nil, err
	}
	return created, d.write(list.Append(item), append(slices.Clip(key), strconv.Itoa(len(list.Children))))
}

// Drop removes each copy of an item from a list.
func (d *Draft) Drop(key Key, text string) error {
	item, err := parseItem(key, text)
	if err != nil {
		return err
	}
	list := d.root.Find(key...)
	if indexOf(list, item) < 0 {
		return refuse("%s in %s does not contain %s%s", key, d.file.Path, jsondoc.Inline(item), suggest.DidYouMean(text, list.Strings()))
	}
	for i := indexOf(list, item); i >= 0 && err == nil; i = indexOf(list, item) {
		err = d.apply(list.Children[i].Remove())
		list = d.root.Find(key...)
	}
	return err
}

// write applies an edit that puts a value at key, and refuses a value that Claude Code would ignore in whole or in part.
func (d *Draft) write(edit textfile.Edit, key Key) error {
	if err := d.grow(edit); err != nil {
		return err
	}
	file := schema.SettingsFormat.Parse(d.file)
	value := file.Root.Find(key...)
	for _, fault := range file.Faults {
		switch {
		case fault.Node == value.Parent && fault.Node != file.Root && fault.Node.Kind == jsondoc.Object:
			return refuse("%s: set all of %s at once, as JSON", fault.Message, key[:len(key)-1])
		case fault.Node.Within(value) || fault.Lost != file.Root && value.Within(fault.Lost):
			return refuseFault(fault, fault.Message)
		}
	}
	return nil
}

func indexOf(list, item *jsondoc.Node) int {
	return slices.IndexFunc(list.Items(), func(n *jsondoc.Node) bool { return equal(n, item) })
}

func equal(a, b *jsondoc.Node) bool { return reflect.DeepEqual(a.Value(), b.Value()) }

func parseItem(key Key, text string) (*jsondoc.Node, error) {
	if !schema.LookupSetting(key).Allows(jsondoc.Array) {
		return nil, refuse("%s is not a list; use 'config set' or 'config unset'", key)
	}
	return parseValue(key, schema.LookupSetting(append(slices.Clip(key), "0")), text)
}

// parseValue reads text as JSON where the setting allows that type, and as a string otherwise.
func parseValue(key Key, setting schema.Setting, text string) (*jsondoc.Node, error) {
	if !utf8.ValidString(text) {
		return nil, refuse("the value for %s is not valid UTF-8", key)
	}
	value, err := jsondoc.ParseStrict(&textfile.File{Path: "the value", Text: []byte(text)})
	switch takesText := setting.Allows(jsondoc.String); {
	case err == nil && setting.Allows(value.Kind) && (value.Kind != jsondoc.String || !setting.Known):
		return value, nil
	case err != nil && !takesText && strings.ContainsAny(text[:min(len(text), 1)], "[{"):
		return nil, refuse("%w", err)
	case !takesText && setting.Allows(jsondoc.Array) && !setting.Allows(jsondoc.Bool):
		return nil, refuse("%s is a list; use 'config add' for one item, or give the whole list as JSON", key)
	}
	return jsondoc.ParseStrict(&textfile.File{Text: []byte(jsondoc.Compact(text))})
}

package settings

import (
	"math"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// AddItems appends items, which are any values that encoding/json writes, to the
// list at key. Unlike [Draft.Add], it checks neither their type nor for duplicates.
func (d *Draft) AddItems(key Key, items ...any) ([]Created, error) {
	return d.InsertItems(key, math.MaxInt, items...)
}

// InsertItems is [Draft.AddItems] at an index, or at the end of a shorter list.
func (d *Draft) InsertItems(key Key, index int, items ...any) ([]Created, error) {
	if len(items) == 0 {
		return nil, nil
	}
	list, created, err := d.container(key, jsondoc.Array)
	if err != nil {
		return nil, err
	}
	index = min(index, len(list.Children))
	if err := d.grow(list.Insert(index, "", items[0])); err != nil || len(items) == 1 {
		return created, err
	}
	// Once the list has an item, the others all go in at one offset, so one edit and one parse will do.
	list = d.root.Find(key...)
	var edit textfile.Edit
	var text strings.Builder
	for _, item := range items[1:] {
		edit = list.Insert(index+1, "", item)
		text.WriteString(edit.Text)
	}
	edit.Text = text.String()
	return created, d.grow(edit)
}

// Put gives key a value, without checking its type. A new key gets this index in its object, or else the last.
func (d *Draft) Put(key Key, index int, value any) ([]Created, error) {
	parent, created, err := d.container(key[:len(key)-1], jsondoc.Object)
	if err != nil {
		return nil, err
	}
	if old := parent.Get(key[len(key)-1]); old != nil {
		return created, d.grow(old.Replace(value))
	}
	return created, d.grow(parent.Insert(min(index, len(parent.Children)), key[len(key)-1], value))
}

// DropItems removes the items at these indexes from the list at key.
func (d *Draft) DropItems(key Key, indexes ...int) error {
	items := d.root.Find(key...).Items()
	indexes = slices.Compact(slices.Sorted(slices.Values(indexes)))
	if len(indexes) == 0 {
		return nil
	}
	if indexes[0] < 0 || indexes[len(indexes)-1] >= len(items) {
		return refuse("%s in %s has only %d items", key, d.file.Path, len(items))
	}
	// Only the removal of the last item overlaps its neighbour's, so that one comes second.
	dropsLast := indexes[len(indexes)-1] == len(items)-1
	var edits []textfile.Edit
	for _, i := range indexes {
		if i < len(items)-1 {
			edits = append(edits, items[i].Remove())
		}
	}
	if err := d.apply(edits...); err != nil || !dropsLast {
		return err
	}
	items = d.root.Find(key...).Items()
	return d.apply(items[len(items)-1].Remove())
}

// Value returns what the draft now has at key, or nil.
func (d *Draft) Value(key Key) *schema.Node { return d.root.Find(key...) }

package settings

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// ErrRefused is the cause of every error for an edit that would do harm or makes no sense.
var ErrRefused = errors.New("the edit is refused")

type refusal struct{ error }

func (r refusal) Unwrap() []error { return []error{r.error, ErrRefused} }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

func refuseFault(fault *schema.Fault, message string) error {
	if fault.Hint != "" {
		message += "; " + fault.Hint
	}
	return refuse("%s", message)
}

// A Draft is one settings file in memory. Edits change as few bytes as possible,
// and write nothing to disk. A handler taken from a draft stays valid across its edits.
type Draft struct {
	file   *textfile.File
	root   *jsondoc.Node // nil while the file is missing or blank
	absent bool

	edits    []textfile.Edit
	versions map[*textfile.File]int // for each text whose nodes are tracked, how many edits led to it
	grown    bool                   // something was added or replaced

	parked []parking // disabled handlers, which are in the text until Result takes them out
	stale  bool      // parked.json also lists a handler that is back in the file
	saved  Saved     // what the draft started from
	dirty  bool
}

// Saved is the content of a settings file and of its parked.json. Nil stands for a missing file.
type Saved struct{ Settings, Parked []byte }

// Created records a container that an edit had to make, so that [Draft.Prune] can undo exactly that.
type Created struct {
	Path []string `json:"path"` // empty for the file's top object
	Was  string   `json:"was"`  // "absent", "null", or "blank" for a file without a value
}

const (
	wasAbsent = "absent"
	wasNull   = "null"
	wasBlank  = "blank"
)

// NewDraft starts from the bytes of the file at path, or from nil if it is missing.
// It refuses what is not an object in strict JSON.
func NewDraft(path string, raw []byte) (*Draft, error) {
	d := &Draft{absent: raw == nil, versions: map[*textfile.File]int{}, saved: Saved{Settings: raw}}
	if err := d.parse(path, raw); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Draft) parse(path string, raw []byte) error {
	file := textfile.Decode(path, raw)
	var root *jsondoc.Node
	if strings.Trim(string(file.Text), " \t\r\n") != "" {
		var err error
		switch root, err = jsondoc.ParseStrict(file); {
		case errors.Is(err, jsondoc.ErrTooDeep):
			return err
		case err != nil:
			return refuse("%w; the file was not changed ('hookpkg lint' shows the problem)", err)
		case root.Kind != jsondoc.Object:
			return refuse("%s: settings must be an object, not %s", root.Pos(), root.Kind)
		}
	}
	d.file, d.root = file, root
	return nil
}

// Result returns what to save. It refuses a file that Claude Code would ignore,
// unless that was already so and the edits have only removed things.
func (d *Draft) Result() (Saved, error) {
	if !d.dirty {
		return d.saved, nil
	}
	final := *d
	final.edits = slices.Clip(d.edits)
	parked, err := final.park()
	if err != nil || final.absent {
		return Saved{}, err
	}
	dropped := func(file *textfile.File) *schema.Fault { return schema.SettingsFormat.Parse(file).Dropped() }
	if fault := dropped(final.file); fault != nil {
		if dropped(textfile.Decode(d.file.Path, d.saved.Settings)) == nil {
			return Saved{}, refuseFault(fault, fmt.Sprintf("after this edit Claude Code would ignore all of %s: %s", d.file.Path, fault.Message))
		}
		if d.grown {
			return Saved{}, refuseFault(fault, "Claude Code ignores this whole file: "+fault.Error())
		}
	}
	return Saved{final.file.Encoding.Encode(final.file.Text), parked}, nil
}

func (d *Draft) apply(edits ...textfile.Edit) error {
	raw, err := d.file.Apply(edits...)
	if err != nil {
		return refusal{err}
	}
	if err := d.parse(d.file.Path, raw); err != nil {
		return err
	}
	// Last first, so that no edit moves the offsets of those after it in the list.
	slices.SortFunc(edits, func(a, b textfile.Edit) int { return b.Start - a.Start })
	d.edits, d.absent, d.dirty = append(d.edits, edits...), false, true
	return nil
}

// grow applies an edit that adds or replaces a value.
func (d *Draft) grow(edit textfile.Edit) error {
	d.grown = true
	return d.apply(edit)
}

// track lets locate follow the nodes of the current text through later edits.
func (d *Draft) track() { d.versions[d.file] = len(d.edits) }

// locate returns the value that a tracked node has become, or nil if it was removed.
func (d *Draft) locate(n *jsondoc.Node) *jsondoc.Node {
	version, tracked := d.versions[n.File]
	if !tracked {
		return nil
	}
	offset := n.Start
	for _, edit := range d.edits[version:] {
		replaced := offset == edit.Start && strings.TrimSpace(edit.Text) != ""
		switch {
		case offset >= edit.End:
			offset += len(edit.Text) - (edit.End - edit.Start)
		case offset >= edit.Start && !replaced:
			return nil
		}
	}
	at := d.root
	for at != nil && at.Start != offset {
		i := sort.Search(len(at.Children), func(i int) bool { return at.Children[i].End > offset })
		if i == len(at.Children) {
			return nil
		}
		at = at.Children[i]
	}
	return at
}

// container returns the object or list at path, creating it and its parents if needed.
func (d *Draft) container(path []string, kind jsondoc.Kind) (*jsondoc.Node, []Created, error) {
	var created []Created
	n := d.root.Find(path...)
	if n.Is(kind) {
		return n, nil, nil
	}
	var empty any = []any{}
	if kind == jsondoc.Object {
		empty = jsondoc.Ordered{}
	}
	var edit textfile.Edit
	was := wasAbsent
	switch {
	case len(path) == 0:
		edit.Text = "{}\n"
		if !d.absent {
			was = wasBlank
		}
	case n.Is(jsondoc.Null):
		// Elsewhere a null is a fault, which no undo should bring back.
		if edit = n.Replace(empty); path[0] == "hooks" || schema.LookupSetting(path).Allows(jsondoc.Null) {
			was = wasNull
		}
	case n != nil:
		return nil, nil, refuse("%s: %s is %s, not %s", n.Pos(), Key(path), n.Kind, kind)
	default:
		parent, above, err := d.container(path[:len(path)-1], jsondoc.Object)
		if err != nil {
			return nil, nil, err
		}
		edit, created = parent.Set(path[len(path)-1], empty), above
	}
	if err := d.grow(edit); err != nil {
		return nil, nil, err
	}
	return d.root.Find(path...), append(created, Created{append([]string{}, path...), was}), nil
}

// Prune undoes the creation of those containers that are empty, and returns the others.
func (d *Draft) Prune(created []Created) (left []Created, err error) {
	created = slices.Clone(created)
	slices.SortStableFunc(created, func(a, b Created) int { return len(b.Path) - len(a.Path) })
	for _, c := range created {
		switch n := d.root.Find(c.Path...); {
		case !n.Is(jsondoc.Object) && !n.Is(jsondoc.Array):
		case len(n.Children) > 0 || shadows(n):
			left = append(left, c)
		case n == d.root:
			err = d.pruneRoot(c.Was)
		case c.Was == wasNull:
			err = d.apply(n.Replace(nil))
		default:
			err = d.apply(n.Remove())
		}
		if err != nil {
			return nil, err
		}
	}
	return left, nil
}

func (d *Draft) pruneRoot(was string) error {
	end := d.file.LineStart(d.file.At(d.root.End).Line() + 1)
	err := d.apply(textfile.Edit{Start: d.root.Start, End: end})
	d.absent = was == wasAbsent
	return err
}

// shadows reports whether removing a member would make an earlier one with the same key take effect.
func shadows(n *jsondoc.Node) bool {
	return n.Parent.Is(jsondoc.Object) &&
		slices.ContainsFunc(n.Parent.Children[:n.Index], func(earlier *jsondoc.Node) bool { return earlier.Key == n.Key })
}

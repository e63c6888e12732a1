package hook

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A payload is an event's input. It keeps its keys in order, since some hooks
// pick it apart with sed. After an edit fails, later ones do nothing.
type payload struct {
	root *jsondoc.Node
	err  error
}

func parseJSON(text string) (*jsondoc.Node, error) {
	return jsondoc.ParseStrict(&textfile.File{Text: []byte(text)})
}

// newPayload returns the object that has these members.
func newPayload(members string) *payload {
	root, err := parseJSON("{" + members + "}")
	return &payload{root, err}
}

func readPayload(file *textfile.File) (*payload, error) {
	if file == nil {
		return newPayload(""), nil
	}
	root, err := jsondoc.ParseStrict(file)
	if err != nil {
		return nil, err
	}
	if !root.Is(jsondoc.Object) {
		return nil, fmt.Errorf("%s: the payload is %s, not an object", file.Path, root.Kind)
	}
	return &payload{root: root}, nil
}

func (p *payload) str(path ...string) string { return p.root.Find(path...).Str() }

// set puts a value at a path, and makes the objects on the way that are missing.
func (p *payload) set(value any, path ...string) {
	if p.err != nil {
		return
	}
	if text, ok := value.(Text); ok {
		value = text.read(p.root.Find(path...))
	}
	found := len(path)
	for p.root.Find(path[:found]...) == nil {
		found--
	}
	edit, err := editBelow(p.root.Find(path[:found]...), path[found:], value)
	if err != nil {
		p.err = fmt.Errorf("cannot set %s: %w", strings.Join(path, "."), err)
		return
	}
	text := p.root.File.Text
	root, err := parseJSON(string(text[:edit.Start]) + edit.Text + string(text[edit.End:]))
	if p.err = err; err == nil {
		p.root = root
	}
}

// editBelow returns the edit that puts a value below n, where nothing of the path exists yet.
func editBelow(n *jsondoc.Node, path []string, value any) (textfile.Edit, error) {
	if len(path) == 0 {
		return n.Replace(value), nil
	}
	for _, key := range slices.Backward(path[1:]) {
		value = map[string]any{key: value}
	}
	switch {
	case n.Is(jsondoc.Object):
		return n.Set(path[0], value), nil
	case n.Is(jsondoc.Array) && path[0] == strconv.Itoa(len(n.Children)):
		return n.Append(value), nil
	}
	return textfile.Edit{}, fmt.Errorf("%s is %s, which has no element %q", n.Path(), n.Kind, path[0])
}

// merge sets each member of an object below a path.
func (p *payload) merge(object *jsondoc.Node, path ...string) {
	for _, member := range object.Members() {
		p.set(member, append(path, member.Key)...)
	}
}

func (t Text) read(old *jsondoc.Node) any {
	n, err := parseJSON(string(t))
	if err != nil || old.Is(jsondoc.String) && !n.Is(jsondoc.String) {
		return string(t)
	}
	return json.RawMessage(t)
}

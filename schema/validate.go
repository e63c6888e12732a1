package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/weburl"
)

// urlFormat is a URL as a browser parses it, which is more than RFC 3986 allows.
const urlFormat = "browser-url"

// emptyKey stands in for the key "", which the validator leaves out of its
// pointers. It is not valid UTF-8, so no decoded key holds it.
const emptyKey = "\xff"

// maxFaults bounds the faults of one value, since finding each one's place takes a search.
const maxFaults = 1000

// compiled maps a *shape to its *jsonschema.Schema. Compiling a whole file's
// schema would be most of a run's time, so each part is compiled on first use.
var compiled sync.Map

func (s *shape) validator() *jsonschema.Schema {
	if v, ok := compiled.Load(s); ok {
		return v.(*jsonschema.Schema)
	}
	const name = "mem:///shape.json"
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft7
	compiler.Formats[urlFormat] = func(v any) bool {
		address, isText := v.(string)
		_, ok := weburl.Parse(address)
		return ok || !isText
	}
	source, err := json.Marshal(s)
	if err = errors.Join(err, compiler.AddResource(name, bytes.NewReader(source))); err != nil {
		panic(err) // the shapes are this package's own, and a test compiles them all
	}
	v := compiler.MustCompile(name)
	compiled.Store(s, v)
	return v
}

// check validates a value, and returns a fault for each mistake, in the order
// of the text. The caller gives them their kind and reach.
func (s *shape) check(n *Node) []*Fault {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](s.validator().Validate(instance(n)))
	if !ok {
		return nil
	}
	var faults []*Fault
	seen := map[string]bool{}
	var visit func(e *jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		for _, cause := range e.Causes {
			visit(cause)
		}
		if len(e.Causes) == 0 && !seen[e.InstanceLocation] && len(faults) < maxFaults {
			seen[e.InstanceLocation] = true
			faults = append(faults, s.faultAt(n, e.InstanceLocation))
		}
	}
	visit(invalid)
	slices.SortStableFunc(faults, func(a, b *Fault) int { return a.Pos.Offset - b.Pos.Offset })
	return faults
}

// faultAt describes the fault at a JSON pointer below n.
func (s *shape) faultAt(n *Node, pointer string) *Fault {
	var alone *Node
	for _, step := range strings.Split(pointer, "/")[1:] {
		key, _ := url.PathUnescape(step)
		key = strings.NewReplacer("~1", "/", "~0", "~", emptyKey, "").Replace(key)
		child := n.Find(key)
		if s.Names != nil && !s.Names.accepts(key) {
			return &Fault{Node: child, Pos: child.KeyPos(), Message: fmt.Sprintf("the key %s must be %s", quote(key), s.Names.expects())}
		}
		if s.lenient {
			alone = child
		}
		s, n = s.child(n, key), child
	}
	fault := s.describeFault(n)
	fault.Lost = alone
	return fault
}

func (s *shape) accepts(word string) bool { return s.validator().Validate(word) == nil }

// instance is Node.Value with numbers as JavaScript reads them. The validator
// computes with exact fractions, and would take very long over 1e999999.
func instance(n *Node) any {
	switch n.Kind {
	case jsondoc.Number:
		if f := n.Float(); !math.IsInf(f, 0) {
			return f
		}
		return nil
	case jsondoc.Array:
		items := make([]any, len(n.Children))
		for i, child := range n.Children {
			items[i] = instance(child)
		}
		return items
	case jsondoc.Object:
		members := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			members[cmp.Or(child.Key, emptyKey)] = instance(child)
		}
		return members
	default:
		return n.Value()
	}
}

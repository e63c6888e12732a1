package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

// A shape is the part of JSON Schema, draft 7, that the tables are written in.
// The published schemas, the validation and the wording of faults all come from
// the same shapes, so they cannot drift apart.
type shape struct {
	Description string   `json:"description,omitempty"`
	Types       []string `json:"type,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Examples    []string `json:"examples,omitempty"`

	Pattern   string `json:"pattern,omitempty"`
	Format    string `json:"format,omitempty"`
	MinLength int    `json:"minLength,omitempty"`

	Minimum          *float64 `json:"minimum,omitempty"`
	ExclusiveMinimum *float64 `json:"exclusiveMinimum,omitempty"`
	Maximum          *float64 `json:"maximum,omitempty"`

	Items *shape `json:"items,omitempty"`

	Properties fields   `json:"properties,omitempty"`
	Required   []string `json:"required,omitempty"`
	Names      *shape   `json:"propertyNames,omitempty"`
	Values     *shape   `json:"-"` // of keys that are not among the properties

	// An object with a tag is also the variant that the tag's value names.
	tag      string
	variants map[string]*shape

	noun    string // what a value must be, where the keywords say it badly
	ref     string // the definition that stands for this shape in a published schema
	strips  bool   // Claude Code deletes unknown keys
	closed  bool   // an unknown key is a fault
	lenient bool   // a faulty item or member is lost alone
}

type fields map[string]*shape

var (
	anything  = &shape{}
	boolean   = &shape{Types: []string{"boolean"}}
	number    = &shape{Types: []string{"number"}}
	integer   = &shape{Types: []string{"integer"}}
	text      = &shape{Types: []string{"string"}}
	someText  = &shape{Types: []string{"string"}, MinLength: 1, noun: "a string that is not empty"}
	texts     = listOf(text)
	anyObject = openObject(nil)
)

func oneOf(words ...string) *shape { return &shape{Types: text.Types, Enum: words} }

// textLike is any string, with words for an editor to offer.
func textLike(words ...string) *shape { return &shape{Types: text.Types, Examples: words} }

func matching(pattern, noun string) *shape {
	return &shape{Types: text.Types, Pattern: pattern, noun: noun}
}

func listOf(item *shape) *shape { return &shape{Types: []string{"array"}, Items: item} }
func mapOf(value *shape) *shape { return &shape{Types: []string{"object"}, Values: value} }

// object is an object whose unknown keys Claude Code deletes.
func object(properties fields, required ...string) *shape {
	return openObject(properties, required...).with(func(s *shape) { s.strips = true })
}

// openObject is an object whose unknown keys are kept.
func openObject(properties fields, required ...string) *shape {
	return &shape{Types: []string{"object"}, Properties: properties, Required: required}
}

// closedObject is an object in which an unknown key is a fault.
func closedObject(properties fields, required ...string) *shape {
	return openObject(properties, required...).with(func(s *shape) { s.closed = true })
}

// tagged is an object that has the common fields, and those of the variant that its tag names.
func tagged(tag, about string, common fields, variants map[string]*shape) *shape {
	properties := fields{tag: oneOf(slices.Sorted(maps.Keys(variants))...).about(about)}
	maps.Copy(properties, common)
	return openObject(properties, tag).with(func(s *shape) { s.tag, s.variants = tag, variants })
}

// either is a choice between shapes of different JSON types. Each keyword binds
// one type only, so one schema holds them all, and one mistake gives one error.
func either(first *shape, others ...*shape) *shape {
	return first.with(func(s *shape) {
		for _, other := range others {
			s.noun = s.expects() + ", or " + other.expects()
			s.Types = slices.Concat(s.Types, other.Types)
			s.Pattern, s.Items = cmp.Or(s.Pattern, other.Pattern), cmp.Or(s.Items, other.Items)
		}
	})
}

func (s *shape) with(change func(*shape)) *shape {
	changed := *s
	change(&changed)
	return &changed
}

func (s *shape) about(description string) *shape {
	return s.with(func(s *shape) { s.Description = description })
}

func (s *shape) positive() *shape         { return s.with(func(s *shape) { s.ExclusiveMinimum = new(0.0) }) }
func (s *shape) atLeast(n float64) *shape { return s.with(func(s *shape) { s.Minimum = &n }) }
func (s *shape) atMost(n float64) *shape  { return s.with(func(s *shape) { s.Maximum = &n }) }
func (s *shape) itemByItem() *shape       { return s.with(func(s *shape) { s.lenient = true }) }

// variant returns the variant that an object's tag names, or nil.
func (s *shape) variant(n *Node) *shape { return s.variants[n.Get(s.tag).Str()] }

// child returns the shape of a child of n, or nil if its key is unknown.
func (s *shape) child(n *Node, key string) *shape {
	if n.Is(jsondoc.Array) {
		return s.Items
	}
	if variant := s.variant(n); variant != nil && variant.Properties[key] != nil {
		return variant.Properties[key]
	}
	return cmp.Or(s.Properties[key], s.Values)
}

// MarshalJSON spells out what the unexported fields stand for.
func (s *shape) MarshalJSON() ([]byte, error) {
	if s.ref != "" {
		return json.Marshal(map[string]string{"$ref": "#/definitions/" + s.ref})
	}
	type keywords shape
	type branch struct {
		If   *shape `json:"if"`
		Then *shape `json:"then"`
	}
	out := struct {
		*keywords
		Values   any      `json:"additionalProperties,omitempty"`
		Branches []branch `json:"allOf,omitempty"`
	}{keywords: (*keywords)(s)}
	if s.closed {
		out.Values = false
	} else if s.Values != nil {
		out.Values = s.Values
	}
	for _, name := range slices.Sorted(maps.Keys(s.variants)) {
		out.Branches = append(out.Branches, branch{openObject(fields{s.tag: oneOf(name)}, s.tag), s.variants[name]})
	}
	return json.Marshal(out)
}

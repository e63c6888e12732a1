package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hookpkg/hookpkg/internal/suggest"
)

// published builds the JSON Schemas, by name. They write a group's shape once,
// as a definition, and otherwise are the shapes that files are checked against.
var published = map[string]func(events *shape) *shape{
	"settings": func(events *shape) *shape {
		keys := settingFields()
		keys["hooks"] = events
		return openObject(keys).about("A Claude Code settings file.")
	},
	"hookpkg": func(*shape) *shape {
		keys := settingFields()
		for name := range notInPolicy {
			keys[name] = matching("^$.", "absent").about("A bundle cannot set this.") // nothing matches
		}
		return policyShape(openObject(keys)).about("A hookpkg bundle's " + PolicyFile + ".")
	},
	"hooktest": func(*shape) *shape { return hookTestShape() },
	"hooks": func(events *shape) *shape {
		return openObject(fields{"description": text.about("What the hooks do."), "hooks": events}, "hooks").
			about("A Claude Code plugin's hooks/hooks.json.")
	},
	"plugin": func(events *shape) *shape {
		return manifestShape.replacing("hooks", oneOrMore(either(events, jsonPath))).
			about("A Claude Code plugin's .claude-plugin/plugin.json.")
	},
	"marketplace": func(events *shape) *shape {
		return catalogShape.replacing("plugins", listOf(entryShape.replacing("hooks", either(events, text)))).
			about("A Claude Code marketplace's .claude-plugin/marketplace.json.")
	},
}

func settingFields() fields {
	keys := fields{}
	for _, key := range Keys {
		keys[key.Name] = key.shape.about(key.Description)
	}
	return keys
}

// replacing returns an object's shape with another for one field, under the same description.
func (s *shape) replacing(key string, field *shape) *shape {
	return s.with(func(s *shape) {
		s.Properties = maps.Clone(s.Properties)
		s.Properties[key] = field.about(s.Properties[key].Description)
	})
}

// Names returns the names of the JSON Schemas.
func Names() []string { return slices.Sorted(maps.Keys(published)) }

// JSON returns a JSON Schema, in draft 7, for editors and other validators.
func JSON(name string) ([]byte, error) {
	build := published[name]
	if build == nil {
		return nil, fmt.Errorf("there is no schema %q%s", name, suggest.DidYouMean(name, Names()))
	}
	body, err := json.Marshal(build(eventsOf(&shape{ref: "group"})))
	if err != nil {
		return nil, err
	}
	document := map[string]any{
		"$schema":     "http://json-schema.org/draft-07/schema#",
		"definitions": fields{"group": groupOf(handlerShape)},
	}
	if err := json.Unmarshal(body, &document); err != nil {
		return nil, err
	}
	return json.MarshalIndent(document, "", "  ")
}

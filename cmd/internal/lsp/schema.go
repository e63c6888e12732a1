package lsp

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// schemaOf returns the name of the JSON Schema of a file, or "".
func schemaOf(path string) string {
	name, folder := filepath.Base(path), filepath.Base(filepath.Dir(path))
	switch {
	case strings.HasSuffix(name, ".hooktest.yaml"):
		return "hooktest"
	case name == schema.ManagedFile, folder == schema.ManagedDropInsDir,
		(name == schema.SettingsFile || name == schema.LocalSettingsFile) && strings.Contains(folder, "claude"):
		return "settings"
	case name == schema.PolicyFile, name == "hooks.json" && folder == "hooks", folder == ".claude-plugin" && (name == "plugin.json" || name == "marketplace.json"):
		return strings.TrimSuffix(name, ".json")
	}
	return ""
}

// schemasAt returns every part of a document's schema that may describe the value at a path.
func (s *Server) schemasAt(doc *document, path []string, kind string) []object {
	name := schemaOf(doc.Path)
	if _, read := s.schemas[name]; !read {
		var root object
		if raw, err := schema.JSON(name); err == nil { // a file without a schema has no parts
			_ = json.Unmarshal(raw, &root)
		}
		s.schemas[name] = root
	}
	root := s.schemas[name]
	parts := variants(root, root, kind)
	for _, key := range path {
		var next []object
		for _, part := range parts {
			for _, child := range []any{member(part, "properties")[key], part["additionalProperties"], part["items"]} {
				if child, ok := child.(object); ok {
					next = append(next, variants(root, child, kind)...)
					break
				}
			}
		}
		parts = next
	}
	return parts
}

func member(part object, key string) object {
	value, _ := part[key].(object)
	return value
}

// variants returns a part of a schema with those that it refers to or combines.
// Where an object's "type" is known, it leaves out what is for the other types.
func variants(root, part object, kind string) []object {
	if ref, ok := part["$ref"].(string); ok {
		return append(variants(root, member(member(root, "definitions"), filepath.Base(ref)), kind), part)
	}
	parts := []object{part}
	kinds, _ := member(member(member(part, "if"), "properties"), "type")["enum"].([]any)
	for _, key := range []string{"then", "else"} {
		if branch := member(part, key); branch != nil && (kind == "" || kinds == nil || slices.Contains(kinds, any(kind))) {
			parts = append(parts, variants(root, branch, kind)...)
		}
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		list, _ := part[key].([]any)
		for _, item := range list {
			if item, ok := item.(object); ok {
				parts = append(parts, variants(root, item, kind)...)
			}
		}
	}
	return parts
}

// keysOf returns the keys that some parts allow, with their descriptions.
func keysOf(parts []object) (words []word) {
	about := map[string]string{}
	for _, part := range parts {
		for key := range member(part, "properties") {
			if about[key] == "" {
				about[key], _ = member(member(part, "properties"), key)["description"].(string)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(about)) {
		words = append(words, word{text: key, about: about[key]})
	}
	return words
}

// valuesOf returns the values that some parts list.
func valuesOf(parts []object) (words []word) {
	for _, part := range parts {
		values, _ := part["enum"].([]any)
		for _, value := range values {
			if text, ok := value.(string); ok {
				words = append(words, word{text: text})
			}
		}
		if types, _ := part["type"].([]any); slices.Contains(types, "boolean") {
			words = append(words, word{text: "true", bare: true}, word{text: "false", bare: true})
		}
	}
	return words
}

package schema

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

// A Setting is what Claude Code accepts at one path of keys in a settings file.
type Setting struct {
	Known    bool     // the schema describes it; otherwise it may hold anything
	Words    []string // values to offer
	Fields   []string // the known keys below it, sorted
	ReadFrom []string // as in Key

	types []string
}

// nestedReadFrom holds the keys that are read from fewer layers than their top-level key.
var nestedReadFrom = []struct {
	layers, paths []string
}{
	{managedOnly, []string{
		"sandbox.bwrapPath", "sandbox.socatPath", "sandbox.filesystem.allowManagedReadPathsOnly", "sandbox.network.allowManagedDomainsOnly",
	}},
	{notInProject, []string{
		"sandbox.allowAppleEvents", "sandbox.ripgrep", "sandbox.filesystem.disabled",
		"sandbox.credentials.allowPlaintextInject", "sandbox.credentials.awsPairs", "sandbox.credentials.sigv4",
		"sandbox.network.strictAllowlist", "sandbox.network.tlsTerminate",
	}},
	{notInProject, []string{"env.CLAUDE_CONFIG_DIR"}},
	{[]string{}, []string{"env.CLAUDE_PROJECT_DIR"}},
}

// LookupSetting describes the value at a path, in which a number stands for an item of a list.
func LookupSetting(path []string) Setting {
	if len(path) == 0 {
		return Setting{Known: true, Fields: KeyNames(), ReadFrom: anyFile, types: anyObject.Types}
	}
	key := LookupKey(path[0])
	if key == nil {
		return Setting{ReadFrom: anyFile}
	}
	setting, s := Setting{ReadFrom: key.ReadFrom}, key.shape
	for _, nested := range nestedReadFrom {
		if slices.ContainsFunc(nested.paths, func(p string) bool { return strings.HasPrefix(strings.Join(path, ".")+".", p+".") }) {
			setting.ReadFrom = nested.layers
		}
	}
	for _, step := range path[1:] {
		if s = s.below(step); s == nil {
			return setting
		}
	}
	if key.Name == "env" && len(path) == 2 {
		s = text // Claude Code takes any value, and makes it a string
	}
	setting.Known, setting.types = s.Types != nil, s.Types
	setting.Words, setting.Fields = slices.Concat(s.Enum, s.Examples), slices.Sorted(maps.Keys(s.Properties))
	if slices.Contains(s.Types, "boolean") {
		setting.Words = append(setting.Words, "true", "false")
	}
	return setting
}

// below returns the shape at a key or index, whichever variant declares it, or nil.
func (s *shape) below(step string) *shape {
	if _, err := strconv.Atoi(step); err == nil && s.Items != nil {
		return s.Items
	}
	found := cmp.Or(s.Properties[step], s.Values)
	for _, name := range slices.Sorted(maps.Keys(s.variants)) {
		found = cmp.Or(found, s.variants[name].Properties[step])
	}
	return found
}

// Allows reports whether the setting may hold a value of this kind.
func (s Setting) Allows(kind NodeKind) bool {
	name := [...]string{"null", "boolean", "number", "string", "array", "object"}[kind]
	return !s.Known || slices.Contains(s.types, name) || kind == jsondoc.Number && slices.Contains(s.types, "integer")
}

package schema

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

func compilePublished(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	source, err := JSON(name)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := jsonschema.CompileString("mem:///"+name+".json", string(source))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// TestPublishedSchemasAgreeWithTheParser validates every recorded file both
// ways. An editor must accept what has no fault, and refuse a wrong type.
func TestPublishedSchemasAgreeWithTheParser(t *testing.T) {
	kinds := map[string]struct {
		format Format
		schema *jsonschema.Schema
	}{
		"settings.json":    {SettingsFormat, compilePublished(t, "settings")},
		"hooks.json":       {HooksFormat, compilePublished(t, "hooks")},
		"plugin.json":      {ManifestFormat, compilePublished(t, "plugin")},
		"marketplace.json": {MarketplaceFormat, compilePublished(t, "marketplace")},
	}
	wrongType := func(f *Fault) bool {
		typed := []FaultKind{FaultSetting, FaultHandlerType, FaultHandlerField, FaultMatcherType, FaultFlatHandler, FaultManifest, FaultMarketplace}
		return slices.Contains(typed, f.Kind) && f.Node.Key != "url" // other validators do not know a browser's URLs
	}
	accepted, refused := 0, 0
	for _, c := range recording.Load(t, "cases/*/*") {
		for name, content := range c.Files {
			kind, known := kinds[path.Base(name)]
			var value map[string]any
			if !known || json.Unmarshal(content, &value) != nil || value["$base64"] != nil {
				continue
			}
			faults, err := parseText(kind.format, string(content)).Faults, kind.schema.Validate(value)
			switch {
			case len(faults) == 0 && err != nil && !strings.Contains(string(content), "null"):
				t.Errorf("%s, %s: no fault, but the schema says %v", c.Name, name, err)
			case slices.ContainsFunc(faults, wrongType) && err == nil:
				t.Errorf("%s, %s: the schema accepts %v", c.Name, name, faults)
			case err == nil:
				accepted++
			default:
				refused++
			}
		}
	}
	if accepted < 500 || refused < 50 {
		t.Errorf("only %d files were accepted and %d refused", accepted, refused)
	}
}

func TestEverySchemaCompilesAndExplainsItself(t *testing.T) {
	for _, name := range Names() {
		compilePublished(t, name)
	}
	for _, key := range Keys {
		if key.shape.validator(); key.Description == "" {
			t.Errorf("%s has no description", key.Name)
		}
	}
}

// TestKeysAgreeWithTheClient compares the table with the recording in which every key has a wrong type.
func TestKeysAgreeWithTheClient(t *testing.T) {
	c := recording.Load(t, "cases/load/key-every-wrong-type")[0]
	var want, got []string
	for _, line := range c.Observed.Errors {
		_, key, _ := strings.Cut(line, " ")
		want = append(want, key)
	}
	for _, fault := range parseText(SettingsFormat, string(c.Files["project/.claude/settings.json"])).Faults {
		if fault.Reach == LosesFile {
			got = append(got, fault.Node.Path())
		}
	}
	for _, key := range slices.Concat(want, got) {
		if slices.Contains(want, key) != slices.Contains(got, key) {
			t.Errorf("%s drops the file: %t for Claude Code, %t here", key, slices.Contains(want, key), slices.Contains(got, key))
		}
	}
}

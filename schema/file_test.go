package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

func parseText(format Format, text string) *File {
	return format.Parse(textfile.Decode("f", []byte(text)))
}

// TestFaults checks that one mistake gives one fault, and how it is worded.
// How far each reaches is held to the recordings in package settings.
func TestFaults(t *testing.T) {
	const handler = `{"type": "command", "command": "x"}`
	const groups = `[{"hooks": [` + handler + `]}]`
	inStop := func(handler string) string { return `{"hooks": {"Stop": [{"hooks": [` + handler + `]}]}}` }
	tests := []struct {
		format        Format
		text          string
		kind          FaultKind
		reach         Reach
		lost          int // handlers
		message, hint string
	}{
		{SettingsFormat, `{"hooks": {"Stop": ` + groups + `,}}`, FaultTrailingComma, LosesFile, 1, "no trailing comma", "delete the comma"},
		{SettingsFormat, `{"cleanupPeriodDays": "30"}`, FaultSetting, LosesFile, 0, `must be a whole number above 0, not "30"`, "write 30 without quotes"},
		{SettingsFormat, `{"cleanupPeriodDays": 1e999999999}`, FaultSetting, LosesFile, 0, "must be a whole number", ""},
		{SettingsFormat, `{"permissions": {"defaultMode": "acceptEdit"}}`, FaultSetting, LosesFile, 0, `"defaultMode" must be "default", `, `did you mean "acceptEdits"?`},
		{SettingsFormat, `{"permissions": {"deny": "Read"}}`, FaultSetting, LosesFile, 0, "must be a list of strings", `write ["Read"]`},
		{SettingsFormat, `{"permissions": {"deny": [7]}}`, FaultPermissionRule, LosesValue, 0, `this item of "deny" must be a string`, ""},
		{SettingsFormat, `{"permissions": {"deny": ["bash(rm *)"]}}`, FaultPermissionRule, LosesValue, 0, "does not start with a tool's name", `"Bash(rm *)"`},
		{SettingsFormat, `{"enabledPlugins": {"a/b~c%20@d": "yes"}}`, FaultSetting, LosesFile, 0, `"a/b~c%20@d" must be true or false, or a list`, ""},
		{SettingsFormat, `{"statusLine": {"command": "x"}}`, FaultSetting, LosesFile, 0, `"statusLine" has no "type"`, `add "type": "command"`},
		{SettingsFormat, `{"effortLevel": 1}`, FaultSetting, LosesValue, 0, `"effortLevel" must be "low"`, ""},
		{ManagedFormat, `{"model": 1}`, FaultSetting, LosesValue, 0, "must be a string", `write "1"`},
		{ManagedFormat, `{`, FaultSyntax, StopsClient, 0, "ends too early", ""},
		{SettingsFormat, `{"hooks": {"preToolUse": ` + groups + `}}`, FaultUnknownEvent, LosesEvent, 1, "is not an event", "did you mean PreToolUse?"},
		{SettingsFormat, `{"hooks": {"hooks": {"PreToolUse": ` + groups + `}}}`, FaultWrapped, LosesFile, 1, `a second "hooks"`, "up one level"},
		{SettingsFormat, `{"PreToolUse": ` + groups + `}`, FaultMisplaced, LosesFile, 1, `PreToolUse is outside "hooks"`, "move it"},
		{SettingsFormat, `{"Hooks": {"Stop": ` + groups + `}}`, FaultMisplaced, LosesValue, 1, `not from "Hooks"`, `did you mean "hooks"?`},
		{SettingsFormat, `{"off": {"PreToolUse": ` + groups + `}}`, FaultMisplaced, LosesFile, 1, `PreToolUse is under "off"`, "hookpkg disable"},
		{SettingsFormat, `{"hooks": {"Stop": [` + handler + `]}}`, FaultFlatHandler, LosesGroup, 1, "directly in the event's list", "put it in a group"},
		{SettingsFormat, `{"hooks": {"Stop": [{"hook": [` + handler + `]}]}}`, FaultShape, LosesGroup, 1, `has "hook", but needs "hooks"`, `did you mean "hooks"?`},
		{SettingsFormat, `{"hooks": {"Stop": [{"matcher": [], "hooks": [` + handler + `]}]}}`, FaultMatcherType, LosesGroup, 1, "must be a string, not a list", "Edit|Write"},
		{SettingsFormat, inStop(`{"command": "x"}`), FaultHandlerType, LosesHandler, 1, `this handler has no "type"`, `add "type": "command"`},
		{SettingsFormat, inStop(`{"type": "shell", "command": "x"}`), FaultHandlerType, LosesHandler, 1, `not "shell"`, `did you mean "command"?`},
		{SettingsFormat, inStop(`{"type": "command", "commands": "x"}`), FaultHandlerField, LosesHandler, 1, `needs "command"`, `did you mean "command"?`},
		{SettingsFormat, inStop(`{"type": "http", "url": "$URL"}`), FaultHandlerField, LosesHandler, 1, "must be an absolute URL", ""},
		{SettingsFormat, inStop(`"x"`), FaultShape, LosesHandler, 1, "a handler must be an object", `"type": "command"`},
		{HooksFormat, `{"Stop": ` + groups + `}`, FaultNoWrapper, LosesFile, 1, `not inside a top-level "hooks"`, "wrap them"},
		{HooksFormat, "\ufeff" + inStop(handler), FaultEncoding, LosesFile, 1, "byte order mark", "plain UTF-8"},
		{SettingsFormat, string(textfile.UTF16BE.Encode([]byte(inStop(handler)))), FaultEncoding, LosesFile, 1, "big-endian UTF-16", "plain UTF-8"},
		{SettingsFormat, "{\x00\"\x00a\x00\"\x00:\x001\x00}\x00", FaultSyntax, LosesFile, 0, "UTF-16 without a byte order mark", ""},
		{SettingsFormat, "\x00{\x00}", FaultSyntax, LosesFile, 0, "UTF-16 without a byte order mark", ""},
		{ManifestFormat, `{"name": "a", "hooks": "x.json"}`, FaultManifest, LosesPlugin, 0, "a path like ./x.json", `write "./x.json"`},
		{ManifestFormat, `{"name": "a", "author": "me"}`, FaultManifest, LosesValue, 0, "must be an object", ""},
		{ManifestFormat, `{"name": "a", "userConfig": {"a-b": {"type": "file", "title": "", "description": ""}}}`, FaultManifest, LosesPlugin, 0, `the key "a-b" must be made of letters`, ""},
		{MarketplaceFormat, `{"name": "a", "plugins": []}`, FaultMarketplace, LosesFile, 0, `has no "owner"`, ""},
		{MarketplaceFormat, `{"name": "a", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": {"source": "github"}}]}`, FaultMarketplace, LosesPlugin, 0, `has no "repo"`, ""},
		{FrontmatterFormat, "---\nhooks:\n  PreToolUse:\n    - hooks:\n        - command: x\n---\n", FaultHandlerType, LosesHooks, 1, `has no "type"`, ""},
		{FrontmatterFormat, "---\nhooks:\n  Stop: a: b\n---\n", FaultFrontmatter, LosesHooks, 0, "invalid YAML", ""},
		{SettingsFormat, strings.Repeat("[", 101), FaultLimit, LosesFile, 0, "limit of 100 levels", ""},
	}
	for _, test := range tests {
		t.Run(fmt.Sprintf("%.60s", test.text), func(t *testing.T) {
			file := parseText(test.format, test.text)
			if len(file.Faults) != 1 {
				t.Fatalf("faults %v, want one", file.Faults)
			}
			f, lost := file.Faults[0], 0
			for _, h := range file.Handlers {
				if h.Dropped == f {
					lost++
				}
			}
			if f.Kind != test.kind || f.Reach != test.reach || lost != test.lost {
				t.Errorf("%s costs %s and %d handlers; want %s, %s and %d", f.Kind, f.Reach, lost, test.kind, test.reach, test.lost)
			}
			if !strings.Contains(f.Message, test.message) || !strings.Contains(f.Hint, test.hint) {
				t.Errorf("got %q (%s), want %q (%s)", f.Message, f.Hint, test.message, test.hint)
			}
		})
	}
}

// FuzzParse checks that no text upsets a format, and that a handler is dropped
// exactly if some fault costs it.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"hooks":{"PreToolUse":[{"matcher":"a","hooks":[{"type":"command","command":"x","timeout":1}]}],"x":{"hooks":[1]}},"env":{"a":[1]}}`,
		`{"name":"a","hooks":["./a.json",{"Stop":[{"command":"x"}]}],"userConfig":{"a":{"type":"file"}}}`,
		`{"name":"a","owner":{"name":"o"},"plugins":[{"name":"p","source":{"source":"url"},"hooks":{"Stop":[]}}]}`,
		`{"permissions":{"allow":["a(",1]},"extraKnownMarketplaces":{"":{"source":{"source":"x"}}},"Stop":[{"url":"x"}],}`,
		"---\nhooks:\n  Stop:\n  - hooks: [{type: prompt, prompt: x}]\n---\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for format := range Format(len(formats)) {
			file := parseText(format, text)
			for _, h := range file.Handlers {
				costs := false
				for _, fault := range file.Faults {
					costs = costs || fault.Lost != nil && h.Node.Within(fault.Lost)
				}
				if costs != (h.Dropped != nil) || h.Dropped == nil && LookupEvent(h.Event) == nil {
					t.Fatalf("format %d: the handler at %s on %q is dropped for %v, and the faults are %v", format, h.Pos(), h.Event, h.Dropped, file.Faults)
				}
			}
		}
	})
}

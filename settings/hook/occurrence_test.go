package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
)

func parse(t *testing.T, text string) *jsondoc.Node {
	t.Helper()
	n, err := jsondoc.ParseStrict(textfile.Decode("", []byte(text)))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// varying are the fields that a recorded input has or lacks by chance of its session.
var varying = map[string][]string{
	"Stop":               {"effort"}, // its model has no levels of effort
	"PermissionDenied":   {"tool_input.description"},
	"PostToolUseFailure": {"tool_input.description"},
	"Elicitation":        {"requested_schema.properties"},
	"PostToolUse.Agent":  {"tool_response"}, // the sample keeps the few fields that hooks read

	"PreToolUse.subagent":          {"tool_input.description"},
	"PreToolUse.mcp__notes__echo":  {"tool_input"},
	"PostToolUse.mcp__notes__echo": {"tool_input"},
}

// shapeOf lists the path and the type of each value in objects.
func shapeOf(n *jsondoc.Node, skip []string) (shape []string) {
	for _, member := range n.Members() {
		if !slices.Contains(skip, member.Path()) {
			shape = append(append(shape, member.Path()+" is "+member.Kind.String()), shapeOf(member, skip)...)
		}
	}
	slices.Sort(shape)
	return shape
}

func TestInputsHaveTheRecordedShape(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(recording.Dir(), "payloads", "*.json"))
	if len(paths) == 0 {
		t.Fatal("no payloads")
	}
	_, session := load(t, "Stop", `"hooks": []`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name, recorded := strings.TrimSuffix(filepath.Base(path), ".json"), parse(t, string(text))
		spec := hook.Spec{Event: recorded.Get("hook_event_name").Str(), Call: recorded.Get("tool_name").Str()}
		if strings.HasSuffix(name, ".subagent") {
			spec.Agent = "Explore"
		}
		got := shapeOf(parse(t, occur(t, session, spec).Input()), varying[name])
		if want := shapeOf(recorded, varying[name]); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
		if got, want := occur(t, session, hook.Spec{Payload: textfile.Decode(path, text)}).Input(), jsondoc.Compact(recorded); got != want {
			t.Errorf("%s does not reach hooks as it is:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestEveryEventAndToolHasAnInput(t *testing.T) {
	_, session := load(t, "Stop", `"hooks": []`)
	for _, event := range schema.Events {
		input := parse(t, occur(t, session, hook.Spec{Event: event.Name}).Input())
		if event.MatchField != "" && input.Get(event.MatchField).Str() == "" {
			t.Errorf("%s lacks %s", event.Name, event.MatchField)
		}
		for _, member := range input.Members() {
			if !slices.Contains(event.Fields, member.Key) && !slices.Contains(schema.CommonFields, member.Key) {
				t.Errorf("%s has the unknown field %s", event.Name, member.Key)
			}
		}
	}
	for _, tool := range schema.Tools {
		text := occur(t, session, hook.Spec{Event: "PostToolUse", Call: tool.Name}).Input()
		for _, field := range tool.Input[:tool.Required] {
			if parse(t, text).Find("tool_input", field).Str() == "" || strings.Contains(text, `"$`) {
				t.Errorf("%s lacks %s, or has a hole: %s", tool.Name, field, text)
			}
		}
	}
}

func field(path string, value any) hook.Field {
	return hook.Field{Path: strings.Split(path, "."), Value: value}
}

func TestOccur(t *testing.T) {
	config, session := load(t, "Stop", `"hooks": []`)
	inProject := func(name string) string { return jsondoc.Compact(filepath.Join(config.Paths.Start, name)) }
	partial := textfile.Decode("", []byte("\ufeff"+`{"tool_name": "Write", "tool_input": {"file_path": "a"}}`))
	tests := []struct {
		spec       hook.Spec
		path, want string
	}{
		{hook.Spec{Call: "Bash(echo \"$CWD\" <a> (b)\nc)"}, "tool_input.command", `"echo \"$CWD\" <a> (b)\nc"`},
		{hook.Spec{Call: "Task(Explore)"}, "tool_name", `"Agent"`},
		{hook.Spec{Call: `mcp__a__b({"n": 1})`}, "tool_input", `{"n":1}`},
		{hook.Spec{Call: "Edit(src/../a)"}, "tool_input.file_path", inProject("a")},
		{hook.Spec{Call: "Edit(a)", Set: []hook.Field{field("cwd", "sub")}}, "tool_input.file_path", inProject("sub/a")},
		{hook.Spec{Payload: partial}, "tool_input.file_path", inProject("a")},
		{hook.Spec{Payload: partial}, "hook_event_name", `"PreToolUse"`},
		{hook.Spec{Event: "PostToolUse", Call: "Write(a)", Set: []hook.Field{field("tool_input.content", "x")}}, "tool_response.content", `"x"`},
		{hook.Spec{Event: "PostToolUse", Set: []hook.Field{field("tool_response.stdout", "x")}}, "tool_response.stdout", `"x"`},
		{hook.Spec{Event: "PostToolBatch", Call: "Bash(make)"}, "tool_calls.0.tool_input.command", `"make"`},
		{hook.Spec{Event: "SessionStart(compact)"}, "source", `"compact"`},
		{hook.Spec{Event: "Stop", Set: []hook.Field{field("stop_hook_active", hook.Text("true"))}}, "stop_hook_active", "true"},
		{hook.Spec{Call: "Bash", Set: []hook.Field{field("tool_input.command", hook.Text("true"))}}, "tool_input.command", `"true"`},
		{hook.Spec{Event: "Stop", Set: []hook.Field{field("novel.a.b", json.Number("1"))}}, "novel", `{"a":{"b":1}}`},
	}
	for _, tt := range tests {
		input := parse(t, occur(t, session, tt.spec).Input())
		if got := jsondoc.Compact(input.Find(strings.Split(tt.path, ".")...)); got != tt.want {
			t.Errorf("%+v: %s is %s, want %s", tt.spec, tt.path, got, tt.want)
		}
	}
}

func TestOccurRefusesMistakes(t *testing.T) {
	_, session := load(t, "Stop", `"hooks": []`)
	for want, spec := range map[string]hook.Spec{
		`did you mean "Stop"?`:               {Event: "Stopp"},
		`did you mean "Bash"?`:               {Call: "bash(ls)"},
		`did you mean "Edit"?`:               {Call: "MultiEdit(a)"},
		`did you mean "compact"?`:            {Event: "SessionStart(compcat)"},
		`did you mean "tool_input.content"?`: {Call: "Write(a)", Set: []hook.Field{field("content", "x")}},
		"is an event, not a call":            {Call: "Stop"},
		"is not a call":                      {Call: "Bash(ls"},
		"a call cannot follow it":            {Event: "Stop", Call: "Bash(ls)"},
		"without parentheses":                {Event: "Stop(a)"},
		"cannot set prompt.a":                {Event: "UserPromptSubmit", Set: []hook.Field{field("prompt.a", 1)}},
		"a list, not an object":              {Payload: textfile.Decode("in.json", []byte("[]"))},
		"name an event":                      {},
	} {
		if _, err := session.Occur(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: error %v, want one with %q", spec, err, want)
		}
	}
}

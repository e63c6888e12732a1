package hook

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
)

const defaultTool = "Bash"

// fill turns the input that was given into a whole one: the samples in schema,
// then the given payload, the call, the agent and the fields to set.
func (s *Session) fill(o *Occurrence, spec Spec) error {
	given := o.input
	for _, field := range spec.Set {
		if top := field.Path[0]; len(field.Path) == 1 && (top == "cwd" || top == "tool_name") {
			given.set(field.Value, top) // the samples depend on these two
		}
	}
	o.dirs.Current = o.dirs.Start // a relative cwd starts there
	o.dirs.Current = o.dirs.Abs(given.str("cwd"))

	// A payload that Claude Code itself wrote is whole, and goes to the hooks as it is.
	if whole := given.str("transcript_path") != "" && given.str("hook_event_name") == o.Event.Name; !whole {
		o.input = s.sample(o)
		o.input.merge(given.root)
		o.input.set(o.Event.Name, "hook_event_name")
	}
	if err := o.fillCall(spec.Call, given); err != nil {
		return err
	}
	if spec.Agent != "" {
		o.input.set("agent-"+spec.Agent, "agent_id")
		o.input.set(spec.Agent, "agent_type")
	}
	o.apply(spec.Set)
	if o.input.root.Get("tool_response") != nil && given.root.Get("tool_response") == nil {
		o.input.set(o.response(), "tool_response") // it echoes the input, so it comes after the fields
		o.apply(spec.Set)
	}
	return errors.Join(given.err, o.input.err)
}

// sample returns an input of the event in this session, without a tool's fields.
func (s *Session) sample(o *Occurrence) *payload {
	p := newPayload("")
	p.set(s.id, "session_id")
	p.set(s.transcript(), "transcript_path")
	p.set(o.dirs.Current, "cwd")
	p.set(o.Event.Name, "hook_event_name")
	if o.Event.Tool {
		p.set(defaultTool, "tool_name")
		p.set(struct{}{}, "tool_input")
	}
	p.merge(o.expand(o.Event.Sample).root)
	if o.Event.Prompts {
		s.promptID = newID()
	}
	for field, value := range map[string]string{
		"prompt_id": s.promptID, "tool_use_id": "toolu_" + newID()[:8], "agent_transcript_path": s.transcript(),
	} {
		if p.root.Get(field) != nil {
			p.set(value, field)
		}
	}
	return p
}

// expand reads a sample of schema.
func (o *Occurrence) expand(sample string) *payload {
	cwd := jsondoc.Compact(filepath.ToSlash(o.dirs.Current))
	replacements := []string{`"$CWD`, strings.TrimSuffix(cwd, `"`)}
	for _, field := range o.input.root.Get("tool_input").Members() {
		replacements = append(replacements, `"$`+field.Key+`"`, jsondoc.Compact(field))
	}
	return newPayload(strings.NewReplacer(replacements...).Replace(sample))
}

// apply sets fields, and makes the paths among them absolute, as Claude Code does.
func (o *Occurrence) apply(fields []Field) {
	for _, field := range fields {
		o.input.set(field.Value, field.Path...)
	}
	paths := [][]string{{"cwd"}, {"transcript_path"}, {"agent_transcript_path"}, {"file_path"}}
	if tool := o.tool(); tool != nil && tool.Rule == schema.PathRule {
		paths = append(paths, []string{"tool_input", tool.Subject})
	}
	for _, path := range paths {
		if file := o.input.str(path...); file != "" && path[0] == "cwd" {
			o.input.set(o.dirs.Current, path...)
		} else if file != "" && !filepath.IsAbs(file) {
			o.input.set(o.dirs.Abs(file), path...)
		}
	}
}

// fillCall sets the fields that describe a tool call.
func (o *Occurrence) fillCall(call string, given *payload) error {
	batch := slices.Contains(o.Event.Fields, "tool_calls")
	if !o.Event.Tool && !batch {
		if call != "" {
			return fmt.Errorf("%s is not about a tool call, so a call cannot follow it", o.Event.Name)
		}
		return nil
	}
	name, content := splitCall(cmp.Or(call, given.str("tool_name"), defaultTool))
	if call != "" {
		if err := checkToolName(name); err != nil {
			return err
		}
	}
	name = currentName(name)
	input := o.toolInput(name, content)
	if batch {
		if call != "" || given.root.Get("tool_calls") == nil {
			o.input.set([]any{map[string]any{
				"tool_name": name, "tool_input": input.root, "tool_use_id": "toolu_01", "tool_response": "Done.",
			}}, "tool_calls")
		}
		return input.err
	}
	o.input.set(name, "tool_name")
	if call != "" || given.root.Get("tool_input") == nil {
		o.input.set(input.root, "tool_input")
	}
	if rest, ok := strings.CutPrefix(name, mcpPrefix); ok && o.input != given && given.root.Get("mcp_server") == nil {
		server, _, _ := strings.Cut(rest, "__")
		o.input.set(map[string]string{"name": server, "source": "project"}, "mcp_server")
	}
	return input.err
}

func checkToolName(name string) error {
	if schema.LookupTool(name) != nil {
		return nil
	}
	if schema.LookupEvent(name) != nil {
		return fmt.Errorf("%s is an event, not a call", name)
	}
	if !isName(name, "-") {
		return fmt.Errorf("%q is not a call; write one as Tool(content), such as 'Bash(git push)'", name)
	}
	meant := cmp.Or(schema.NotTools[name], suggest.Nearest(name, append(schema.ToolNames(), schema.EventNames()...)))
	if meant != "" {
		return fmt.Errorf("no tool is named %q; did you mean %q?", name, meant)
	}
	return nil
}

// toolInput returns the input of a call. Its content is the tool's subject or,
// for a tool without one, a JSON object or else a field named input.
func (o *Occurrence) toolInput(name, content string) *payload {
	tool := cmp.Or(schema.LookupTool(name), &schema.Tool{})
	input := o.expand(tool.Sample)
	if object, err := parseJSON(content); err == nil && object.Is(jsondoc.Object) && tool.Subject == "" {
		input.merge(object)
	} else if content != "" {
		input.set(content, cmp.Or(tool.Subject, "input"))
	}
	return input
}

func (o *Occurrence) response() any {
	if tool := o.tool(); tool != nil {
		return o.expand(tool.Response).root
	}
	return []map[string]string{{"type": "text", "text": "Done."}}
}

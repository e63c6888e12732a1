package hook

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// simulate stands in for a model or an MCP server: it works out what would be
// sent, and takes the verdict, if there is one, for the answer.
func (r reading) simulate(verdict string) {
	r.Stdout, r.Ran = verdict, verdict != ""
	read := r.verdict
	switch prompt := r.Hook.Prompt; {
	case r.Hook.Type == schema.MCPTool:
		r.Sent, read = jsondoc.Compact(r.o.interpolate(r.Hook.Input)), func() { r.output(0) }
	case strings.Contains(prompt, "$ARGUMENTS"):
		r.Sent = strings.ReplaceAll(prompt, "$ARGUMENTS", r.o.Input())
	default:
		r.Sent = prompt + "\n\nARGUMENTS: " + r.o.Input()
	}
	if r.Ran {
		read()
	}
}

// interpolate fills each ${path.in.input} in the strings of an mcp_tool's input.
func (o *Occurrence) interpolate(value any) any {
	switch value := value.(type) {
	case string:
		return replacePlaceholders(value, func(path string) (string, bool) {
			n := o.input.root.Find(strings.Split(path, ".")...)
			if n == nil || n.Is(jsondoc.String) {
				return n.Str(), true
			}
			return jsondoc.Compact(n), true
		})
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = o.interpolate(item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			members[key] = o.interpolate(member)
		}
		return members
	}
	return value
}

// replacePlaceholders replaces each ${NAME} that lookup knows.
func replacePlaceholders(text string, lookup func(name string) (string, bool)) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return out.String() + text
		}
		if value, ok := lookup(name); ok {
			out.WriteString(before + value)
			text = after
		} else {
			out.WriteString(before + "${")
			text = rest
		}
	}
}

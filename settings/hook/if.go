package hook

import (
	"fmt"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// An If is a handler's `if`: one rule of the form Tool or Tool(content).
type If struct {
	Tool    string // by its current name; the whole text if that has neither form
	Content string // "" if the rule covers every call of the tool
}

// ParseIf reads an `if` that is not empty. The client refuses none: a malformed
// one names a tool that does not exist.
func ParseIf(text string) If {
	name, content := splitCall(text)
	if content == "*" {
		content = ""
	}
	content = strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`).Replace(content)
	return If{Tool: currentName(name), Content: content}
}

// splitCall splits Name(content). Any other text is all name.
func splitCall(text string) (name, content string) {
	name, rest, _ := strings.Cut(text, "(")
	if content, ok := strings.CutSuffix(rest, ")"); ok && name != "" {
		return name, content
	}
	return text, ""
}

func currentName(name string) string {
	if tool := schema.LookupTool(name); tool != nil {
		return tool.Name
	}
	return name
}

// Flaw says in a phrase why the rule matches no call, or returns "". A tool
// that is merely unknown is no flaw, since the client gains tools all the time.
func (r If) Flaw() string {
	if !isName(r.Tool, "-") {
		return "it is not one rule of the form Tool or Tool(content)"
	}
	if flaw := toolNameFlaw(r.Tool); flaw != "" || r.Content == "" {
		return flaw
	}
	tool := schema.LookupTool(r.Tool)
	switch {
	case tool != nil && tool.Rule == schema.PathRule:
		return pathRuleFlaw(r.Content)
	case tool != nil && tool.Rule == schema.NoRule, strings.HasPrefix(r.Tool, mcpPrefix):
		return fmt.Sprintf("on %s, only a rule without content matches", r.Tool)
	}
	return ""
}

const mcpPrefix = "mcp__"

// toolNameFlaw says why no tool can have exactly this name, or returns "".
func toolNameFlaw(name string) string {
	if schema.LookupTool(name) != nil {
		return ""
	}
	if rest, ok := strings.CutPrefix(name, mcpPrefix); ok && !strings.Contains(rest, "__") {
		return fmt.Sprintf("%s is a server, not a tool", name)
	}
	if _, known := schema.NotTools[name]; known || strings.Contains(name, " ") {
		return fmt.Sprintf("no tool is named %q", name)
	}
	for _, tool := range schema.Tools {
		if strings.EqualFold(name, tool.Name) {
			return fmt.Sprintf("the tool is spelled %s, not %s", tool.Name, name)
		}
	}
	return ""
}

package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/toolrule"
	"github.com/hookpkg/hookpkg/schema"
)

// An If is a handler's `if`: one rule of the form Tool or Tool(content).
type If struct {
	Tool    string // by its current name; the whole text if that has neither form
	Content string // "" if the rule covers every call of the tool
}

// ParseIf reads an `if` that is not empty. Claude Code accepts any text: a malformed
// one names a tool that does not exist.
func ParseIf(text string) If {
	rule := toolrule.Parse(text)
	if rule.WholeTool() {
		rule.Content = ""
	}
	return If{Tool: currentName(rule.Name), Content: rule.Content}
}

func currentName(name string) string {
	if tool := schema.LookupTool(name); tool != nil {
		return tool.Name
	}
	return name
}

// Flaw says in a phrase why the rule matches no call, or returns "". A tool
// that is merely unknown is not reported, since Claude Code often gains new tools.
func (r If) Flaw() string {
	if !isName(r.Tool, "-") {
		return "it is not one rule of the form Tool or Tool(content)"
	}
	if problem := toolNameProblem(r.Tool); problem != "" || r.Content == "" {
		return problem
	}
	tool := schema.LookupTool(r.Tool)
	switch {
	case tool != nil && tool.Rule == schema.PathRule:
		return pathRuleProblem(r.Content)
	case tool != nil && tool.Rule == schema.NoRule, strings.HasPrefix(r.Tool, mcpPrefix):
		return fmt.Sprintf("a rule for %s matches only without content in parentheses", r.Tool)
	}
	return ""
}

const mcpPrefix = "mcp__"

// toolNameProblem says why no tool can have exactly this name, or returns "".
func toolNameProblem(name string) string {
	if schema.LookupTool(name) != nil {
		return ""
	}
	if rest, ok := strings.CutPrefix(name, mcpPrefix); ok && !strings.Contains(rest, "__") {
		return fmt.Sprintf("%s is an MCP server, not a tool", name)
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

// pathRuleProblem names syntax that people expect in a path rule and that Claude Code does not support.
func pathRuleProblem(rule string) string {
	_, inBraces, _ := strings.Cut(rule, "{")
	switch {
	case strings.HasPrefix(rule, "!"):
		return "a file rule cannot be negated"
	case strings.HasPrefix(rule, "$"):
		return "a file rule does not expand variables"
	case strings.Contains(inBraces, ",") && strings.Contains(inBraces, "}"):
		return "a file rule does not expand braces"
	case slices.Contains(strings.Split(rule, "/"), ".."):
		return `a file rule cannot use ".." to leave its folder`
	case hasSecondRule(rule):
		return "it must be one rule, not a list"
	}
	return ""
}

// hasSecondRule recognises the content "a)|Write(b" of Write(a)|Write(b).
func hasSecondRule(content string) bool {
	closing, opening := strings.Index(content, ")"), strings.Index(content, "(")
	return 0 <= closing && closing < opening
}

package schema

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/toolrule"
)

// pathTools take a path or a glob in a permission rule.
var pathTools = []string{"Read", "Edit", "Write", "Glob", "NotebookEdit", "NotebookRead"}

// permissionRules reports the rules that Claude Code skips as malformed.
func (p *parser) permissionRules() {
	for _, list := range []string{"allow", "deny", "ask"} {
		for _, rule := range p.Root.Get("permissions").Get(list).Items() {
			if rule.Kind != jsondoc.String {
				continue // reported with the types
			}
			if problem, hint := checkPermissionRule(rule.Text, list == "allow"); problem != "" {
				message := fmt.Sprintf("the %s rule %s %s", list, quote(rule.Text), problem)
				p.report(&Fault{Node: rule, Pos: rule.Pos(), Message: message, Hint: hint}, FaultPermissionRule, LosesValue, rule)
			}
		}
	}
}

// checkPermissionRule says what is wrong with a rule, if anything (key-permission-rules-limits).
func checkPermissionRule(rule string, allow bool) (problem, hint string) {
	parsed := toolrule.Parse(rule)
	name, content, hasContent := parsed.Name, parsed.Content, parsed.Form == toolrule.WithContent
	first, _ := utf8.DecodeRuneInString(name)
	server, _, _ := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	isMCP := strings.HasPrefix(name, "mcp__")
	switch {
	case strings.TrimSpace(rule) == "":
		return "is empty", "delete it"
	case parsed.Form == toolrule.Malformed:
		return "is not of the form Tool(content)", "start it with a tool's name, and end it with the closing parenthesis"
	case hasContent && content == "":
		return "has nothing in its parentheses", "write " + quote(name) + " for every use of the tool"
	case unicode.IsLower(first) && !strings.Contains(name, "_"):
		if tool := suggest.Nearest(name, ToolNames()); tool != "" {
			hint = "did you mean " + quote(tool+rule[len(name):]) + "?"
		}
		return "does not start with a tool's name", hint
	case isMCP && hasContent:
		return "has parentheses, which an MCP tool does not take", "write " + quote(name)
	case allow && strings.Contains(name, "*") && (!isMCP || strings.Contains(server, "*")):
		return "has a * in the tool's name", "name the tool, or one server's tools as mcp__SERVER__*"
	case parsed.WholeTool():
		return "", ""
	}
	return checkRuleContent(name, content)
}

func checkRuleContent(tool, content string) (problem, hint string) {
	switch {
	case tool == "Bash" && content == ":*":
		return "has no command before :*", `write "Bash" for every command`
	case slices.Contains(pathTools, tool) && strings.Contains(content, ":*"):
		return "uses :*, which is for Bash", "use a glob, such as src/**"
	case tool == "WebFetch" && (!strings.HasPrefix(content, "domain:") || strings.Contains(content, "://")):
		return "names no domain", "write WebFetch(domain:example.com)"
	case tool == "WebSearch" && strings.ContainsAny(content, "*?"):
		return "has a wildcard, which WebSearch does not take", `write "WebSearch" for every search`
	}
	return "", ""
}

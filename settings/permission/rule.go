package permission

import (
	"path"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/toolrule"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// A Rule is one entry of an allow, ask or deny list.
type Rule struct {
	Text    string   // as written
	List    Decision // Allow, Ask or Deny
	Tool    string   // by its current name, and with any wildcard
	Content string   // "" if the rule names the whole tool

	Source settings.Source
	Layer  *settings.Layer // nil for a rule from --allowed-tools or --disallowed-tools
	Node   *schema.Node    // in the layer's Kept

	// Ignored says why Claude Code does not apply the rule. It is "" for a rule in force.
	Ignored string
}

// ParseRule reads a rule that is in no file.
func ParseRule(list Decision, text string) *Rule {
	parsed := toolrule.Parse(text)
	if parsed.WholeTool() {
		parsed.Content = ""
	}
	return &Rule{Text: text, List: list, Tool: currentName(parsed.Name), Content: parsed.Content, Source: settings.Flag}
}

// File returns the path of the rule's settings file, or "" if a flag gives the rule.
func (r *Rule) File() string {
	if r.Layer == nil {
		return ""
	}
	return r.Layer.Path
}

// Line returns the rule's line in its file, or 0 if a flag gives the rule.
func (r *Rule) Line() int {
	if r.Node == nil {
		return 0
	}
	return r.Node.Pos().Line()
}

// String names the rule in a sentence, as in "the deny rule Bash(curl *)".
func (r *Rule) String() string { return "the " + string(r.List) + " rule " + r.Text }

// field returns the field of the input that a rule of the form Tool(field:value) names, or "".
func (r *Rule) field() string {
	name, _, ok := strings.Cut(r.Content, ":")
	if tool := schema.LookupTool(r.Tool); ok && tool != nil && slices.Contains(tool.Input, strings.TrimSpace(name)) {
		return strings.TrimSpace(name)
	}
	return ""
}

// staysInFolders reports whether a rule for a whole tool opens no file outside the
// working folders. Only the bare name does, and not Read(*) (whole-file-tool-star).
func (r *Rule) staysInFolders() bool {
	return r.List == Allow && r.Content == "" && strings.HasSuffix(r.Text, ")") && isFileTool(r.Tool)
}

// GrantsAnyCommand reports whether the rule allows a command that can run any other (bash-runner-rules).
func (r *Rule) GrantsAnyCommand() bool {
	if r.List != Allow || r.Tool != "Bash" && r.Tool != "PowerShell" {
		return false
	}
	stem := strings.TrimRight(r.Content, ":* ")
	program, flags, _ := strings.Cut(stem, " ")
	takesCode := listed(commandRunners, path.Base(program)) && (flags == "" || listed("-c -e -lc -p --eval -m run exec dlx", flags))
	return r.Content == "" || !isExact(r.Content) && (stem == "" || takesCode)
}

func currentName(name string) string {
	if tool := schema.LookupTool(name); tool != nil {
		return tool.Name
	}
	return name
}

const mcpPrefix = "mcp__"

// namesTool reports whether the rule's name covers a tool (name-globs-*, mcp-*).
func (r *Rule) namesTool(tool string) bool {
	if r.Tool == tool {
		return true
	}
	rest, isMCP := strings.CutPrefix(r.Tool, mcpPrefix)
	server, _, hasTool := strings.Cut(rest, "__")
	if strings.Contains(r.Tool, "*") {
		mayUseWildcard := r.List != Allow || isMCP && !strings.Contains(server, "*")
		return mayUseWildcard && r.Tool == strings.TrimSpace(r.Tool) && pattern.Wildcard(r.Tool, tool)
	}
	return isMCP && !hasTool && strings.HasPrefix(tool, r.Tool+"__")
}

// splitRules splits the value of a flag at commas and spaces outside parentheses.
func splitRules(value string) []string {
	inside := false
	return strings.FieldsFunc(value, func(c rune) bool {
		if c == '(' || c == ')' {
			inside = c == '('
		}
		return !inside && (c == ',' || c == ' ')
	})
}

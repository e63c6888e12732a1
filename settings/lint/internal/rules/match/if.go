package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Conditions holds the rules about a handler's "if".
var Conditions = check.Family{
	Title: "Conditions",
	Rules: []*check.Rule{ifWrongEvent, ifNeverMatches, ifAgainstMatcher},
	Check: checkIfs,
}

var ifWrongEvent = &check.Rule{
	Name:     "if-wrong-event",
	Severity: check.Error,
	Summary:  `an "if" on an event without a tool call`,
	Explanation: "`if` is compared with a tool call, so it works only on PreToolUse, PermissionRequest, PermissionDenied, PostToolUse and PostToolUseFailure. " +
		"On any other event it is not ignored: the handler never runs.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"Stop": [{"hooks": [{
  "type": "command", "command": "git diff --check",
  "if": "Edit(*.go)"` + example.AfterField}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}},
}

var ifNeverMatches = &check.Rule{
	Name:     "if-never-matches",
	Severity: check.Error,
	Summary:  `an "if" that fits no call`,
	Explanation: "`if` is one rule, `Tool` or `Tool(content)`. It looks like a permission rule, and understands less. " +
		"There are no lists, negations, braces or variables, no wildcard in the name and no bare MCP server. " +
		"Content works only for commands, files and search patterns, so `WebFetch(domain:example.com)` and `Agent(Explore)` never match.\n\n" +
		"The client checks none of this, and the handler never runs. For Bash it is a warning, " +
		"since any rule fires on a command that the client cannot take apart. So it is for a pattern that only an oddly named file would fit. The fix mends the case of the tool's name.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeIf + `"git add *"` + example.AfterField}},
	Right:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeIf + `"Bash(git add *)"` + example.AfterField}},
}

var ifAgainstMatcher = &check.Rule{
	Name:     "if-against-matcher",
	Severity: check.Error,
	Summary:  `an "if" at odds with its group's matcher`,
	Explanation: "A handler runs when the matcher and its `if` both hold, so one whose `if` names a tool that the matcher leaves out never runs.\n\n" +
		"Unlike a permission rule, `Edit(*.go)` does not cover Write. It is a warning when the matcher lists both and no handler of the group has the other's rule.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeIf + `"Edit(*.go)"` + example.AfterField}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeIf + `"Bash(gofmt *)"` + example.AfterField}},
}

func checkIfs(p *check.Pass) {
	covered := map[*jsondoc.Node][]string{} // the tools that a group's rules name
	for _, h := range p.Hooks {
		if tool := hook.ParseIf(h.If).Tool; h.If != "" && !slices.Contains(covered[h.Group], tool) {
			covered[h.Group] = append(covered[h.Group], tool)
		}
	}
	for _, h := range p.Hooks {
		if h.If == "" || h.EventInfo == nil {
			continue
		}
		n, rule := h.Node.Get("if"), hook.ParseIf(h.If)
		switch {
		case !h.EventInfo.Tool:
			p.ReportKey(ifWrongEvent, n, `"if" works only on events about a tool call, so this %s handler never runs`, h.Event).
				WithHint("remove it, and let the handler look at its input")
		case rule.Flaw() != "":
			reportFlaw(p, n, rule)
		case schema.LookupTool(rule.Tool) == nil && !strings.HasPrefix(rule.Tool, check.MCPPrefix):
			d := p.ReportValue(ifNeverMatches, n, "no tool is called %s, so this handler never runs", phrase.Quote(rule.Tool))
			if suggest.Nearest(rule.Tool, schema.ToolNames()) == "" {
				d.As(check.Warning)
			}
			if meant := suggest.Closest(rule.Tool, schema.ToolNames()); meant != "" {
				d.WithHint(phrase.DidYouMean(meant))
			}
		case commandRuleFlaw(rule) != "":
			p.ReportValue(ifNeverMatches, n, `this "if" misses the commands that it is meant for: %s`, commandRuleFlaw(rule)).
				WithHint(`write one handler for each command, with a rule such as "Bash(git push *)"`).As(check.Warning)
		case fileRuleFlaw(rule) != "":
			p.ReportValue(ifNeverMatches, n, `this "if" misses the files that it is meant for: %s`, fileRuleFlaw(rule)).
				WithHint(`write one handler for each pattern, with a rule such as "Edit(src/*.ts)"`).As(check.Warning)
		default:
			checkAgainstMatcher(p, h, rule, covered[h.Group])
		}
	}
}

func reportFlaw(p *check.Pass, n *jsondoc.Node, rule hook.If) {
	d := p.ReportValue(ifNeverMatches, n, `this "if" fits no call, so the handler never runs: %s`, rule.Flaw())
	name, _, _ := strings.Cut(n.Text, "(")
	switch meant := check.SameName(name, schema.ToolNames()); {
	case meant != "" && meant != name:
		mended := meant + n.Text[len(name):]
		d.WithHint("write "+phrase.Quote(mended)).WithValue(n, mended)
	case strings.ContainsAny(n.Text, "|,"):
		d.WithHint("write one handler for each rule")
	case schema.LookupTool(rule.Tool) == nil:
		d.WithHint(`write one tool's name, or a rule such as "Bash(git push *)"`)
	default:
		d.WithHint("let the handler look at its input")
	}
}

// commandRuleFlaw names what a rule for commands holds that people take for
// syntax. Such a rule still fires on a command that the client cannot take apart.
func commandRuleFlaw(rule hook.If) string {
	tool := schema.LookupTool(rule.Tool)
	if tool == nil || tool.Rule != schema.CommandRule {
		return ""
	}
	prefix, isPrefix := strings.CutSuffix(rule.Content, ":*")
	variable, _, isAssignment := strings.Cut(rule.Content, "=")
	switch content := rule.Content; {
	case strings.ContainsAny(content, "|;") || strings.Contains(content, "&&") || strings.Contains(content, tool.Name+"("):
		return "it is one pattern, and is compared with each simple command alone"
	case strings.HasPrefix(content, tool.Subject+":") && !isPrefix:
		return "the client does not understand " + tool.Subject + ":"
	case strings.HasPrefix(content, "^") || joinsWords(content, ".*"):
		return "it is a wildcard pattern, not a regular expression"
	case strings.Contains(content, ` "`) || strings.Contains(content, " '"):
		return "it is compared with a command less its quotes"
	case isAssignment && isVariableName(variable) && check.IsName(variable):
		return "it is compared with a command less its leading assignments"
	case strings.Contains(content, " > ") || strings.Contains(content, " >> "):
		return "it is compared with a command less its redirects"
	case isPrefix && strings.Contains(prefix, "*"):
		return `before ":*", a star is no wildcard`
	}
	return ""
}

// joinsWords reports whether sign first occurs in text right between two words.
func joinsWords(text, sign string) bool {
	before, after, _ := strings.Cut(text, sign)
	return before != "" && after != "" && check.IsName(before[len(before)-1:]+after[:1])
}

// fileRuleFlaw names what a rule for files holds that people take for syntax,
// and that the client takes for a part of a file's name.
func fileRuleFlaw(rule hook.If) string {
	if !hasPathRule(rule.Tool) {
		return ""
	}
	subject := schema.LookupTool(rule.Tool).Subject
	switch content := rule.Content; {
	case strings.HasPrefix(content, "^") || strings.HasSuffix(content, "$") || strings.Contains(content, `.*\.`):
		return "it is a gitignore pattern, not a regular expression"
	case strings.ContainsAny(content, "|,"):
		return "it is one pattern, not a list"
	case strings.HasPrefix(content, subject+":"):
		return "the client does not understand " + subject + ":"
	case joinsWords(content, `\`) || strings.Contains(content, `\*`):
		return `folders are separated by "/" on every system`
	}
	return ""
}

func checkAgainstMatcher(p *check.Pass, h *check.Handler, rule hook.If, covered []string) {
	n, m := h.Node.Get("if"), p.Matcher(h)
	if !m.Match(rule.Tool) {
		// A matcher that fits nothing has its own finding.
		if len(matchedValues(h.EventInfo, m)) > 0 || strings.Contains(h.Matcher, check.MCPPrefix) && m.Err() == nil {
			p.ReportValue(ifAgainstMatcher, n, "the matcher %s leaves out %s, so this handler never runs", phrase.Quote(h.Matcher), rule.Tool).
				WithHint("make the two name the same tool")
		}
		return
	}
	if rule.Content == "" || !hasPathRule(rule.Tool) {
		return
	}
	for _, name := range m.Names {
		if hasPathRule(name) && !slices.Contains(covered, name) {
			p.ReportValue(ifAgainstMatcher, n, `the matcher lists %s, but an "if" on %s does not cover it, so this handler skips those calls`, name, rule.Tool).
				WithHint(fmt.Sprintf(`repeat the handler with "if": %s`, phrase.Quote(name+"("+rule.Content+")"))).As(check.Warning)
			return
		}
	}
}

func hasPathRule(name string) bool {
	tool := schema.LookupTool(name)
	return tool != nil && tool.Rule == schema.PathRule
}

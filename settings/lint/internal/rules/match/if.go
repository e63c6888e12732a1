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
	Summary:  `an "if" that matches no call`,
	Explanation: "`if` is one rule, `Tool` or `Tool(content)`. It looks like a permission rule, but supports less: " +
		"no lists, negations, braces or variables, no wildcard in the tool's name, and no MCP server without a tool. " +
		"Content in parentheses works only for commands, files and search patterns, so `WebFetch(domain:example.com)` and `Agent(Explore)` never match.\n\n" +
		"Claude Code reports none of this, and the handler never runs. The finding is only a warning for a Bash pattern, " +
		"since any pattern matches a command that Claude Code cannot analyse, and for a file pattern that only an oddly named file would match. " +
		"`--fix` corrects the case of the tool's name.",
	Fixable: true,
	Wrong:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeIf + `"git add *"` + example.AfterField}},
	Right:   check.Example{{Path: check.ProjectSettings, Content: example.BeforeIf + `"Bash(git add *)"` + example.AfterField}},
}

var ifAgainstMatcher = &check.Rule{
	Name:     "if-against-matcher",
	Severity: check.Error,
	Summary:  `an "if" that conflicts with its group's matcher`,
	Explanation: "A handler runs when the matcher and its `if` both match, so one whose `if` names a tool that the matcher leaves out never runs.\n\n" +
		"Unlike a permission rule, `Edit(*.go)` does not cover Write. The finding is a warning when the matcher lists both tools and no handler in the group has a rule for the second.",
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
		p.About(h, func() {
			checkIf(p, h)
			checkAgainstMatcher(p, h, covered[h.Group])
		})
	}
}

func checkIf(p *check.Pass, h *check.Handler) {
	n, rule := h.Node.Get("if"), hook.ParseIf(h.If)
	switch {
	case p.NeverReason(h, hook.IfWithoutCall) != nil:
		p.ReportKey(ifWrongEvent, n, `"if" works only on events about a tool call, so this %s handler never runs`, h.Event).
			WithHint("remove it, and let the handler check its input")
	case p.NeverReason(h, hook.UnmatchedIf) != nil:
		reportUnmatchedIf(p, n, rule)
	case schema.LookupTool(rule.Tool) == nil && !strings.HasPrefix(rule.Tool, check.MCPPrefix):
		d := p.ReportValue(ifNeverMatches, n, "no tool is called %s, so this handler never runs", phrase.Quote(rule.Tool))
		if suggest.Nearest(rule.Tool, schema.ToolNames()) == "" {
			d.As(check.Warning)
		}
		if meant := suggest.Closest(rule.Tool, schema.ToolNames()); meant != "" {
			d.WithHint(phrase.DidYouMean(meant))
		}
	case commandRuleMistake(rule) != "":
		p.ReportValue(ifNeverMatches, n, `this "if" misses the commands that it is meant for: %s`, commandRuleMistake(rule)).
			WithHint(`write one handler for each command, with a rule such as "Bash(git push *)"`).As(check.Warning)
	case fileRuleMistake(rule) != "":
		p.ReportValue(ifNeverMatches, n, `this "if" misses the files that it is meant for: %s`, fileRuleMistake(rule)).
			WithHint(`write one handler for each pattern, with a rule such as "Edit(src/*.ts)"`).As(check.Warning)
	}
}

func reportUnmatchedIf(p *check.Pass, n *jsondoc.Node, rule hook.If) {
	d := p.ReportValue(ifNeverMatches, n, `this "if" matches no call, so the handler never runs: %s`, rule.Flaw())
	name, _, _ := strings.Cut(n.Text, "(")
	switch meant := check.SameName(name, schema.ToolNames()); {
	case meant != "" && meant != name:
		fixed := meant + n.Text[len(name):]
		d.WithHint("write "+phrase.Quote(fixed)).WithValue(n, fixed)
	case strings.ContainsAny(n.Text, "|,"):
		d.WithHint("write one handler for each rule")
	case schema.LookupTool(rule.Tool) == nil:
		d.WithHint(`write one tool's name, or a rule such as "Bash(git push *)"`)
	default:
		d.WithHint("let the handler check its input")
	}
}

// commandRuleMistake names unsupported syntax in a rule for commands. Such a
// rule still fires on a command that Claude Code cannot analyse.
func commandRuleMistake(rule hook.If) string {
	tool := schema.LookupTool(rule.Tool)
	if tool == nil || tool.Rule != schema.CommandRule {
		return ""
	}
	prefix, isPrefix := strings.CutSuffix(rule.Content, ":*")
	variable, _, isAssignment := strings.Cut(rule.Content, "=")
	switch content := rule.Content; {
	case strings.ContainsAny(content, "|;") || strings.Contains(content, "&&") || strings.Contains(content, tool.Name+"("):
		return "it is a single pattern, and each command in a line is compared with it separately"
	case strings.HasPrefix(content, tool.Subject+":") && !isPrefix:
		return "Claude Code does not understand " + tool.Subject + ":"
	case strings.HasPrefix(content, "^") || joinsWords(content, ".*"):
		return "it is a wildcard pattern, not a regular expression"
	case strings.Contains(content, ` "`) || strings.Contains(content, " '"):
		return "quotes are removed from a command before it is compared"
	case isAssignment && isVariableName(variable) && check.IsName(variable):
		return "leading assignments are removed from a command before it is compared"
	case strings.Contains(content, " > ") || strings.Contains(content, " >> "):
		return "redirects are removed from a command before it is compared"
	case isPrefix && strings.Contains(prefix, "*"):
		return `before ":*", a star is not a wildcard`
	}
	return ""
}

// joinsWords reports whether sign first occurs in text right between two words.
func joinsWords(text, sign string) bool {
	before, after, _ := strings.Cut(text, sign)
	return before != "" && after != "" && check.IsName(before[len(before)-1:]+after[:1])
}

// fileRuleMistake names unsupported syntax in a rule for files, which
// Claude Code reads as part of a file's name.
func fileRuleMistake(rule hook.If) string {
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
		return "Claude Code does not understand " + subject + ":"
	case joinsWords(content, `\`) || strings.Contains(content, `\*`):
		return `folders are separated by "/" on every system`
	}
	return ""
}

// checkAgainstMatcher compares an "if" with its group's matcher. covered holds the tools that the group's rules name.
func checkAgainstMatcher(p *check.Pass, h *check.Handler, covered []string) {
	n, m, rule := h.Node.Get("if"), p.Matcher(h), hook.ParseIf(h.If)
	if p.NeverReason(h, hook.IfOutsideMatcher) != nil {
		p.About(h.Group, func() {
			p.ReportValue(ifAgainstMatcher, n, "the matcher %s leaves out %s, so this handler never runs", phrase.Quote(h.Matcher), rule.Tool).
				WithHint(`name the same tool in the matcher and in "if"`)
		})
	}
	if !h.EventInfo.Tool || rule.Content == "" || !hasPathRule(rule.Tool) || !m.Match(rule.Tool) {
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

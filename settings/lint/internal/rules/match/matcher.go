package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/toolrule"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// A groupMatcher is a matcher under examination.
type groupMatcher struct {
	*hook.Matcher
	node  *jsondoc.Node
	event *schema.Event
	never *hook.Reason // why it matches nothing, or nil
}

func checkMatchers(p *check.Pass) {
	seen := map[*jsondoc.Node]bool{}
	for _, h := range p.Hooks {
		n := h.Group.Get("matcher")
		if h.EventInfo == nil || !n.Is(jsondoc.String) || seen[n] || p.Ctx.Err() != nil {
			continue
		}
		seen[n] = true
		never := p.NeverReason(h, hook.InvalidMatcher, hook.UnmatchedMatcher)
		m := groupMatcher{p.Matcher(h), n, h.EventInfo, never}
		p.About(h.Group, func() {
			checkMatcher(p, m)
			checkOwnServers(p, h, m)
		})
	}
}

func checkMatcher(p *check.Pass, m groupMatcher) {
	before := len(p.Findings)
	switch m.Kind {
	case hook.MatcherAll:
	case hook.MatcherIgnored:
		if strings.Trim(m.node.Text, ".*^$ ") != "" {
			p.ReportValue(matcherIgnored, m.node, "%s ignores matchers, so this group runs every time", m.event.Name).
				WithHint("remove it, and let the handler check its input")
		}
	case hook.MatcherList:
		checkNames(p, m)
	case hook.MatcherRegexp:
		checkRegexp(p, m)
	}
	// Those checks look for the mistake behind a matcher. One that matches nothing is reported even if they find none.
	if m.never != nil && len(p.Findings) == before {
		p.ReportValue(matcherUnknown, m.node, "this group never runs: %s", m.never).WithHint(valuesHint(m.event)).As(check.Warning)
	}
}

// matchedValues returns the known values that a matcher matches.
func matchedValues(event *schema.Event, m *hook.Matcher) []string {
	return slices.DeleteFunc(slices.Clone(check.KnownValues(event)), func(value string) bool { return !m.Match(value) })
}

// checkRegexp reports the most serious mistake in a regular expression, if it has one.
func checkRegexp(p *check.Pass, m groupMatcher) {
	matched := matchedValues(m.event, m.Matcher) // this also shows whether it is too slow
	terms := alternatives(m.node.Text)
	switch {
	case m.event.Watches && strings.ContainsAny(m.node.Text, "*?[\\"):
		p.ReportValue(matcherGlob, m.node, "%s watches the names in its matcher as they are written, so a pattern watches no file", m.event.Name).
			WithHint(`list the files, with "|" between them`)
	case m.event.Watches && strings.ContainsAny(m.node.Text, "/,"):
		p.ReportValue(matcherUnknown, m.node, "%s compares its matcher with a file's base name, so a path or a list with commas matches no file", m.event.Name).
			WithHint(`list base names, with "|" between them`).As(check.Warning)
	case m.event.Tool && slices.ContainsFunc(terms, m.isNotAName):
		reportNotAName(p, m, terms, len(matched))
	case m.Err() != nil:
		p.ReportValue(matcherInvalid, m.node, "this matcher matches nothing, so the group never runs: %v", m.Err()).WithHint(invalidHint(terms))
	case m.event.Watches:
	case len(terms) > 1 && slices.ContainsFunc(terms, func(t term) bool { return t.Text == "" && !t.start }):
		p.ReportValue(matcherTooWide, m.node, "an empty alternative makes this matcher match every %s", check.MatchSubject(m.event)).WithHint(`remove the stray "|"`)
	case m.event.Tool && strings.HasPrefix(m.node.Text, "[") && check.ListsTools(m.node.Text):
		p.ReportValue(matcherTooWide, m.node, "square brackets make this matcher match any tool with one of these letters").WithHint(writeList(m.node.Text))
	case m.event.Tool && slices.ContainsFunc(terms, isRuleForAll):
		p.ReportValue(matcherGlob, m.node, "a matcher is not a permission rule, so this one works only by luck").WithHint("write the tool's name alone")
	case len(globStars(m.node.Text)) > 0:
		reportGlob(p, m)
	case checkNames(p, m):
	case len(matched) == 0 && m.event.Tool && miscasedTool(terms) != "":
		p.ReportValue(matcherCase, m.node, "matchers are case-sensitive, so this one matches no built-in tool").
			WithHint(phrase.DidYouMean(miscasedTool(terms))).As(check.Warning) // it may be meant for an MCP server's tools
	case len(matched) == 0 && cannotMatchCustom(m, terms):
		p.ReportValue(matcherUnknown, m.node, "this regular expression matches no %s, so the group never runs", check.MatchSubject(m.event)).
			WithHint(valuesHint(m.event)).As(check.Warning)
	case m.event.Tool:
		checkWidth(p, m, terms, matched)
	}
}

// cannotMatchCustom reports whether an expression that matches no known value cannot match one that users add, either.
func cannotMatchCustom(m groupMatcher, terms []term) bool {
	if !m.event.Tool {
		return !m.event.MatchOpen || strings.HasPrefix(m.node.Text, "/")
	}
	// The tools that users add all start with mcp__.
	return !slices.ContainsFunc(terms, func(t term) bool {
		literal := t.leadingName()
		if n := min(len(literal), len(check.MCPPrefix)); literal[:n] == check.MCPPrefix[:n] {
			return true
		}
		misspelt := strings.HasPrefix(literal, "mcp_") || strings.HasPrefix(strings.ToLower(literal), check.MCPPrefix)
		return !t.start && !misspelt && !check.ListsTools(t.Text)
	})
}

// miscasedTool returns the tool whose name, in the wrong case, starts one of the terms, or "".
func miscasedTool(terms []term) string {
	for _, t := range terms {
		name := t.leadingName()
		if meant := check.SameName(name, schema.ToolNames()); meant != name && strings.EqualFold(meant, name) {
			return meant
		}
	}
	return ""
}

// isRuleForAll reports whether a term is a tool's name, and then "with any input" as a permission rule might put it.
func isRuleForAll(t term) bool {
	return slices.ContainsFunc([]string{":*", " *", "(.*)", "()"}, func(anyInput string) bool {
		name, ok := strings.CutSuffix(t.Text, anyInput)
		return ok && schema.LookupTool(name) != nil
	})
}

// writeList is the hint for names of tools with the wrong punctuation around them.
func writeList(text string) string {
	return "write " + phrase.Quote(strings.Join(strings.FieldsFunc(text, check.IsPunctuation), "|"))
}

func invalidHint(terms []term) string {
	switch {
	case strings.HasPrefix(terms[0].Text, "(?i)"):
		return "JavaScript has no (?i), so write each name in its own case"
	case slices.ContainsFunc(terms, func(t term) bool { return strings.HasPrefix(t.Text, "*") }):
		return `write ".*" for any text`
	}
	return ""
}

// isNotAName reports whether an alternative is about more than a tool's name: it
// is a permission rule, or it needs a character that no name has.
func (m groupMatcher) isNotAName(t term) bool {
	if rule := toolrule.Parse(t.Text); rule.Form == toolrule.WithContent && schema.LookupTool(rule.Name) != nil {
		return len(matchedValues(m.event, hook.ParseMatcher(m.event, t.Text))) == 0
	}
	if name, pattern, _ := strings.Cut(t.Text, ":*"); pattern != "" && schema.LookupTool(name) != nil {
		return true
	}
	if strings.HasPrefix(t.Text, "*.") || strings.HasPrefix(t.Text, "**/") {
		return true
	}
	return !check.IsName(required(t.Text))
}

func reportNotAName(p *check.Pass, m groupMatcher, terms []term, matched int) {
	text := terms[slices.IndexFunc(terms, m.isNotAName)].Text
	rule := hook.ParseIf(text)
	outcome, severity := "the group never runs", check.Error
	switch {
	case matched == len(schema.Tools):
		outcome, severity = `its "||" makes the group run for every tool`, check.Warning
	case m.never == nil && m.Err() == nil && slices.ContainsFunc(terms, func(t term) bool { return !m.isNotAName(t) }):
		outcome, severity = fmt.Sprintf("%s matches nothing", phrase.Quote(text)), check.Warning
	}
	d := p.ReportValue(matcherNotAName, m.node, "a matcher sees only the tool's name, so %s", outcome).As(severity)
	switch {
	case schema.LookupTool(rule.Tool) != nil && len(terms) == 1 && rule.Flaw() == "" && !strings.Contains(rule.Content, "|"):
		d.WithHint(fmt.Sprintf(`match %q, and give the handler "if": %s`, rule.Tool, phrase.Quote(text))).
			WithSplice(m.node, func() check.Edits { return moveRuleToIf(m.node, rule) })
	case schema.LookupTool(rule.Tool) != nil:
		d.WithHint(fmt.Sprintf(`match %q, and write one handler with an "if" for each rule`, rule.Tool))
	case strings.HasPrefix(text, "!"):
		d.WithHint(`to match all tools but one, write "^(?!Bash$)"`)
	case check.ListsTools(m.node.Text):
		d.WithHint(writeList(m.node.Text))
	case strings.ContainsAny(text, `:="'`):
		d.WithHint(`match tools by name, and narrow a handler with "if"`)
	case strings.ContainsAny(text, " ,"):
		d.WithHint(`in a regular expression, put only "|" between names`)
	default:
		d.WithHint(`match "Edit|Write", and pick files with "if", as in "Edit(*.py)", or in the handler`)
	}
}

// moveRuleToIf turns the matcher Tool(content) into Tool, and gives each handler the rule.
func moveRuleToIf(matcher *jsondoc.Node, rule hook.If) check.Edits {
	handlers := matcher.Parent.Get("hooks").Items()
	if len(handlers) == 0 {
		return nil
	}
	moves := check.Edits{matcher.Replace(rule.Tool)}
	for _, h := range handlers {
		if !h.Is(jsondoc.Object) || h.Get("if") != nil {
			return nil
		}
		if rule.Content != "" {
			moves = append(moves, h.Set("if", matcher.Text))
		}
	}
	return moves
}

func reportGlob(p *check.Pass, m groupMatcher) {
	text, outcome := m.node.Text, "works only by luck"
	if m.never != nil {
		outcome = "matches nothing"
	}
	for _, i := range slices.Backward(globStars(text)) {
		if rest := text[i+1:]; m.never == nil && rest != "" && rest[0] != '|' {
			outcome = "misses what it is meant to match"
		}
		text = text[:i] + "." + text[i:]
	}
	p.ReportValue(matcherGlob, m.node, `"*" only repeats the character before it, so this matcher %s`, outcome).
		WithHint("write "+phrase.Quote(text)).WithValue(m.node, text)
}

// checkWidth reports the tools that an expression matches only because their names contain another tool's.
func checkWidth(p *check.Pass, m groupMatcher, terms []term, matched []string) {
	var names, meant []string
	for _, t := range terms {
		if name, open := strings.CutSuffix(t.Text, ".*"); schema.LookupTool(name) != nil {
			names = append(names, name)
			t.start, t.end = true, !open
		}
		meant = append(meant, t.String())
	}
	if len(names) == 0 {
		return
	}
	whole := hook.ParseMatcher(m.event, strings.Join(meant, "|"))
	extra := slices.DeleteFunc(matched, func(tool string) bool {
		// A tool may also match by a former name, which its user would not recognise.
		return whole.Match(tool) || !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(tool, name) })
	})
	if len(extra) > 0 && whole.Err() == nil {
		p.ReportValue(matcherTooWide, m.node, "as a regular expression this matches any name that contains %s, so it also matches %s", phrase.Or(names), phrase.And(extra)).
			WithHint("to match whole names, write " + phrase.Quote(wholeNames(terms)))
	}
}

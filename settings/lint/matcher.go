package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// mostMatchers bounds the compiled matchers that a pass holds.
const mostMatchers = 64

// A groupMatcher is a matcher under examination.
type groupMatcher struct {
	*hook.Matcher
	node  *jsondoc.Node
	event *schema.Event
}

func checkMatchers(p *pass) {
	seen := map[*jsondoc.Node]bool{}
	for _, h := range p.hooks {
		n := h.Group.Get("matcher")
		if h.event == nil || !n.Is(jsondoc.String) || seen[n] || p.ctx.Err() != nil {
			continue
		}
		seen[n] = true
		m := groupMatcher{p.matcher(h), n, h.event}
		switch m.Kind {
		case hook.MatcherAll:
		case hook.MatcherIgnored:
			if strings.Trim(n.Text, ".*^$ ") != "" {
				p.reportValue(matcherIgnored, n, "%s ignores matchers, so this group runs every time", h.Event).
					withHint("remove it, and let the handler look at its input")
			}
		case hook.MatcherList:
			checkNames(p, m)
		case hook.MatcherRegexp:
			checkRegexp(p, m)
		}
	}
}

// matcher returns the matcher of a handler on a known event, compiled once for all that share it.
func (p *pass) matcher(h *handler) *hook.Matcher {
	key := [2]string{h.Event, h.Matcher}
	if p.matchers[key] == nil {
		// A compiled expression is large, and the handlers that share one stand together.
		if len(p.matchers) == mostMatchers {
			clear(p.matchers)
		}
		p.matchers[key] = hook.ParseMatcher(h.event, h.Matcher)
	}
	return p.matchers[key]
}

// knownValues returns the values of an event's match field that the client itself has.
func knownValues(event *schema.Event) []string {
	if event.Tool {
		return schema.ToolNames()
	}
	return event.MatchValues
}

// fits returns the known values that a matcher fits.
func fits(event *schema.Event, m *hook.Matcher) []string {
	return slices.DeleteFunc(slices.Clone(knownValues(event)), func(value string) bool { return !m.Match(value) })
}

// subject names what an event's matcher is compared with.
func subject(event *schema.Event) string {
	if event.Tool {
		return "tool"
	}
	return event.MatchField + " of " + event.Name
}

// checkRegexp reports the gravest fault of a regular expression, if it has one.
func checkRegexp(p *pass, m groupMatcher) {
	fitted := fits(m.event, m.Matcher) // this also shows whether it is too slow
	terms := alternatives(m.node.Text)
	switch {
	case m.event.Watches && strings.ContainsAny(m.node.Text, "*?[\\"):
		p.reportValue(matcherGlob, m.node, "%s watches the names in its matcher as they are written, so a pattern watches no file", m.event.Name).
			withHint(`list the files, with "|" between them`)
	case m.event.Watches && strings.ContainsAny(m.node.Text, "/,"):
		p.reportValue(matcherUnknown, m.node, "%s compares its matcher with a file's base name, so a path or a list with commas fits no file", m.event.Name).
			withHint(`list base names, with "|" between them`).as(Warning)
	case m.event.Tool && slices.ContainsFunc(terms, m.isNoName):
		reportNoName(p, m, terms, len(fitted))
	case m.Err() != nil:
		p.reportValue(matcherInvalid, m.node, "this matcher fits nothing, so the group never runs: %v", m.Err()).withHint(invalidHint(terms))
	case m.event.Watches:
	case len(terms) > 1 && slices.ContainsFunc(terms, func(t term) bool { return t.text == "" && !t.start }):
		p.reportValue(matcherTooWide, m.node, "an empty alternative makes this matcher fit every %s", subject(m.event)).withHint(`remove the stray "|"`)
	case m.event.Tool && strings.HasPrefix(m.node.Text, "[") && listsTools(m.node.Text):
		p.reportValue(matcherTooWide, m.node, "square brackets make this matcher fit any tool with one of these letters").withHint(writeList(m.node.Text))
	case m.event.Tool && slices.ContainsFunc(terms, isRuleForAll):
		p.reportValue(matcherGlob, m.node, "a matcher is no permission rule, so this one works only by luck").withHint("write the tool's name alone")
	case len(globStars(m.node.Text)) > 0:
		reportGlob(p, m)
	case checkNames(p, m):
	case len(fitted) == 0 && m.event.Tool && recased(terms) != "":
		p.reportValue(matcherCase, m.node, "matchers are case-sensitive, so this one fits no built-in tool").
			withHint(didYouMean(recased(terms))).as(Warning) // it may be meant for an MCP server's tools
	case len(fitted) == 0 && fitsNothingElse(m, terms):
		p.reportValue(matcherUnknown, m.node, "this regular expression fits no %s, so the group never runs", subject(m.event)).
			withHint(valuesHint(m.event)).as(Warning)
	case m.event.Tool:
		checkWidth(p, m, terms, fitted)
	}
}

// fitsNothingElse reports whether an expression that fits no known value cannot fit one that users add, either.
func fitsNothingElse(m groupMatcher, terms []term) bool {
	if !m.event.Tool {
		return !m.event.MatchOpen || strings.HasPrefix(m.node.Text, "/")
	}
	// The tools that users add all start with mcp__.
	return !slices.ContainsFunc(terms, func(t term) bool {
		literal := t.leadingName()
		if strings.HasPrefix(literal, mcpPrefix) || strings.HasPrefix(mcpPrefix, literal) {
			return true
		}
		misspelt := strings.HasPrefix(literal, "mcp_") || strings.HasPrefix(strings.ToLower(literal), mcpPrefix)
		return !t.start && !misspelt && !listsTools(t.text)
	})
}

// recased returns the tool whose name, in the wrong case, starts one of the terms, or "".
func recased(terms []term) string {
	for _, t := range terms {
		name := t.leadingName()
		if meant := sameName(name, schema.ToolNames()); meant != name && strings.EqualFold(meant, name) {
			return meant
		}
	}
	return ""
}

// isRuleForAll reports whether a term is a tool's name, and then "with any input" as a permission rule might put it.
func isRuleForAll(t term) bool {
	return slices.ContainsFunc([]string{":*", " *", "(.*)", "()"}, func(anyInput string) bool {
		name, ok := strings.CutSuffix(t.text, anyInput)
		return ok && schema.LookupTool(name) != nil
	})
}

// writeList is the hint for names of tools with the wrong signs around them.
func writeList(text string) string {
	return "write " + quote(strings.Join(strings.FieldsFunc(text, isSign), "|"))
}

func invalidHint(terms []term) string {
	switch {
	case strings.HasPrefix(terms[0].text, "(?i)"):
		return "JavaScript has no (?i), so write each name in its own case"
	case slices.ContainsFunc(terms, func(t term) bool { return strings.HasPrefix(t.text, "*") }):
		return `write ".*" for any text`
	}
	return ""
}

// isNoName reports whether an alternative is about more than a tool's name: it
// is a permission rule, or it needs a character that no name has.
func (m groupMatcher) isNoName(t term) bool {
	name, content, isCall := strings.Cut(t.text, "(")
	if isCall && schema.LookupTool(name) != nil && strings.HasSuffix(content, ")") {
		return len(fits(m.event, hook.ParseMatcher(m.event, t.text))) == 0
	}
	if strings.HasPrefix(t.text, "*.") || strings.HasPrefix(t.text, "**/") {
		return true
	}
	return !isName(required(t.text))
}

func reportNoName(p *pass, m groupMatcher, terms []term, fitted int) {
	text := terms[slices.IndexFunc(terms, m.isNoName)].text
	rule := hook.ParseIf(text)
	outcome, severity := "the group never runs", Error
	switch {
	case fitted == len(schema.Tools):
		outcome, severity = `its "||" makes the group run for every tool`, Warning
	case m.Err() == nil && slices.ContainsFunc(terms, func(t term) bool { return !m.isNoName(t) }):
		outcome, severity = fmt.Sprintf("%s fits nothing", quote(text)), Warning
	}
	d := p.reportValue(matcherNotAName, m.node, "a matcher sees only the tool's name, so %s", outcome).as(severity)
	switch {
	case schema.LookupTool(rule.Tool) != nil && len(terms) == 1 && rule.Flaw() == "" && !strings.Contains(rule.Content, "|"):
		d.withHint(fmt.Sprintf(`match %q, and give the handler "if": %s`, rule.Tool, quote(text))).
			withSplice(m.node, func() edits { return moveRuleToIf(m.node, rule) })
	case schema.LookupTool(rule.Tool) != nil:
		d.withHint(fmt.Sprintf(`match %q, and write one handler with an "if" for each rule`, rule.Tool))
	case strings.HasPrefix(text, "!"):
		d.withHint(`to fit all tools but one, write "^(?!Bash$)"`)
	case listsTools(m.node.Text):
		d.withHint(writeList(m.node.Text))
	case strings.ContainsAny(text, `:="'`):
		d.withHint(`match tools by name, and narrow a handler with "if"`)
	case strings.ContainsAny(text, " ,"):
		d.withHint(`in a regular expression, put only "|" between names`)
	default:
		d.withHint(`match "Edit|Write", and pick files with "if", as in "Edit(*.py)", or in the handler`)
	}
}

// moveRuleToIf turns the matcher Tool(content) into Tool, and gives each handler the rule.
func moveRuleToIf(matcher *jsondoc.Node, rule hook.If) edits {
	handlers := matcher.Parent.Get("hooks").Items()
	if len(handlers) == 0 {
		return nil
	}
	moves := edits{matcher.Replace(rule.Tool)}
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

func reportGlob(p *pass, m groupMatcher) {
	text, outcome := m.node.Text, "works only by luck"
	for _, i := range slices.Backward(globStars(text)) {
		if rest := text[i+1:]; rest != "" && rest[0] != '|' {
			outcome = "misses what it is meant to fit"
		}
		text = text[:i] + "." + text[i:]
	}
	p.reportValue(matcherGlob, m.node, `"*" only repeats the character before it, so this matcher %s`, outcome).
		withHint("write "+quote(text)).withValue(m.node, text)
}

// checkWidth reports the tools that an expression fits only because their names hold another tool's.
func checkWidth(p *pass, m groupMatcher, terms []term, fitted []string) {
	var names, meant []string
	for _, t := range terms {
		if name, open := strings.CutSuffix(t.text, ".*"); schema.LookupTool(name) != nil {
			names = append(names, name)
			t.start, t.end = true, !open
		}
		meant = append(meant, t.String())
	}
	if len(names) == 0 {
		return
	}
	whole := hook.ParseMatcher(m.event, strings.Join(meant, "|"))
	if extra := slices.DeleteFunc(fitted, whole.Match); len(extra) > 0 && whole.Err() == nil {
		p.reportValue(matcherTooWide, m.node, "as a regular expression this fits any name that holds %s, so also %s", either(names), all(extra)).
			withHint("to fit whole names, write " + quote(wholeNames(terms)))
	}
}

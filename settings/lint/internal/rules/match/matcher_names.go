package match

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// A miss is a name in a matcher that matches nothing.
type miss struct {
	term
	rule  *check.Rule
	meant string // may be empty
	sure  bool   // no newer Claude Code and no plugin will give it a meaning
}

// checkNames checks the plain names of a matcher, and reports whether it found a mistake.
func checkNames(p *check.Pass, m groupMatcher) bool {
	terms := m.terms()
	if len(terms) == 0 {
		p.ReportValue(matcherUnknown, m.node, "this matcher has no name in it, so the group never runs").WithHint("to match everything, remove it")
		return true
	}
	var misses []miss
	for _, t := range terms {
		if found, ok := findMiss(m.event, t); ok && (m.event.Tool || !definesAgent(p, t.Text)) {
			misses = append(misses, found)
		}
	}
	dead := m.never != nil || len(misses) == len(terms)
	if !dead {
		// Naming a tool twice, or one that is gone, does no harm beside the right name.
		misses = slices.DeleteFunc(misses, func(x miss) bool {
			_, gone := schema.NotTools[x.Text]
			return x.rule != matcherMCPServer && (x.meant != "" && m.Match(x.meant) || gone && x.meant == "")
		})
	}
	for _, rule := range []*check.Rule{matcherCase, matcherMCPServer, matcherUnknown} {
		if own := slices.DeleteFunc(slices.Clone(misses), func(x miss) bool { return x.rule != rule }); len(own) > 0 {
			severity := check.Warning
			switch {
			case dead && !slices.ContainsFunc(misses, func(x miss) bool { return !x.sure }):
				severity = check.Error
			case !dead && m.event.MatchOpen && !slices.ContainsFunc(own, func(x miss) bool { return x.meant != "" }):
				severity = check.Note
			}
			reportMisses(p, m, own, dead).As(severity)
		}
	}
	return len(misses) > 0
}

// terms returns the alternatives of a list or a regular expression.
func (m groupMatcher) terms() []term {
	if m.Kind == hook.MatcherRegexp {
		return alternatives(m.node.Text)
	}
	terms, offset := make([]term, len(m.Names)), 0
	for i, name := range m.Names {
		offset += strings.Index(m.node.Text[offset:], name)
		terms[i] = term{name, offset, true, true}
		offset += len(name)
	}
	return terms
}

// findMiss reports whether a term is a plain name that matches nothing, and why.
func findMiss(event *schema.Event, t term) (miss, bool) {
	values, name := check.KnownValues(event), t.Text
	whole := t.start && t.end
	plain := name != "" && check.IsName(strings.ReplaceAll(name, " ", ""))
	switch {
	case !plain || event.Watches || slices.Contains(values, name) || event.Tool && schema.LookupTool(name) != nil:
		return miss{}, false
	case !event.Tool && event.MatchOpen:
		// Users name agents, commands and servers as they like, but hardly after a tool or a built-in one.
		meant := check.SameName(name, values)
		return miss{t, matcherUnknown, meant, false}, whole && (meant != "" || schema.LookupTool(name) != nil || event.Undated && !isModelName(name))
	case check.SameName(name, values) != "":
		return miss{t, matcherCase, check.SameName(name, values), whole || !event.Tool}, true
	case !whole:
		return miss{}, false
	case event.Tool && strings.HasPrefix(name, check.MCPPrefix):
		server, tool, _ := strings.Cut(strings.TrimPrefix(name, check.MCPPrefix), "__")
		return miss{t, matcherMCPServer, strings.TrimSuffix(check.MCPPrefix+server, "__") + "__.*", true}, tool == ""
	case strings.Contains(name, " "):
		words := strings.Fields(name)
		if slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(values, word) }) {
			words = nil
		}
		return miss{t, matcherUnknown, strings.Join(words, "|"), true}, true
	}
	if instead, gone := schema.NotTools[name]; gone && event.Tool {
		return miss{t, matcherUnknown, instead, false}, true
	}
	if near := suggest.Nearest(name, values); near != "" || len(name) > len("Write") && event.Tool {
		return miss{t, matcherUnknown, near, near != ""}, true
	}
	return miss{t, matcherUnknown, suggest.Closest(name, values), !event.Tool && isValueOfAnyEvent(name)}, true
}

// definesAgent reports whether the project or the user has an agent of this name.
func definesAgent(p *check.Pass, name string) bool {
	file := filepath.Join("agents", name+".md")
	return p.FS.Occupied(filepath.Join(p.Dir, schema.ClaudeDir, file)) || p.Paths.Config != "" && p.FS.Occupied(filepath.Join(p.Paths.Config, file))
}

// isModelName tells "claude-haiku-4-5" from an alias, and from a name with its date.
func isModelName(name string) bool {
	digits := len(name) - len(strings.TrimRight(name, "0123456789"))
	return strings.Contains(name, "-") && digits != len("20060102")
}

// isValueOfAnyEvent reports whether some event's matcher does see this value.
func isValueOfAnyEvent(name string) bool {
	return schema.LookupTool(name) != nil || slices.ContainsFunc(schema.Events, func(e *schema.Event) bool { return slices.Contains(e.MatchValues, name) })
}

// reportMisses reports the misses of one rule as one finding.
func reportMisses(p *check.Pass, m groupMatcher, misses []miss, dead bool) *check.Finding {
	names := make([]string, len(misses))
	for i, x := range misses {
		names[i] = phrase.Quote(x.Text)
	}
	rule, fixed := misses[0].rule, m.fixed(misses)
	problem := fmt.Sprintf("no %s is called %s", check.MatchSubject(m.event), phrase.Or(names))
	switch rule {
	case matcherCase:
		problem = "matchers are case-sensitive, and " + problem
	case matcherMCPServer:
		problem = fmt.Sprintf("a matcher is compared with whole tool names, and %s names only a server", names[0])
	}
	if dead {
		problem += ", so this group never runs"
	}
	d := p.ReportValue(rule, m.node, "%s", problem)
	switch {
	case rule.Fixable:
		return d.WithHint("write "+phrase.Quote(fixed)).WithValue(m.node, fixed)
	case fixed != m.node.Text:
		return d.WithHint(phrase.DidYouMean(fixed))
	}
	return d.WithHint(valuesHint(m.event))
}

// fixed returns the matcher with what each miss meant in its place.
func (m groupMatcher) fixed(misses []miss) string {
	// A pattern would turn a list into an expression whose other names match parts of names.
	if terms := m.terms(); m.Kind == hook.MatcherList && misses[0].rule == matcherMCPServer && len(terms) > 1 {
		for _, x := range misses {
			terms[slices.Index(terms, x.term)].Text = x.meant
		}
		return wholeNames(terms)
	}
	text := m.node.Text
	for _, x := range slices.Backward(misses) {
		text = text[:x.Offset] + cmp.Or(x.meant, x.Text) + text[x.Offset+len(x.Text):]
	}
	if m.Kind == hook.MatcherList && misses[0].rule == matcherMCPServer {
		return misses[0].meant
	}
	return text
}

func valuesHint(event *schema.Event) string {
	switch {
	case event.Tool:
		return "the tools of MCP servers are called mcp__SERVER__TOOL"
	case event.Undated:
		return "use a model's full name without the date, such as claude-haiku-4-5"
	case event.MatchOpen:
		return "the matcher is compared with the whole " + event.MatchField + " of the input"
	}
	return "use " + phrase.Or(event.MatchValues)
}

package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A miss is a name in a matcher that fits nothing.
type miss struct {
	term
	rule  *Rule
	meant string // may be empty
	sure  bool   // no newer client and no plugin will give it a meaning
}

// checkNames checks the plain names of a matcher, and reports whether it found a fault.
func checkNames(p *pass, m groupMatcher) bool {
	terms := m.terms()
	if len(terms) == 0 {
		p.reportValue(matcherUnknown, m.node, "this matcher holds no name, so the group never runs").withHint("to match everything, remove it")
		return true
	}
	var misses []miss
	for _, t := range terms {
		if found, ok := judgeName(m.event, t); ok && (m.event.Tool || !p.definesAgent(t.text)) {
			misses = append(misses, found)
		}
	}
	dead := len(misses) == len(terms)
	if !dead {
		// Naming a tool twice, or one that is gone, does no harm beside the right name.
		misses = slices.DeleteFunc(misses, func(x miss) bool {
			_, gone := schema.NotTools[x.text]
			return x.rule != matcherMCPServer && (x.meant != "" && m.Match(x.meant) || gone && x.meant == "")
		})
	}
	for _, rule := range []*Rule{matcherCase, matcherMCPServer, matcherUnknown} {
		if own := slices.DeleteFunc(slices.Clone(misses), func(x miss) bool { return x.rule != rule }); len(own) > 0 {
			severity := Warning
			switch {
			case dead && !slices.ContainsFunc(misses, func(x miss) bool { return !x.sure }):
				severity = Error
			case !dead && m.event.MatchOpen && !slices.ContainsFunc(own, func(x miss) bool { return x.meant != "" }):
				severity = Note
			}
			reportMisses(p, m, own, dead).as(severity)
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

// judgeName reports whether a term is a plain name that fits nothing, and why.
func judgeName(event *schema.Event, t term) (miss, bool) {
	values, name := knownValues(event), t.text
	whole := t.start && t.end
	plain := name != "" && isName(strings.ReplaceAll(name, " ", ""))
	switch {
	case !plain || event.Watches || slices.Contains(values, name) || event.Tool && schema.LookupTool(name) != nil:
		return miss{}, false
	case !event.Tool && event.MatchOpen:
		// Users name agents, commands and servers as they like, but hardly after a tool or a built-in one.
		meant := sameName(name, values)
		return miss{t, matcherUnknown, meant, false}, whole && (meant != "" || schema.LookupTool(name) != nil || event.Undated && !isModelName(name))
	case sameName(name, values) != "":
		return miss{t, matcherCase, sameName(name, values), whole || !event.Tool}, true
	case !whole:
		return miss{}, false
	case event.Tool && strings.HasPrefix(name, mcpPrefix):
		server, tool, _ := strings.Cut(strings.TrimPrefix(name, mcpPrefix), "__")
		return miss{t, matcherMCPServer, strings.TrimSuffix(mcpPrefix+server, "__") + "__.*", true}, tool == ""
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
	return miss{t, matcherUnknown, suggest.Closest(name, values), !event.Tool && isOthersValue(name)}, true
}

// definesAgent reports whether the project or the user has an agent of this name.
func (p *pass) definesAgent(name string) bool {
	file := filepath.Join("agents", name+".md")
	return fspath.Taken(p.dir, projectMark, file) || p.paths.Config != "" && fspath.Taken(p.paths.Config, file)
}

// isModelName tells "claude-haiku-4-5" from an alias, and from a name with its date.
func isModelName(name string) bool {
	digits := len(name) - len(strings.TrimRight(name, "0123456789"))
	return strings.Contains(name, "-") && digits != len("20060102")
}

// isOthersValue reports whether some event's matcher does see this value.
func isOthersValue(name string) bool {
	return schema.LookupTool(name) != nil || slices.ContainsFunc(schema.Events, func(e *schema.Event) bool { return slices.Contains(e.MatchValues, name) })
}

// sameName returns the name that differs from word only in case and separators, or "".
func sameName(word string, names []string) string {
	bare := strings.NewReplacer("_", "", "-", "", " ", "")
	if name := suggest.Nearest(word, names); strings.EqualFold(bare.Replace(name), bare.Replace(word)) {
		return name
	}
	return ""
}

// reportMisses reports the misses of one rule as one finding.
func reportMisses(p *pass, m groupMatcher, misses []miss, dead bool) *Diagnostic {
	names := make([]string, len(misses))
	for i, x := range misses {
		names[i] = quote(x.text)
	}
	rule, mended := misses[0].rule, m.mended(misses)
	problem := fmt.Sprintf("no %s is called %s", subject(m.event), either(names))
	switch rule {
	case matcherCase:
		problem = "matchers are case-sensitive, and " + problem
	case matcherMCPServer:
		problem = fmt.Sprintf("a matcher is compared with whole tool names, and %s names only a server", names[0])
	}
	if dead {
		problem += ", so this group never runs"
	}
	d := p.reportValue(rule, m.node, "%s", problem)
	switch {
	case rule.Fixable:
		return d.withHint("write "+quote(mended)).withValue(m.node, mended)
	case mended != m.node.Text:
		return d.withHint(didYouMean(mended))
	}
	return d.withHint(valuesHint(m.event))
}

// mended returns the matcher with what each miss meant in its place.
func (m groupMatcher) mended(misses []miss) string {
	// A pattern would turn a list into an expression whose other names fit parts of names.
	if terms := m.terms(); m.Kind == hook.MatcherList && misses[0].rule == matcherMCPServer && len(terms) > 1 {
		for _, x := range misses {
			terms[slices.Index(terms, x.term)].text = x.meant
		}
		return wholeNames(terms)
	}
	text := m.node.Text
	for _, x := range slices.Backward(misses) {
		text = text[:x.offset] + cmp.Or(x.meant, x.text) + text[x.offset+len(x.text):]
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
		return "it is a model's full name without the date, such as claude-haiku-4-5"
	case event.MatchOpen:
		return "the matcher sees the input's " + event.MatchField + ", whole"
	}
	return "it is " + either(event.MatchValues)
}

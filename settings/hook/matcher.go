package hook

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// A MatcherKind is the way in which Claude Code reads a matcher.
type MatcherKind int

// The kinds of matcher.
const (
	MatcherIgnored MatcherKind = iota // its event has nothing to match
	MatcherAll                        // absent, "" or "*"
	MatcherList                       // exact names
	MatcherRegexp                     // an unanchored JavaScript regular expression
)

// A Matcher is a group's matcher, as read on one event. It is not safe for concurrent use.
type Matcher struct {
	Kind  MatcherKind
	Names []string // of a list, as written

	text   string
	event  *schema.Event
	regexp *jsRegexp
	err    error
}

// ParseMatcher reads a matcher. One that is invalid matches nothing; see [Matcher.Err].
func ParseMatcher(event *schema.Event, text string) *Matcher {
	m := &Matcher{text: text, event: event}
	switch {
	case event.MatchField == "":
		m.Kind = MatcherIgnored
	case text == "" || text == "*":
		m.Kind = MatcherAll
	case isList(event, text):
		m.Kind = MatcherList
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' || r == ',' }) {
			if name = strings.TrimSpace(name); name != "" {
				m.Names = append(m.Names, name)
			}
		}
	default:
		m.Kind = MatcherRegexp
		m.regexp, m.err = compileJS(text)
	}
	return m
}

func isList(event *schema.Event, text string) bool {
	if event.PipeOnly {
		return isName(text, "|")
	}
	return isName(text, "|,- ")
}

// isName reports whether text holds only ASCII letters, digits, _ and the extra characters.
func isName(text, extra string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && r != '_' && !strings.ContainsRune(extra, r)
	})
}

// Err says why the matcher matches nothing: it does not compile, or an earlier
// [Matcher.Match] ended in a timeout.
func (m *Matcher) Err() error { return m.err }

// Match reports whether the matcher matches a value of its event's match field,
// such as the current name of a tool.
func (m *Matcher) Match(value string) bool {
	if m.Kind == MatcherIgnored || m.Kind == MatcherAll {
		return true
	}
	names := []string{value}
	if tool := schema.LookupTool(value); tool != nil && m.event.Tool {
		names = append(names, tool.Former...)
	}
	return slices.ContainsFunc(names, m.matchName)
}

// negates reports whether the matcher may be written to exclude a tool. Claude Code
// then tries it on the tool's own name only (monitor-matchers).
func (m *Matcher) negates() bool {
	return strings.Contains(m.text, "(?!") || strings.Contains(m.text, "(?<!") || strings.Contains(m.text, "[^")
}

func (m *Matcher) matchName(name string) (matched bool) {
	if m.Kind == MatcherList {
		return slices.Contains(m.Names, name)
	}
	if m.err == nil {
		matched, m.err = m.regexp.match(name)
	}
	return matched
}

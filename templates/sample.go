package templates

import (
	"cmp"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A sample is a harmless occurrence of the event for which a hook fires.
type sample struct {
	value   string // of the match field; "" if any will do
	content string // of a tool call
}

// subject returns the input field that the content of the sample's call stands for.
func (s sample) subject() string {
	if tool := schema.LookupTool(s.value); tool != nil {
		return tool.Subject
	}
	return ""
}

// call writes a call of the sample's tool as hook tests do.
func (s sample) call(content string) string {
	if content == "" {
		return s.value
	}
	return s.value + "(" + content + ")"
}

func defaultMatcher(h Hook) string {
	r := recipes[h.Event.Name]
	switch {
	case h.If != "" && h.Event.Tool:
		return hook.ParseIf(h.If).Tool
	case len(h.Deny) > 0 && h.Event.Tool:
		return guardMatcher(h.Deny)
	case h.Event.Tool && h.refersToFile():
		return "Edit|Write"
	case h.Type == schema.MCPTool:
		return cmp.Or(r.mcpMatcher, r.matcher)
	default:
		return r.matcher
	}
}

const anyMCPTool = "mcp__.*"

// MatcherValues returns the values that a matcher on this event usually names.
// It is empty where there is no fixed set of them.
func MatcherValues(event *schema.Event) []string {
	if event.Tool {
		return []string{"Bash", "Edit", "Write", "Read", "Grep", "Glob", "WebFetch", "WebSearch", "Agent", anyMCPTool}
	}
	return slices.Clone(event.MatchValues)
}

// MatcherFor returns the Matcher that selects some of the [MatcherValues], or everything if there are none.
func (h Hook) MatcherFor(values []string) string {
	matcher := strings.Join(values, "|")
	switch {
	case len(values) == 0 && defaultMatcher(h) != "":
		return "*"
	case len(values) > 1 && slices.Contains(values, anyMCPTool):
		return "^(" + matcher + ")$" // This is a regular expression, in which Edit would also match NotebookEdit.
	default:
		return matcher
	}
}

// checkFilters rejects a matcher or an `if` that Claude Code would load but that could never match.
func (h Hook) checkFilters() error {
	if h.If != "" {
		if !h.Event.Tool {
			return fmt.Errorf("%s is not a tool event, so a handler with an `if` would never run", h.Event.Name)
		}
		if flaw := hook.ParseIf(h.If).Flaw(); flaw != "" {
			return fmt.Errorf("the rule %q can never match: %s", h.If, flaw)
		}
	}
	if h.Matcher != "" && h.Matcher != "*" && h.Event.MatchField == "" {
		return fmt.Errorf("%s does not support matchers", h.Event.Name)
	}
	if err := hook.ParseMatcher(h.Event, h.Matcher).Err(); err != nil {
		return fmt.Errorf("the matcher %q is not a valid regular expression: %w", h.Matcher, err)
	}
	return nil
}

func findSample(h Hook) (sample, error) {
	matcher := hook.ParseMatcher(h.Event, h.Matcher)
	if h.If != "" {
		rule := hook.ParseIf(h.If)
		if !matcher.Match(rule.Tool) {
			return sample{}, fmt.Errorf("the matcher %q does not match %s, the tool in the rule %q", h.Matcher, rule.Tool, h.If)
		}
		return sample{value: rule.Tool, content: fillWildcards(rule)}, nil
	}
	if !h.Event.Tool && (matcher.Kind == hook.MatcherAll || matcher.Kind == hook.MatcherIgnored) {
		return sample{}, nil
	}

	known := h.Event.MatchValues
	if h.Event.Tool {
		known = schema.ToolNames()
	}
	for _, value := range slices.Concat(known, guessValues(h, matcher, known)) {
		if matcher.Match(value) {
			s := sample{value: value}
			if h.Event.Tool {
				s.content = sampleContent[s.subject()]
			}
			return s, nil
		}
	}
	hint := suggest.DidYouMean(h.Matcher, known)
	if h.Event.Tool && strings.HasSuffix(h.Matcher, ")") {
		hint = "; a rule such as Bash(git *) belongs in the handler's `if`"
	}
	return sample{}, fmt.Errorf("the matcher %q matches no known %s%s", h.Matcher, h.Event.MatchField, hint)
}

// sampleContent holds the content of a harmless call, by its tool's subject.
var sampleContent = map[string]string{"command": "git status", "file_path": "README.md"}

// guessValues guesses at values that a matcher is meant for, and that schema
// does not know. A misspelling of a known value does not count.
func guessValues(h Hook, matcher *hook.Matcher, known []string) []string {
	values := slices.Clone(matcher.Names)
	if h.Event.Watches {
		values = strings.Split(h.Matcher, "|")
	}
	if parsed, err := syntax.Parse(h.Matcher, syntax.Perl); err == nil && matcher.Kind == hook.MatcherRegexp {
		guess := shortMatch(parsed)
		if !h.Event.Tool {
			values = append(values, guess)
		} else if strings.HasPrefix(guess, "mcp__") {
			values = append(values, guess, guess+"__example")
		}
	}
	values = slices.DeleteFunc(values, func(value string) bool {
		return suggest.Nearest(value, known) != "" || h.Event.Tool && hook.If{Tool: value}.Flaw() != ""
	})
	if h.Event.Tool {
		values = append(values, "mcp__example__search")
	}
	return values
}

// shortMatch returns a text that a regular expression is likely to match.
func shortMatch(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		for pair := range slices.Chunk(re.Rune, 2) {
			if pair[0] <= 'x' && 'x' <= pair[1] {
				return "x"
			}
		}
		return string(re.Rune[:min(len(re.Rune), 1)])
	case syntax.OpRepeat:
		return strings.Repeat(shortMatch(re.Sub[0]), re.Min)
	case syntax.OpAlternate:
		return shortMatch(re.Sub[0])
	default:
		var text strings.Builder
		for _, sub := range re.Sub {
			text.WriteString(shortMatch(sub))
		}
		return text.String()
	}
}

// fillWildcards returns the content of a call that a rule matches.
func fillWildcards(rule hook.If) string {
	tool := schema.LookupTool(rule.Tool)
	switch {
	case tool == nil:
		return ""
	case rule.Content == "":
		return sampleContent[tool.Subject]
	case tool.Rule != schema.PathRule:
		if prefix, ok := strings.CutSuffix(rule.Content, ":*"); ok {
			return prefix
		}
		return strings.NewReplacer(`\*`, "*", "*", "example").Replace(rule.Content)
	}
	path := regexp.MustCompile(`\[(.)[^]]*]`).ReplaceAllString(rule.Content, "$1")
	path = strings.NewReplacer("**/", "", "**", "example", "*", "example", "?", "x").Replace(path)
	if strings.HasSuffix(path, "/") {
		path += "example"
	}
	return strings.TrimPrefix(path, "/") // In a rule, one slash is the project and two are the root.
}

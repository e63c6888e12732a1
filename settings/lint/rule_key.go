package lint

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

var keyFamily = Family{
	Title: "Keys that do nothing",
	Rules: []*Rule{misspeltKey, misplacedKey, ignoredKey},
	check: checkKeys,
}

var misspeltKey = &Rule{
	Name:     "misspelt-key",
	Severity: Warning,
	Summary:  "a near miss of a known key",
	Explanation: "The client ignores keys that it does not know, and keys are case-sensitive. " +
		"A group with `matchers` has no matcher, so it runs for everything. Keys that are not close to a known one are not reported.\n\n" +
		"The fix renames a key of a group or a handler, if its value suits the right name.",
	Fixable: true,
	Wrong: Example{{Path: projectSettings, Content: `{"hooks": {"PostToolUse": [{
  "matchers": "Edit|Write"` + afterMatcher}},
	Right: Example{{Path: projectSettings, Content: editHook}},
}

var misplacedKey = &Rule{
	Name:     "misplaced-key",
	Severity: Warning,
	Summary:  "a known key at the wrong level",
	Explanation: "A group has only `matcher` and `hooks`. `if`, `timeout` and the rest belong to each handler, and `matcher` never does. " +
		"`allow` and `deny` belong in `permissions`. Anywhere else they are ignored.",
	Fixable: true,
	Wrong: Example{{Path: projectSettings, Content: beforeMatcher + `"Bash",
  "if": "Bash(git add *)"` + afterMatcher}},
	Right: Example{{Path: projectSettings, Content: beforeIf + `"Bash(git add *)"` + afterField}},
}

var ignoredKey = &Rule{
	Name:     "ignored-key",
	Severity: Warning,
	Summary:  "a key that promises what the client does not do",
	Explanation: "`\"enabled\": false` stops nothing, `condition` narrows nothing, and a handler has no `env` or `cwd`. " +
		"`once` works only in a skill's frontmatter, `onFailure` only where a handler can block, and a field of one type of handler on no other.",
	Wrong: Example{{Path: projectSettings, Content: beforeField + `"enabled": false` + afterField}},
	Right: Example{{Path: projectSettings, Content: "{}\n"}},
}

// inventedKeys maps the keys that people expect groups and handlers to have to what serves instead.
var inventedKeys = [...]struct {
	keys []string
	hint string
}{
	{[]string{"enabled", "disabled"}, "hookpkg disable switches a handler off"},
	{[]string{"condition", "conditions", "when", "filter", "files", "paths"}, `narrow a handler with "if"`},
	{[]string{"tool", "tools", "toolName", "tool_name", "pattern"}, `name tools in the group's "matcher"`},
	{[]string{"env", "environment"}, `set variables in the command, or in the top-level "env"`},
	{[]string{"arg", "argv", "arguments"}, `write "args" in the handler`},
	{[]string{"cwd", "workingDirectory"}, "start the command with cd"},
	{[]string{"background", "run_in_background", "runInBackground"}, `write "async"`},
	{[]string{"timeoutMs", "timeout_ms", "timeoutSeconds", "timeoutSec"}, `write "timeout", in seconds`},
}

// isRemark reports whether a key is written so that no program takes it for its own.
func isRemark(key string) bool {
	return strings.IndexAny(key, "_/#") == 0 || strings.HasPrefix(key, "x-") || strings.Contains(strings.ToLower(key), "comment")
}

func checkKeys(p *pass) {
	seen := map[*jsondoc.Node]bool{}
	for _, h := range p.hooks {
		// A handler of the wrong shape has its finding, and its keys may be the cause.
		if h.event == nil || h.Node.Parent != h.Group.Get("hooks") {
			continue
		}
		if !seen[h.Group] {
			seen[h.Group] = true
			for _, member := range h.Group.Members() {
				checkGroupKey(p, h.event, member)
			}
		}
		if fields := h.Type.Fields(); fields != nil {
			for _, member := range h.Node.Members() {
				checkHandlerKey(p, h, member, fields)
			}
		}
	}
}

func checkGroupKey(p *pass, event *schema.Event, n *jsondoc.Node) {
	switch {
	case n.Key == "matcher" || n.Key == "hooks" || isRemark(n.Key):
	case suggest.Closest(n.Key, []string{"matcher"}) != "" && n.Parent.Get("matcher") == nil && event.MatchField != "":
		d := p.reportKey(misspeltKey, n, "%s is not a key, so this group has no matcher and runs for every %s", quote(n.Key), subject(event)).
			withHint(didYouMean("matcher"))
		if n.Is(jsondoc.String) || joinMatcher(n) != nil {
			d.withSplice(n, func() edits { return edits{n.Rename("matcher")} })
		}
	case slices.Contains(handlerFields(), n.Key):
		d := p.reportKey(misplacedKey, n, "%s is a handler's key, and is ignored on a group", quote(n.Key)).withHint("move it into the handler")
		if event.Tool || n.Key != "if" {
			d.withSplice(n, func() edits { return moveIntoHandlers(n) })
		}
	case suggest.Nearest(n.Key, []string{"matcher"}) != "":
		p.reportMisspelt(n).withHint(`a group has one "matcher"`)
	case suggest.Nearest(n.Key, handlerFields()) != "":
		p.reportMisspelt(n).
			withHint("write " + quote(suggest.Nearest(n.Key, handlerFields())) + " in the handler")
	default:
		checkInvented(p, n)
	}
}

func checkHandlerKey(p *pass, h *handler, n *jsondoc.Node, fields []string) {
	switch {
	case slices.Contains(fields, n.Key):
		checkEffect(p, h, n)
	case isRemark(n.Key) || p.faulted(n):
	case n.Key == "matcher":
		if n.Str() != h.Matcher && h.event.MatchField != "" {
			p.reportKey(misplacedKey, n, `"matcher" is a group's key, and is ignored on a handler`).withHint(`move it beside "hooks"`).
				withSplice(n, func() edits { return moveIntoGroup(n, h.Group) })
		}
	case suggest.Nearest(n.Key, []string{"matcher"}) != "":
		p.reportMisspelt(n).withHint(`write "matcher" in the group, beside "hooks"`)
	case slices.Contains(handlerFields(), n.Key):
		// Where the type's own field is missing, this one stands in for it, and that has its finding.
		if !n.False() && h.Text() != "" {
			p.reportKey(ignoredKey, n, "%s handlers have no %s, so it is ignored", h.Type, quote(n.Key)).withHint("remove it, or change the type")
		}
	case suggest.Nearest(n.Key, fields) != "":
		meant := suggest.Nearest(n.Key, fields)
		d := p.reportMisspelt(n).withHint(didYouMean(meant))
		if suits(meant, n) {
			d.withSplice(n, func() edits { return respell(n, meant) })
		}
	default:
		checkInvented(p, n)
	}
}

func (p *pass) reportMisspelt(n *jsondoc.Node) *Diagnostic {
	return p.reportKey(misspeltKey, n, "%s is not a key, so it is ignored", quote(n.Key))
}

// checkEffect reports a valid field that has no effect where it stands.
func checkEffect(p *pass, h *handler, n *jsondoc.Node) {
	switch {
	case n.Key == "once" && h.Once && h.Source != settings.Skill:
		p.reportKey(ignoredKey, n, `"once" works only in a skill's frontmatter, so this handler runs every time`).
			withHint("remove it, or let the handler remember that it has run")
	case n.Key == "onFailure" && h.FailsShut && h.Async:
		p.reportKey(ignoredKey, n, "the failure of a handler in the background blocks nothing").withHint(`remove "onFailure" or "async"`)
	case n.Key == "onFailure" && h.FailsShut && (h.event.FailsOpen || !decides(h.event)):
		p.reportKey(ignoredKey, n, "on %s a handler's failure blocks nothing", h.Event).withHint("remove it")
	}
}

func checkInvented(p *pass, n *jsondoc.Node) {
	if n.Key == "enabled" && !n.False() || n.Key != "enabled" && n.False() {
		return // it asks for what the client does anyway
	}
	for _, invented := range inventedKeys {
		if slices.Contains(invented.keys, n.Key) {
			p.reportKey(ignoredKey, n, "the client does not know %s, and runs the hook as if it were not there", quote(n.Key)).withHint(invented.hint)
		}
	}
}

// handlerFields returns the fields of every type of handler.
func handlerFields() []string {
	var fields []string
	for _, t := range schema.HandlerTypes() {
		fields = append(fields, t.Fields()...)
	}
	return fields
}

// suits reports whether a value is safe under an optional key of a handler.
// An invalid one, ignored so far, would cost the handler or the file.
func suits(key string, value *jsondoc.Node) bool {
	switch key {
	case "if", "statusMessage":
		return value.Is(jsondoc.String)
	case "timeout":
		return value.Float() > 0
	case "async", "asyncRewake", "once":
		return value.Is(jsondoc.Bool)
	}
	return false
}

func moveIntoHandlers(n *jsondoc.Node) edits {
	moves := edits{n.Remove()}
	for _, h := range n.Parent.Get("hooks").Items() {
		if !suits(n.Key, n) || h.Get(n.Key) != nil || !slices.Contains(schema.HandlerType(h.Get("type").Str()).Fields(), n.Key) {
			return nil
		}
		moves = append(moves, h.Set(n.Key, n))
	}
	return moves
}

func moveIntoGroup(n, group *jsondoc.Node) edits {
	if !n.Is(jsondoc.String) || group.Get("matcher") != nil || len(group.Get("hooks").Children) > 1 {
		return nil
	}
	return edits{group.Insert(0, "matcher", n), n.Remove()}
}

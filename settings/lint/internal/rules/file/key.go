package file

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// Keys holds the rules about keys that Claude Code ignores.
var Keys = check.Family{
	Title: "Keys that do nothing",
	Rules: []*check.Rule{misspeltKey, misplacedKey, ignoredKey},
	Check: checkKeys,
}

var misspeltKey = &check.Rule{
	Name:     "misspelt-key",
	Severity: check.Warning,
	Summary:  "a misspelling of a known key",
	Explanation: "Claude Code ignores keys that it does not know, and keys are case-sensitive. " +
		"A group with `matchers` has no matcher, so it runs for everything. Keys that do not resemble a known one are not reported.\n\n" +
		"The fix renames a key of a group or a handler, if its value is valid for the correct key.",
	Fixable: true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"PostToolUse": [{
  "matchers": "Edit|Write"` + example.AfterMatcher}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.EditHook}},
}

var misplacedKey = &check.Rule{
	Name:     "misplaced-key",
	Severity: check.Warning,
	Summary:  "a known key at the wrong level",
	Explanation: "A group has only `matcher` and `hooks`. `if`, `timeout` and the other fields belong in each handler, and `matcher` does not. " +
		"`allow` and `deny` belong in `permissions`. Anywhere else they are ignored.",
	Fixable: true,
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeMatcher + `"Bash",
  "if": "Bash(git add *)"` + example.AfterMatcher}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeIf + `"Bash(git add *)"` + example.AfterField}},
}

var ignoredKey = &check.Rule{
	Name:     "ignored-key",
	Severity: check.Warning,
	Summary:  "a key that has no effect",
	Explanation: "`\"enabled\": false` does not disable a hook, `condition` does not restrict it, and a handler has no `env` or `cwd`. " +
		"`once` works only in a skill's frontmatter, and `onFailure` only where a handler can block. A field of one handler type is ignored on the other types.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeField + `"enabled": false` + example.AfterField}},
	Right: check.Example{{Path: check.ProjectSettings, Content: "{}\n"}},
}

// inventedKeys maps the keys that people expect groups and handlers to have to what to use instead.
var inventedKeys = [...]struct {
	keys []string
	hint string
}{
	{[]string{"enabled", "disabled"}, "to turn a handler off, use 'hookpkg disable'"},
	{[]string{"condition", "conditions", "when", "filter", "files", "paths"}, `restrict the handler with "if"`},
	{[]string{"tool", "tools", "toolName", "tool_name", "pattern"}, `name tools in the group's "matcher"`},
	{[]string{"env", "environment"}, `set variables in the command, or in the top-level "env"`},
	{[]string{"arg", "argv", "arguments"}, `write "args" in the handler`},
	{[]string{"cwd", "workingDirectory"}, "start the command with cd"},
	{[]string{"background", "run_in_background", "runInBackground"}, `write "async"`},
	{[]string{"timeoutMs", "timeout_ms", "timeoutSeconds", "timeoutSec"}, `write "timeout", in seconds`},
}

func checkKeys(p *check.Pass) {
	seen := map[*jsondoc.Node]bool{}
	for _, h := range p.Hooks {
		// A handler of the wrong shape has its finding, and its keys may be the cause.
		if h.EventInfo == nil || h.Node.Parent != h.Group.Get("hooks") {
			continue
		}
		if !seen[h.Group] {
			seen[h.Group] = true
			for _, member := range h.Group.Members() {
				checkGroupKey(p, h.EventInfo, member)
			}
		}
		if fields := h.Type.Fields(); fields != nil {
			for _, member := range h.Node.Members() {
				checkHandlerKey(p, h, member, fields)
			}
		}
	}
}

func checkGroupKey(p *check.Pass, event *schema.Event, n *jsondoc.Node) {
	switch {
	case n.Key == "matcher" || n.Key == "hooks" || check.IsCommentKey(n.Key):
	case suggest.Closest(n.Key, []string{"matcher"}) != "" && n.Parent.Get("matcher") == nil && event.MatchField != "":
		d := p.ReportKey(misspeltKey, n, "%s is not a known key, so this group has no matcher and runs for every %s", phrase.Quote(n.Key), check.MatchSubject(event)).
			WithHint(phrase.DidYouMean("matcher"))
		if n.Is(jsondoc.String) || joinMatcher(n) != nil {
			d.WithSplice(n, func() check.Edits { return check.Edits{n.Rename("matcher")} })
		}
	case slices.Contains(handlerFields(), n.Key):
		d := p.ReportKey(misplacedKey, n, "%s belongs in a handler, and is ignored on a group", phrase.Quote(n.Key)).WithHint("move it into the handler")
		if event.Tool || n.Key != "if" {
			d.WithSplice(n, func() check.Edits { return moveIntoHandlers(n) })
		}
	case suggest.Nearest(n.Key, []string{"matcher"}) != "":
		reportMisspelt(p, n).WithHint(`use a single "matcher" for the group`)
	case suggest.Nearest(n.Key, handlerFields()) != "":
		reportMisspelt(p, n).
			WithHint("write " + phrase.Quote(suggest.Nearest(n.Key, handlerFields())) + " in the handler")
	default:
		checkInvented(p, n)
	}
}

func checkHandlerKey(p *check.Pass, h *check.Handler, n *jsondoc.Node, fields []string) {
	switch {
	case slices.Contains(fields, n.Key):
		checkEffect(p, h, n)
	case check.IsCommentKey(n.Key):
	case n.Key == "matcher":
		if n.Str() != h.Matcher && h.EventInfo.MatchField != "" {
			p.ReportKey(misplacedKey, n, `"matcher" belongs in the group, and is ignored on a handler`).WithHint(`move it to the group, next to "hooks"`).
				WithSplice(n, func() check.Edits { return moveIntoGroup(n, h.Group) })
		}
	case suggest.Nearest(n.Key, []string{"matcher"}) != "":
		reportMisspelt(p, n).WithHint(`write "matcher" in the group, next to "hooks"`)
	case slices.Contains(handlerFields(), n.Key):
		// Where the type's own field is missing, this one was probably meant for it, and handler-field reports that.
		if !n.False() && h.Text() != "" {
			p.ReportKey(ignoredKey, n, "%s handlers have no %s, so it is ignored", h.Type, phrase.Quote(n.Key)).WithHint("remove it, or change the type")
		}
	case suggest.Nearest(n.Key, fields) != "":
		meant := suggest.Nearest(n.Key, fields)
		d := reportMisspelt(p, n).WithHint(phrase.DidYouMean(meant))
		if isValidFor(meant, n) {
			d.WithSplice(n, func() check.Edits { return respell(n, meant) })
		}
	default:
		checkInvented(p, n)
	}
}

func reportMisspelt(p *check.Pass, n *jsondoc.Node) *check.Finding {
	return p.ReportKey(misspeltKey, n, "%s is not a known key, so it is ignored", phrase.Quote(n.Key))
}

// checkEffect reports a valid field that has no effect where it stands.
func checkEffect(p *check.Pass, h *check.Handler, n *jsondoc.Node) {
	switch {
	case n.Key == "once" && h.Once && h.Source != settings.Skill:
		p.ReportKey(ignoredKey, n, `"once" works only in a skill's frontmatter, so this handler runs every time`).
			WithHint("remove it, or make the handler record that it has run")
	case n.Key == "onFailure" && h.FailsShut && h.Async:
		p.ReportKey(ignoredKey, n, `"onFailure" has no effect, because a handler that runs in the background cannot block`).WithHint(`remove "onFailure" or "async"`)
	case n.Key == "onFailure" && h.FailsShut && (h.EventInfo.FailsOpen || !check.CanBlock(h.EventInfo)):
		p.ReportKey(ignoredKey, n, `"onFailure" has no effect, because a failed handler cannot block on %s`, h.Event).WithHint("remove it")
	}
}

func checkInvented(p *check.Pass, n *jsondoc.Node) {
	if n.Key == "enabled" && !n.False() || n.Key != "enabled" && n.False() {
		return // it asks for what Claude Code does anyway
	}
	for _, invented := range inventedKeys {
		if slices.Contains(invented.keys, n.Key) {
			p.ReportKey(ignoredKey, n, "Claude Code does not know %s, and runs the hook as if the key were not there", phrase.Quote(n.Key)).WithHint(invented.hint)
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

// isValidFor reports whether a value is safe under an optional key of a handler.
// An invalid one, ignored so far, would make Claude Code drop the handler or the file.
func isValidFor(key string, value *jsondoc.Node) bool {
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

func moveIntoHandlers(n *jsondoc.Node) check.Edits {
	moves := check.Edits{n.Remove()}
	for _, h := range n.Parent.Get("hooks").Items() {
		if !isValidFor(n.Key, n) || h.Get(n.Key) != nil || !slices.Contains(schema.HandlerType(h.Get("type").Str()).Fields(), n.Key) {
			return nil
		}
		moves = append(moves, h.Set(n.Key, n))
	}
	return moves
}

func moveIntoGroup(n, group *jsondoc.Node) check.Edits {
	if !n.Is(jsondoc.String) || group.Get("matcher") != nil || len(group.Get("hooks").Children) > 1 {
		return nil
	}
	return check.Edits{group.Insert(0, "matcher", n), n.Remove()}
}

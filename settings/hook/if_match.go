package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/internal/bashview"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// matchIf reports whether a handler's `if` matches the occurrence, and why.
func (c chooser) matchIf(text string) (matched bool, why string) {
	rule, name := ParseIf(text), c.o.input.str("tool_name")
	applies := rule.Tool == name || rule.Tool == c.o.alsoTool()
	switch {
	case !c.o.Event.Tool:
	case applies && rule.Content == "":
		matched, why = true, "matches every call of "+name
	case applies:
		matched, why = c.matchContent(rule.Content)
	default:
		why = fmt.Sprintf("applies only to %s, not %s", rule.Tool, name)
	}
	if reason := ifReason(c.o.Event, text); !matched && reason != nil {
		return false, reason.String()
	}
	return matched, fmt.Sprintf("if %q %s", text, why)
}

func (c chooser) matchContent(rule string) (matched bool, why string) {
	kind := schema.NoRule
	if tool := c.o.tool(); tool != nil {
		kind = tool.Rule
	}
	switch kind {
	case schema.CommandRule:
		return matchView(rule, c.command())
	case schema.PathRule:
		matched = matchPath(c.o.dirs, rule, c.o.subject()) || matchPath(c.o.dirs, rule, c.target())
	case schema.PowerShellRule:
		return matchPowerShell(rule, c.o.subject())
	case schema.PatternRule:
		matched = pattern.Wildcard(rule, c.o.subject())
	default:
		return false, "has content in parentheses, which never matches this tool's calls"
	}
	if matched {
		return true, fmt.Sprintf("matches %q", c.o.shownSubject())
	}
	return false, fmt.Sprintf("does not match %q", c.o.shownSubject())
}

// matchPath reports whether a path rule matches a file. In an `if`, one that
// starts with a star is also tried as a wildcard on the whole path (if-file-outside-cwd).
func matchPath(dirs pattern.Bases, rule, file string) bool {
	starred := strings.HasPrefix(strings.TrimSpace(rule), "*")
	return starred && pattern.Wildcard(rule, filepath.ToSlash(dirs.Abs(file))) || dirs.Match(rule, file)
}

// matchView compares a Bash rule with what Claude Code knows of a command.
func matchView(rule string, view bashview.View) (matched bool, why string) {
	if view.Class == bashview.Opaque {
		return true, "matches, as any Bash rule would: Claude Code cannot analyse a command with " + view.Obstacle
	}
	match := pattern.Command
	if view.Class == bashview.NamesOnly {
		match = matchName
	}
	texts := slices.Concat(view.Commands, view.Spellings)
	i := slices.IndexFunc(texts, func(text string) bool { return match(rule, text) })
	switch {
	case i >= 0 && view.Class == bashview.NamesOnly:
		return true, fmt.Sprintf("may match: because of %s, Claude Code knows only the name %s", view.Obstacle, showCommands(view.Commands[i:i+1]))
	case i >= 0:
		return true, "matches " + showCommands(texts[i:i+1])
	case len(view.Commands) == 0:
		return false, "has no command to match"
	}
	return false, "does not match " + showCommands(view.Commands)
}

// matchName reports whether a Bash rule may match a command of which only the
// name is known. It may, unless it is a rule on a name alone and that name differs.
func matchName(rule, name string) bool {
	for _, end := range []string{" *", ":*", "*"} {
		stem, ok := strings.CutSuffix(rule, end)
		if ok && stem != "" && !strings.ContainsAny(stem, " \t\n*?[") {
			return name == stem || end == "*" && strings.HasPrefix(name, stem)
		}
	}
	return true
}

func showCommands(commands []string) string {
	const maxShown = 4
	var shown []string
	for _, text := range commands[:min(len(commands), maxShown)] {
		shown = append(shown, fmt.Sprintf("%.200q", strings.ReplaceAll(text, shell.Hole, "…")))
	}
	if more := len(commands) - maxShown; more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	return strings.Join(shown, " or ")
}

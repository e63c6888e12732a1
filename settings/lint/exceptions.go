package lint

import (
	"bytes"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// exceptionsFile holds a project's exceptions, by its path in the project.
const exceptionsFile = schema.ClaudeDir + "/hookpkg.yaml"

var exceptionFamily = check.Family{
	Title: "Exceptions",
	Rules: []*Rule{invalidException},
	Check: func(*check.Pass) {}, // the driver reads exceptions, once for all passes
}

var invalidException = &Rule{
	Name:     "invalid-exception",
	Severity: Error,
	Summary:  "a mistake in .claude/hookpkg.yaml",
	Explanation: "`ignore` is a list. An item is a rule's name, or has a `rule`, a `path` or both, and may give a `reason`. " +
		"An item with a mistake has no effect. An unknown rule or top-level key is only a warning, because a teammate may have a newer hookpkg.",
	Wrong: Example{{Path: exceptionsFile, Content: "ignore:\n  - rule: matcher-glob\n    file: examples/**\n"}},
	Right: Example{{Path: exceptionsFile, Content: "ignore:\n  - rule: matcher-glob\n    path: examples/**\n"}},
}

// An exception ignores the findings of some rules in some files. An empty list means all.
type exception struct {
	project string // the folder that its patterns start from
	rules   []string
	paths   []string
}

func (e exception) covers(d *check.Finding) bool {
	if len(e.rules) > 0 && !slices.Contains(e.rules, d.Rule.Name) {
		return false
	}
	if len(e.paths) == 0 {
		return true
	}
	rel, ok := fspath.Below(e.project, d.Pos.Path())
	return ok && slices.ContainsFunc(e.paths, func(pattern string) bool {
		return doublestar.MatchUnvalidated(path.Join(pattern, "**"), filepath.ToSlash(rel))
	})
}

// excuseMark starts a comment that excuses findings. The names of rules follow it.
const excuseMark = "hookpkg:ignore "

// excusedByComment reports whether a comment names a finding's rule, on its line or alone on the line before.
// Nothing can stand before a #! line, so for that the line after counts.
func excusedByComment(d *check.Finding) bool {
	file, line := d.Pos.File, d.Pos.Line()
	if !bytes.Contains(file.Text, []byte(excuseMark)) {
		return false
	}
	names := func(line int, alone bool) bool {
		before, rest, _ := strings.Cut(file.Line(line), excuseMark)
		rules, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
		return (!alone || strings.Trim(before, " \t#/<!-") == "") && slices.Contains(strings.Split(rules, ","), d.Rule.Name)
	}
	return names(line, false) || line > 1 && names(line-1, true) || line == 1 && names(2, true)
}

// readExceptions reads a project's exceptions, and reports the mistakes in them.
func readExceptions(p *check.Pass, project string) []exception {
	name := filepath.Join(project, exceptionsFile)
	text, err := p.FS.ReadText(name)
	if err != nil {
		if !textfile.Absent(err) {
			p.Report(invalidException, textfile.Top(name), "the file cannot be read: %v", textfile.Cause(err))
		}
		return nil
	}
	root, err := yamldoc.Parse(text)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		p.Report(invalidException, syntax.Pos, "invalid YAML: %s", syntax.Message)
	}
	if root != nil && root.Kind != jsondoc.Object && root.Kind != jsondoc.Null {
		p.ReportValue(invalidException, root, `this must be an object with an "ignore" key, not %s`, root.Kind)
	}
	if !root.Is(jsondoc.Object) {
		return nil
	}
	var exceptions []exception
	for _, member := range root.Children { // a merge may leave two lists, and both count
		if member.Key != "ignore" {
			d := p.ReportKey(invalidException, member, "%s is not a valid key here", phrase.Quote(member.Key)).WithHint(`the only key is "ignore"`)
			if suggest.Closest(member.Key, []string{"ignore"}) == "" {
				d.As(Warning)
			}
			continue
		}
		for _, item := range listed(member) {
			if e, ok := parseException(p, item); ok {
				e.project = project
				exceptions = append(exceptions, e)
			}
		}
	}
	return exceptions
}

func parseException(p *check.Pass, item *jsondoc.Node) (e exception, ok bool) {
	before := len(p.Findings)
	rules := item
	if !item.Is(jsondoc.String) {
		if !hasOnlyKeys(p, item, "rule", "path", "reason") {
			return e, false
		}
		rules = item.Get("rule")
	}
	for _, n := range listed(rules) {
		if e.rules = append(e.rules, n.Str()); LookupRule(n.Str()) == nil {
			d := p.ReportValue(invalidException, n, "%s is not a rule, so this item has no effect", phrase.Quote(n.Text)).As(Warning).WithHint("run 'hookpkg rules' to list them")
			if meant := suggest.Closest(n.Text, RuleNames()); meant != "" {
				d.WithHint(phrase.DidYouMean(meant))
			}
		}
	}
	for _, n := range listed(item.Get("path")) {
		if e.paths = append(e.paths, strings.TrimPrefix(n.Str(), "/")); n.Str() == "" || !doublestar.ValidatePattern(n.Text) {
			p.ReportValue(invalidException, n, "a path must be a file, a folder or a pattern such as examples/**")
		}
	}
	// An empty rule or path would ignore more than was meant.
	if len(e.rules) == 0 && (rules != nil || len(e.paths) == 0) || len(e.paths) == 0 && item.Get("path") != nil {
		p.ReportValue(invalidException, item, "this item has an empty rule or path, so it has no effect")
	}
	return e, len(p.Findings) == before
}

// hasOnlyKeys checks that n is an object with no other keys than these.
func hasOnlyKeys(p *check.Pass, n *jsondoc.Node, keys ...string) bool {
	if !n.Is(jsondoc.Object) {
		p.ReportValue(invalidException, n, "this must be an object with %s, not %s", phrase.Or(keys), n.Kind)
		return false
	}
	for _, member := range n.Members() {
		if !slices.Contains(keys, member.Key) {
			p.ReportKey(invalidException, member, "%s is not a valid key here", phrase.Quote(member.Key)).WithHint("write " + phrase.Or(keys))
			return false
		}
	}
	return true
}

// listed returns the items of a list, or a single value as a list of one.
func listed(n *jsondoc.Node) []*jsondoc.Node {
	if n == nil || n.Kind == jsondoc.Null || n.Kind == jsondoc.Array {
		return n.Items()
	}
	return []*jsondoc.Node{n}
}

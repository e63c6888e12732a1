package monorepo

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/toolrule"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// The lists in "permissions" that are synced.
const (
	allowList       = "allow"
	directoriesList = "additionalDirectories"
)

var lists = []string{"deny", "ask", allowList, directoriesList}

// copies is what a folder should have of the root's settings.
type copies struct {
	folder   []string // the way down from the root
	rootName string

	hooks   []copiedHook
	lists   map[string][]string
	values  []value
	notes   []string
	byName  bool // some rule finds the root by its name
	covered int  // how many of the root's rules have a copy
}

type copiedHook struct {
	event, matcher string
	handler        map[string]any
}

func (h copiedHook) digest() string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(jsondoc.Compact([]any{h.event, h.matcher, h.handler}))))
}

// group returns the hook in a group of its own, with its type first as people write it.
func (h copiedHook) group() jsondoc.Ordered {
	handler := jsondoc.Ordered{{Key: "type", Value: h.handler["type"]}}
	for _, key := range slices.Sorted(maps.Keys(h.handler)) {
		if key != "type" {
			handler = append(handler, jsondoc.Member{Key: key, Value: h.handler[key]})
		}
	}
	group := jsondoc.Ordered{{Key: "matcher", Value: h.matcher}, {Key: "hooks", Value: []any{handler}}}
	if h.matcher == "" {
		return group[1:]
	}
	return group
}

// copiesFor adapts the root's settings. own holds the folder's own rules, by list.
func copiesFor(root *schema.File, name, rootName string, own map[string][]string) *copies {
	c := &copies{folder: strings.Split(name, "/"), rootName: rootName, lists: map[string][]string{}}
	if root == nil {
		return c
	}
	for _, h := range root.Handlers {
		if h.Dropped == nil {
			c.addHook(h)
		}
	}
	for _, list := range lists {
		items := root.Kept.Find("permissions", list).Strings()
		if list == directoriesList {
			c.addDirectories(items)
		} else {
			c.addRules(list, items, own[list])
		}
	}
	// Hooks are often configured through variables, and rules go with a mode.
	for _, key := range []string{"env", "permissions"} {
		for _, n := range root.Kept.Get(key).Members() {
			if !n.Is(jsondoc.Array) && !n.Is(jsondoc.Object) && !n.Is(jsondoc.Null) {
				c.values = append(c.values, value{settings.Key{key, n.Key}, n.Text})
			}
		}
	}
	return c
}

func (c *copies) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (c *copies) addHook(h *schema.Handler) {
	conditions := []string{h.If}
	if tool, rule, ok := pathRuleOf(h.If, false); ok {
		// Both forms at once would run the hook twice for a file in the folder.
		if conditions = c.inside(h.If, tool, rule); len(conditions) == 0 {
			conditions = []string{c.fromAnywhere(tool, rule)}
		}
	}
	for _, condition := range conditions {
		handler := fieldsOf(h)
		if condition != "" {
			handler["if"] = condition
		}
		if h.Type == schema.Command {
			line, powerShell := h.Command, h.Shell == "powershell"
			if h.Args != nil {
				line, powerShell = shellForm(h), false
				delete(handler, "args")
				delete(handler, "shell")
			}
			handler["command"] = command.Synced(line, len(c.folder), powerShell)
		}
		c.hooks = append(c.hooks, copiedHook{h.Event, h.Matcher, handler})
	}
}

func fieldsOf(h *schema.Handler) map[string]any {
	fields, _ := h.Node.Value().(map[string]any) // nil for a handler that is not an object
	return fields
}

// shellForm returns the shell line that does what a handler in exec form does.
func shellForm(h *schema.Handler) string {
	words := []string{"exec"}
	for _, word := range append([]string{h.Command}, h.Args...) {
		pieces := strings.Split(word, "${"+command.ProjectDir+"}")
		for i, piece := range pieces {
			if piece != "" || word == "" {
				pieces[i] = shell.Quote(piece)
			}
		}
		words = append(words, strings.Join(pieces, `"$`+command.ProjectDir+`"`))
	}
	return strings.Join(words, " ")
}

func (c *copies) addDirectories(dirs []string) {
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) && !strings.HasPrefix(dir, "~") {
			dir = path.Join(strings.Repeat("../", len(c.folder)), dir)
		}
		c.lists[directoriesList] = append(c.lists[directoriesList], dir)
	}
}

func (c *copies) addRules(list string, rules, own []string) {
	lastException := map[string]int{} // by tool
	for i, text := range rules {
		if parsed := toolrule.Parse(text); isException(parsed) {
			lastException[parsed.Name] = i
		}
	}
	seen := map[string]bool{}
	for i, text := range rules {
		adapted := []string{text}
		parsed := toolrule.Parse(text)
		switch tool, rule, ok := pathRuleOf(text, list != allowList); {
		case !ok:
		case isException(parsed):
			// It would also make an exception from the folder's own rules.
			conflicts := slices.ContainsFunc(own, func(text string) bool { return toolrule.Parse(text).Name == tool })
			if conflicts || rule.parts[0] != anyDepth {
				adapted = nil
				c.note("the exception %s is left out, so the rules before it apply in full", text)
			}
		default:
			adapted = c.inside(text, tool, rule)
			switch {
			case !rule.reachesOutside(c.folder) || list == allowList:
			case lastException[tool] > i:
				c.note("%s is followed by an exception, so it covers only the files in this folder", text)
			default:
				adapted = append(adapted, c.fromAnywhere(tool, rule))
			}
		}
		c.covered += min(len(adapted), 1)
		for _, text := range adapted {
			if !seen[text] {
				seen[text], c.lists[list] = true, append(c.lists[list], text)
			}
		}
	}
}

// inside returns the rules that cover the same files in the folder as text does at the root.
func (c *copies) inside(text, tool string, rule pathRule) []string {
	contents := rule.inside(c.folder)
	if rule.everywhere(contents) && !strings.HasPrefix(text, tool+"(/") {
		return []string{text}
	}
	for i, content := range contents {
		contents[i] = ruleText(tool, content)
	}
	return contents
}

func (c *copies) fromAnywhere(tool string, rule pathRule) string {
	c.byName = true
	return ruleText(tool, rule.fromAnywhere(c.rootName))
}

func isException(rule toolrule.Rule) bool { return strings.HasPrefix(rule.Content, "!") }

// pathRuleOf returns false unless text is a rule whose meaning depends on the start folder.
func pathRuleOf(text string, restricts bool) (tool string, rule pathRule, ok bool) {
	parsed := toolrule.Parse(text)
	if t := schema.LookupTool(parsed.Name); parsed.WholeTool() || t == nil || t.Rule != schema.PathRule {
		return "", pathRule{}, false
	}
	rule, ok = parsePathRule(strings.TrimPrefix(parsed.Content, "!"), restricts)
	return parsed.Name, rule, ok
}

var contentEscaper = strings.NewReplacer("(", `\(`, ")", `\)`, `\`, `\\`)

func ruleText(tool, content string) string { return tool + "(" + contentEscaper.Replace(content) + ")" }

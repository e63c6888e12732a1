package audit

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

// shellLines finds !`command` and a fence that starts with ```!. Claude Code pays no
// heed to Markdown here: it also runs those inside a code block or a comment.
var shellLines = sync.OnceValues(func() (inline, fenced *regexp.Regexp) {
	return regexp.MustCompile("(?:^|[\\s\\pZ\\x{feff}])!`([^`]+)`"), regexp.MustCompile("(?s)```!(.*?)```")
})

// grantingFields are the fields of frontmatter that run or permit something, beside hooks.
var grantingFields = []string{"allowed-tools", "allowedTools", "permissionMode", "mcpServers"}

// addDocument adds what a skill, a command or an agent runs and permits.
func (c *collector) addDocument(d plugin.Document) {
	text := c.read(d.Path)
	if text == nil {
		return
	}
	c.scanFile(d.Path)
	name, matter := d.Kind+" "+d.Name, yamldoc.FindFrontmatter(text)
	for _, key := range grantingFields {
		if !matter.Mentions(key) {
			continue
		}
		root, err := matter.Parse(key)
		if err != nil {
			// Claude Code forgives more than YAML does, so the lines are shown as they are.
			at := strings.Index(string(text.Text), key)
			c.add(Item{Kind: AllowedTools, Name: name, Text: strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(string(text.Text[at:matter.Body])), "---")), Pos: text.At(at), effect: grants})
			continue
		}
		c.addGrants(name, root)
	}
	if d.Kind != "agent" {
		outer := c.site
		c.site.Env = map[string]string{"CLAUDE_SKILL_DIR": filepath.ToSlash(filepath.Dir(d.Path))}
		c.addShellLines(name, string(text.Text), text.At)
		c.site = outer
	}
}

func (c *collector) addGrants(name string, fields *schema.Node) {
	for _, key := range grantingFields {
		switch field := fields.Get(key); {
		case field == nil || field.Is(jsondoc.Null):
		case key == "permissionMode":
			c.add(Item{Kind: Mode, Name: name, Text: field.Text, Pos: field.KeyPos(), effect: grants})
		case key == "mcpServers":
			for _, servers := range oneOrMore(field) {
				c.addServers(MCPServer, servers)
			}
		default:
			var rules []string
			for _, rule := range oneOrMore(field) {
				rules = append(rules, rule.Text)
			}
			c.add(Item{Kind: AllowedTools, Name: name, Text: strings.Join(rules, ", "), Pos: field.KeyPos(), effect: grants})
		}
	}
}

func (c *collector) addShellLines(name, text string, at func(offset int) schema.Pos) {
	if !strings.Contains(text, "!") {
		return
	}
	inline, fenced := shellLines()
	for _, m := range append(inline.FindAllStringSubmatchIndex(text, -1), fenced.FindAllStringSubmatchIndex(text, -1)...) {
		line := strings.TrimSpace(text[m[2]:m[3]])
		item := Item{Kind: ShellLine, Name: name, Text: line, Pos: at(m[2]), effect: grants}
		c.followScripts(&item, handlerOf(&schema.Node{Kind: jsondoc.String, Text: line}, nil), c.site)
		c.add(item)
	}
}

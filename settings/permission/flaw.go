package permission

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A Flaw is the reason why a rule that loads without an error does not do what it seems to.
type Flaw struct {
	Problem string   // a clause
	Meant   []string // the rules that its author most likely meant, if they can be told
	Advice  string   // what to do, where Meant does not say it all
	Dead    bool     // it matches no call at all, rather than probably not the intended ones
	Certain bool     // Meant is the only way to read it
	InName  bool     // the flaw is in the name of the tool
}

func dead(format string, args ...any) *Flaw {
	return &Flaw{Problem: fmt.Sprintf(format, args...), Dead: true}
}

func doubtful(format string, args ...any) *Flaw { return &Flaw{Problem: fmt.Sprintf(format, args...)} }

// maybe notes what the rule may have been meant as.
func (f *Flaw) maybe(rules ...string) *Flaw {
	f.Meant = rules
	return f
}

// means notes the one way to read the rule.
func (f *Flaw) means(rules ...string) *Flaw {
	f.Meant, f.Certain = rules, true
	return f
}

func (f *Flaw) advise(advice string) *Flaw {
	f.Advice = advice
	return f
}

// A flawFinder reads the project's files only once a rule needs them.
type flawFinder struct {
	paths            settings.Paths
	files            schema.FS
	servers, scripts func() []string
}

func newFlawFinder(config *settings.Config) flawFinder {
	keys := func(file, key string) func() []string {
		return sync.OnceValue(func() (names []string) {
			// Without a readable file, there are no names to compare a rule with.
			if text, err := config.Options.FS.ReadText(filepath.Join(config.Paths.Start, file)); err == nil {
				root, _ := jsondoc.ParseStrict(text)
				for _, member := range root.Get(key).Members() {
					names = append(names, member.Key)
				}
			}
			return names
		})
	}
	return flawFinder{config.Paths, config.Options.FS, keys(schema.MCPFile, "mcpServers"), keys("package.json", "scripts")}
}

func (f flawFinder) find(r *Rule) *Flaw {
	if flaw := nameFlaw(r); flaw != nil {
		flaw.InName = true
		return flaw
	}
	if strings.HasPrefix(r.Tool, mcpPrefix) {
		return f.mcpFlaw(r)
	}
	if r.Content == "" {
		return nil
	}
	if field := r.field(); field != "" {
		return fieldFlaw(r, field)
	}
	switch r.Tool {
	case "Write", "NotebookEdit", "MultiEdit":
		return f.wrongPathTool(r, "Edit")
	case "Grep", "Glob", "NotebookRead", "LS":
		return f.wrongPathTool(r, "Read")
	case "Read", "Edit":
		return f.pathFlaw(r)
	case "Bash":
		return f.commandFlaw(r)
	case "WebFetch":
		return domainFlaw(r)
	case "Agent", "Skill":
		return namedPartFlaw(r)
	}
	return nil
}

// with returns the rule's text with another content.
func (r *Rule) with(content string) string {
	if balanced := r.Tool + "(" + content + ")"; ParseRule(r.List, balanced).Content == content {
		return balanced
	}
	return ruleText(r.Tool, content)
}

func nameFlaw(r *Rule) *Flaw {
	name, content, _ := strings.Cut(r.Text, "(")
	_, rest, _ := strings.Cut(content, ")")
	next, _, opens := strings.Cut(strings.TrimLeft(rest, ",| "), "(")
	names := strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune("|, ", c) })
	if opens && schema.LookupTool(next) != nil || len(names) > 1 && schema.LookupTool(names[0]) != nil {
		return dead("it is read as one rule").advise("write each rule as a separate item of the list")
	}
	if _, former := schema.NotTools[name]; former || schema.LookupTool(name) != nil || strings.Contains(name, "*") {
		return nil
	}
	near := suggest.Nearest
	if len(name) <= len("Bash") {
		near = suggest.Closest // a short name may differ by one letter only
	}
	meant := near(name, schema.ToolNames())
	if meant == "" {
		return nil // Claude Code often gains tools
	}
	flaw := dead("no tool is called %s", quote(name)).maybe(meant + r.Text[len(name):])
	flaw.Certain = meant == strings.TrimSpace(name)
	return flaw
}

// mcpFlaw checks the name of a server or of its tool (mcp-allow, mcp-deny).
func (f flawFinder) mcpFlaw(r *Rule) *Flaw {
	server, tool, hasTool := strings.Cut(strings.TrimPrefix(r.Tool, mcpPrefix), "__")
	rest := r.Tool[len(mcpPrefix)+len(server):]
	switch {
	case hasTool && tool == "":
		return dead(`it ends in "__", where a tool's name should follow`).means(mcpPrefix + server)
	case strings.Contains(r.Tool, ".*"):
		return dead("a rule is not a regular expression, so the dot before * is literal").means(strings.ReplaceAll(r.Tool, ".*", "*"))
	case strings.HasSuffix(r.Tool, ":*"):
		return dead(":* has a meaning only in a Bash rule").means(strings.TrimSuffix(r.Tool, ":*"))
	case strings.ContainsAny(server, ". "):
		return dead("in a tool's name, a dot or a space in its server's name becomes _").means(mcpPrefix + strings.NewReplacer(".", "_", " ", "_").Replace(server) + rest)
	}
	if i := slices.IndexFunc(f.servers(), func(name string) bool { return strings.EqualFold(name, server) }); i >= 0 && !slices.Contains(f.servers(), server) {
		return dead("the server in %s is spelled %s", schema.MCPFile, f.servers()[i]).means(mcpPrefix + f.servers()[i] + rest)
	}
	return nil
}

// fieldFlaw checks a rule of the form Tool(field:value) (parameter-rules).
func fieldFlaw(r *Rule, field string) *Flaw {
	_, value, _ := strings.Cut(r.Content, ":")
	switch value = strings.TrimSpace(value); {
	case r.Tool == "Bash" && value == "*":
		return nil // a prefix rule for the program of that name, such as timeout or command
	case slices.Contains(contentFields, field):
		return dead("%s cannot be matched as a field", quote(field)).means(r.with(value))
	case r.List == Allow:
		return dead("only deny and ask rules can match a field of the input")
	}
	return nil
}

func domainFlaw(r *Rule) *Flaw {
	domain := strings.TrimPrefix(r.Content, "domain:")
	if end := strings.IndexAny(domain, "/:"); end > 0 && !strings.Contains(domain, "::") {
		return dead("a domain rule is compared with the host alone, without a port or a path").maybe(r.with("domain:" + domain[:end]))
	}
	return nil
}

// namedPartFlaw checks a rule that names an agent or a skill (agent-*, skill-rules).
func namedPartFlaw(r *Rule) *Flaw {
	stem := strings.TrimSuffix(r.Content, "*")
	switch {
	case r.List == Ask:
		return dead("%s rules with a name do not work in the ask list", r.Tool).advise("move it to deny, or ask about every " + r.Tool + " call")
	case !strings.Contains(r.Content, "*"):
		return nil
	case r.Tool == "Agent":
		return dead("an Agent rule takes no wildcard").advise("write a rule for each type of agent")
	case strings.Contains(stem, "*"):
		return dead("a Skill rule takes a wildcard only at its end")
	case !strings.HasSuffix(stem, " ") && !strings.HasSuffix(stem, ":"):
		return dead(`a Skill rule takes a wildcard only as " *" or ":*"`).means(r.with(stem + " *"))
	}
	return nil
}

// wrongPathTool explains a path in a rule whose tool's paths are never consulted (path-tool-names-*).
func (f flawFinder) wrongPathTool(r *Rule, tool string) *Flaw {
	renamed := *r
	renamed.Tool = tool
	flaw := dead("Claude Code consults paths only in Read and Edit rules").means(renamed.with(r.Content))
	if inner := f.pathFlaw(&renamed); inner != nil && inner.Dead {
		flaw.Meant, flaw.Certain, flaw.Advice = inner.Meant, inner.Certain, cmp.Or(inner.Advice, flaw.Advice)
	}
	flaw.Certain = flaw.Certain && !strings.HasPrefix(r.Content, "!") // an exception would open paths
	return flaw
}

package permission

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/internal/bashview"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// anyText takes the place of a wildcard to make a sample of what a rule matches.
// No rule spells it, so only another wildcard matches the sample.
const anyText = "\x01"

// A ruleIndex finds the rules that may cover another one without trying them all.
type ruleIndex struct {
	byPrefix map[indexKey][]*Rule
	negated  map[indexKey]bool // the lists and tools that have a rule such as Read(!p)
}

// An indexKey holds the text that all calls of a rule start with. A whole tool has no tool or prefix.
type indexKey struct {
	list         Decision
	tool, prefix string
}

func (p *Policy) buildIndex() ruleIndex {
	index := ruleIndex{map[indexKey][]*Rule{}, map[indexKey]bool{}}
	for list, rules := range p.inForce {
		for _, r := range rules {
			key := indexKey{list: list, prefix: fixedPart(r.Tool)}
			if r.Content != "" {
				key = indexKey{list, r.Tool, p.prefixOf(r)}
			}
			index.byPrefix[key] = append(index.byPrefix[key], r)
			if isPathTool(r.Tool) && strings.HasPrefix(r.Content, "!") {
				index.negated[indexKey{list: list, tool: r.Tool}] = true
			}
		}
	}
	return index
}

func isPathTool(tool string) bool { return tool == "Read" || tool == "Edit" }

// fixedPart returns a pattern up to its first special character.
func fixedPart(text string) string { return text[:strings.IndexAny(text+"*", `*?[\`)] }

// prefixOf returns a text with which the prefix of every rule that r covers starts.
func (p *Policy) prefixOf(r *Rule) string {
	switch r.Tool {
	case "Read", "Edit":
		_, line := p.anchor(r)
		return strings.TrimSuffix(pattern.ParseRuleLine(line).FixedPrefix(), "/")
	case "WebFetch": // its wildcards come first
		labels := strings.Split(normalHost(strings.TrimPrefix(r.Content, "domain:")), ".")
		slices.Reverse(labels)
		return fixedPart(strings.Join(labels, "."))
	}
	return strings.Join(strings.Fields(fixedPart(strings.TrimSuffix(strings.TrimPrefix(r.Content, "/"), ":*"))), " ")
}

// Covering returns a rule in force in one of the lists that matches every call
// that r does, or nil. It may miss one, but what it returns does cover r.
func (p *Policy) Covering(r *Rule, lists ...Decision) *Rule {
	return p.covering(r, lists, func(*Rule) bool { return true })
}

// Undercut returns a deny rule that does not apply to the command that an ask rule spells out, or nil.
func (p *Policy) Undercut(ask *Rule) *Rule {
	command := spelledOut(ask.Content)
	if ask.List != Ask || ask.Tool != "Bash" || command == "" {
		return nil
	}
	plain, deny := ParseRule(Ask, ruleText("Bash", command)), []Decision{Deny}
	final := func(r *Rule) bool { return r.Content == "" || spelledOut(r.Content) == command }
	if p.search(plain, deny, final) != nil {
		return nil
	}
	return p.search(plain, deny, func(*Rule) bool { return true })
}

func (p *Policy) covering(r *Rule, lists []Decision, accept func(*Rule) bool) *Rule {
	command := spelledOut(r.Content)
	same := func(other *Rule) bool { return spelledOut(other.Content) == command }
	// Where an ask rule spells out a command, a wider rule does not do what one that spells it out does.
	contested := r.Tool == "Bash" && command != "" && (p.Undercut(r) != nil ||
		r.List == Deny && slices.ContainsFunc(p.index().byPrefix[indexKey{Ask, r.Tool, p.prefixOf(r)}], same))
	return p.search(r, lists, func(other *Rule) bool { return accept(other) && (!contested || same(other)) })
}

func (p *Policy) search(r *Rule, lists []Decision, accept func(*Rule) bool) *Rule {
	index := p.index()
	search := func(list Decision, tool, text string) *Rule {
		for end := range len(text) + 1 {
			for _, other := range index.byPrefix[indexKey{list, tool, text[:end]}] {
				if other != r && accept(other) && p.covers(other, r) {
					return other
				}
			}
		}
		return nil
	}
	for _, list := range lists {
		found := search(list, "", r.Tool)
		// An exception applies to the rules before it, so their order counts.
		if found == nil && r.Content != "" && !index.negated[indexKey{list: list, tool: r.Tool}] {
			found = search(list, r.Tool, p.prefixOf(r))
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// covers reports whether a matches every call that b does.
func (p *Policy) covers(a, b *Rule) bool {
	if a.staysInFolders() && !b.staysInFolders() {
		return false
	}
	if a.Content == "" {
		// A path rule also reaches other tools, and the bare name does not (bare-*).
		return a.namesTool(b.sampleTool()) && (b.Content == "" || !isPathTool(b.Tool) || a.List != b.List)
	}
	switch field := b.field(); {
	case isPathTool(a.Tool) && field == "":
		return p.coversPath(a, b)
	case a.Content == b.Content:
		return true
	case field != "":
		return false
	case a.Tool == "Bash":
		return coversCommand(a, b)
	case a.Tool == "WebFetch":
		host := strings.ReplaceAll(normalHost(strings.TrimPrefix(b.Content, "domain:")), "*", anyText)
		deeper := strings.HasPrefix(b.Content, "domain:*.") || b.Content == "domain:*"
		return matchDomain(a.Content, host) && (!deeper || matchDomain(a.Content, anyText+"."+host))
	case a.Tool == "Skill":
		return matchSkill(a.Content, strings.NewReplacer(":*", anyText, " *", anyText).Replace(strings.TrimPrefix(b.Content, "/")))
	}
	return false
}

// sampleTool returns a name that only a rule for all of r's tools matches.
func (r *Rule) sampleTool() string {
	name := strings.ReplaceAll(r.Tool, "*", anyText)
	if r.namesTool(r.Tool + "__" + anyText) {
		return name + "__" + anyText // a whole server
	}
	return name
}

func coversCommand(a, b *Rule) bool {
	if isExact(a.Content) || strings.Contains(b.Content, `\`) || strings.Contains(b.Content, "/**/") {
		return false
	}
	if isExact(b.Content) {
		// Only an exact rule applies to a whole line, or grants a command that can run anything.
		line := bashview.Split(b.Content, "")
		command := words(line.First())
		return line.NotPlain == "" && len(line.Simple) == 1 && command.String() == b.Content &&
			(a.List != Allow || !needsExactRule(command)) && matchCommand(a.Content, b.Content)
	}
	if stem, ok := strings.CutSuffix(b.Content, ":*"); ok {
		return matchCommand(a.Content, stem) && matchCommand(a.Content, stem+" "+anyText)
	}
	content := strings.TrimSpace(b.Content)
	stem, mayEnd := strings.CutSuffix(content, " *")
	return matchCommand(a.Content, strings.ReplaceAll(content, "*", anyText)) && (!mayEnd || !isExact(stem) || matchCommand(a.Content, stem))
}

func (p *Policy) coversPath(a, b *Rule) bool {
	baseA, lineA := p.anchor(a)
	baseB, lineB := p.anchor(b)
	switch {
	case baseA != baseB || strings.HasPrefix(lineB, "!"):
		return false
	case lineA == lineB:
		return true
	case strings.ContainsAny(lineA+lineB, `?[\#`):
		return false
	}
	lines := []pattern.Line{pattern.ParseRuleLine(lineA)}
	samples := samplePaths(lineB, strings.Count(lineA, "/")+2)
	return len(samples) > 0 && !slices.ContainsFunc(samples, func(path string) bool { return !pattern.Covers(lines, path) })
}

// samplePaths returns paths that stand for all that a gitignore line matches, with
// its ** at each depth up to the given one. It returns none for a line with two.
func samplePaths(line string, depth int) (samples []string) {
	name, folderOnly := strings.CutSuffix(strings.TrimRight(line, " "), "/")
	if !strings.Contains(name, "/") {
		name = "**/" + name
	}
	if folderOnly {
		name += "/*"
	}
	name = "/" + strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '/' }), "/")
	before, after, anyDepth := strings.Cut(name, "/**/")
	if strings.Contains(before+after, "**") {
		return nil
	}
	if !anyDepth {
		return []string{strings.ReplaceAll(name[1:], "*", anyText)}
	}
	for n := range depth + 1 {
		sample := before + strings.Repeat("/*", n) + "/" + after
		samples = append(samples, strings.ReplaceAll(sample[1:], "*", anyText))
	}
	return samples
}

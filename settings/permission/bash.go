package permission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/internal/bashview"
)

// A bashJudge judges a line of Bash by its simple commands and by the files that they name.
type bashJudge struct {
	*Policy
	call     Call
	text     string
	line     bashview.Line
	accesses []access // only of a line that Claude Code understands
}

func (p *Policy) bashJudge(call Call) *bashJudge {
	command := call.field("command")
	j := &bashJudge{Policy: p, call: call, text: strings.TrimSpace(command), line: bashview.Split(command, p.config.Paths.Home)}
	if j.line.Class == bashview.Understood {
		j.accesses = j.findAccesses()
	}
	return j
}

// restricted needs only one command to match, in any of its forms (bash-compound-deny, bash-whole-line).
func (j *bashJudge) restricted(list Decision) *Result {
	if j.call.Tool != "Bash" && list == Deny {
		if result := j.wholeTool(Deny, "Bash"); result != nil {
			return result
		}
	}
	if rule := j.exact(list); rule != nil {
		return matched(rule, quote(j.text))
	}
	var stages []string
	firstIsAsked := false
	for i, simple := range j.line.Simple {
		command := words(simple.Words)
		stages = append(stages, command.String())
		var texts []string
		for _, layer := range command.layers() {
			texts = append(texts, layer.String(), strings.Join(layer.values(), " "), strings.Join(layer.withoutExpansions().values(), " "))
		}
		if list == Deny && j.asksByName(texts) {
			firstIsAsked = firstIsAsked || i == 0
		} else if rule := j.matchAny(list, slices.Compact(texts)); rule != nil {
			return matched(rule, quote(command.String()))
		}
	}
	if j.line.Pipeline && len(stages) > 1 && !firstIsAsked {
		var texts []string
		for _, layer := range words(j.line.First()).layers() {
			texts = append(texts, layer.String()+" | "+strings.Join(stages[1:], " | "))
		}
		if rule := j.matchAny(list, texts); rule != nil {
			return matched(rule, quote(j.text))
		}
	}
	if list == Deny {
		return j.deniedPath() // path rules in ask do not reach Bash (file-ask-rules-and-bash)
	}
	return nil
}

// exact returns a rule that spells out the whole line, or nil.
func (j *bashJudge) exact(list Decision) *Rule {
	return j.findContent(list, "Bash", func(content string) bool { return content == j.text && isExact(content) })
}

func (j *bashJudge) matchAny(list Decision, texts []string) *Rule {
	return j.findContent(list, "Bash", func(content string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return matchCommand(content, text) })
	})
}

// asksByName reports whether an ask rule spells out a command and no deny rule does. Claude Code
// tries such rules first, so it asks even if a wider deny rule matches (bash-ask-spelled-out).
func (j *bashJudge) asksByName(texts []string) bool {
	spells := func(content string) bool {
		command := spelledOut(content)
		return command != "" && slices.Contains(texts, command)
	}
	return j.line.Class == bashview.Understood && !j.line.HasSubshell &&
		j.findContent(Ask, "Bash", spells) != nil && j.findContent(Deny, "Bash", spells) == nil
}

func (j *bashJudge) protected() *Result {
	if j.line.Guessed && j.findContent(Deny, "Bash", func(string) bool { return true }) != nil {
		return probablyAsks("the line has a syntax error, so hookpkg cannot tell whether a deny rule matches a part of it")
	}
	return cmp.Or(j.dangerousRemoval(), j.protectedPath())
}

// own allows a line if it is plain, its paths and any cd pass, and every command is granted.
func (j *bashJudge) own() *Result {
	if j.line.Class != bashview.Understood {
		return cmp.Or(matched(j.exact(Allow), quote(j.text)), j.notPlain().unless(j.exactRule()...))
	}
	if j.line.NotPlain != "" {
		return j.notPlain()
	}
	pathRules, refusal := j.checkPaths()
	if result := cmp.Or(j.checkFolderChange(), refusal); result != nil {
		return result
	}
	if rule := j.exact(Allow); rule != nil && !j.line.HasPipe {
		return together([]*Result{matched(rule, quote(j.text))}, pathRules)
	}
	var grants []*Result
	for _, simple := range j.line.Simple {
		if len(simple.Words) > 0 && len(simple.Words) == simple.Assigns {
			continue // an assignment by itself runs nothing
		}
		grant := j.grant(simple.Words)
		if grant.Decision != Allow {
			return grant
		}
		grants = append(grants, grant)
	}
	result := together(grants, pathRules)
	if j.line.Sets {
		result.Why += "; the line sets a variable, so it still asks if no command has run in the session yet"
	}
	return result
}

func (j *bashJudge) notPlain() *Result {
	return asks("Claude Code does not apply rules to the commands of a line with %s", j.line.NotPlain)
}

// exactRule returns the rule that spells out the whole line, if there can be one.
func (j *bashJudge) exactRule() []string {
	if !isExact(j.text) || strings.Contains(j.text, "\n") {
		return nil
	}
	return []string{ruleText("Bash", j.text)}
}

// together joins the reasons for which each part of a line is allowed.
func together(grants, pathGrants []*Result) *Result {
	const mostShown = 4
	result := decided(Allow, ByDefault, "the line runs no command")
	var reasons []string
	for _, grant := range slices.Concat(grants, pathGrants) {
		if !slices.Contains(reasons, grant.Why) && len(reasons) <= mostShown {
			reasons = append(reasons, grant.Why)
		}
		if result.Cause != ByRule && grant.Cause != ByDefault {
			result.Cause = grant.Cause
		}
		for _, rule := range grant.Rules {
			if !slices.Contains(result.Rules, rule) {
				result.Rules = append(result.Rules, rule)
			}
		}
	}
	if len(reasons) > mostShown {
		reasons[mostShown] = "the rest is allowed too"
	}
	result.Why = cmp.Or(strings.Join(reasons, "; "), result.Why)
	return result
}

// grant judges one simple command, apart from its paths.
func (j *bashJudge) grant(command words) *Result {
	if len(command) == 0 {
		return asks("the line has a redirect without a command")
	}
	shown := quote(command.String())
	rule := j.findContent(Allow, "Bash", j.allowMatcher(command))
	if rule != nil && (isExact(rule.Content) || !needsExactRule(command)) {
		return matched(rule, shown)
	}
	if rule != nil {
		exact := j.findContent(Allow, "Bash", func(content string) bool { return isExact(content) && content == command.String() })
		return cmp.Or(matched(exact, shown), asks("%s does not apply to %s, which could run or delete anything", rule, shown).unless(commandRule(command)...))
	}

	readOnly := isReadOnly(command)
	editing := acceptsEdits(j.call.Mode) && isPlainEdit(command)
	switch {
	case (readOnly == yes || editing) && j.line.NotBasic != "":
		return asks("no allow rule matches %s, which needs one in a line with %s", shown, j.line.NotBasic).unless(commandRule(command)...)
	case readOnly == yes:
		return decided(Allow, ByDefault, "%s is read-only", shown)
	case editing:
		return decided(Allow, ByMode, "the mode is %s, which allows %s in a working folder", j.call.Mode, shown)
	case readOnly == perhaps && j.line.NotBasic == "":
		return probablyAsks("no allow rule matches %s, and hookpkg does not know it to be read-only in this form", shown).unless(commandRule(command)...)
	}
	return asks("no allow rule matches %s", shown).unless(commandRule(command)...)
}

// allowMatcher returns the test of an allow rule's content against a command.
func (j *bashJudge) allowMatcher(command words) func(content string) bool {
	texts, checked := command.allowTexts(), j.usesSafetyCheck(j.call.Mode)
	behindXargs, isXargs := strings.CutPrefix(texts[len(texts)-1], "xargs ")
	isXargs = isXargs && !slices.ContainsFunc(writingCommands(), func(name string) bool { return strings.HasPrefix(behindXargs+" ", name+" ") })
	return func(content string) bool {
		matches := slices.ContainsFunc(texts, func(text string) bool { return matchCommand(content, text) }) ||
			isXargs && !isExact(content) && matchCommand(content, behindXargs)
		return matches && (!checked || !isBroad(content))
	}
}

// isBroad reports whether the safety check sets a rule aside, because it lets an interpreter run anything.
func isBroad(content string) bool {
	stem := strings.TrimRight(content, ":* ")
	program, flags, _ := strings.Cut(stem, " -")
	return slices.Contains(interpreters, stem) || flags != "" && !isExact(content) && slices.Contains(interpreters, program)
}

// needsExactRule reports whether no wildcard grants a command (bash-runner-rules).
func needsExactRule(command words) bool {
	command = command.effective()
	switch args := command.values(); command.program() {
	case "find":
		return !onlyFinds(command)
	case "jq":
		return !onlyFilters(args[1:])
	case "awk":
		return slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "system") })
	}
	return listed(runsAnything, command.program())
}

// commandRule returns the rule that grants exactly one command, if there can be one.
func commandRule(command words) []string {
	text := command.allowTexts()[len(command.allowTexts())-1]
	if i := strings.IndexAny(text, "*\n"); i >= 0 {
		// Neither can stand in an exact rule, so the rule ends at the word before.
		start := strings.LastIndex(text[:i], " ")
		if open := strings.Index(text[:i], `"$(`); open > 0 {
			start = open - 1
		}
		if start <= 0 {
			return nil
		}
		text = text[:start] + " *"
	}
	return []string{ruleText("Bash", text)}
}

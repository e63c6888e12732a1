package permission

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\.|'[^']*('|$)|"[^"]*("|$)|\$\(.*`) })
	scriptRule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(?:npm|pnpm|yarn|bun) run|pnpm|yarn) (\S+):\*$`) })
)

// commandFlaw checks the content of a Bash rule (bash-rule-shapes*, bash-whole-line).
func (f flawFinder) commandFlaw(r *Rule) *Flaw {
	stem, isPrefix := strings.CutSuffix(r.Content, ":*")
	if trimmed := strings.TrimSpace(stem); trimmed != stem && trimmed != "" {
		if isPrefix {
			return dead("the text before :* is literal, including its outer spaces").means(r.with(trimmed + " *"))
		} else if isExact(stem) {
			return dead("a rule without * must equal the command, including its outer spaces").means(r.with(trimmed))
		}
	}
	if flaw := colonFlaw(r, stem, isPrefix); flaw != nil || isExact(r.Content) {
		return flaw
	}
	if flaw := operatorFlaw(r); flaw != nil {
		return flaw
	}
	if program, _, _ := strings.Cut(stem, " "); isPrefix && strings.Contains(stem, "*") {
		// After a file command, a star may be meant as the shell's own.
		if _, takesPaths := fileCommands[program]; !takesPaths && !listed("chmod chown git sudo", program) || strings.Contains(stem, "* ") {
			return dead("the text before :* is literal, so its * is no wildcard").maybe(r.with(strings.TrimSuffix(stem, "*") + "*"))
		}
	}
	return f.scriptFlaw(r)
}

// colonFlaw finds a colon where the command has a space.
func colonFlaw(r *Rule, stem string, isPrefix bool) *Flaw {
	fields := strings.Fields(stem)
	for i, word := range fields {
		before, after, hasColon := strings.Cut(word, ":")
		isCommandWord := i == 0 || i == 1 && fields[0] == "git"
		isPlain := before != "" && after != "" && !strings.ContainsAny(before, `/\=*$'"({`) && len(before) > 1
		if !hasColon || !isPlain || !isCommandWord && (!strings.HasPrefix(after, "-") || strings.HasPrefix(before, "-")) {
			continue
		}
		fields[i] = strings.Join(strings.FieldsFunc(word, func(c rune) bool { return c == ':' }), " ")
		meant := strings.Join(fields, " ")
		if isPrefix && !strings.Contains(meant, "*") {
			meant += ":*"
		} else if isPrefix {
			meant = strings.TrimSuffix(meant, "*") + "*"
		}
		if strings.HasPrefix(after, "*") {
			return dead(":* has its meaning only at the end of a rule, and elsewhere the colon is literal").maybe(r.with(meant))
		}
		return dead("a colon stands where the command has a space").maybe(r.with(meant))
	}
	return nil
}

// operatorFlaw finds shell syntax in a wildcard rule, which sees one command at a time.
func operatorFlaw(r *Rule) *Flaw {
	if !strings.ContainsAny(r.Content, "&;|<>") {
		return nil
	}
	const separately = "write a rule for each command"
	switch bare := quotedText().ReplaceAllString(r.Content, ""); {
	case strings.Contains(bare, "&&"), strings.Contains(bare, "||"), strings.Contains(bare, ";"):
		return dead("a wildcard rule is compared with each command of a line, and never across &&, || or ;").advise(separately)
	case strings.ContainsAny(strings.ReplaceAll(bare, "<(", ""), "<>"):
		return dead("a redirect is not part of the text that a wildcard rule is compared with").advise("use an Edit rule for the file")
	case strings.Contains(bare, "|") && r.List == Allow:
		return dead("an allow rule is compared with each command of a pipeline").advise(separately)
	}
	return nil
}

// scriptFlaw finds npm run test:* in a project whose scripts are named test:unit and the like.
func (f flawFinder) scriptFlaw(r *Rule) *Flaw {
	if !strings.HasSuffix(r.Content, ":*") {
		return nil
	}
	m := scriptRule().FindStringSubmatch(r.Content)
	if m == nil {
		return nil
	}
	// Claude Code writes such a rule itself when the user approves the script of that very name.
	i := slices.IndexFunc(f.scripts(), func(name string) bool { return strings.HasPrefix(name, m[1]+":") })
	if i < 0 || r.List == Allow && slices.Contains(f.scripts(), m[1]) {
		return nil
	}
	return doubtful(":* stands for a space and any text, so the rule misses the script %s", f.scripts()[i]).maybe(r.with(strings.TrimSuffix(r.Content, ":*") + "*"))
}

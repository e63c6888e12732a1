//go:build realclient

package differential

import "strings"

func (g *generator) toolName() string {
	return pick(g, "Bash", "Bash", "Bash", "Read", "Edit", "Write", "Grep", "Glob", "Agent", "Task", "MultiEdit", "bash", "mcp__notes")
}

func (g *generator) matcher(event string) string {
	name := g.toolName
	if event == "SessionStart" {
		name = func() string { return pick(g, "startup", "startup", "resume", "clear", "Startup") }
	}
	switch g.IntN(8) {
	case 0:
		return pick(g, "", "*", ".*", " ", "**", "|", "^$", " *")
	case 1, 2:
		return name()
	case 3, 4:
		separator := pick(g, "|", "|", ",", " | ", ", ", " ", "||")
		return name() + separator + name() + pick(g, "", "", separator+name(), "|mcp__.*", "|*")
	default:
		return strings.NewReplacer("A", name(), "B", name(), "a", name()[:3]).Replace(pick(g,
			"^A$", "(A|B)", "^(A|B)$", "a.*", "a*", "*A", "A*", "A(*)", "A(.*)", "A(rm *)", "^(?!A$)", "^(?!A|B).*", "(?i)A", "(?i:A)",
			"(?<=a)", "(?<n>A)", "(?P<n>A)", `\bA\b`, `^\w{4}$`, "^[^]{5}$", "[", "A.*|", "A, B.*", "a{", "A+?",
		))
	}
}

func (g *generator) ifRule() string {
	switch g.IntN(12) {
	case 0:
		return g.toolName() + pick(g, "", "()", "(*)", " ", "(**)", "|Edit", "(x", "(a)|Bash(echo *)")
	case 1:
		return pick(g, "Grep", "Glob", "Agent") + "(" + pick(g, "END", "*.ts", "E*", "src/**", "general-purpose", "**/*") + ")"
	case 2, 3, 4, 5:
		return pick(g, "Read", "Read", "Edit", "Write") + "(" + g.pathPattern() + ")"
	default:
		return "Bash(" + g.commandPatternOf(simpleCommands) + ")"
	}
}

func (g *generator) pathPattern() string {
	anchor := pick(g, "", "", "", "", "./", "/", "~/", "//**/", "/$WORLD/project/", "**/", "../", "!")
	folder := pick(g, "", "", "", "src/", "src/**/", "src/*/", "docs/", "SRC/", "deep/", "*/", "src//")
	name := pick(g, "*", "**", "*.ts", "*.ts", "*.md", ".env", ".env*", "a.ts", "?.ts", "[ab].ts", "[!a]*.ts", "*.{ts,md}", "*.TS", "src", "deep/", "*new*", "my notes.txt")
	return anchor + folder + name
}

// commandPatternOf shortens one of the commands of the calls and adds wildcards, so that many patterns nearly match.
func (g *generator) commandPatternOf(commands []string) string {
	words := strings.Fields(pick(g, commands...))
	prefix := strings.Join(words[:1+g.IntN(len(words))], " ")
	last := words[len(words)-1]
	return pick(g,
		words[0]+" *", words[0]+" *", words[0]+":*", prefix+" *", prefix+":*", prefix+"*", prefix, " "+prefix+" * ",
		"*"+last+"*", "* "+last, words[0]+" * "+last, words[0]+" * "+last+" *", strings.ToUpper(prefix)+" *", prefix+` \*`,
	)
}

//go:build realclient

package differential

import "strings"

func (d *draw) toolName() string {
	return pick(d, "Bash", "Bash", "Bash", "Read", "Edit", "Write", "Grep", "Glob", "Agent", "Task", "MultiEdit", "bash", "mcp__notes")
}

func (d *draw) matcher(event string) string {
	name := d.toolName
	if event == "SessionStart" {
		name = func() string { return pick(d, "startup", "startup", "resume", "clear", "Startup") }
	}
	switch d.IntN(8) {
	case 0:
		return pick(d, "", "*", ".*", " ", "**", "|", "^$", " *")
	case 1, 2:
		return name()
	case 3, 4:
		separator := pick(d, "|", "|", ",", " | ", ", ", " ", "||")
		return name() + separator + name() + pick(d, "", "", separator+name(), "|mcp__.*", "|*")
	default:
		return strings.NewReplacer("A", name(), "B", name(), "a", name()[:3]).Replace(pick(d,
			"^A$", "(A|B)", "^(A|B)$", "a.*", "a*", "*A", "A*", "A(*)", "A(.*)", "A(rm *)", "^(?!A$)", "^(?!A|B).*", "(?i)A", "(?i:A)",
			"(?<=a)", "(?<n>A)", "(?P<n>A)", `\bA\b`, `^\w{4}$`, "^[^]{5}$", "[", "A.*|", "A, B.*", "a{", "A+?",
		))
	}
}

func (d *draw) ifRule() string {
	switch d.IntN(12) {
	case 0:
		return d.toolName() + pick(d, "", "()", "(*)", " ", "(**)", "|Edit", "(x", "(a)|Bash(echo *)")
	case 1:
		return pick(d, "Grep", "Glob", "Agent") + "(" + pick(d, "END", "*.ts", "E*", "src/**", "general-purpose", "**/*") + ")"
	case 2, 3, 4, 5:
		return pick(d, "Read", "Read", "Edit", "Write") + "(" + d.pathPattern() + ")"
	default:
		return "Bash(" + d.commandPattern() + ")"
	}
}

func (d *draw) pathPattern() string {
	anchor := pick(d, "", "", "", "", "./", "/", "~/", "//**/", "/$WORLD/project/", "**/", "../", "!")
	folder := pick(d, "", "", "", "src/", "src/**/", "src/*/", "docs/", "SRC/", "deep/", "*/", "src//")
	name := pick(d, "*", "**", "*.ts", "*.ts", "*.md", ".env", ".env*", "a.ts", "?.ts", "[ab].ts", "[!a]*.ts", "*.{ts,md}", "*.TS", "src", "deep/", "*new*", "my notes.txt")
	return anchor + folder + name
}

// commandPattern cuts and stars a command that calls are drawn from, so that many patterns nearly match.
func (d *draw) commandPattern() string {
	words := strings.Fields(pick(d, simpleCommands...))
	prefix := strings.Join(words[:1+d.IntN(len(words))], " ")
	last := words[len(words)-1]
	return pick(d,
		words[0]+" *", words[0]+" *", words[0]+":*", prefix+" *", prefix+":*", prefix+"*", prefix, " "+prefix+" * ",
		"*"+last+"*", "* "+last, words[0]+" * "+last, words[0]+" * "+last+" *", strings.ToUpper(prefix)+" *", prefix+` \*`,
	)
}

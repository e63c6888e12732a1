package hook

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// powerShellAliases holds the built-in aliases of common cmdlets, in lower case.
var powerShellAliases = map[string]string{
	"remove-item": "rm del erase rd ri rmdir", "get-content": "cat gc type", "get-childitem": "ls dir gci",
	"copy-item": "cp copy cpi", "move-item": "mv move mi", "rename-item": "ren rni", "new-item": "ni mkdir md",
	"add-content": "ac", "clear-content": "clc", "get-item": "gi", "invoke-item": "ii", "select-string": "sls",
	"set-location": "cd chdir sl", "get-location": "pwd gl", "write-output": "echo write", "tee-object": "tee",
	"invoke-webrequest": "iwr", "invoke-restmethod": "irm", "invoke-expression": "iex", "invoke-command": "icm",
	"start-process": "start saps", "stop-process": "kill spps", "get-process": "ps gps",
	"foreach-object": "% foreach", "where-object": "? where", "select-object": "select",
}

// matchPowerShell compares a rule with each command of a line. Case does not
// count, and a cmdlet matches under any of its names.
func matchPowerShell(rule, line string) (matched bool, why string) {
	s := powerShellScanner{rest: []rune(line)}
	if !s.scan(0, 0) {
		return true, "matches, as any PowerShell rule would: the command has a syntax error"
	}
	rule = strings.ToLower(rule)
	for _, text := range s.commands {
		if lower := strings.ToLower(text); pattern.Command(rule, lower) || pattern.Command(withCmdletName(rule), withCmdletName(lower)) {
			return true, "matches " + showCommands([]string{text})
		}
	}
	return false, "does not match " + showCommands([]string{line})
}

// withCmdletName gives a command its canonical name, without a module or .exe.
func withCmdletName(text string) string {
	name, _, _ := strings.Cut(text, " ")
	name = strings.TrimSuffix(name, ":*")
	args := text[len(name):]
	if module, cmdlet, ok := strings.Cut(name, `\`); ok && strings.HasPrefix(module, "microsoft.powershell.") {
		name = cmdlet
	}
	for cmdlet, aliases := range powerShellAliases {
		if slices.Contains(strings.Fields(aliases), name) {
			return cmdlet + args
		}
	}
	return strings.TrimSuffix(name, ".exe") + args
}

// A powerShellScanner splits a line into its commands, including those in blocks,
// parentheses and $( ). Each is its words without quotes, joined by a space.
type powerShellScanner struct {
	rest     []rune
	commands []string
}

func (s *powerShellScanner) next() rune {
	c := s.rest[0]
	s.rest = s.rest[1:]
	return c
}

func (s *powerShellScanner) at(prefix string) bool {
	return strings.HasPrefix(string(s.rest[:min(len(s.rest), len(prefix))]), prefix)
}

// scan reads up to a closing bracket, or with 0 to the end. It returns false for a syntax error.
func (s *powerShellScanner) scan(closing rune, depth int) bool {
	const maxDepth = 100
	var text []rune
	afterPipe := false
	flush := func() {
		words := strings.Fields(string(text))
		if len(words) > 2 && strings.HasPrefix(words[0], "$") && words[1] == "=" {
			words = words[2:]
		}
		if text = nil; len(words) > 0 {
			s.commands, afterPipe = append(s.commands, strings.Join(words, " ")), false
		}
	}
	for ok := depth < maxDepth; len(s.rest) > 0; {
		switch c := s.next(); {
		case c == closing:
			flush()
			return ok && !afterPipe
		case c == ')' || c == '}':
			return false
		case c == '(' || c == '{':
			ok, afterPipe = ok && s.scan(map[rune]rune{'(': ')', '{': '}'}[c], depth+1), false
		case c == '\'' || c == '"':
			text, ok = s.quoted(text, c, depth)
		case c == '`' && len(s.rest) > 0:
			text = append(text, s.next())
		case c == '#' && (len(text) == 0 || unicode.IsSpace(text[len(text)-1])):
			for len(s.rest) > 0 && !s.at("\n") {
				s.next()
			}
		case c == ';' || c == '\n' || c == '|' || c == '&' && !slices.Contains(text[max(len(text)-1, 0):], '>'):
			flush()
			afterPipe = afterPipe || c == '|'
		default:
			text = append(text, c)
		}
		if !ok {
			return false
		}
	}
	flush()
	return closing == 0 && !afterPipe
}

// quoted appends the content of a string to text.
func (s *powerShellScanner) quoted(text []rune, quote rune, depth int) ([]rune, bool) {
	for len(s.rest) > 0 {
		switch c := s.next(); {
		case c == quote:
			return text, true
		case quote == '"' && c == '`' && len(s.rest) > 0:
			text = append(text, s.next())
		case quote == '"' && c == '$' && s.at("("):
			if s.next(); !s.scan(')', depth+1) {
				return text, false
			}
		default:
			text = append(text, c)
		}
	}
	return text, false
}

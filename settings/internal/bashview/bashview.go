// Package bashview says how much of a Bash command Claude Code understands when
// it evaluates an `if` or a permission rule. Claude Code's analysis is cautious and
// has quirks of its own; the if-bash-* and bash-* recordings show each rule here.
package bashview

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// A Class is how much of a command Claude Code understands.
type Class int

// The classes.
const (
	Understood Class = iota // the text of each simple command is known
	NamesOnly               // only the name of each is known
	Opaque                  // nothing is known, so every rule fires
)

// A View is a command as Claude Code sees it.
type View struct {
	Class Class
	// Commands holds the text or the name of each simple command. In a text,
	// [shell.Hole] stands for what only running the command would give.
	Commands []string
	// Spellings holds further texts of understood commands: as written, and without their wrappers.
	Spellings []string
	// Obstacle is the first thing that is not understood, such as "a brace group".
	Obstacle string
}

const maxLength = 10_000 // in UTF-16 units

// Read classes a command. home is the value of $HOME.
func Read(command, home string) View {
	if obstacle := refusal(command); obstacle != "" {
		return View{Class: Opaque, Obstacle: obstacle}
	}
	file, src, err := parse(command)
	if err != nil {
		return View{Class: Opaque, Obstacle: "a syntax error"}
	}
	r := newReader(src, home)
	view := r.view(file)
	if view.Class != Understood {
		return view
	}
	hereTexts := r.hereTexts(file)
	for node := range syntax.Preorder(file) {
		if stmt, ok := node.(*syntax.Stmt); ok && !slices.Contains(hereTexts, stmt) {
			if words := r.simple(stmt).Words; slices.ContainsFunc(words, func(w Word) bool { return !w.IsAssignment() }) {
				view.Spellings = append(view.Spellings, r.spellings(stmt, words)...)
			}
		}
	}
	return view
}

// spellings returns the texts that rules see of one command (if-bash-as-written). Claude Code
// rebuilds the text of one with a variable or a line break. Otherwise a redirect in front is a part of it.
func (r *reader) spellings(stmt *syntax.Stmt, words []Word) []string {
	keepsSource := !variableOrBreak().MatchString(words[0].Source + words[0].After)
	if start := shell.Start(stmt); keepsSource && len(stmt.Redirs) > 0 && shell.Start(stmt.Redirs[0]) < shell.Start(stmt.Cmd) {
		return append(spellings(words, false), r.src[start:min(shell.End(stmt.Cmd), len(r.src))])
	}
	return spellings(words, keepsSource)
}

var variableOrBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[A-Za-z_]|\n`) })

// refusal says why Claude Code does not analyse a command at all, or returns "".
func refusal(command string) string {
	if len(utf16.Encode([]rune(command))) > maxLength {
		return "over 10,000 characters"
	}
	if match := suspicious().FindString(command); match != "" {
		return "the characters " + quote(match)
	}
	if hasQuoteInBraces(command) {
		return "a quote between braces"
	}
	return ""
}

func newReader(src, home string) *reader {
	return &reader{src: src, values: map[*syntax.Word]string{}, vars: shell.Vars{"HOME": home}}
}

func (r *reader) view(file *syntax.File) View {
	r.list(file.Stmts, topLevel)
	if r.obstacle == "" {
		return View{Class: Understood, Commands: r.commands}
	}
	if names, ok := commandNames(file.Stmts); ok && r.atExpansion {
		return View{Class: NamesOnly, Commands: names, Obstacle: r.obstacle}
	}
	return View{Class: Opaque, Obstacle: r.obstacle}
}

// suspicious finds what Claude Code refuses before it parses, even inside quotes.
var suspicious = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`[\x00-\x08\x0b-\x1f\x7f]`,
		`[\x{a0}\x{1680}\x{2000}-\x{200b}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}]`,
		`\\[ \t]`, `[^ \t\n\\]\\\n`,
		`~\[`, `(^|[\s;&|])=[a-zA-Z_]`, `<\d*-\d*>`, // expansions of zsh
	}, "|"))
})

// hasQuoteInBraces looks for a quote after an unquoted { that is still open. Like
// Claude Code, it follows quotes alone, so JSON in a here-document counts.
func hasQuoteInBraces(command string) bool {
	var quoting rune
	open, escaped := false, false
	for _, c := range command {
		isQuote := c == '"' || c == '\''
		switch {
		case isQuote && open:
			return true
		case c == '{' && quoting == 0, c == '}':
			open = c == '{'
		case isQuote && !escaped && quoting == 0:
			quoting = c
		case c == quoting && !escaped:
			quoting = 0
		}
		escaped = c == '\\' && !escaped && quoting != '\''
	}
	return false
}

// parse reads a command with Claude Code's grammar, and returns the text that
// the tree's positions refer to.
func parse(src string) (*syntax.File, string, error) {
	file, src, err := parseLeniently(src)
	if err != nil {
		return nil, "", err
	}
	// To Claude Code, time, coproc and let are ordinary commands. A backslash makes them so.
	var escaped strings.Builder
	done := 0
	for node := range syntax.Preorder(file) {
		switch node.(type) {
		case *syntax.TimeClause, *syntax.CoprocClause, *syntax.LetClause:
			if at := shell.Start(node); at >= done {
				escaped.WriteString(src[done:at] + `\`)
				done = at
			}
		}
	}
	if escaped.Len() == 0 {
		return file, src, nil
	}
	return parseLeniently(escaped.String() + src[done:])
}

// parseLeniently forgives what Claude Code's parser does: a stray ;; between
// commands, a ! inside a pipeline, and a missing final fi or done (if-bash-unparsable).
func parseLeniently(src string) (*syntax.File, string, error) {
	for {
		file, err := shell.Parse(src, shell.Bash)
		failure, failed := errors.AsType[*shell.Error](err)
		if !failed {
			return file, src, err
		}
		if at := failure.Offset; at > 0 && strings.HasPrefix(src[at:], ";;") {
			src = src[:at] + "; " + src[at+2:]
			continue
		}
		if at := failure.Offset; strings.HasPrefix(src[at:], "! ") {
			src = src[:at] + " " + src[at+1:]
			continue
		}
		for _, end := range []string{"\nfi", "\ndone", "\n_=\nfi", "\n_=\ndone"} { // _= fills an empty body
			if file, err := shell.Parse(src+end, shell.Bash); err == nil {
				return file, src + end, nil
			}
		}
		return nil, "", err
	}
}

// quote sets a short excerpt of a command apart in a message.
func quote(text string) string {
	const most = 30
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return "`" + strings.ReplaceAll(text, "\n", `\n`) + "`"
}

package bashview

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// alarming finds text in a word that makes Claude Code ask, whatever the command.
var alarming = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n[ \t]*#|/proc/.*/environ`) })

// notPlain names the first thing in an understood line for which Claude Code
// asks even if allow rules match all its commands (bash-compound-allow, bash-words-allow).
func (r *reader) notPlain(file *syntax.File) string {
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			if node.Background {
				return "an &"
			}
		case *syntax.Subshell:
			return "a subshell"
		case *syntax.ParamExp:
			if name := node.Param.Value; name == "?" || name != "HOME" && !slices.Contains(ambient, name) {
				return quote(r.source(node))
			}
		case *syntax.CallExpr:
			if obstacle := r.notPlainCall(node); obstacle != "" {
				return obstacle
			}
		}
	}
	return ""
}

func (r *reader) notPlainCall(call *syntax.CallExpr) string {
	if len(call.Args) == 0 && call.Assigns[0].Name.Value == "PATH" {
		return "an assignment to PATH"
	}
	for i, arg := range call.Args {
		value := r.values[arg]
		if match := alarming().FindString(value); match != "" {
			return "the text " + quote(match)
		}
		isShortHereText := len(r.hereTexts(arg)) > 0 && !strings.Contains(value, shell.Hole)
		if isShortHereText && (i == 0 || !strings.HasPrefix(r.values[call.Args[i-1]], "-")) {
			return "a substitution that is not the value of a flag"
		}
	}
	return ""
}

// hereTexts returns the statements of the form $(cat <<'EOF' ...), which count as text and not as commands.
func (r *reader) hereTexts(root syntax.Node) (stmts []*syntax.Stmt) {
	for node := range syntax.Preorder(root) {
		if subst, ok := node.(*syntax.CmdSubst); ok {
			if _, ok := r.hereText(subst); ok {
				stmts = append(stmts, subst.Stmts[0])
			}
		}
	}
	return stmts
}

// notBasic names the first thing in a plain line that is more than words, quotes,
// ordinary redirects and the operators && || ; | (bash-lines-and-branches, readonly-forms).
func (r *reader) notBasic(file *syntax.File) string {
	outsideWords := []byte(r.src)
	for node := range syntax.Preorder(file) {
		if !r.isBasic(node) {
			return quote(r.source(node))
		}
		if word, ok := node.(*syntax.Word); ok {
			clear(outsideWords[shell.Start(word):shell.End(word)])
		}
	}
	switch rest := strings.TrimRight(string(outsideWords), " \t"); {
	case strings.Contains(rest, "\n"):
		return "a line break"
	case strings.Contains(rest, "#"):
		return "a comment"
	case strings.HasSuffix(rest, ";"):
		return "a final ;"
	}
	return ""
}

func (r *reader) isBasic(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted, *syntax.Comment:
		return true
	case *syntax.Stmt:
		return !node.Negated
	case *syntax.BinaryCmd:
		return node.Op != syntax.PipeAll
	case *syntax.CallExpr:
		return len(node.Assigns) == 0 && r.values[node.Args[0]] != "time"
	case *syntax.Redirect:
		return slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrIn, syntax.DplOut}, node.Op)
	case *syntax.Word:
		return !slices.ContainsFunc(node.Parts, func(part syntax.WordPart) bool {
			lit, ok := part.(*syntax.Lit)
			return ok && (strings.HasPrefix(lit.Value, "~") || strings.Contains(lit.Value, "=~") || hasUnescaped(lit.Value, isUnusual))
		})
	}
	return false
}

func isUnusual(c rune) bool { return c > unicode.MaxASCII || strings.ContainsRune("{}[]!", c) }

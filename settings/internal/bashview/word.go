package bashview

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

func (r *reader) giveUpAtExpansion(node syntax.Node) {
	if r.obstacle == "" {
		r.obstacle, r.atExpansion = quote(r.source(node)), true
	}
}

// onlyPart returns the part of a word that has one part, of type T.
func onlyPart[T syntax.WordPart](word *syntax.Word) (part T, ok bool) {
	if len(word.Parts) == 1 {
		part, ok = word.Parts[0].(T)
	}
	return part, ok
}

func isQuotedWhole(word *syntax.Word) bool {
	_, single := onlyPart[*syntax.SglQuoted](word)
	_, double := onlyPart[*syntax.DblQuoted](word)
	return single || double
}

// unescape returns the value of a literal part. Behind the empty quotes, a ~ stays as it is.
func unescape(part syntax.WordPart) string {
	return shell.Expand(&syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{}, part}}, nil).Value
}

// word returns the value of an argument.
func (r *reader) word(word *syntax.Word) string {
	text := r.source(word)
	looksLikeBraces := strings.Contains(text, "{") && (strings.Contains(text, ",") || strings.Contains(text, ".."))
	if looksLikeBraces && !isQuotedWhole(word) {
		r.giveUp("the braces in " + quote(text))
	}
	var value strings.Builder
	for _, part := range word.Parts {
		value.WriteString(r.part(part))
	}
	r.values[word] = value.String()
	return value.String()
}

func (r *reader) part(part syntax.WordPart) string {
	switch part := part.(type) {
	case *syntax.Lit:
		if strings.Count(part.Value, "$") > strings.Count(part.Value, `\$`) {
			r.giveUp("a bare $")
		}
		return unescape(part)
	case *syntax.SglQuoted:
		if !part.Dollar {
			return part.Value
		}
	case *syntax.DblQuoted:
		if !part.Dollar {
			return r.doubleQuoted(part)
		}
	case *syntax.ParamExp:
		value := r.parameter(part)
		if value == "" || strings.ContainsAny(value, shell.Hole+" \t\n*?[") {
			r.giveUpAtExpansion(part)
		}
		return value
	case *syntax.CmdSubst:
		r.giveUpAtExpansion(part)
	case *syntax.ArithmExp:
		if isConstant(part) {
			return shell.Hole
		}
	}
	r.giveUp(quote(r.source(part)))
	return shell.Hole
}

// doubleQuoted returns the value of a string. Claude Code accepts what it cannot
// know only beside some text, which keeps the whole from being any path or flag.
func (r *reader) doubleQuoted(quoted *syntax.DblQuoted) string {
	var value strings.Builder
	hasText := false
	for _, part := range quoted.Parts {
		var piece string
		switch part := part.(type) {
		case *syntax.Lit:
			piece = unescape(&syntax.DblQuoted{Parts: []syntax.WordPart{part}})
		case *syntax.ParamExp:
			piece = r.parameter(part)
		case *syntax.CmdSubst:
			body, isText := r.hereText(part)
			if piece, hasText = body, hasText || isText; !isText {
				r.substitution(part)
			}
		default:
			piece = r.part(part)
		}
		hasText = hasText || strings.Trim(piece, shell.Hole+" \t\n") != ""
		value.WriteString(piece)
	}
	if !hasText && strings.Contains(value.String(), shell.Hole) {
		r.giveUpAtExpansion(quoted)
	}
	return value.String()
}

func (r *reader) substitution(subst *syntax.CmdSubst) {
	r.scoped(func() { r.list(subst.Stmts, inParentheses) })
	r.started = true
}

// hereText recognises $(cat <<'EOF' ...), the usual way to write a commit
// message. Its value is known only if it is one line.
func (r *reader) hereText(subst *syntax.CmdSubst) (value string, ok bool) {
	if len(subst.Stmts) != 1 || len(subst.Stmts[0].Redirs) != 1 {
		return shell.Hole, false
	}
	call, isCall := subst.Stmts[0].Cmd.(*syntax.CallExpr)
	redirect := subst.Stmts[0].Redirs[0]
	if !isCall || len(call.Args) != 1 || call.Args[0].Lit() != "cat" || !r.isPlainHereDoc(redirect) {
		return shell.Hole, false
	}
	if redirect.Hdoc != nil {
		value = strings.TrimRight(redirect.Hdoc.Lit(), "\n")
	}
	if strings.Contains(value, "\n") {
		return shell.Hole, true
	}
	return value, true
}

// isConstant reports whether arithmetic holds numbers alone.
func isConstant(exp *syntax.ArithmExp) bool {
	for node := range syntax.Preorder(exp) {
		if word, ok := node.(*syntax.Word); ok && strings.IndexAny(word.Lit(), "0123456789") != 0 {
			return false
		}
	}
	return !exp.Bracket
}

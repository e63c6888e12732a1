package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
)

// readImports notes the modules that JavaScript loads unconditionally, before it does anything else.
func readImports(s *Script, main []tokentree.Statement) {
	for _, statement := range main {
		ts := statement.Head
		if statement.Role != tokentree.Simple || ts.Has("?", "&&", "||", "??") || ts.At(1).Is("type") {
			continue
		}
		name, required := ts.At(ts.Index("from")+1), false
		switch i := ts.Index("require"); {
		case i >= 0 && !ts.At(i-1).Is(".") && len(ts.At(i+1).Items) == 1:
			name, required = ts[i+1].Items[0], true
		case !ts.At(0).Is("import"):
			continue
		case ts.At(1).Kind == tokentree.String:
			name = ts[1]
		}
		if text, literal := name.Literal(); literal {
			s.Imports = append(s.Imports, Import{Span{name.Start, name.End}, text, required})
		}
	}
}

// readStreams notes where the module opens standard input by its path.
func (m *module) readStreams(s *Script) {
	for _, l := range m.lines {
		for run, i := range l.tokens.Places() {
			if path := run.At(i + 1).Items.At(0); run[i].Is("open", "readFileSync", "readFile", "createReadStream") && path.Text == stdinPath {
				s.note(OpensStdin, Span{path.Start, path.End})
			}
		}
	}
}

// readPython notes what keeps Python source from loading, anywhere or in version 3.9.
func readPython(s *Script, src string) {
	// Reading the source once more is worth it only if it has one of the signs.
	if !slices.ContainsFunc([]string{"|", "case ", "except*", "tomllib", "from ."}, func(sign string) bool { return strings.Contains(src, sign) }) {
		return
	}
	tokens, _ := tokentree.Lex(src, tokentree.Python)
	evaluated := !s.Mentions("__future__") // annotations are
	for i, t := range tokens {
		if !t.Is("def", "case", "except", "from", "import") {
			continue
		}
		indent := src[strings.LastIndexByte(src[:t.Start], '\n')+1 : t.Start]
		switch next, span := tokens.At(i+1), (Span{t.Start, tokens.At(i + 1).End}); {
		case t.Is("def") && evaluated:
			if bar := unionIn(tokens[min(i+2, len(tokens)):]); bar != nil {
				s.note(NewPython, Span{bar.Start, bar.End})
			}
		case strings.TrimSpace(indent) != "":
		case t.Is("case") && tokens.At(i-1).Is(":") && strings.HasPrefix(strings.TrimSpace(lineBefore(src, tokens[i-1].Start)), "match "),
			t.Is("except") && next.Is("*"), indent == "" && next.Is("tomllib"):
			s.note(NewPython, span)
		case t.Is("from") && indent == "" && next.Is(".", ".."):
			s.note(RelativeImport, span)
		}
	}
}

func lineBefore(src string, offset int) string {
	return src[strings.LastIndexByte(src[:offset], '\n')+1 : offset]
}

// unionIn returns the first | in the annotations of a signature, which starts with its parameters.
func unionIn(signature tokentree.Tokens) *tokentree.Token {
	annotations := []tokentree.Tokens{signature[min(1, len(signature)):max(signature.Index(":"), min(1, len(signature)))]}
	for _, param := range signature.At(0).Items.Split(",") {
		if parts := param.Split("="); len(parts) > 0 {
			annotations = append(annotations, parts[0])
		}
	}
	for _, annotation := range annotations {
		for run, i := range annotation.Places() {
			if run[i].Is("|") {
				return &run[i]
			}
		}
	}
	return nil
}

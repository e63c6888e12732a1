package script

import (
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

func joined(words []shell.Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = strings.ReplaceAll(word.Value, shell.Hole, tokentree.Gap)
	}
	return strings.Join(texts, " ")
}

// printed returns what one of the commands that scripts print with says.
func (l *shellLowering) printed(call *shell.Call, span Span) printStep {
	s := printStep{Span: span, stream: call.Stdout, text: tokentree.Gap}
	args := call.Args
	s.relayed = call.Origin != shell.Builtin
	switch call.Name() {
	case "jq":
		s.objects = parseJQ(args).objects()
	case "cat":
		if call.Document != nil {
			s.setText(call.Document.Source(), *call.Document)
		}
	case "echo":
		for len(args) > 0 && slices.Contains([]string{"-e", "-n", "-en", "-ne"}, args[0].Value) {
			args = args[1:]
		}
		if s.text = joined(args); len(args) == 1 {
			s.setText(args[0].Source(), args[0])
		}
	case "printf":
		s.setFormat(args)
	case "tee":
		if strings.Contains(joined(args), stderrPath) {
			s.stream = shell.Stderr
		}
	}
	if n := len(args); n > 0 && !s.relayed && isVariable(args[n-1]) && s.objects == nil {
		s.objects = l.objects[args[n-1].Expansions[0].Name]
	}
	return s
}

// isVariable reports whether all of a word's value comes from one variable.
func isVariable(w shell.Word) bool {
	return len(w.Expansions) == 1 && w.Value != "" && w.Offset(0) == w.Offset(len(w.Value)-1)
}

// noteObjects remembers the objects that an assignment spells out or captures.
func (l *shellLowering) noteObjects(name string, value *syntax.Word) {
	word := shell.Expand(value, nil)
	objects := objectIn(word.Source(), word)
	if sub := substitutionIn(value); sub != nil && l.calls[sub] != nil {
		objects = l.printed(l.calls[sub], Span{}).objects
	}
	for _, object := range objects {
		object.Open = true // the variable may be given something else too
		l.objects[name] = append(l.objects[name], object)
	}
}

func (s *printStep) setFormat(args []shell.Word) {
	if len(args) == 0 || args[0].Value == "-v" {
		s.text = ""
		return
	}
	// Each replacement keeps the length, and so the offsets.
	gap := tokentree.Gap + tokentree.Gap
	format := strings.NewReplacer("%s", gap, "%b", gap, "%d", gap, `\n`, "  ").Replace(args[0].Source())
	if strings.TrimSpace(format) == gap && len(args) == 2 {
		s.setText(args[1].Source(), args[1])
		return
	}
	s.setText(format, args[0])
	s.text = strings.Replace(s.text, gap, joined(args[1:]), 1)
}

func (s *printStep) setText(text string, word shell.Word) {
	s.text, s.objects = text, objectIn(text, word)
	s.notJSON = s.objects != nil && !looksLikeJSON(text)
}

// looksLikeJSON is json.Valid for text with gaps, which are assumed to be valid.
func looksLikeJSON(text string) bool {
	if !strings.ContainsAny(text, tokentree.Gap+`\`) {
		return json.Valid([]byte(text))
	}
	return strings.Contains(text, `":`) || strings.Contains(text, `" :`)
}

package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// A jqCall is the command line of jq.
type jqCall struct {
	filter    *shell.Word // nil if it is in a file
	readsJSON bool        // it takes its standard input as one value
	noInput   bool        // it leaves its standard input alone

	variables map[string]shell.Word // the strings of --arg
}

func parseJQ(args []shell.Word) jqCall {
	call := jqCall{readsJSON: true, variables: map[string]shell.Word{}}
	for i := 0; i < len(args); i++ {
		arg := args[i].Value
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		switch {
		case arg == "--arg" && i+2 < len(args):
			call.variables["$"+args[i+1].Value] = args[i+2]
			i += 2
		case arg == "--argjson" || arg == "--slurpfile" || arg == "--rawfile":
			i += 2
		case arg == "--indent":
			i++
		case arg == "--from-file" || short && strings.Contains(arg, "f"):
			return jqCall{noInput: true}
		case arg == "--null-input" || arg == "--version" || short && strings.Contains(arg, "n"):
			call.noInput = true
		case arg == "--slurp" || arg == "--raw-input" || short && strings.ContainsAny(arg, "sR"):
			call.readsJSON = false
		case strings.HasPrefix(arg, "-"):
		case call.filter == nil:
			call.filter = &args[i]
		default:
			call.noInput = true
		}
	}
	return call
}

// A jqReader collects the fields that one filter reads.
type jqReader struct {
	filter shell.Word
	fields []Field
}

// readFilter returns the fields that a filter reads of the value at root, and
// the path of its result where that is one of them.
func readFilter(filter shell.Word, root []string) (fields []Field, result []string, isPath bool) {
	tokens, ok := tokentree.Lex(filter.Source(), tokentree.JQ)
	if !ok {
		return nil, nil, false
	}
	r := jqReader{filter: filter}
	result, isPath = r.pipeline(tokens, root)
	return r.fields, result, isPath
}

// pipeline follows the stages of a filter for as long as it knows what the dot is.
func (r *jqReader) pipeline(tokens tokentree.Tokens, dot []string) ([]string, bool) {
	for _, stage := range tokens.Split("|") {
		r.stage(stage, dot)
		if len(stage) == 2 && stage[0].Is("select") {
			continue
		}
		choices := stage.Split("//")
		if len(choices) == 0 || len(choices) > 2 {
			return nil, false
		}
		keys, end := jqPath(choices[0], 0)
		if end < len(choices[0]) || len(dot) > maxPath {
			return nil, false
		}
		dot = slices.Concat(dot, keys)
	}
	return dot, true
}

func (r *jqReader) stage(tokens tokentree.Tokens, dot []string) {
	if tokens.Index("=", "|=", "+=", "reduce", "foreach", "def") >= 0 {
		return
	}
	choice := 0
	if tokens.Index("//") >= 0 {
		choice = r.filter.Offset(tokens[0].Start) + 1
	}
	for i := 0; i < len(tokens); i++ {
		t, before := tokens[i], tokens.At(i-1)
		attached := before.End == t.Start && before.Kind != tokentree.None && (before.Kind != tokentree.Operator || before.Is("?"))
		if keys, end := jqPath(tokens, i); len(keys) > 0 {
			if !attached {
				span := Span{r.filter.Offset(t.Start), r.filter.Offset(tokens[end-1].End)}
				r.fields = append(r.fields, Field{Span: span, Path: slices.Concat(dot, keys), Choice: choice})
			}
			i = end - 1
		} else if !attached || before.Is("select") {
			r.pipeline(t.Items, dot)
		}
	}
}

// jqPath returns the keys of the path such as .a."b"["c"] that starts at token i, and the place after it.
func jqPath(tokens tokentree.Tokens, i int) (keys []string, end int) {
	if !tokens.At(i).Is(".") {
		return nil, i
	}
	for end = i + 1; end < len(tokens) && tokens[end].Start == tokens[end-1].End; end++ {
		t := tokens[end]
		if t.Opens("[") && len(t.Items) == 1 && t.Items[0].Kind == tokentree.String {
			t = t.Items[0]
		}
		key, literal := t.Literal()
		switch {
		case literal, t.Kind == tokentree.Name && !strings.ContainsAny(key, tokentree.Gap+"$"):
			keys = append(keys, key)
		case !t.Is(".", "?", "?."):
			return keys, end
		}
	}
	return keys, end
}

// objects returns the objects that the filter's last stage builds, itself or in the arms of an if.
func (c jqCall) objects() (objects []Value) {
	if c.filter == nil {
		return nil
	}
	tokens, _ := tokentree.Lex(c.filter.Source(), tokentree.JQ)
	stages := tokens.Split("|")
	if len(stages) == 0 {
		return nil
	}
	last := stages[len(stages)-1]
	for i, t := range last {
		whole := len(last) == 1 || last.At(i-1).Is("then", "else") && last.At(i+1).Is("elif", "else", "end")
		if t.Opens("{") && whole {
			object := valueReader{bareKeys: true, offset: c.filter.Offset, resolve: c.variable}.value(last[i : i+1])
			object.Open = object.Open || len(tokens) > 1
			objects = append(objects, object)
		}
	}
	return objects
}

// variable returns the string that an expression is, where --arg spells it out.
func (c jqCall) variable(expr tokentree.Tokens) Value {
	word, given := c.variables[expr[0].Text]
	if !given || len(expr) != 1 || strings.Contains(word.Value, shell.Hole) {
		return Value{}
	}
	return Value{Span: Span{word.Start, word.End}, Kind: String, Text: word.Value}
}

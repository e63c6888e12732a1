package tokentree

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// show writes tokens with their structure: a string in <>, and a function with its name and body.
func show(tokens Tokens) string {
	var words []string
	for _, t := range tokens {
		switch t.Kind {
		case String:
			words = append(words, "<"+strings.ReplaceAll(t.Text, Gap, "…")+">"+show(t.Items))
		case Regexp:
			words = append(words, "re:"+t.Text)
		case Group:
			words = append(words, t.Text+show(t.Items)+map[string]string{"(": ")", "[": "]", "{": "}"}[t.Text])
		case Func:
			words = append(words, fmt.Sprintf("func %s/%d {%s}", t.Func.Name, len(t.Func.Params), outline(t.Func.Body)))
		default:
			words = append(words, t.Text)
		}
	}
	return strings.Join(words, " ")
}

func outline(block []Statement) string {
	roles := map[Role]string{If: "IF", ElseIf: "ELIF", Else: "ELSE", Loop: "LOOP", Block: "BLOCK", Try: "TRY", Catch: "CATCH"}
	var statements []string
	for _, s := range block {
		if s.Role == Simple {
			statements = append(statements, show(s.Head))
		} else {
			statements = append(statements, fmt.Sprintf("%s(%s){%s}", roles[s.Role], show(s.Head), outline(s.Body)))
		}
	}
	return strings.Join(statements, "; ")
}

func TestLex(t *testing.T) {
	for _, tt := range []struct {
		syntax    Syntax
		src, want string
	}{
		{Python, "#!/bin/x\na = 'b # c' # d", "a = <b # c>"},
		{Python, `f"{{a}} {b['c']}" '''x'y'''`, "<{a} …>(b [<c>]) <x'y>"},
		{Python, "a // b \\\n + 1", "a // b + 1"},
		{JavaScript, "a /* ) */ ?. b // (", "a ?. b"},
		{JavaScript, "x = /[/(]/g; y = a / b / c", "x = re:/[/(]/g ; y = a / b / c"},
		{JavaScript, "`a${f(`b`)}\\``", "<a…`>(f (<b>))"},
		{JQ, `.a // "x\(.b)" # c`, ". a // <x…>(. b)"},
	} {
		if tokens, ok := Lex(tt.src, tt.syntax); !ok || show(tokens) != tt.want {
			t.Errorf("%q: got %s, %v; want %s", tt.src, show(tokens), ok, tt.want)
		}
	}
}

func TestParse(t *testing.T) {
	for _, tt := range []struct {
		syntax    Syntax
		src, want string
	}{
		{Python, "if a:\n  b; c\nelif d: e\nelse:\n  f\n", "IF(a){b; c}; ELIF(d){e}; ELSE(){f}"},
		{Python, "async def f(a,\n b):\n  try: c\n  except E: pass\nmatch = 1\n", "func f/2 {TRY(){c}; CATCH(E){pass}}; match = 1"},
		{JavaScript, "a\n.b()\nc", "a . b (); c"},
		{JavaScript, "if (a) b; else if (c) { d }", "IF(a){b}; ELIF(c){BLOCK(){d}}"},
		{JavaScript, "const f = async (a, b): T => a", "const f = func f/2 {return a}"},
		{JavaScript, "switch (a) { case 1: b; default: c }", "LOOP(a){BLOCK(){IF(1){b}; IF(){c}}}"},
	} {
		if block, err := Parse(tt.src, tt.syntax); err != nil || outline(block) != tt.want {
			t.Errorf("%q: got %s, %v; want %s", tt.src, outline(block), err, tt.want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, tt := range []struct {
		syntax      Syntax
		src, reason string // ‸ marks the place of the error
		certain     bool
	}{
		{Python, "f‸(a", "never closed", true},
		{Python, "f(a‸]", "matches none", true},
		{Python, "a = ‸'b\n'", "never closed", true},
		{Python, "if a‸\n  b\n", "colon", true},
		{Python, "if a:\n‸b\n", "must be indented", true},
		{Python, "a\n  ‸b\n", "no block starts here", true},
		{Python, "if a:\n    b\n  ‸c\n", "does not match", true},
		{JavaScript, "f‸({}", "never closed", true},
		{JavaScript, "x = <p>it‸'s</p>", "never closed", false},
		{JavaScript, strings.Repeat("(", maxDepth-1) + "‸(", "too many brackets", false},
	} {
		_, err := Parse(strings.Replace(tt.src, "‸", "", 1), tt.syntax)
		got, ok := errors.AsType[*Error](err)
		if !ok || got.Offset != strings.Index(tt.src, "‸") || !strings.Contains(got.Reason, tt.reason) || got.Certain != tt.certain {
			t.Errorf("%q: got %#v, want %q with Certain %v", tt.src, err, tt.reason, tt.certain)
		}
	}
}

func TestDottedNames(t *testing.T) {
	tokens, _ := Lex("sys.stdin?.read(a.b) + c", JavaScript)
	var names []string
	for run, i := range tokens.Places() {
		if name, _ := run.Dotted(i); name != "" {
			names = append(names, name)
		}
	}
	if got, want := strings.Join(names, " "), "sys.stdin.read a.b c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

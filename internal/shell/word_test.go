package shell

import (
	"strings"
	"testing"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// argument parses src as the one argument of a command.
func argument(t *testing.T, src string) *syntax.Word {
	t.Helper()
	file, err := Parse("x "+src, Bash)
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	args := file.Stmts[0].Cmd.(*syntax.CallExpr).Args
	if len(file.Stmts) != 1 || len(args) != 2 {
		t.Fatalf("%q is not one word", src)
	}
	return args[1]
}

func TestExpand(t *testing.T) {
	vars := Vars{"HOME": "/h", "DIR": "/my dir", "EMPTY": ""}
	for src, want := range map[string]string{
		`a\ b`:             "a b",
		`'$DIR'`:           "$DIR",
		`"a\"b\n\$"`:       `a"b\n$`,
		`$DIR/x`:           "/my dir/x",
		`"${DIR:-.}"/x`:    "/my dir/x",
		`${EMPTY:-~/c}/x`:  "/h/c/x",
		`${OTHER:-a}/x`:    Hole + "/x",
		`${DIR#/*}`:        Hole,
		`~/x`:              "/h/x",
		`"~/x"`:            "~/x",
		`~bob/x`:           Hole + "bob/x",
		`"$(who)/x"`:       Hole + "/x",
		"\"a\\\nb\"'c\\d'": `abc\d`,
	} {
		if got := Expand(argument(t, src), vars).Value; got != want {
			t.Errorf("Expand(%s) = %q, want %q", src, got, want)
		}
	}
}

func TestOffsetFindsTheWrittenByte(t *testing.T) {
	const src = `"a\"$DIR"'z'`
	w := Expand(argument(t, src), Vars{"DIR": "/d"})
	for char, want := range map[string]string{"a": "a", `"`: `\"`, "d": "$DIR", "z": "z"} {
		if got := ("x " + src)[w.Offset(strings.Index(w.Value, char)):]; !strings.HasPrefix(got, want) {
			t.Errorf("%s is written at %q, want %q", char, got, want)
		}
	}
}

func TestLiteralRefusesExpansions(t *testing.T) {
	for _, src := range []string{"$a", `"${a}"`, "`a`", "~/a", "$((1))"} {
		if got, ok := Literal(argument(t, src)); ok {
			t.Errorf("Literal(%s) = %q, want none", src, got)
		}
	}
}

func TestQuote(t *testing.T) {
	for s, want := range map[string]string{
		"a/b.sh": "a/b.sh", "": "''", "a b": "'a b'", "it's": `'it'\''s'`, "a=b": "'a=b'", "if": "'if'", "~": "'~'",
	} {
		if got := Quote(s); got != want {
			t.Errorf("Quote(%q) = %s, want %s", s, got, want)
		}
	}
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", "a", "it's", "$(x) `y` \\ \"\n", "~/é*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if !utf8.ValidString(s) || strings.ContainsAny(s, Hole+"\r") {
			t.Skip("the parser does not keep these bytes")
		}
		if got, ok := Literal(argument(t, Quote(s))); !ok || got != s {
			t.Errorf("Quote(%q) reads back as %q", s, got)
		}
	})
}

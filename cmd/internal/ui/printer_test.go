package ui

import (
	"errors"
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	tests := []struct {
		arg  any
		want string
	}{
		{"a\x1b[2J\r\nb", `  a\x1b[2J\r\nb`},
		{errors.New("\u009b31m\u202eevil"), `  \u009b31m\u202eevil`},
		{Red("\x07"), `  \a`},
		{"\xff 한글 👩‍💻", "  \ufffd 한글 👩‍💻"},
		{"::error::forged", `  \::error::forged`},
		{"x ##[error]forged", `  x ##\[error]forged`},
	}
	for _, test := range tests {
		var out strings.Builder
		New(&out).Printf("  %s", test.arg)
		if out.String() != test.want {
			t.Errorf("%q prints as %q, want %q", test.arg, out.String(), test.want)
		}
	}
}

func TestWrap(t *testing.T) {
	var out strings.Builder
	p := New(&out)
	p.Width = 12
	p.Wrap("- ", "한글 한글 is ::x a/very/long/path end")
	if want := "- 한글 한글\n  is ::x\n  a/very/long/path\n  end\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestColorIsThePrintersChoice(t *testing.T) {
	var out strings.Builder
	p := New(&out)
	p.Println(Red("plain"))
	p.Color = true
	p.Println(Red("red"))
	if want := "plain\n\x1b[31mred\x1b[0m\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestTruncateAndPad(t *testing.T) {
	for text, want := range map[string]string{"✓ ab": "✓ ab ", "✓ abc": "✓ abc", "✓ abcd": "✓ ab…", "한글한글": "한글…", "a\x1bb": `a\x1…`} {
		if got := Pad(Truncate(text, 5), 5); got != want {
			t.Errorf("%q in 5 columns is %q, want %q", text, got, want)
		}
	}
}

package yamldoc

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

func file(text string) *textfile.File { return textfile.Decode("f", []byte(text)) }

func TestValuesAndPlaces(t *testing.T) {
	const text = "# note\nbase: &b {é: 1, n: 2}\nlist:\n  - <<: *b\n    n: 'x'\n  - |\n    two\n    lines\n  - ~\n"
	for name, saved := range map[string]string{"LF": text, "CRLF with a BOM": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		root, err := Parse(file(saved))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := fmt.Sprint(root.Get("list").Value()), "[map[n:x é:1] two\nlines\n <nil>]"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		got := fmt.Sprint(root.Find("base", "n").KeyPos(), root.Find("list", "0", "n").Pos())
		if want := "f:2:17 f:5:8"; got != want {
			t.Errorf("%s: places %s, want %s", name, got, want)
		}
	}
}

func TestInvisibleCausesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"- name: a\n\tevent: Stop\n":      "indented with a tab",
		"- name:\u00a0a\n  event: Stop\n": "no-break space",
	} {
		if _, err := Parse(textfile.Decode("a.yaml", []byte(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	if _, err := Parse(file(bomb)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("aliases of aliases: %v", err)
	}
	if _, err := Parse(file("a:\n" + strings.Repeat("  k:\n    v: 1\n", 100_000))); !errors.Is(err, textfile.ErrTooLarge) {
		t.Errorf("a mapping of 100,000 keys: %v", err)
	}
	if _, err := Parse(file(strings.Repeat("- k: 1\n  v: 2\n", 2*maxKeys))); err != nil {
		t.Errorf("a long list of small mappings: %v", err)
	}
	for _, text := range []string{strings.Repeat("[", 1_000_000), strings.Repeat("- ", 1_000_000), strings.Repeat("- ", 200) + "x", "&a [*a]"} {
		if _, err := Parse(file(text)); !errors.Is(err, jsondoc.ErrTooDeep) {
			t.Errorf("%.20q: got %v, want ErrTooDeep", text, err)
		}
	}
}

func TestFrontmatter(t *testing.T) {
	tests := []struct{ name, text, want, body string }{
		{"plain", "---\npaths: [a]\n---\nbody", "[a]", "body"},
		{"CRLF", "---\r\npaths:\r\n- a\r\n---\r\nbody", "[a]", "body"},
		{"invalid elsewhere", "---\ndescription: use when: x\npaths:\n  - a\nhint: [a] [b]\n---\n", "[a]", ""},
		{"not on the first line", "\n---\npaths: a\n---\n", "<nil>", "\n---\npaths: a\n---\n"},
		{"not closed", "---\npaths: a\n", "<nil>", "---\npaths: a\n"},
	}
	for _, test := range tests {
		matter := FindFrontmatter(file(test.text))
		root, err := matter.Parse("paths")
		if got := fmt.Sprint(root.Get("paths").Value()); err != nil || got != test.want || test.text[matter.Body:] != test.body {
			t.Errorf("%s: got %s, %v and the body %q", test.name, got, err, test.text[matter.Body:])
		}
	}
	if _, err := FindFrontmatter(file("---\nname: x\npaths:\n  - a: b: c\n---\n")).Parse("paths"); err == nil || !strings.HasPrefix(err.Error(), "f:4:") {
		t.Errorf("a fault in the key's own lines gives %v, want an error on line 4", err)
	}
}

// FuzzParse checks that any text gives an error, or a tree whose places lie in it.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &x [1, {b: !!str 2}]\nc: *x\n", "? a\n: |\n  b\n", "---\n- 'a'\n---\nb", "a:\n\t- b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var check func(n *jsondoc.Node)
		check = func(n *jsondoc.Node) {
			if n.Start > n.End || n.End > len(n.File.Text) || n.KeyStart > n.KeyEnd {
				t.Fatalf("%s lies at %d to %d", n.Path(), n.Start, n.End)
			}
			for _, child := range n.Children {
				check(child)
			}
		}
		if root, err := Parse(file(text)); err == nil && root != nil {
			check(root)
		}
	})
}

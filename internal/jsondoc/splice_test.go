package jsondoc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

func mustParse(t testing.TB, text string) *Node {
	t.Helper()
	doc, err := Parse(textfile.Decode("test.json", []byte(text)))
	if err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return doc.Root
}

// spliced applies an edit to n's file and returns the new text.
func spliced(t testing.TB, n *Node, edit textfile.Edit) string {
	t.Helper()
	raw, err := n.File.Apply(edit)
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

func TestSpliceCopiesTheStyle(t *testing.T) {
	value := Ordered{{"z", "a && <b>"}, {"a", []int{1, 2}}}
	set := func(n *Node) textfile.Edit { return n.Set("k", value) }
	add := func(n *Node) textfile.Edit { return n.Get("a").Append(2) }
	remove := func(path ...string) func(*Node) textfile.Edit {
		return func(n *Node) textfile.Edit { return n.Find(path...).Remove() }
	}
	tests := []struct {
		name, text string
		edit       func(*Node) textfile.Edit
		want       string
	}{
		{"empty file", "{}\n", set, "{\n  \"k\": {\n    \"z\": \"a && <b>\",\n    \"a\": [\n      1,\n      2\n    ]\n  }\n}\n"},
		{"tabs and CRLF", "{\r\n\t\"a\": 1\r\n}", set,
			"{\r\n\t\"a\": 1,\r\n\t\"k\": {\r\n\t\t\"z\": \"a && <b>\",\r\n\t\t\"a\": [\r\n\t\t\t1,\r\n\t\t\t2\r\n\t\t]\r\n\t}\r\n}"},
		{"compact", `{"a":1}`, set, `{"a":1,"k":{"z":"a && <b>","a":[1,2]}}`},
		{"one line", `{ "a" : 1 }`, set, `{ "a" : 1, "k" : {"z" : "a && <b>", "a" : [1, 2]} }`},
		{"last duplicate", `{"k":1,"k":2}`, set, `{"k":1,"k":{"z":"a && <b>","a":[1,2]}}`},
		{"flat list in a tall file", "{\n    \"a\": [1]\n}", add, "{\n    \"a\": [1, 2]\n}"},
		{"empty list in a tall file", "{\n    \"a\": []\n}", add, "{\n    \"a\": [\n        2\n    ]\n}"},
		{"empty list on one line", `{"a": [ ]}`, add, `{"a": [ 2 ]}`},
		{"past a comment", "{\"a\": [0, /* c */ 1,]}", add, "{\"a\": [0, /* c */ 1, 2,]}"},
		{"insert first", "[\n 1\n]", func(n *Node) textfile.Edit { return n.Insert(0, "", 0) }, "[\n 0,\n 1\n]"},
		{"a flat value stays flat", "{\n \"a\": [1]\n}", func(n *Node) textfile.Edit { return n.Set("a", []int{2, 3}) }, "{\n \"a\": [2, 3]\n}"},
		{"a node keeps its spelling", `[{"b":1.0,"a":"\u00e9"}]`, func(n *Node) textfile.Edit { return n.Append(n.Children[0]) },
			`[{"b":1.0,"a":"\u00e9"}, {"b": 1.0, "a": "\u00e9"}]`},
		{"rename", `{"a": 1}`, func(n *Node) textfile.Edit { return n.Get("a").Rename(`"`) }, `{"\"": 1}`},
		{"remove first", "[\n  1,\n  2\n]", remove("0"), "[\n  2\n]"},
		{"remove last", "[\n  1,\n  2\n]", remove("1"), "[\n  1\n]"},
		{"remove only", "{\n  \"a\": [\n    1\n  ]\n}", remove("a", "0"), "{\n  \"a\": []\n}"},
		{"remove only, with a trailing comma", "[1,]", remove("0"), "[]"},
	}
	for _, tt := range tests {
		root := mustParse(t, tt.text)
		if got := spliced(t, root, tt.edit(root)); got != tt.want {
			t.Errorf("%s:\n got %q\nwant %q", tt.name, got, tt.want)
		}
	}
}

func TestPasteIntoAChangedContainer(t *testing.T) {
	tests := []struct {
		text    string
		cutting Cutting
		want    string
	}{
		{`[]`, Cutting{1, `, 2`}, "[\n  2\n]"},
		{`[1]`, Cutting{3, `2,`}, `[1, 2]`},
		{`[1]`, Cutting{0, "\n2\n"}, `[2, 1]`},
		{`[1]`, Cutting{-1, `,2`}, `[2, 1]`},
	}
	for _, tt := range tests {
		root := mustParse(t, tt.text)
		edit, _ := root.Paste(tt.cutting)
		if got := spliced(t, root, edit); got != tt.want {
			t.Errorf("%v into %s gives %q, want %q", tt.cutting, tt.text, got, tt.want)
		}
	}
	for _, text := range []string{"", "1, 2", ",1,", `1], [2`, "1 // c\n"} {
		if child := (Cutting{Text: text}).Child(Array); child != nil {
			t.Errorf("%q passes as one item", text)
		}
	}
}

// randomText writes a value with any white space between its tokens.
func randomText(r *rand.Rand, depth int) string {
	gap := func() string {
		return []string{"", "", "", " ", "\n", "\n  ", "\n\t", "\r\n", "\r\n    ", " \n\n", "\r"}[r.IntN(11)]
	}
	if depth == 0 {
		return []string{"1e3", "null", `""`, `"],\"{"`}[r.IntN(4)]
	}
	object := r.IntN(2) == 0
	children := make([]string, r.IntN(4))
	for i := range children {
		children[i] = gap() + randomText(r, r.IntN(depth)) + gap()
		if object {
			children[i] = fmt.Sprintf(`%s"k%d"%s:%s`, gap(), r.IntN(4), gap(), children[i])
		}
	}
	if object {
		return "{" + strings.Join(children, ",") + gap() + "}"
	}
	return "[" + strings.Join(children, ",") + gap() + "]"
}

// checkSplices inserts and removes, then cuts and pastes, at each place in each container of a document.
func checkSplices(t *testing.T, text string, route []int) {
	t.Helper()
	find := func(text string) *Node {
		n := mustParse(t, text)
		for _, i := range route {
			n = n.Children[i]
		}
		return n
	}
	children := func(n *Node) []string {
		texts := []string{}
		for _, child := range n.Children {
			texts = append(texts, n.slice(child.KeyStart, child.End))
		}
		return texts
	}
	n := find(text)
	if n.Kind != Array && n.Kind != Object {
		return
	}
	for i := range len(n.Children) + 1 {
		grown := find(spliced(t, n, n.Insert(i, "new", []string{"x"})))
		added := grown.Children[i]
		if Compact(added) != `["x"]` || !slices.Equal(slices.Delete(children(grown), i, i+1), children(n)) {
			t.Fatalf("inserting at %v %d in %q gives %q", route, i, text, grown.File.Text)
		}
		if got := spliced(t, grown, added.Remove()); got != text {
			t.Fatalf("inserting at %v %d and removing:\n got %q\nwant %q", route, i, got, text)
		}
	}
	for i, child := range n.Children {
		edit, cutting := child.Cut()
		shrunk := find(spliced(t, n, edit))
		if !slices.Equal(children(shrunk), slices.Delete(children(n), i, i+1)) || cutting.Child(n.Kind).Raw() != child.Raw() {
			t.Fatalf("cutting %v %d of %q gives %q and %v", route, i, text, shrunk.File.Text, cutting)
		}
		edit, _ = shrunk.Paste(cutting)
		if got := spliced(t, shrunk, edit); got != text {
			t.Fatalf("cutting %v %d and pasting:\n got %q\nwant %q", route, i, got, text)
		}
		checkSplices(t, text, append(slices.Clip(route), i))
	}
}

func TestSplicesUndoExactly(t *testing.T) {
	for _, text := range []string{"{}", "{ }", "{\n}", "{\r\n}\r\n", "[]", "{\n  \"a\": {\n  }\n}"} {
		checkSplices(t, text, nil)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		checkSplices(t, randomText(r, 4), nil)
	}
}

func FuzzSplices(f *testing.F) {
	f.Add("{\n\t\"a\": [1, {}],\r\n \"b\": { }\n}\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := ParseStrict(textfile.Decode("", []byte(text)))
		if err != nil || len(text) > 2*(MaxDepth-1) {
			return // an insertion could pass the limit on depth
		}
		checkSplices(t, text, nil)
	})
}

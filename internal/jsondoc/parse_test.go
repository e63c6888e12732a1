package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

func TestSyntaxErrors(t *testing.T) {
	tests := []struct{ text, want string }{
		{"{\n  \"a\": 1\n  \"b\": 2\n}", "f:2:9: a comma is missing"},
		{`{"a": [1, 2}`, "f:1:12: this } does not match"},
		{"{\"a\": {}\n", "f:1:9: the file ends too early"},
		{`{"a": 1}}`, "f:1:9: text follows the end"},
		{`{“a”: 1}`, "f:1:2: “ is a typographic quote"},
		{`{'a': 1}`, "f:1:2: JSON strings take double quotes"},
		{`{a: 1}`, "f:1:2: a is not a JSON value"},
		{`{"a": True}`, "f:1:7: True is not a JSON value"},
		{`{"a" 1}`, "f:1:5: a colon is missing"},
		{"{\"a\": \"x\ny\"}", "f:1:9: a string runs past the end of its line"},
		{`{"a": "C:\Users"}`, "f:1:10: this backslash does not start a JSON escape"},
		{`{"a": ""$DIR"/x"}`, `f:1:8: this quote ends the string`},
		{`{"a": "x`, "f:1:9: the file ends inside a string"},
		{"{\u00a0}", "f:1:2: the invisible character U+00A0"},
		{"{\n<<<<<<< HEAD\n}", "f:2:1: the file contains an unresolved merge conflict"},
		{"{\n# note\n}", "f:2:1: JSON allows no comments"},
		{`{"a": 1,}`, "f:1:8: JSON allows no trailing comma"},
		{`{"a": 1} // note`, "f:1:10: JSON allows no comments"},
		{`[1,,2]`, "f:1:4: ',' is not expected here"},
		{" \n", "f:1:1: the file is empty"},
	}
	for _, test := range tests {
		if _, err := ParseStrict(textfile.Decode("f", []byte(test.text))); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestParseGoesPastExtras(t *testing.T) {
	const text = `{"a": "//,]", /* c */ "a": [1, /* d */ ], }`
	doc, err := Parse(textfile.Decode("f", []byte(text)))
	if err != nil {
		t.Fatal(err)
	}
	var extras []string
	for _, extra := range doc.Extras {
		extras = append(extras, text[extra.Start:extra.End])
	}
	if want := []string{"/* c */", ",", "/* d */", ","}; !reflect.DeepEqual(extras, want) {
		t.Errorf("extras %q, want %q", extras, want)
	}
	if item := doc.Root.Find("a", "0"); item.Raw() != "1" || item.Path() != "a.0" || len(doc.Root.Members()) != 1 {
		t.Errorf("the last of two equal keys does not count: %+v", item)
	}
}

func TestDepthLimit(t *testing.T) {
	for depth, want := range map[int]error{MaxDepth: nil, MaxDepth + 1: ErrTooDeep, 1_000_000: ErrTooDeep} {
		text := strings.Repeat("[", depth) + strings.Repeat("]", depth)
		if _, err := Parse(textfile.Decode("f", []byte(text))); !errors.Is(err, want) {
			t.Errorf("depth %d: got %v, want %v", depth, err, want)
		}
	}
}

// FuzzParse holds the parser to encoding/json: the same texts are valid, with the same values.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,2.5e3,null,true],"a":"\u00e9\ud800"}`, `[1,]`, "/**/{}//", `"\`, "{\"\xff\":0}", `/*`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file := textfile.Decode("f", data)
		root, err := ParseStrict(file)
		if errors.Is(err, ErrTooDeep) {
			return
		}
		if valid := json.Valid(file.Text); valid != (err == nil) {
			t.Fatalf("encoding/json finds it valid: %t, but the error is %v", valid, err)
		}
		decoder := json.NewDecoder(bytes.NewReader(file.Text))
		decoder.UseNumber()
		var want any
		if err == nil && decoder.Decode(&want) == nil && !reflect.DeepEqual(root.Value(), want) {
			t.Fatalf("got %#v, want %#v", root.Value(), want)
		}
	})
}

package jsondoc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// MaxDepth is how deeply lists and objects may nest.
const MaxDepth = 100

// ErrTooDeep is the cause of the SyntaxError for a document past MaxDepth.
var ErrTooDeep = fmt.Errorf("it is nested more deeply than the limit of %d levels", MaxDepth)

// A Document is a parsed file.
type Document struct {
	File   *textfile.File
	Root   *Node   // nil if the file holds no value
	Extras []Extra // in order; strict JSON has none
}

// An Extra is a comment or a trailing comma, which JSON forbids and Parse reads past.
type Extra struct {
	Comment    bool
	Start, End int
}

// Parse parses a file. Its error is a *SyntaxError.
func Parse(f *textfile.File) (*Document, error) {
	doc := &Document{File: f}
	blank, err := doc.scan()
	if err != nil {
		return nil, err
	}
	if blank {
		return doc, nil
	}
	// hujson wants a line end after a final line comment.
	value, err := hujson.Parse(append(slices.Clip(f.Text), '\n'))
	if err != nil {
		return nil, explain(f, err)
	}
	doc.Root = doc.convert(&value, nil)
	return doc, nil
}

// ParseStrict parses a file that must hold one value in strict JSON.
func ParseStrict(f *textfile.File) (*Node, error) {
	doc, err := Parse(f)
	switch {
	case err != nil:
		return nil, err
	case len(doc.Extras) > 0:
		return nil, &SyntaxError{Pos: f.At(doc.Extras[0].Start), Message: doc.Extras[0].String()}
	case doc.Root == nil:
		return nil, &SyntaxError{Pos: f.At(0), Message: "the file is empty"}
	}
	return doc.Root, nil
}

// String says what is wrong with the extra.
func (e Extra) String() string {
	if e.Comment {
		return "JSON allows no comments"
	}
	return "JSON allows no trailing comma"
}

// scan notes the extras and bounds the depth before the recursive parser
// starts. It reports whether there is nothing but white space and comments.
func (d *Document) scan() (blank bool, err error) {
	text := d.File.Text
	depth, comma := 0, -1
	blank = true
	for i := 0; i < len(text); i++ {
		if end := commentEnd(text, i); end > i {
			d.Extras = append(d.Extras, Extra{Comment: true, Start: i, End: end})
			i = end - 1
			continue
		}
		previousComma := comma
		comma = -1
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			comma = previousComma
			continue
		case ',':
			comma = i
		case '"':
			i = stringEnd(text, i) - 1
		case '[', '{':
			if depth++; depth > MaxDepth {
				return false, &SyntaxError{Pos: d.File.At(i), Message: ErrTooDeep.Error(), Err: ErrTooDeep}
			}
		case ']', '}':
			depth = max(depth-1, 0)
			if previousComma >= 0 {
				d.Extras = append(d.Extras, Extra{Start: previousComma, End: previousComma + 1})
			}
		}
		blank = false
	}
	slices.SortFunc(d.Extras, func(a, b Extra) int { return a.Start - b.Start })
	return blank, nil
}

// commentEnd returns the end of the comment that starts at i, or else i.
func commentEnd(text []byte, i int) int {
	if text[i] != '/' || i+1 == len(text) {
		return i
	}
	switch rest := text[i+2:]; text[i+1] {
	case '/':
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return i + 2 + len(bytes.TrimSuffix(line, []byte("\r")))
	case '*':
		if n := bytes.Index(rest, []byte("*/")); n >= 0 {
			return i + n + 4
		}
		return len(text)
	}
	return i
}

// stringEnd returns the end of the string whose opening quote is at i.
func stringEnd(text []byte, i int) int {
	for i++; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func (d *Document) convert(v *hujson.Value, parent *Node) *Node {
	n := &Node{Parent: parent, File: d.File, Start: v.StartOffset, End: v.EndOffset}
	n.KeyStart, n.KeyEnd = n.Start, n.Start
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Children = Object, make([]*Node, len(value.Members))
		for i := range value.Members {
			name := &value.Members[i].Name
			child := d.convert(&value.Members[i].Value, n)
			child.Index, child.KeyStart, child.KeyEnd = i, name.StartOffset, name.EndOffset
			child.Key = unquote(d.File.Text[name.StartOffset:name.EndOffset])
			n.Children[i] = child
		}
	case *hujson.Array:
		n.Kind, n.Children = Array, make([]*Node, len(value.Elements))
		for i := range value.Elements {
			n.Children[i] = d.convert(&value.Elements[i], n)
			n.Children[i].Index = i
		}
	case hujson.Literal:
		n.Kind, n.Text = scalar(value)
	}
	return n
}

func scalar(literal []byte) (Kind, string) {
	switch literal[0] {
	case '"':
		return String, unquote(literal)
	case 't', 'f':
		return Bool, string(literal)
	case 'n':
		return Null, string(literal)
	default:
		return Number, string(literal)
	}
}

// unquote decodes a string that hujson has found valid.
func unquote(literal []byte) string {
	if bytes.IndexByte(literal, '\\') < 0 && utf8.Valid(literal) {
		return string(literal[1 : len(literal)-1])
	}
	var s string
	_ = json.Unmarshal(literal, &s)
	return s
}

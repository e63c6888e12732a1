package command

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// A Text is source that knows where in a file each of its bytes is written,
// through any layers of JSON and shell quoting.
type Text struct {
	Value string
	File  *textfile.File

	offset func(int) int // in the file
	json   bool          // it is the value of JSON strings, so it can be edited
}

// Pos returns the place of an offset.
func (t Text) Pos(offset int) textfile.Pos {
	return t.File.At(min(t.offset(min(offset, len(t.Value))), len(t.File.Text)))
}

// Slice returns the text between two offsets.
func (t Text) Slice(start, end int) string {
	end = min(end, len(t.Value))
	return t.Value[min(start, end):end]
}

// Replace returns the edit of the file that replaces a range, or none where the text cannot be edited.
func (t Text) Replace(start, end int, with string) []textfile.Edit {
	if !t.json {
		return nil
	}
	quoted := jsondoc.Compact(with)
	return []textfile.Edit{{Start: t.offset(start), End: t.offset(end), Text: quoted[1 : len(quoted)-1]}}
}

// inner returns the source that a word of t holds.
func (t Text) inner(word shell.Word) Text {
	return Text{Value: word.Source(), File: t.File, offset: func(i int) int { return t.offset(min(word.Offset(i), len(t.Value))) }}
}

// fileText shares the file's bytes, which never change: a copy would keep every script in memory twice.
func fileText(f *textfile.File) Text {
	return Text{Value: unsafe.String(unsafe.SliceData(f.Text), len(f.Text)), File: f, offset: func(i int) int { return i }}
}

// handlerText returns a handler's command, with any arguments after single spaces.
func handlerText(h *schema.Handler) Text {
	nodes := []*jsondoc.Node{h.Node.Get("command")}
	for _, arg := range h.Node.Get("args").Items() {
		if arg.Is(jsondoc.String) {
			nodes = append(nodes, arg)
		}
	}
	t := Text{Value: h.Text(), File: h.Node.File, json: !strings.EqualFold(filepath.Ext(h.Node.File.Path), ".md")}
	locate := yamlOffset
	if t.json {
		locate = jsonOffset
	}
	t.offset = func(i int) int {
		for _, n := range nodes {
			if i <= len(n.Text) {
				return locate(n, i)
			}
			i -= len(n.Text) + 1
		}
		return nodes[0].Start
	}
	return t
}

// jsonOffset returns where byte i of a string's value is written.
func jsonOffset(n *jsondoc.Node, i int) int {
	text, at := n.File.Text[:n.End-1], n.Start+1
	for i > 0 && at < len(text) {
		written, size := jsonCharacter(text[at:])
		at, i = at+written, i-size
	}
	return at
}

// jsonCharacter returns the sizes of the first character, as written and as decoded.
func jsonCharacter(text []byte) (written, size int) {
	const escape = len(`\u0000`)
	unit := func(at int) rune {
		if len(text) < at+escape || !bytes.HasPrefix(text[at:], []byte(`\u`)) {
			return -1
		}
		code, _ := strconv.ParseUint(string(text[at+2:at+escape]), 16, 16)
		return rune(code)
	}
	switch r := unit(0); {
	case text[0] != '\\':
		r, written = utf8.DecodeRune(text)
		return written, utf8.RuneLen(r)
	case r < 0:
		return 2, 1
	case !utf16.IsSurrogate(r):
		return escape, utf8.RuneLen(r)
	case utf16.DecodeRune(r, unit(escape)) != utf8.RuneError:
		return 2 * escape, utf8.UTFMax
	}
	return escape, utf8.RuneLen(utf8.RuneError)
}

// yamlOffset finds byte i of a scalar's value. Every style of scalar writes the
// value's bytes in order, with quotes, escapes and indentation among them.
func yamlOffset(n *jsondoc.Node, i int) int {
	text, at := n.File.Text, n.Start
	for j := 0; j <= i && j < len(n.Text); j++ {
		if c := n.Text[j]; c > ' ' {
			skip := bytes.IndexByte(text[at:], c)
			if skip < 0 {
				return n.Start
			}
			if at += skip; j < i {
				at++
			}
		}
	}
	return at
}

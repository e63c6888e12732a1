package jsondoc

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// space is the white space of JSON.
const space = " \t\r\n"

// A style is a way to lay a value out.
type style struct {
	newline string // empty for a value on one line
	margin  string // the indentation of the line on which the value starts
	indent  string // what each level adds
	colon   string // between a key and its value
	comma   string // between two values on one line
}

// claudeCodeStyle is how Claude Code saves its files.
var claudeCodeStyle = style{newline: "\n", indent: "  ", colon: ": ", comma: ", "}

func (s style) flat() style {
	s.newline = ""
	return s
}

func (s style) separator() string {
	if s.newline == "" {
		return s.comma
	}
	return "," + s.newline + s.margin
}

// fileStyle returns the style of the file's top level.
func fileStyle(n *Node) style {
	for n.Parent != nil {
		n = n.Parent
	}
	s := claudeCodeStyle
	s.newline = newlineOf(n.File)
	if n.tall() {
		s.indent = strings.TrimPrefix(n.Children[0].margin(), n.margin())
	}
	return s
}

// styleIn returns the style for a new child of a container: that of its last
// child, and for whatever that does not show, the style of the container itself.
func styleIn(n *Node) style {
	s := fileStyle(n)
	if n.Parent != nil {
		s = styleIn(n.Parent)
	}
	if len(n.Children) == 0 {
		if strings.Contains(n.Raw(), "\n") {
			s.newline = newlineOf(n.File)
		}
		s.margin = n.margin() + s.indent
		return s
	}
	last := n.Children[len(n.Children)-1]
	if colon := n.slice(last.KeyEnd, last.Start); isSign(colon, ":") {
		s.colon, s.comma = colon, ","
		if strings.HasSuffix(colon, " ") {
			s.comma = ", "
		}
	}
	if !n.tall() {
		if last.Index > 0 {
			if comma := n.slice(n.Children[last.Index-1].End, last.KeyStart); isSign(comma, ",") {
				s.comma = comma
			}
		}
		return s.flat()
	}
	s.newline, s.margin = newlineOf(n.File), last.margin()
	if step, ok := strings.CutPrefix(s.margin, n.margin()); ok {
		s.indent = cmp.Or(step, s.indent)
	}
	return s
}

// tall reports whether a container's first or last child starts a line.
func (n *Node) tall() bool {
	return len(n.Children) > 0 && (n.Children[0].startsLine() || n.Children[len(n.Children)-1].startsLine())
}

func (n *Node) startsLine() bool {
	return bytes.HasSuffix(bytes.TrimRight(n.File.Text[:n.KeyStart], " \t"), []byte("\n"))
}

// margin returns the indentation of the line on which a member or value starts.
func (n *Node) margin() string { return marginAt(n.File.Text, n.KeyStart) }

func marginAt(text []byte, offset int) string {
	before := text[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// newlineOf returns the file's first line end.
func newlineOf(f *textfile.File) string {
	if i := bytes.IndexByte(f.Text, '\n'); i > 0 && f.Text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// isSign reports whether text is this sign and blanks, without a line end or a comment.
func isSign(text, sign string) bool { return strings.Trim(text, " \t") == sign }

func isSpace(text string) bool { return strings.Trim(text, space) == "" }

package jsondoc

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// The edits here copy the style of the text around them, and removing what one
// of them added gives back the same bytes. They take any value that [Format] does.
// Edits of neighbouring values may overlap: apply one, then parse again.

// Append adds an item at the end of an array.
func (n *Node) Append(value any) textfile.Edit { return n.Insert(len(n.Children), "", value) }

// Set gives an object's member a value. A new member comes last.
func (n *Node) Set(key string, value any) textfile.Edit {
	if member := n.Get(key); member != nil {
		return member.Replace(value)
	}
	return n.Insert(len(n.Children), key, value)
}

// Insert adds a child so that it has this index. An array ignores the key.
func (n *Node) Insert(index int, key string, value any) textfile.Edit {
	s := styleIn(n)
	text := s.format(value)
	if n.Kind == Object {
		text = s.format(key) + s.colon + text
	}
	return n.insertText(index, text, s)
}

// Replace puts another value in this one's place.
func (n *Node) Replace(value any) textfile.Edit {
	s := fileStyle(n)
	if n.Parent != nil {
		s = styleIn(n.Parent)
	}
	if len(n.Children) > 0 && !n.tall() {
		s = s.flat()
	}
	return textfile.Edit{Start: n.Start, End: n.End, Text: s.format(value)}
}

// Rename gives a member another key.
func (n *Node) Rename(key string) textfile.Edit {
	return textfile.Edit{Start: n.KeyStart, End: n.KeyEnd, Text: Compact(key)}
}

// Remove takes a member or item out, with the comma and whatever else parts it from one neighbour.
func (n *Node) Remove() textfile.Edit {
	parent := n.Parent
	switch {
	case n.Index+1 < len(parent.Children):
		return textfile.Edit{Start: n.KeyStart, End: parent.Children[n.Index+1].KeyStart}
	case n.Index > 0:
		return textfile.Edit{Start: parent.Children[n.Index-1].End, End: n.End}
	}
	return parent.replaceInside(parent.formerSpace())
}

// A Cutting is what it takes to undo a removal exactly.
type Cutting struct {
	Index int    `json:"index"`
	Text  string `json:"text"` // the bytes that were removed
}

// Cut is Remove, with the means to undo it.
func (n *Node) Cut() (textfile.Edit, Cutting) {
	edit := n.Remove()
	return edit, Cutting{Index: n.Index, Text: n.slice(edit.Start, edit.End)}
}

// Child parses the cutting as one child of a container of this kind. It returns nil if it is anything else.
func (c Cutting) Child(container Kind) *Node {
	open, end := "[", "]"
	if container == Object {
		open, end = "{", "}"
	}
	root, err := ParseStrict(textfile.Decode("", []byte(open+c.bare()+end)))
	if err != nil || len(root.Children) != 1 {
		return nil
	}
	return root.Children[0]
}

// bare returns the text without the separator on one side of it.
func (c Cutting) bare() string {
	text := strings.Trim(c.Text, space)
	if rest, ok := strings.CutPrefix(text, ","); ok {
		return strings.Trim(rest, space)
	}
	return strings.Trim(strings.TrimSuffix(text, ","), space)
}

// Paste puts a cutting back into the container that it came from, and returns
// its index there. Where the container has changed since, only the separator may differ.
func (n *Node) Paste(c Cutting) (textfile.Edit, int) {
	index := min(max(c.Index, 0), len(n.Children))
	text := strings.Trim(c.Text, space)
	switch {
	case strings.HasPrefix(text, ",") && index > 0:
		return insertAt(n.Children[index-1].End, c.Text), index
	case strings.HasSuffix(text, ",") && index < len(n.Children):
		return insertAt(n.Children[index].KeyStart, c.Text), index
	case text == c.bare() && len(n.Children) == 0:
		return n.replaceInside(c.Text), index
	}
	return n.insertText(index, c.bare(), styleIn(n)), index
}

func (n *Node) insertText(index int, text string, s style) textfile.Edit {
	switch {
	case len(n.Children) == 0:
		return n.fill(text, s)
	case index < len(n.Children):
		return insertAt(n.Children[index].KeyStart, text+s.separator())
	}
	return insertAt(n.Children[len(n.Children)-1].End, s.separator()+text)
}

// fill gives an empty container its first child. The space that it held stays
// before the closing bracket, where formerSpace finds it.
func (n *Node) fill(text string, s style) textfile.Edit {
	held := n.slice(n.Start+1, n.End-1)
	switch {
	case s.newline == "":
		return n.replaceInside(held + text + held)
	case !strings.HasPrefix(held, s.newline):
		held = n.margin() + held
	}
	return n.replaceInside(s.newline + s.margin + text + s.newline + held)
}

// formerSpace returns what a container with one child held before fill.
func (n *Node) formerSpace() string {
	tail := n.slice(n.Children[0].End, n.End-1)
	if !isSpace(tail) {
		return ""
	}
	if rest, ok := strings.CutPrefix(tail, newlineOf(n.File)); ok {
		return strings.TrimPrefix(rest, n.margin())
	}
	return tail
}

func (n *Node) replaceInside(text string) textfile.Edit {
	return textfile.Edit{Start: n.Start + 1, End: n.End - 1, Text: text}
}

func (n *Node) slice(start, end int) string { return string(n.File.Text[start:end]) }

func insertAt(offset int, text string) textfile.Edit {
	return textfile.Edit{Start: offset, End: offset, Text: text}
}

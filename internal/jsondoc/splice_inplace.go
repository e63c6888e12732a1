package jsondoc

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// Detach makes a [Node.Cut] in the file and the tree themselves, so that many cuts need no parsing
// in between. Nothing else may share the file's bytes.
func (n *Node) Detach() (textfile.Edit, Cutting) {
	edit, cutting := n.Cut()
	n.Parent.Children = slices.Delete(n.Parent.Children, n.Index, n.Index+1)
	n.Parent.follow(edit, n.Index)
	return edit, cutting
}

// Attach is to [Node.Paste] what Detach is to Cut. The cutting must have a Child for this container.
func (n *Node) Attach(c Cutting) (textfile.Edit, *Node) {
	edit, index := n.Paste(c)
	child := c.Child(n.Kind)
	child.move(n.File, edit.Start+strings.Index(edit.Text, c.bare())-child.KeyStart)
	child.Parent, child.Index = n, index
	n.Children = slices.Insert(n.Children, index, child)
	n.follow(edit, index+1)
	return edit, child
}

// follow applies an edit inside a container, before its child at an index, and moves all that comes after.
func (n *Node) follow(edit textfile.Edit, index int) {
	n.File.Splice(edit)
	by := len(edit.Text) - (edit.End - edit.Start)
	for ; n != nil; n, index = n.Parent, n.Index+1 {
		for i, child := range n.Children[index:] {
			child.Index = index + i
			child.move(n.File, by)
		}
		n.End += by
	}
}

func (n *Node) move(to *textfile.File, by int) {
	n.File, n.Start, n.End, n.KeyStart, n.KeyEnd = to, n.Start+by, n.End+by, n.KeyStart+by, n.KeyEnd+by
	for _, child := range n.Children {
		child.move(to, by)
	}
}

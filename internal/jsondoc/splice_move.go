package jsondoc

import (
	"fmt"
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A Move makes edits that put values elsewhere in their file as they are
// written. Given to a splice directly, a value is laid out afresh.
type Move struct {
	values []*Node
}

// Keep returns a stand-in for the value, to give to the splices.
func (m *Move) Keep(n *Node) any {
	if len(n.Children) == 0 {
		return n
	}
	m.values = append(m.values, n)
	return standIn(len(m.values) - 1)
}

func standIn(index int) string { return fmt.Sprintf("\x00moved value %d\x00", index) }

// Finish puts each value in the place of its stand-in, and shifts its lines to
// the indentation there. The edits must hold the stand-ins in the order of Keep.
func (m *Move) Finish(edits ...textfile.Edit) []textfile.Edit {
	next := 0
	for i, edit := range edits {
		var out strings.Builder
		rest := edit.Text
		for ; next < len(m.values); next++ {
			before, after, found := strings.Cut(rest, Compact(standIn(next)))
			if !found {
				break
			}
			n := m.values[next]
			out.WriteString(before)
			margin := marginAt(n.File.Text, edit.Start)
			if written := out.String(); strings.Contains(written, "\n") {
				line := written[strings.LastIndexByte(written, '\n')+1:]
				margin = marginAt([]byte(line), len(line))
			}
			out.WriteString(strings.ReplaceAll(n.Raw(), "\n"+n.margin(), "\n"+margin))
			rest = after
		}
		edits[i].Text = out.String() + rest
	}
	return edits
}

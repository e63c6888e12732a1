package report

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// Changes prints what a plan of fixes does to each file, as a unified diff.
func (t Text) Changes(changes []*lint.Change) {
	for _, change := range changes {
		name := t.Name(change.Path)
		before, after := textfile.Decode(name, change.Old), textfile.Decode(name, change.New)
		if change.Executable {
			t.Out.Println(ui.Bold(name+":"), "make it executable")
		}
		if before.Encoding != after.Encoding {
			t.Out.Println(ui.Bold(name+":"), "save it as", after.Encoding)
		}
		Diff(t.Out, name, string(before.Text), string(after.Text))
	}
}

// Diff prints the difference between two texts of a file. Tabs stay, so that
// patch can apply it; any other control character is escaped.
func Diff(out *ui.Printer, name, before, after string) {
	name = ui.Safe(name)
	for i, line := range strings.Split(strings.TrimSuffix(udiff.Unified("a/"+name, "b/"+name, before, after), "\n"), "\n") {
		paint := func(text string) ui.Span { return ui.Span{Text: text} }
		switch {
		case line == "":
			continue
		case i < 2:
			paint = ui.Bold
		case line[0] == '@':
			paint = ui.Cyan
		case line[0] == '+':
			paint = ui.Green
		case line[0] == '-':
			paint = ui.Red
		}
		format := "%s"
		for piece := range strings.SplitSeq(line, "\t") {
			out.Printf(format, paint(piece))
			format = "\t%s"
		}
		out.Println()
	}
}

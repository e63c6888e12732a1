package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/tokens"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/instructions"
)

// The columns of a file's row; its path takes the rest.
const (
	scopeColumns  = len("  project  ")
	tokensColumns = len(" 999,999")
	barColumns    = 12
)

// A contextView prints instruction files by when they load.
type contextView struct {
	*app
	contextOptions
	files []*instructions.File
	hooks []*settings.Hook
}

func (v contextView) print() {
	later, none := "Loaded on demand", ""
	if v.file != "" {
		later, none = "Loaded on reading "+v.file, "nothing more"
	}
	v.printSection(instructions.AtStart, "Loaded at start", "sent on every turn", "nothing")
	v.printSection(instructions.Later, later, "not reloaded after /compact", none)
	v.printSection(instructions.Never, "Never loaded", "", "")
	if len(v.hooks) > 0 {
		v.out.Printf("%s  %s\n", ui.Bold("Hooks that can add context"), ui.Dim("not counted"))
		for _, h := range v.hooks {
			v.out.Printf("  %s\n", hookLine(h, v.out.Width-2))
		}
		v.out.Println()
	}
	v.printTotals()
}

func (v contextView) printSection(loads instructions.Loads, title, about, none string) {
	files := slices.DeleteFunc(slices.Clone(v.files), func(f *instructions.File) bool { return f.Loads != loads })
	if len(files) == 0 && none == "" {
		return
	}
	if about == "" {
		v.out.Println(ui.Bold(title))
	} else {
		v.out.Printf("%s  %s\n", ui.Bold(title), ui.Dim(about))
	}
	if len(files) == 0 {
		v.out.Printf("  %s\n", none)
	}
	heaviest := 1
	for _, f := range v.files {
		if f.Loads != instructions.Never {
			heaviest = max(heaviest, f.Tokens())
		}
	}
	for i, f := range files {
		v.printFile(f, branches(files, i), heaviest)
	}
	v.out.Println()
}

// branches draws the tree before files[i], as far as its importers are among the files.
func branches(files []*instructions.File, i int) string {
	tree := ""
	for f := files[i]; f.Importer != nil && slices.Contains(files[:i], f.Importer); f = f.Importer {
		last := !slices.ContainsFunc(files[i+1:], func(next *instructions.File) bool { return next.Importer == f.Importer })
		switch {
		case tree == "" && last:
			tree = "└ "
		case tree == "":
			tree = "├ "
		case last:
			tree = "  " + tree
		default:
			tree = "│ " + tree
		}
	}
	return tree
}

func (v contextView) printFile(f *instructions.File, tree string, heaviest int) {
	scope, name := ui.Dim(ui.Pad("  "+string(f.Scope), scopeColumns)), tree+v.short(f.Path)
	room := v.out.Width - scopeColumns - tokensColumns - 1 - barColumns
	if f.Sent == "" || ui.Width(name) > room {
		v.out.Printf("%s%s\n", scope, name)
		scope, name = ui.Dim(ui.Pad("", scopeColumns)), ""
	}
	switch count := fmt.Sprintf("%*s", tokensColumns, thousands(f.Tokens())); {
	case f.Sent == "":
	case f.Loads == instructions.Never:
		v.out.Printf("%s%s%s\n", scope, ui.Pad(name, room), ui.Dim(count))
	default:
		v.out.Printf("%s%s%s %s\n", scope, ui.Pad(name, room), count, ui.Cyan(bar(f.Tokens(), heaviest)))
	}

	why, style := f.Why, ui.Dim
	switch {
	case f.Loads == instructions.Never && f.Importer != nil:
		why, style = fmt.Sprintf("%s (%s)", why, v.place(f.Import.Pos)), ui.Yellow
	case f.Loads == instructions.Never && f.Cause != instructions.LeftOut || f.Flaw != nil:
		style = ui.Yellow
	case tree != "":
		_, why, _ = strings.Cut(why, "; ") // the tree shows the importer
		if f.Patterns == nil && f.Flaw == nil {
			why = ""
		}
	}
	if why != "" {
		v.out.Wrap(ui.Pad("", scopeColumns+2+ui.Width(tree)), style(why))
	}
}

// bar draws a share of the bar's width, in eighths of a column.
func bar(part, whole int) string {
	eighths := max(part*barColumns*8/whole, 1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func (v contextView) printTotals() {
	start, later := instructions.Total(v.files, instructions.AtStart), instructions.Total(v.files, instructions.Later)
	total := fmt.Sprintf("About %s tokens on each turn", thousands(start))
	if v.turns > 1 {
		total += fmt.Sprintf(", %s over %s turns", thousands(int64(start)*int64(v.turns)), thousands(v.turns))
	}
	switch {
	case v.file != "" && later > 0:
		total += fmt.Sprintf("; %s per turn once that file is read", thousands(start+later))
	case later > 0:
		total += fmt.Sprintf("; up to %s more per turn on demand", thousands(later))
	}
	v.out.Wrap("", ui.Bold(total+"."))
	v.out.Wrap("", ui.Dim("An estimate, without frontmatter and stripped comments: "+tokens.Method+"."))
}

// thousands writes a count as 12,345.
func thousands[T int | int64 | uint32](n T) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

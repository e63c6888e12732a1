package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// Text prints findings for people, the most severe first, each with its source line.
type Text struct {
	Out     *ui.Printer
	Name    func(path string) string // how a file is named
	ShowAll bool                     // similar findings are not folded
}

// Print prints the findings, with an empty line after each.
func (t Text) Print(diagnostics []*lint.Diagnostic) {
	secret := map[string][]int{} // lines, by file
	for _, d := range diagnostics {
		if d.Secret {
			secret[d.Pos.Path()] = append(secret[d.Pos.Path()], d.Pos.Line())
		}
	}
	for _, like := range fold(diagnostics, t.ShowAll) {
		d := like[0]
		t.headline(d)
		if len(d.Pos.File.Text) > 0 && !slices.Contains(secret[d.Pos.Path()], d.Pos.Line()) && !nearCredential(d.Pos, t.Out.Width) {
			t.source(d)
		}
		switch {
		case d.Fixable():
			t.Out.Wrap(ui.Green("  fix: "), strings.TrimSpace(d.Hint+" (--fix does this)"))
		case d.Hint != "":
			t.Out.Wrap(ui.Cyan("  hint: "), d.Hint)
		}
		if len(like) > 1 {
			t.Out.Wrap("  ", ui.Dim(others(like[1:])))
		}
		t.Out.Println()
	}
}

// headline is one line in a pipe, as editors and grep expect of a compiler.
func (t Text) headline(d *lint.Diagnostic) {
	place := ui.Bold(fmt.Sprintf("%s:%d:%d:", t.Name(d.Pos.Path()), d.Pos.Line(), d.Pos.Column()))
	label, rule := Paint(d.Severity, d.Severity.String()+":"), ui.Dim("["+d.Rule.Name+"]")
	if !t.Out.Terminal {
		t.Out.Println(place, label, d.Message, rule)
		return
	}
	t.Out.Println(place, label, rule)
	t.Out.Wrap("  ", d.Message)
}

func (t Text) source(d *lint.Diagnostic) {
	number := fmt.Sprintf("%4d", d.Pos.Line())
	e := excerptAt(d.Pos, d.End, t.Out.Width-len(number)-len(" | "))
	t.Out.Println(ui.Dim(number+" |"), e.text)
	t.Out.Println(ui.Dim(strings.Repeat(" ", len(number))+" |"), Paint(d.Severity, strings.Repeat(" ", e.indent)+strings.Repeat("^", e.span)))
}

// others says where the findings are that are folded into the first.
func others(rest group) string {
	const most = 8
	var lines []string
	for _, d := range rest {
		if line := strconv.Itoa(d.Pos.Line()); len(lines) == most {
			lines = append(lines, "...")
			break
		} else if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	noun := "lines"
	if len(lines) == 1 {
		noun = "line"
	}
	return fmt.Sprintf("and %d more like it, on %s %s (--all shows each)", len(rest), noun, strings.Join(lines, ", "))
}

// Paint gives text the colour of a severity.
func Paint(severity lint.Severity, text string) ui.Span {
	switch severity {
	case lint.Error:
		return ui.Red(text)
	case lint.Warning:
		return ui.Yellow(text)
	}
	return ui.Cyan(text)
}

// Summary counts a report's findings in a sentence.
func Summary(r *lint.Report) string {
	var counts []string
	for _, severity := range []lint.Severity{lint.Error, lint.Warning, lint.Note} {
		if n := r.Count(severity); n > 0 {
			counts = append(counts, ui.Count(n, severity.String()))
		}
	}
	if counts == nil {
		counts = []string{"no problems"}
	}
	if r.Excused > 0 {
		counts = append(counts, fmt.Sprintf("%d ignored", r.Excused))
	}
	if r.Known > 0 {
		counts = append(counts, fmt.Sprintf("%d in the baseline", r.Known))
	}
	return fmt.Sprintf("Checked %s in %s: %s.", ui.Count(r.Hooks, "hook"), ui.Count(r.Files, "file"), strings.Join(counts, ", "))
}

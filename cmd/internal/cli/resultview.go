package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// printOccurrence heads the output of explain and run.
func (a *app) printOccurrence(t *trial) {
	a.out.Println(ui.Bold(ui.Truncate(t.occurrence.String(), a.out.Width)))
	a.printLosses(a.out, t.config)
	a.out.Println()
}

// printHandler prints what a handler is and where it is written, and returns the indent for more about it.
func (a *app) printHandler(margin string, sign ui.Span, h *settings.Hook) (indent string) {
	sign.Text = fmt.Sprintf("%s%s %s  ", margin, sign.Text, h.ID)
	indent = strings.Repeat(" ", ui.Width(sign.Text))
	a.out.Printf("%s%s\n", sign, ui.Truncate(hookText(h), a.out.Width-len(indent)))
	a.out.Wrap(indent, ui.Dim(a.hookOrigin(h)))
	return indent
}

// printChoice prints a handler with why it fires, or does not.
func (a *app) printChoice(margin string, c hook.Choice) {
	sign, why := ui.Dim("-"), ui.Span{Text: c.Why}
	switch cause := c.Hook.Cause; {
	case c.Fires:
		sign, why = ui.Green("✓"), ui.Green("fires: "+c.Why)
	case c.DuplicateOf != nil:
		why.Text += " (" + a.place(c.DuplicateOf.Pos()) + ")"
	case cause.File != nil:
		sign, why = ui.Red("✗"), ui.Red(c.Why+" ("+a.place(cause)+")")
	case neverFires(c.Hook) != "":
		sign, why = ui.Red("✗"), ui.Red(c.Why)
	}
	a.out.Wrap(a.printHandler(margin, sign, c.Hook), why)
}

// printResult prints what a handler that fires did. Unless whole, long output is cut.
func (a *app) printResult(margin string, r *hook.Result, whole bool) {
	sign := ui.Green("✓")
	switch {
	case r.Failure != "":
		sign = ui.Red("✗")
	case !r.Ran:
		sign = ui.Cyan("?")
	}
	indent := a.printHandler(margin, sign, r.Hook)
	a.out.Wrap(indent, resultStatus(r))
	answer := "stdout"
	if r.Hook.Type != schema.Command {
		answer = "answer"
	}
	a.printText(indent, "input", r.Sent, whole)
	a.printText(indent, answer, r.Stdout, whole)
	a.printText(indent, "stderr", r.Stderr, whole)
	if r.Failure != "" {
		a.out.Wrap(indent, ui.Red("failed: "+r.Failure))
	}
	for _, note := range r.Notes {
		a.out.Wrap(indent, ui.Yellow("note: "+note))
	}
}

// resultStatus says how a handler ended and what it decided: "exit 2, 14 ms: deny".
func resultStatus(r *hook.Result) string {
	status := milliseconds(r.Duration)
	switch {
	case r.Sent != "" && r.Hook.Type == schema.MCPTool && !r.Ran:
		return "not run: it needs the server; a verdict gives the tool's text"
	case r.Sent != "" && !r.Ran:
		return "not run: it needs a model; a verdict gives its answer"
	case r.Sent != "":
		status = "not run, but answered as given"
	case r.Exit != nil:
		status = fmt.Sprintf("exit %d, %s", *r.Exit, status)
	case r.Status != 0:
		status = fmt.Sprintf("status %d, %s", r.Status, status)
	}
	if r.Decision != hook.None {
		status += ": " + string(r.Decision)
	}
	return status
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%d ms", d.Milliseconds()) }

// printText prints a hook's text beside a label.
func (a *app) printText(indent, label, text string, whole bool) {
	const mostLines = 12
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return
	}
	prefix := ui.Dim(indent + ui.Pad(label, len("stdout")) + " │ ")
	width, shown := a.out.Width-ui.Width(prefix.Text), 0
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		pieces := []string{line}
		if !whole {
			pieces = fold(line, width, mostLines+1)
		}
		for _, piece := range pieces {
			if shown++; shown > mostLines && !whole {
				a.out.Printf("%s%s\n", prefix, ui.Dim(fmt.Sprintf("… %d bytes in all", len(text))))
				return
			}
			a.out.Printf("%s%s\n", prefix, piece)
			prefix = ui.Dim(indent + ui.Pad("", max(len(label), len("stdout"))) + " │ ")
		}
	}
}

// fold breaks the start of a line into at most so many pieces: at spaces, and
// inside a longer word, since JSON on one line has few.
func fold(line string, width, most int) (pieces []string) {
	runes := []rune(line)
	for _, piece := range ui.Wrap(string(runes[:min(len(runes), width*most)]), width) {
		rest := []rune(piece)
		for ; len(rest) > width; rest = rest[width:] {
			pieces = append(pieces, string(rest[:width]))
		}
		pieces = append(pieces, string(rest))
	}
	return pieces
}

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
func (a *app) printOccurrence(t *simulation) {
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
	case isBroken(c.Hook):
		sign, why = ui.Red("✗"), ui.Red(c.Why)
	}
	a.out.Wrap(a.printHandler(margin, sign, c.Hook), why)
}

// printResults prints the handlers that fire, and then why the others do not.
// If there are many that simply do not match, it only counts them.
func (a *app) printResults(margin string, results []*hook.Result, whole bool) {
	const few = 3
	var notFired []hook.Choice
	for _, r := range results {
		if r.Fires || r.Failure != "" {
			a.printResult(margin, r, whole)
		} else {
			notFired = append(notFired, r.Choice)
		}
	}
	hidden := 0
	for _, choice := range notFired {
		if whole || len(notFired) <= few || len(notFired) == len(results) || isBroken(choice.Hook) {
			a.printChoice(margin, choice)
		} else {
			hidden++
		}
	}
	if len(results) == 0 {
		a.out.Wrap(margin, "No hooks on this event.")
	} else if hidden > 0 {
		a.out.Wrap(margin, ui.Dim(ui.Count(hidden, "other hook")+" did not fire; 'hookpkg explain' says why."))
	}
}

// isBroken reports whether a fault or a switch keeps a hook from ever firing.
func isBroken(h *settings.Hook) bool { return h.Cause.File != nil || neverFires(h) != "" }

// printResult prints what a handler that fires did. Unless whole, long output is cut.
func (a *app) printResult(margin string, r *hook.Result, whole bool) {
	sign := ui.Green("✓")
	switch {
	case r.Failure != "":
		sign = ui.Red("✗")
	case !r.Ran:
		sign = ui.Cyan("?")
	case len(r.Notes) > 0:
		sign = ui.Yellow("!")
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
		return "not run: it needs the MCP server; give the tool's answer to try it"
	case r.Sent != "" && !r.Ran:
		return "not run: it needs a model; give a verdict to try it"
	case r.Sent != "":
		status = "not run; using the answer given"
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
	const maxLines = 12
	size := len(text)
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return
	}
	prefix := ui.Dim(indent + ui.Pad(label, len("stdout")) + " │ ")
	width, shown := a.out.Width-ui.Width(prefix.Text), 0
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		pieces := []string{line}
		if !whole {
			pieces = fold(line, width, maxLines+1)
		}
		for _, piece := range pieces {
			if shown++; shown > maxLines && !whole {
				a.out.Printf("%s%s\n", prefix, ui.Dim(fmt.Sprintf("… %d bytes in all", size)))
				return
			}
			a.out.Printf("%s%s\n", prefix, piece)
			prefix = ui.Dim(indent + ui.Pad("", max(len(label), len("stdout"))) + " │ ")
		}
	}
}

// fold breaks the start of a line into at most so many pieces: at a space if
// one is near, or else anywhere, since JSON on one line has few.
func fold(line string, width, most int) (pieces []string) {
	const near = 16
	width = max(width, near)
	rest := []rune(line)
	for len(rest) > width && len(pieces) < most {
		end, next := width, width
		for i := width; i > width-near; i-- {
			if rest[i] == ' ' {
				end, next = i, i+1
				break
			}
		}
		pieces, rest = append(pieces, string(rest[:end])), rest[next:]
	}
	return append(pieces, string(rest))
}

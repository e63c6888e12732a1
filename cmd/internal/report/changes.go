package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
)

// Differences is the result of hookpkg diff.
type Differences struct {
	Root    string     `json:"-"` // files below it are named from there
	Changes []Change   `json:"changes"`
	Calls   []Replayed `json:"calls,omitzero"` // nil without --replay
}

// A Change is one difference in behaviour.
type Change struct {
	Kind    string `json:"kind"`
	Change  string `json:"change"` // added, removed or changed
	Text    string `json:"text"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Weakens bool   `json:"weakens"`
	Why     string `json:"why"`
}

// A Replayed is a logged call that would go differently.
type Replayed struct {
	ID     string   `json:"id"`
	Call   string   `json:"call"`
	Count  int      `json:"count"`
	Before string   `json:"before"`
	After  string   `json:"after"`
	Lost   []string `json:"lostHooks"`
	Gained []string `json:"gainedHooks"`
}

func (c Change) title() string { return c.Kind + " " + c.Change }

// reason is Why, unless that only repeats that the item came or went.
func (c Change) reason() string {
	if c.Why == "it is new" || c.Why == "it is gone" {
		return ""
	}
	return c.Why
}

func (r Replayed) effects() (lines []string) {
	if r.Before != r.After {
		lines = append(lines, "permission: "+r.Before+" → "+r.After)
	}
	for _, hook := range r.Lost {
		lines = append(lines, "no longer fires: "+hook)
	}
	for _, hook := range r.Gained {
		lines = append(lines, "now fires: "+hook)
	}
	return lines
}

type section struct {
	title   string
	changes []Change
}

func (d Differences) sections() []section {
	having := func(weakens bool) []Change {
		return slices.DeleteFunc(slices.Clone(d.Changes), func(c Change) bool { return c.Weakens != weakens })
	}
	sections := []section{{"May weaken protection", having(true)}, {"Other changes", having(false)}}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.changes) == 0 })
}

func (d Differences) place(c Change) string {
	if rel, ok := below(d.Root, c.File); ok {
		return fmt.Sprintf("%s:%d", rel, c.Line)
	}
	return fmt.Sprintf("%s:%d", c.File, c.Line)
}

func (d Differences) summary() string {
	switch sections := d.sections(); {
	case len(sections) == 0:
		return "No change in behaviour."
	case !sections[0].changes[0].Weakens:
		return ui.Count(len(d.Changes), "change") + "; none weakens protection."
	default:
		return fmt.Sprintf("%s; %d may weaken protection.", ui.Count(len(d.Changes), "change"), len(sections[0].changes))
	}
}

// Print prints the differences for people.
func (d Differences) Print(out *ui.Printer) {
	signs := map[string]ui.Span{"added": ui.Green("  + "), "removed": ui.Red("  - "), "changed": ui.Yellow("  ~ ")}
	for _, s := range d.sections() {
		if s.changes[0].Weakens {
			out.Println(ui.Red(s.title))
		} else {
			out.Println(ui.Bold(s.title))
		}
		for _, c := range s.changes {
			out.Printf("%s%s  %s\n", signs[c.Change], c.title(), ui.Dim(d.place(c)))
			out.Quote(ui.Dim("    │ "), c.Text)
			if c.reason() != "" {
				out.Wrap("    ", c.reason())
			}
		}
		out.Println()
	}
	if d.Calls != nil {
		out.Println(ui.Bold(fmt.Sprintf("Logged calls that would go differently: %d", len(d.Calls))))
		for _, r := range d.Calls {
			out.Printf("  %d× %s\n", r.Count, ui.Truncate(r.Call, out.Width-8))
			for _, line := range r.effects() {
				out.Printf("    %s\n", ui.Truncate(line, out.Width-4))
			}
		}
		out.Println()
	}
	out.Println(d.summary())
}

// Markdown returns a short comment for a pull request.
func (d Differences) Markdown() []byte {
	const mostShown, longest = 30, 300
	code := func(text string) string { return codeSpan(ui.Truncate(ui.Safe(text), longest)) }
	out := fmt.Appendf(nil, "### Claude Code hooks and permissions\n\n%s\n", d.summary())
	list := func(title string, n int, item func(i int) string) {
		out = fmt.Appendf(out, "\n**%s**\n\n", title)
		for i := range min(n, mostShown) {
			out = fmt.Appendf(out, "- %s\n", item(i))
		}
		if n > mostShown {
			out = fmt.Appendf(out, "- and %d more\n", n-mostShown)
		}
	}
	for _, s := range d.sections() {
		list(s.title, len(s.changes), func(i int) string {
			c := s.changes[i]
			text := fmt.Sprintf("%s: %s in %s", c.title(), code(c.Text), code(d.place(c)))
			if c.reason() != "" {
				text += "\n  - " + code(c.reason())
			}
			return text
		})
	}
	if len(d.Calls) > 0 {
		list("Logged calls that would go differently", len(d.Calls), func(i int) string {
			return fmt.Sprintf("%d× %s: %s", d.Calls[i].Count, code(d.Calls[i].Call), code(strings.Join(d.Calls[i].effects(), "; ")))
		})
	}
	return out
}

// codeSpan returns one line of text as Markdown in which nothing is markup, a link or a mention.
func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// GitHub returns a warning for each change that may weaken protection, and a notice for each other one.
func (d Differences) GitHub() (out []byte) {
	for _, s := range d.sections() {
		for _, c := range s.changes {
			level := "notice"
			if c.Weakens {
				level = "warning"
			}
			out = append(out, annotation(level, d.Root, c.File, c.Line, 1, c.title(), strings.TrimSuffix(c.Text+": "+c.reason(), ": "))...)
		}
	}
	return out
}

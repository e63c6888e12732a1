// Package ui writes for people: colour on a terminal, plain text in a pipe.
// It escapes what it prints, so that text from a file or a bundle cannot move
// the cursor, start a new line or be mistaken for a CI annotation.
package ui

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// The width that output is laid out for, without a terminal, and its bounds with one.
const (
	plainWidth = 80
	minWidth   = 40
	maxWidth   = 140
)

// A Printer writes to one stream. It keeps the first error for Err, so callers need not check each line.
type Printer struct {
	Terminal bool
	Color    bool
	Width    int // in columns

	w        io.Writer
	err      error
	redacted []string
}

// New returns a printer of plain text.
func New(w io.Writer) *Printer { return &Printer{w: w, Width: plainWidth} }

// ForFile returns a printer that suits what f is connected to, and honours NO_COLOR.
func ForFile(f *os.File, getenv func(string) string) *Printer {
	p := New(f)
	if p.Terminal = term.IsTerminal(int(f.Fd())); p.Terminal {
		p.Color = getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			p.Width = min(max(width, minWidth), maxWidth)
		}
	}
	return p
}

// Redact hides a credential in all later output, even where its end has been cut off.
func (p *Printer) Redact(credential string) { p.redacted = append(p.redacted, credential) }

func redact(text, credential string) string {
	const enough = 8
	start := credential[:min(len(credential), enough)]
	var out strings.Builder
	for at := strings.Index(text, start); at >= 0 && start != ""; at = strings.Index(text, start) {
		end := at + len(start)
		for end < len(text) && end-at < len(credential) && text[end] == credential[end-at] {
			end++
		}
		out.WriteString(text[:at] + "********")
		text = text[end:]
	}
	return out.String() + text
}

// Write writes bytes as they are. It is for output that has its own escaping, such as JSON.
func (p *Printer) Write(b []byte) (int, error) {
	if p.err != nil {
		return 0, p.err
	}
	safe := b
	for _, credential := range p.redacted {
		safe = []byte(redact(string(safe), credential))
	}
	if _, p.err = p.w.Write(safe); p.err != nil {
		return 0, p.err
	}
	return len(b), nil
}

// Err returns the first write error.
func (p *Printer) Err() error { return p.err }

// Printf prints as fmt does. The format is trusted; each argument that is text
// is made Safe, so it stays on its line, and a Span gets its style.
func (p *Printer) Printf(format string, args ...any) {
	_, _ = io.WriteString(p, escapeCICommands(fmt.Sprintf(format, p.prepare(args)...)))
}

// Println prints its arguments as Printf would, with spaces between them, and ends the line.
func (p *Printer) Println(args ...any) {
	_, _ = io.WriteString(p, escapeCICommands(fmt.Sprintln(p.prepare(args)...)))
}

// Wrap prints a paragraph within the width. Its first line starts with prefix,
// and the others with as many spaces. Both may be a string or a Span.
func (p *Printer) Wrap(prefix, text any) {
	first, body := span(prefix), span(text)
	indent := Width(first.Text)
	for _, line := range Wrap(body.Text, p.Width-indent) {
		body.Text = line
		p.Printf("%s%s\n", first, body)
		first = Span{Text: strings.Repeat(" ", indent)}
	}
}

// Block prints text of several lines, such as a hook's output, each after prefix.
func (p *Printer) Block(prefix any, text string) {
	for line := range strings.Lines(text) {
		p.Printf("%s%s\n", prefix, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
	}
}

func (p *Printer) prepare(args []any) []any {
	prepared := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Span:
			prepared[i] = arg.render(p.Color)
		case int, int64, uint64, float64, bool:
			prepared[i] = arg
		default:
			prepared[i] = Safe(fmt.Sprint(arg))
		}
	}
	return prepared
}

// escapeCICommands escapes what CI runners treat as a command: "::" at the start of a
// line, after any indentation, and "##[" or "##vso[" anywhere.
func escapeCICommands(text string) string {
	if !strings.Contains(text, "::") && !strings.Contains(text, "##") {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`).Replace(text)) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", `\::`, 1)
		}
		out.WriteString(line)
	}
	return out.String()
}

// Quote prints someone else's text, whole, behind a margin. On a terminal it breaks
// long lines itself, so that no part of them starts where hookpkg's own do.
func (p *Printer) Quote(margin Span, text string) {
	if text = Safe(text); p.Terminal {
		width := max(p.Width-Width(margin.Text), 2)
		for Width(text) > width {
			head := runewidth.Truncate(text, width, "")
			if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
				head = head[:space+1]
			}
			p.Printf("%s%s\n", margin, head)
			text = text[len(head):]
		}
	}
	p.Printf("%s%s\n", margin, text)
}

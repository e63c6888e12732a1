package ui

import (
	"fmt"

	"github.com/fatih/color"
)

// A Span is text with a style, which shows only where the printer has colour.
// To align one, Pad its text first.
type Span struct {
	Text  string
	style []color.Attribute
}

// Bold is for headings and names.
func Bold(text string) Span { return Span{text, []color.Attribute{color.Bold}} }

// Dim is for what matters least.
func Dim(text string) Span { return Span{text, []color.Attribute{color.Faint}} }

// Red is for errors, refusals and removals.
func Red(text string) Span { return Span{text, []color.Attribute{color.FgRed}} }

// Yellow is for warnings.
func Yellow(text string) Span { return Span{text, []color.Attribute{color.FgYellow}} }

// Green is for successes and additions.
func Green(text string) Span { return Span{text, []color.Attribute{color.FgGreen}} }

// Cyan is for notes, and for commands to try.
func Cyan(text string) Span { return Span{text, []color.Attribute{color.FgCyan}} }

// String returns the text without its style.
func (s Span) String() string { return s.Text }

func (s Span) render(colored bool) string {
	if !colored || s.style == nil || s.Text == "" {
		return Safe(s.Text)
	}
	c := color.New(s.style...)
	c.EnableColor() // the printer has decided, for its own stream
	return c.Sprint(Safe(s.Text))
}

func span(v any) Span {
	if s, ok := v.(Span); ok {
		return s
	}
	return Span{Text: fmt.Sprint(v)}
}

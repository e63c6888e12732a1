package lsp

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// A word is something that may be written at a cursor. Completion offers it, and hover explains it.
type word struct {
	text, about string
	bare        bool // it is not a string
}

// wordsAt returns the words that fit at an offset, and the cursor, narrowed to one name of a list or a rule.
func (s *Server) wordsAt(doc *document, offset int) ([]word, cursor) {
	c := cursorAt(doc, offset)
	line := doc.Text[doc.LineStart(doc.At(offset).Line()):offset]
	switch {
	case bytes.Contains(line, []byte("hookpkg:ignore ")), filepath.Base(doc.Path) == "hookpkg.yaml" && (c.isKey || c.isAt("rule")):
		return lintRules(), c
	case c.isKey:
		return keysOf(s.schemasAt(doc, c.path, c.kind)), c
	case schemaOf(doc.Path) == "":
		return nil, c
	case c.isAt("0", "event"):
		return eventWords(), c
	case c.isAt("0", "matcher") && c.event() != nil:
		return matcherWords(c.event()), c.narrowed(doc, offset)
	case c.isAt("0", "if"), c.isAt("0", "call"), len(c.path) > 2 && c.path[len(c.path)-3] == "permissions" && c.isRuleList():
		if c = c.narrowed(doc, offset); bytes.ContainsRune(line[max(bytes.LastIndexByte(line, '"'), 0):], '(') {
			return nil, c
		}
		return toolWords(), c
	}
	return valuesOf(s.schemasAt(doc, c.path, c.kind)), c
}

func (c cursor) isRuleList() bool {
	return c.isAt("allow", "0") || c.isAt("ask", "0") || c.isAt("deny", "0")
}

// event returns the event that the cursor is under, or nil.
func (c cursor) event() *schema.Event {
	for _, key := range c.path {
		if event := schema.LookupEvent(key); event != nil {
			return event
		}
	}
	return nil
}

// narrowed returns the cursor with only the name around an offset as its word.
func (c cursor) narrowed(doc *document, offset int) cursor {
	start, end := offset, offset
	for start > c.start && isWordByte(doc.Text[start-1]) {
		start--
	}
	for end < c.end && isWordByte(doc.Text[end]) {
		end++
	}
	c.start, c.end = start, end
	return c
}

func lintRules() (words []word) {
	for _, rule := range lint.Rules() {
		words = append(words, word{text: rule.Name, about: rule.Explanation})
	}
	return words
}

func eventWords() (words []word) {
	for _, event := range schema.Events {
		words = append(words, word{text: event.Name, about: "Fires " + event.Fires + "."})
	}
	return words
}

func toolWords() (words []word) {
	for _, tool := range schema.Tools {
		about := "A built-in tool."
		if tool.Input != nil {
			about += " Its input has `" + strings.Join(tool.Input, "`, `") + "`."
		}
		if tool.Subject != "" {
			about += fmt.Sprintf(" In a rule, `%s(...)` is compared with `%s`.", tool.Name, tool.Subject)
		}
		words = append(words, word{text: tool.Name, about: about})
	}
	return words
}

func matcherWords(event *schema.Event) (words []word) {
	if event.Tool {
		return toolWords()
	}
	for _, value := range event.MatchValues {
		words = append(words, word{text: value, about: fmt.Sprintf("A value of `%s` on %s.", event.MatchField, event.Name)})
	}
	return words
}

func (s *Server) complete(doc *document, p params) any {
	offset := offsetOf(doc.File, p.Position)
	words, c := s.wordsAt(doc, offset)
	// An unclosed string runs to the end of its line, and the rest of the line is not the word's.
	c, items := cursor{start: c.start, end: c.narrowed(doc, offset).end, needsQuote: c.needsQuote}, []completionItem{}
	for _, w := range words {
		text := w.text
		if c.needsQuote && !w.bare {
			text = `"` + text + `"`
		}
		items = append(items, completionItem{w.text, w.about, w.text, textEdit{spanOf(doc.File, c.start, c.end), text}})
	}
	return items
}

func (s *Server) hover(doc *document, p params) any {
	offset := offsetOf(doc.File, p.Position)
	words, c := s.wordsAt(doc, offset)
	text := string(doc.Text[c.start:c.end])
	var parts []string
	if i := slices.IndexFunc(words, func(w word) bool { return w.text == text }); i >= 0 && words[i].about != "" {
		parts = append(parts, "**"+text+"**: "+words[i].about)
	}
	if event := schema.LookupEvent(text); event != nil && parts != nil {
		parts = append(parts, describeEvent(event))
	}
	if whole := cursorAt(doc, offset); !c.isKey && c.isAt("0", "matcher") && c.event() != nil {
		parts = append(parts, describeMatcher(c.event(), string(doc.Text[whole.start:whole.end]))...)
	}
	for _, finding := range doc.findings {
		if finding.Pos.Offset <= offset && offset <= max(finding.End, finding.Pos.Offset) {
			parts = append(parts, "**"+finding.Rule.Name+"**: "+finding.Rule.Explanation)
		}
	}
	if parts == nil {
		return nil
	}
	return object{"contents": object{"kind": "markdown", "value": strings.Join(parts, "\n\n")}}
}

func describeEvent(event *schema.Event) string {
	text := "Its input has `" + strings.Join(event.Fields, "`, `") + "`."
	if event.MatchField != "" {
		text += " A matcher is compared with `" + event.MatchField + "`."
	}
	if event.Block == "" {
		return text + " Exit 2 has no effect."
	}
	return text + " Exit 2 " + event.Block + "."
}

func describeMatcher(event *schema.Event, text string) []string {
	matcher, matched := hook.ParseMatcher(event, text), []string{}
	for _, w := range matcherWords(event) {
		if matcher.Match(w.text) {
			matched = append(matched, w.text)
		}
	}
	if len(matched) == 0 {
		return nil
	}
	return []string{"This matcher matches " + strings.Join(matched, ", ") + "."}
}

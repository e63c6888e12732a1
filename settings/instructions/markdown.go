package instructions

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/hookpkg/hookpkg/schema"
)

const (
	// maxMentions bounds the different words after an @ in one file, since each is looked for on disk.
	maxMentions = 2000
	// maxPath is the length past which a word names no file.
	maxPath = 4096
)

var errTooManyMentions = fmt.Errorf("it has more words with an @ than hookpkg's limit of %d", maxMentions)

// A body is an instruction file after its frontmatter.
type body struct {
	sent     string    // without the comments that Claude Code strips
	mentions []mention // the first of each

	file   *schema.Text
	source []byte
	start  int // of source in the file
}

// A mention is an @ and the word after it.
type mention struct {
	Text
	path string // without the fragment and the escapes

	inert  string // why Claude Code does not take it for an import; "" if it does
	inCode bool   // found in a list item's raw text, which the author may have meant as code
}

// parseBody reads the Markdown that starts at an offset in a file. With an
// error, the body has no mentions.
func parseBody(file *schema.Text, start int) (*body, error) {
	b := &body{file: file, source: file.Text[start:], start: start}
	b.sent = string(b.source)
	if !strings.Contains(b.sent, "@") && !strings.Contains(b.sent, "<!--") {
		return b, nil
	}
	if err := checkLimits(b.source); err != nil {
		return b, err
	}
	var sent strings.Builder
	done := 0
	for block := markdownParser().Parse(text.NewReader(b.source)).FirstChild(); block != nil; block = block.NextSibling() {
		for _, comment := range b.visit(block) {
			sent.Write(b.source[done:comment.Start])
			done = comment.Stop
		}
	}
	b.sent = sent.String() + b.sent[done:]
	seen := map[mention]bool{}
	b.mentions = slices.DeleteFunc(b.mentions, func(m mention) bool {
		m.Text = Text{}
		repeated := seen[m]
		seen[m] = true
		return repeated
	})
	if len(b.mentions) > maxMentions {
		b.mentions = nil
		return b, errTooManyMentions
	}
	return b, nil
}

// visit collects the mentions in a node. If that is an HTML block that opens
// with a comment, it returns the closed comments in it.
func (b *body) visit(n ast.Node) (comments []text.Segment) {
	switch n := n.(type) {
	case *ast.CodeSpan, *ast.Image:
		return nil
	case *ast.HTMLBlock:
		return b.visitHTML(n)
	}
	if _, inItem := n.Parent().(*ast.ListItem); inItem && (n.Kind() == ast.KindTextBlock || n.Kind() == ast.KindParagraph) {
		// Claude Code searches a list item's raw text too, code spans and all (import-in-lists).
		defer b.scanRaw(n.Lines(), len(b.mentions))
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		first, ok := child.(*ast.Text)
		if !ok {
			b.visit(child)
			continue
		}
		// The parser splits plain text at each sign that might have been markup.
		run := first.Segment
		for next, ok := child.NextSibling().(*ast.Text); ok && next.Segment.Start == run.Stop; next, ok = next.NextSibling().(*ast.Text) {
			run.Stop, child = next.Segment.Stop, next
		}
		b.mentions = append(b.mentions, b.scan(run.Start, run.Stop)...)
	}
	return nil
}

func (b *body) visitHTML(n *ast.HTMLBlock) (comments []text.Segment) {
	if n.HTMLBlockType != ast.HTMLBlockType2 {
		return nil
	}
	at, stop := n.Lines().At(0).Start, n.Lines().At(n.Lines().Len()-1).Stop
	if n.HasClosure() {
		stop = n.ClosureLine.Stop
	}
	for {
		before, rest, _ := bytes.Cut(b.source[at:stop], []byte("<!--"))
		inside, _, closed := bytes.Cut(rest, []byte("-->"))
		if !closed {
			break
		}
		b.mentions = append(b.mentions, b.scan(at, at+len(before))...)
		start := at + len(before)
		at = start + len("<!--") + len(inside) + len("-->")
		comments = append(comments, text.NewSegment(start, at))
	}
	if comments != nil {
		b.mentions = append(b.mentions, b.scan(at, stop)...)
	}
	return comments
}

// scanRaw adds the imports in these lines that the mentions from an index on do not have.
func (b *body) scanRaw(lines *text.Segments, from int) {
	known := map[int]bool{}
	for _, m := range b.mentions[from:] {
		known[m.Pos.Offset] = true
	}
	for _, line := range lines.Sliced(0, lines.Len()) {
		for _, m := range b.scan(line.Start, line.Stop) {
			if m.inCode = true; m.inert == "" && !known[m.Pos.Offset] {
				b.mentions = append(b.mentions, m)
			}
		}
	}
}

// scan returns the mentions in a run of plain text.
func (b *body) scan(start, stop int) []mention {
	var found []mention
	run := string(b.source[start:stop])
	for i := 0; i < len(run); i++ {
		if run[i] != '@' {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(run[:i])
		if i > 0 && !unicode.IsSpace(before) && !strings.ContainsRune(`([|:"'`, before) {
			continue
		}
		word := run[i : i+1+wordLength(run[i+1:])]
		at := b.start + start + i
		m := mention{Text: Text{word, b.file.At(at), at + len(word)}}
		m.path, _, _ = strings.Cut(strings.ReplaceAll(word[1:], `\ `, " "), "#")
		switch {
		case len(word) > maxPath:
			i += len(word) - 1
			continue
		case m.path == "" || m.path == "/":
			continue
		case i > 0 && !unicode.IsSpace(before):
			m.inert = fmt.Sprintf("an import needs a space before its @, and this one follows %q", before)
		case m.path[0] == '"' || m.path[0] == '\'':
			m.inert = `an import takes no quotes: write a space in a name as "\ "`
		case !startsAPath(m.path):
			m.inert = "an import must start with an ASCII letter or digit: write ./ before the name"
		}
		found = append(found, m)
		i += len(word) - 1
	}
	return found
}

// wordLength returns how far an import reaches: to white space, or to a backslash that escapes no space.
func wordLength(s string) int {
	for i, r := range s {
		escaped := r == ' ' && strings.HasSuffix(s[:i], `\`)
		if unicode.IsSpace(r) && !escaped || r == '\\' && !strings.HasPrefix(s[i:], `\ `) {
			return i
		}
	}
	return len(s)
}

func startsAPath(path string) bool {
	c := rune(path[0])
	return c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)) ||
		strings.ContainsRune("._-/", c) || strings.HasPrefix(path, "~/")
}

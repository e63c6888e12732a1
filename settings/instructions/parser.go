package instructions

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// maxNesting bounds quotes and lists inside each other.
	maxNesting = 100
	// maxMarkedUp is the size of the largest paragraph in which links and
	// emphasis are recognised. Unclosed ones take the parser quadratic time.
	maxMarkedUp = 4 << 10
)

var errTooDeep = fmt.Errorf("it is nested more deeply than hookpkg's limit of %d levels", maxNesting)

// The client reads plain CommonMark: a table is a paragraph to it.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(util.Prioritized(boundedDefinitions{}, 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(bounded{parser.NewLinkParser()}, 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(parser.NewRawHTMLParser(), 4),
			util.Prioritized(bounded{parser.NewEmphasisParser()}, 5),
		),
	)
})

// bounded keeps an inline parser out of paragraphs past maxMarkedUp.
type bounded struct{ parser.InlineParser }

func (b bounded) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if tooLong(parent) {
		return nil
	}
	return b.InlineParser.Parse(parent, block, pc)
}

func (b bounded) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := b.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// boundedDefinitions does the same for the definitions of links.
type boundedDefinitions struct{}

func (boundedDefinitions) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if !tooLong(paragraph) {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

func tooLong(block ast.Node) bool {
	lines := block.Lines()
	return lines.Len() > 0 && lines.At(lines.Len()-1).Stop-lines.At(0).Start > maxMarkedUp
}

// nestsTooDeeply looks at the markers and indentation that open each line, before the parser does.
func nestsTooDeeply(source []byte) bool {
	for line := range bytes.Lines(source) {
		opening := line[:len(line)-len(bytes.TrimLeft(line, " \t>-+*.)0123456789"))]
		markers := bytes.Count(opening, []byte(">"))
		for _, marker := range []string{"- ", "+ ", "* ", ". ", ") "} {
			markers += bytes.Count(opening, []byte(marker))
		}
		if indent := len(line) - len(bytes.TrimLeft(line, " \t")); markers > maxNesting || markers > 0 && indent > 4*maxNesting {
			return true
		}
	}
	return false
}

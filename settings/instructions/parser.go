package instructions

import (
	"bytes"
	"fmt"
	"strings"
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
	// maxUnclosed is how often, in larger paragraphs, the end of a code span or a tag is sought in vain.
	maxUnclosed = 20
	// maxSigns bounds line ends and signs of markup, each of which costs the parser a node or a search.
	maxSigns = 100_000
)

var (
	errTooDeep      = fmt.Errorf("it is nested more deeply than hookpkg's limit of %d levels", maxNesting)
	errTooManySigns = fmt.Errorf("it has more lines and markup characters than hookpkg's limit of %d", maxSigns)
)

// Claude Code reads plain CommonMark: a table is a paragraph to it.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(util.Prioritized(boundedDefinitions{}, 1)),
		parser.WithInlineParsers(
			util.Prioritized(limitFailures(parser.NewCodeSpanParser()), 1),
			util.Prioritized(bounded{parser.NewLinkParser()}, 2),
			util.Prioritized(limitFailures(parser.NewAutoLinkParser()), 3),
			util.Prioritized(limitFailures(parser.NewRawHTMLParser()), 4),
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

// failureLimited lets an inline parser into paragraphs past maxMarkedUp, until it has
// failed there maxUnclosed times: each failure may have searched to the paragraph's end.
type failureLimited struct {
	parser.InlineParser
	failures parser.ContextKey
}

func limitFailures(p parser.InlineParser) failureLimited {
	return failureLimited{p, parser.NewContextKey()}
}

func (s failureLimited) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if !tooLong(parent) {
		return s.InlineParser.Parse(parent, block, pc)
	}
	failures, _ := pc.Get(s.failures).(int)
	if failures >= maxUnclosed {
		return nil
	}
	n := s.InlineParser.Parse(parent, block, pc)
	if n == nil || n.Kind() == ast.KindText {
		pc.Set(s.failures, failures+1)
	}
	return n
}

func tooLong(block ast.Node) bool {
	lines := block.Lines()
	return lines.Len() > 0 && lines.At(lines.Len()-1).Stop-lines.At(0).Start > maxMarkedUp
}

// checkLimits refuses what would take the parser too long, before it starts.
func checkLimits(source []byte) error {
	signs, depth := 0, 0
	for line := range bytes.Lines(source) {
		if len(bytes.TrimSpace(line)) > 0 { // a blank line is offered to each open list too
			depth = nesting(line)
		}
		if depth > maxNesting {
			return errTooDeep
		}
		signs += 1 + depth
		for _, sign := range []byte("`[]*_<@") {
			signs += bytes.Count(line, []byte{sign})
		}
		if signs > maxSigns {
			return errTooManySigns
		}
	}
	return nil
}

// nesting estimates how deep a line lies, from the markers and the indentation that open it.
func nesting(line []byte) int {
	opening := line[:len(line)-len(bytes.TrimLeft(line, " \t>-+*.)0123456789"))]
	markers := bytes.Count(opening, []byte(">"))
	for i := 1; i < len(opening); i++ {
		if (opening[i] == ' ' || opening[i] == '\t') && strings.IndexByte("-+*.)", opening[i-1]) >= 0 {
			markers++
		}
	}
	if markers == 0 {
		return 0
	}
	return max(markers, (len(line)-len(bytes.TrimLeft(line, " \t")))/4)
}

// Package yamldoc parses YAML into jsondoc's tree, so that one set of checks
// serves both formats. Its nodes know where they start, but cannot be spliced.
package yamldoc

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// maxNodes bounds what aliases of aliases can expand to.
const maxNodes = 1 << 18

// Parse parses a file, and returns nil if it holds no value. Repeated keys are
// kept, as in JSON. The error is a *jsondoc.SyntaxError.
func Parse(f *textfile.File) (*jsondoc.Node, error) {
	return parseLines(f, 0, len(f.Text))
}

// parseLines parses the whole lines from start up to end.
func parseLines(f *textfile.File, start, end int) (*jsondoc.Node, error) {
	c := &converter{file: f, firstLine: f.At(start).Line(), anchors: map[string]ast.Node{}}
	if err := prescan(f, start, end); err != nil {
		return nil, err
	}
	parsed, err := parser.ParseBytes(unixLines(f.Text[start:end]), 0, parser.AllowDuplicateMapKey())
	if yamlErr, ok := errors.AsType[yaml.Error](err); ok {
		return nil, c.explain(yamlErr)
	} else if err != nil {
		return nil, &jsondoc.SyntaxError{Pos: f.At(start), Message: err.Error()}
	}
	var root *jsondoc.Node
	for _, doc := range parsed.Docs {
		switch doc.Body.(type) {
		case nil, *ast.DirectiveNode, *ast.CommentGroupNode:
			continue
		}
		if root != nil {
			return nil, c.fail(doc.Body.GetToken(), "a second YAML document starts here, and only one is read")
		}
		if root, err = c.convert(doc.Body, 0); err != nil {
			return nil, err
		}
	}
	return root, nil
}

type converter struct {
	file      *textfile.File
	firstLine int
	anchors   map[string]ast.Node
	nodes     int
}

func (c *converter) convert(from ast.Node, depth int) (*jsondoc.Node, error) {
	at := c.offset(from.GetToken())
	if c.nodes++; c.nodes > maxNodes {
		return nil, tooLarge(c.file.At(at), maxNodes, "values")
	}
	if depth > jsondoc.MaxDepth {
		return nil, tooDeep(c.file.At(at))
	}
	n := &jsondoc.Node{File: c.file, Start: at, End: at, KeyStart: at, KeyEnd: at}
	switch from := from.(type) {
	case *ast.AnchorNode:
		c.anchors[from.Name.GetToken().Value] = from.Value
		return c.convert(from.Value, depth)
	case *ast.AliasNode:
		target, ok := c.anchors[from.Value.GetToken().Value]
		if !ok {
			return nil, c.fail(from.GetToken(), "a value that starts with * must be in quotes, or name an anchor")
		}
		return c.convert(target, depth+1)
	case *ast.TagNode:
		return c.convert(from.Value, depth+1)
	case *ast.MappingNode:
		return n, c.addMembers(n, from, depth)
	case *ast.SequenceNode:
		n.Kind = jsondoc.Array
		for _, item := range from.Values {
			child, err := c.convert(item, depth+1)
			if err != nil {
				return nil, err
			}
			adopt(n, child)
		}
	default:
		n.Kind, n.Text = scalar(from)
		n.End = c.end(at, from.GetToken())
	}
	return n, nil
}

func (c *converter) addMembers(n *jsondoc.Node, from *ast.MappingNode, depth int) error {
	n.Kind = jsondoc.Object
	for _, pair := range from.Values {
		child, err := c.convert(pair.Value, depth+1)
		if err != nil {
			return err
		}
		key := pair.Key.GetToken()
		child.Key, child.KeyStart = key.Value, c.offset(key)
		child.KeyEnd = c.end(child.KeyStart, key)
		// A block mapping's own token is its first colon.
		n.Start = min(n.Start, child.KeyStart)
		n.KeyStart, n.KeyEnd = n.Start, n.Start
		if !pair.Key.IsMergeKey() {
			adopt(n, child)
			continue
		}
		for _, merged := range child.Members() {
			if n.Get(merged.Key) == nil {
				adopt(n, merged)
			}
		}
	}
	return nil
}

func adopt(parent, child *jsondoc.Node) {
	child.Parent, child.Index = parent, len(parent.Children)
	parent.Children = append(parent.Children, child)
	parent.End = max(parent.End, child.End)
}

func scalar(from ast.Node) (jsondoc.Kind, string) {
	switch from := from.(type) {
	case *ast.NullNode:
		return jsondoc.Null, "null"
	case *ast.BoolNode:
		return jsondoc.Bool, strconv.FormatBool(from.Value)
	case *ast.IntegerNode:
		return jsondoc.Number, fmt.Sprint(from.Value)
	case *ast.FloatNode:
		return jsondoc.Number, strconv.FormatFloat(from.Value, 'g', -1, 64)
	case *ast.LiteralNode:
		return jsondoc.String, from.Value.Value
	default:
		return jsondoc.String, from.GetToken().Value
	}
}

// offset goes by line and column, since the parser's own offsets drift after comments.
func (c *converter) offset(t *token.Token) int {
	if t == nil || t.Position == nil {
		return c.file.LineStart(c.firstLine)
	}
	line := c.firstLine + t.Position.Line - 1
	at, end := c.file.LineStart(line), c.file.LineStart(line+1)
	for column := 1; column < t.Position.Column && at < end; column++ {
		_, size := utf8.DecodeRune(c.file.Text[at:])
		at += size
	}
	return at
}

// end returns about where a scalar ends, within its first line.
func (c *converter) end(start int, t *token.Token) int {
	size := len(t.Value)
	if t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType {
		size += len(`""`)
	}
	return min(start+size, c.file.LineStart(c.file.At(start).Line()+1))
}

// explain names the cause of a syntax error where that is a character that cannot be seen.
func (c *converter) explain(err yaml.Error) error {
	line := c.file.Line(c.file.At(c.offset(err.GetToken())).Line())
	message := err.GetMessage()
	switch {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		message = "this line is indented with a tab, and YAML takes only spaces"
	case strings.Contains(line, "\u00a0"):
		message += "; this line holds a no-break space (U+00A0), which is no space to YAML"
	}
	return c.fail(err.GetToken(), message)
}

func (c *converter) fail(t *token.Token, message string) error {
	return &jsondoc.SyntaxError{Pos: c.file.At(c.offset(t)), Message: message}
}

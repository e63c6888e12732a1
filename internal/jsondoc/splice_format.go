package jsondoc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Ordered is an object whose members are written in this order.
type Ordered []Member

// A Member is a key and its value.
type Member struct {
	Key   string
	Value any
}

// Format returns a whole file that holds the value, laid out as Claude Code
// saves its own. The value is a [*Node], an [Ordered], or anything else that
// encoding/json can write; it panics on what that cannot. <, > and & stay as they are.
func Format(value any) []byte { return []byte(claudeCodeStyle.format(value) + "\n") }

// Inline returns the value on one line, with spaces for a reader.
func Inline(value any) string { return claudeCodeStyle.flat().format(value) }

// Compact returns the value without any white space.
func Compact(value any) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		panic(fmt.Sprintf("jsondoc: a %T is no JSON value: %v", value, err))
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// MarshalJSON keeps the order of the members.
func (o Ordered) MarshalJSON() ([]byte, error) {
	members := make([]string, len(o))
	for i, m := range o {
		members[i] = Compact(m.Key) + ":" + Compact(m.Value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// MarshalJSON keeps the order of members, and the spelling of numbers and strings.
func (n *Node) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	n.writeTo(&out)
	return out.Bytes(), nil
}

func (n *Node) writeTo(out *bytes.Buffer) {
	if n.Kind != Array && n.Kind != Object {
		out.WriteString(n.Raw())
		return
	}
	out.WriteByte(n.File.Text[n.Start])
	for i, child := range n.Children {
		if i > 0 {
			out.WriteByte(',')
		}
		if n.Kind == Object {
			out.WriteString(n.slice(child.KeyStart, child.KeyEnd) + ":")
		}
		child.writeTo(out)
	}
	out.WriteByte(n.File.Text[n.End-1])
}

// format lays a value out in this style.
func (s style) format(value any) string {
	text := []byte(Compact(value))
	var out strings.Builder
	depth := 0
	breakLine := func() {
		if s.newline != "" {
			out.WriteString(s.newline + s.margin + strings.Repeat(s.indent, depth))
		}
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			end := stringEnd(text, i)
			out.Write(text[i:end])
			i = end - 1
		case (c == '{' || c == '[') && (text[i+1] == '}' || text[i+1] == ']'):
			out.Write(text[i : i+2])
			i++
		case c == '{' || c == '[':
			depth++
			out.WriteByte(c)
			breakLine()
		case c == '}' || c == ']':
			depth--
			breakLine()
			out.WriteByte(c)
		case c == ':':
			out.WriteString(s.colon)
		case c == ',' && s.newline == "":
			out.WriteString(s.comma)
		case c == ',':
			out.WriteByte(c)
			breakLine()
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

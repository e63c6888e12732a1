package lsp

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
)

// A cursor says what is being written at a place in a document. It comes from the text
// before that place alone, so it does not matter that a half-typed file does not parse.
type cursor struct {
	path       []string // the keys that lead to the key or value, with "0" for an item of a list
	isKey      bool
	kind       string // the "type" of the object around it, if that is written earlier
	start, end int    // of the word, without any quotes
	needsQuote bool   // the word must be in quotes, and is not yet
}

func cursorAt(doc *document, offset int) cursor {
	if filepath.Ext(doc.Path) == ".json" {
		return jsonCursor(doc.Text, offset)
	}
	return yamlCursor(doc.Text, offset)
}

func jsonCursor(text []byte, offset int) cursor {
	type level struct {
		key, kind  string
		expectsKey bool
		isList     bool
	}
	c := cursor{start: offset, end: offset, needsQuote: true}
	levels := []level{{}} // the first stands for the file
	for i := 0; i < offset; i++ {
		switch top := &levels[len(levels)-1]; text[i] {
		case '{':
			levels = append(levels, level{expectsKey: true})
		case '[':
			levels = append(levels, level{key: "0", isList: true})
		case '}', ']':
			levels = levels[:max(len(levels)-1, 1)]
		case ',', ':':
			top.expectsKey = text[i] == ',' && !top.isList
		case '"':
			start := i + 1
			for i = start; i < len(text) && text[i] != '"' && text[i] != '\n'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			switch i = min(i, len(text)); {
			case i >= offset:
				c.start, c.end, c.needsQuote = start, i, false
			case top.expectsKey:
				top.key = string(text[start:i])
			case top.key == "type":
				top.kind = string(text[start:i])
			}
		}
	}
	for c.needsQuote && c.start > 0 && isWordByte(text[c.start-1]) {
		c.start--
	}
	top := levels[len(levels)-1]
	c.isKey, c.kind = top.expectsKey, top.kind
	for _, l := range levels[1:] {
		c.path = append(c.path, l.key)
	}
	if c.isKey && len(c.path) > 0 {
		c.path = c.path[:len(c.path)-1]
	}
	return c
}

// yamlCursor reads one line of a list of objects. A test and its steps have the same keys, so depth does not matter.
func yamlCursor(text []byte, offset int) cursor {
	c := cursor{path: []string{"0"}, start: offset, end: offset}
	for c.start > 0 && isWordByte(text[c.start-1]) {
		c.start--
	}
	for c.end < len(text) && isWordByte(text[c.end]) {
		c.end++
	}
	before := text[bytes.LastIndexAny(text[:c.start], "\n{,")+1 : c.start]
	key, _, hasKey := strings.Cut(string(before), ":")
	if c.isKey = !hasKey; hasKey {
		c.path = append(c.path, strings.Trim(key, " -"))
	}
	return c
}

func isWordByte(b byte) bool {
	return b == '_' || b == '-' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// isAt reports whether the cursor's path ends in these keys.
func (c cursor) isAt(keys ...string) bool {
	return len(c.path) >= len(keys) && slices.Equal(c.path[len(c.path)-len(keys):], keys)
}

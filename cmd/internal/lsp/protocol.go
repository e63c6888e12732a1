package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

// These are the parts of the Language Server Protocol that the server uses.
type (
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"` // in UTF-16 units
	}
	span struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	location struct {
		URI   string `json:"uri"`
		Range span   `json:"range"`
	}
	textEdit struct {
		Range   span   `json:"range"`
		NewText string `json:"newText"`
	}
	diagnostic struct {
		Range    span   `json:"range"`
		Severity int    `json:"severity"`
		Code     string `json:"code,omitempty"`
		Source   string `json:"source"`
		Message  string `json:"message"`
	}
	completionItem struct {
		Label         string   `json:"label"`
		Documentation string   `json:"documentation,omitempty"`
		FilterText    string   `json:"filterText"`
		TextEdit      textEdit `json:"textEdit"`
	}
	// params is the union of the parameters of the methods about a document.
	params struct {
		TextDocument   struct{ URI, Text string }
		ContentChanges []struct{ Text string }
		Position       position
		Range          span
	}
	object = map[string]any
)

const severityError = 1 // a warning is 2, and a note 3

func positionOf(f *textfile.File, offset int) position {
	offset = min(offset, len(f.Text))
	line := f.At(offset).Line()
	return position{line - 1, len(utf16.Encode([]rune(string(f.Text[min(f.LineStart(line), offset):offset]))))}
}

func spanOf(f *textfile.File, start, end int) span {
	return span{positionOf(f, start), positionOf(f, max(start, end))}
}

// offsetOf returns the offset of a position, or of the end of its line if it lies past that.
func offsetOf(f *textfile.File, p position) int {
	offset := f.LineStart(max(p.Line, 0) + 1)
	for units := 0; units < p.Character && offset < len(f.Text) && f.Text[offset] != '\n' && f.Text[offset] != '\r'; {
		r, size := utf8.DecodeRune(f.Text[offset:])
		offset, units = offset+size, units+utf16.RuneLen(r)
	}
	return offset
}

// pathOf returns the file that a URI names, or "" for another kind of document.
func pathOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return ""
	}
	if rest := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.Clean(rest)
	}
	return filepath.Clean(u.Path)
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

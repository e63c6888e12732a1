package textfile

import (
	"cmp"
	"fmt"
	"slices"
)

// An Edit replaces the bytes from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns the bytes to save after the edits, in the file's own encoding.
// Insertions at one offset keep their order; edits that overlap are an error.
func (f *File) Apply(edits ...Edit) ([]byte, error) {
	if f.lossy {
		return nil, fmt.Errorf("%s: it is not valid %s, so an edit would change other text too; save it as UTF-8", f.Path, f.Encoding)
	}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	text := make([]byte, 0, len(f.Text))
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || e.End > len(f.Text) {
			return nil, fmt.Errorf("%s: edits overlap", f.At(e.Start))
		}
		text = append(append(text, f.Text[done:e.Start]...), e.Text...)
		done = e.End
	}
	return f.Encoding.Encode(append(text, f.Text[done:]...)), nil
}

// Splice makes an edit in the file's own bytes, which nothing else may share.
func (f *File) Splice(e Edit) {
	*f = File{Path: f.Path, Text: slices.Replace(f.Text, e.Start, e.End, []byte(e.Text)...), Encoding: f.Encoding, Size: f.Size, lossy: f.lossy}
}

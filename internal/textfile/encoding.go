package textfile

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// An Encoding is the way in which a file's text is saved.
type Encoding int

// The encodings that editors and shells produce.
const (
	UTF8 Encoding = iota
	UTF8BOM
	UTF16LE // with a byte order mark, as Windows PowerShell writes
	UTF16BE
	UTF16LENoBOM
	UTF16BENoBOM
)

var encodings = [...]struct {
	name  string
	mark  string
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	} // nil for UTF-8
}{
	UTF8:         {"UTF-8", "", nil},
	UTF8BOM:      {"UTF-8 with a byte order mark", "\xef\xbb\xbf", nil},
	UTF16LE:      {"UTF-16", "\xff\xfe", binary.LittleEndian},
	UTF16BE:      {"big-endian UTF-16", "\xfe\xff", binary.BigEndian},
	UTF16LENoBOM: {"UTF-16 without a byte order mark", "", binary.LittleEndian},
	UTF16BENoBOM: {"big-endian UTF-16 without a byte order mark", "", binary.BigEndian},
}

func (e Encoding) String() string { return encodings[e].name }

// Decode returns the file whose saved bytes are raw.
func Decode(path string, raw []byte) *File {
	e := detect(raw)
	f := &File{Path: path, Text: raw[len(encodings[e].mark):], Encoding: e, Size: len(raw)}
	if order := encodings[e].order; order != nil {
		units := make([]uint16, len(f.Text)/2)
		for i := range units {
			units[i] = order.Uint16(f.Text[2*i:])
		}
		f.Text = []byte(string(utf16.Decode(units)))
		f.lossy = !bytes.Equal(e.Encode(f.Text), raw)
	}
	return f
}

func detect(raw []byte) Encoding {
	for _, e := range []Encoding{UTF8BOM, UTF16LE, UTF16BE} {
		if bytes.HasPrefix(raw, []byte(encodings[e].mark)) {
			return e
		}
	}
	// The formats read here open with ASCII, which UTF-16 pairs with zero bytes.
	switch {
	case len(raw) < 4:
		return UTF8
	case raw[0] != 0 && raw[1] == 0 && raw[2] != 0 && raw[3] == 0:
		return UTF16LENoBOM
	case raw[0] == 0 && raw[1] != 0 && raw[2] == 0 && raw[3] != 0:
		return UTF16BENoBOM
	}
	return UTF8
}

// Encode returns the bytes that save text in this encoding.
func (e Encoding) Encode(text []byte) []byte {
	raw := []byte(encodings[e].mark)
	order := encodings[e].order
	if order == nil {
		return append(raw, text...)
	}
	for _, unit := range utf16.Encode([]rune(string(text))) {
		raw = order.AppendUint16(raw, unit)
	}
	return raw
}

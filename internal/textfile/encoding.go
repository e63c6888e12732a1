package textfile

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Encoding is the way in which a file's text is saved, as its byte order mark
// states it. An edit saves the file in the same way.
type Encoding int

// The encodings. A file without a byte order mark is UTF-8.
const (
	UTF8 Encoding = iota
	UTF8BOM
	UTF16LE // as Windows PowerShell writes
	UTF16BE
)

var encodings = [...]struct {
	name, mark string
	codec      encoding.Encoding // of the bytes after the mark
}{
	UTF8:    {"UTF-8", "", encoding.Nop},
	UTF8BOM: {"UTF-8 with a byte order mark", "\xef\xbb\xbf", encoding.Nop},
	UTF16LE: {"UTF-16", "\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	UTF16BE: {"big-endian UTF-16", "\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

func (e Encoding) String() string { return encodings[e].name }

// Decode returns the file whose saved bytes are raw.
func Decode(path string, raw []byte) *File {
	// The decoders replace what is invalid, so they never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	f := &File{Path: path, Text: text, Size: len(raw)}
	for e := range Encoding(len(encodings)) {
		if bytes.HasPrefix(raw, []byte(encodings[e].mark)) {
			f.Encoding = e
		}
	}
	f.lossy = f.Encoding >= UTF16LE && !bytes.Equal(f.Encoding.Encode(text), raw)
	return f
}

// Encode returns the bytes that save text in this encoding.
func (e Encoding) Encode(text []byte) []byte {
	// The encoders replace what is invalid, so they never fail.
	raw, _, _ := transform.Append(encodings[e].codec.NewEncoder(), []byte(encodings[e].mark), text)
	return raw
}

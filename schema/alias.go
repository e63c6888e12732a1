package schema

import (
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// These aliases name the types that the exported API of every hookpkg package
// shares, so that a program outside this module can declare and build them.
type (
	// A Text is the decoded text of a file. See [NewText].
	Text = textfile.File
	// An Encoding is the way in which a Text is saved.
	Encoding = textfile.Encoding
	// A Pos is a position in a Text.
	Pos = textfile.Pos
	// An Edit replaces a range of bytes in a Text.
	Edit = textfile.Edit
	// A Reader returns the Text at a path, or an error that wraps fs.ErrNotExist.
	// A nil Reader reads the disk. An FS can do more, since it also lists folders.
	Reader = textfile.Reader

	// A Node is a JSON or YAML value with its position. See [ParseJSON].
	Node = jsondoc.Node
	// A NodeKind is the JSON type of a Node.
	NodeKind = jsondoc.Kind
	// A Cutting records a Node that was removed, so that it can be put back exactly.
	Cutting = jsondoc.Cutting

	// An FS is a read-only view of files by absolute path. The zero FS is the
	// disk, and its methods Overlay and Mount put files in memory on top of it.
	FS = vfs.FS
	// A MemFile is a file in memory, for the methods Overlay and Mount of an FS.
	MemFile = vfs.File
)

// The kinds of Node.
const (
	NullNode   = jsondoc.Null
	BoolNode   = jsondoc.Bool
	NumberNode = jsondoc.Number
	StringNode = jsondoc.String
	ArrayNode  = jsondoc.Array
	ObjectNode = jsondoc.Object
)

// NewText decodes the saved bytes of the file at path.
func NewText(path string, saved []byte) *Text { return textfile.Decode(path, saved) }

// ParseJSON parses text as strict JSON.
func ParseJSON(text *Text) (*Node, error) { return jsondoc.ParseStrict(text) }

package check

import (
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A Finding is one mistake that a rule has found.
type Finding struct {
	Rule     *Rule
	Severity Severity
	Pos      textfile.Pos
	End      int // the offset at which the offending text ends; 0 if there is only a position

	Message string // what is wrong, and what Claude Code does about it
	Hint    string // how to fix it; may be empty
	Secret  bool   // its line holds a credential, and must not be shown

	LosesAll bool // Claude Code loads none of the file's hooks

	Fix *Fix // nil unless there is exactly one right fix

	subjects []any
}

// A Fix is the only correct fix of a finding. It changes a single file.
type Fix struct {
	File       *textfile.File
	Edits      []textfile.Edit
	Executable bool // the file gains its execute bits
	AsUTF8     bool // the file is saved as plain UTF-8
}

// Edits are changes to one file.
type Edits = []textfile.Edit

// A Location is a position that stays equal when the file is read again.
type Location struct {
	path   string
	offset int
}

// LocationOf returns the location of a position.
func LocationOf(pos textfile.Pos) Location { return Location{pos.Path(), pos.Offset} }

// Subjects returns what the finding is about, from the narrowest subject given to
// [Pass.About] to the widest, and then its own location.
func (d *Finding) Subjects() []any { return append(slices.Clip(d.subjects), LocationOf(d.Pos)) }

// As gives one finding a lower severity than its rule's.
func (d *Finding) As(severity Severity) *Finding {
	d.Severity = min(d.Severity, severity)
	return d
}

// WithHint says how to fix the mistake.
func (d *Finding) WithHint(hint string) *Finding {
	d.Hint = hint
	return d
}

// WithEdits attaches a fix, unless there are no edits.
func (d *Finding) WithEdits(file *textfile.File, edits ...textfile.Edit) *Finding {
	if len(edits) > 0 {
		d.Fix = &Fix{File: file, Edits: edits}
	}
	return d
}

// WithSplice attaches the edits around n that splice returns. Frontmatter gets
// none, since YAML cannot be spliced as JSON can.
func (d *Finding) WithSplice(n *jsondoc.Node, splice func() Edits) *Finding {
	if filepath.Ext(n.File.Path) == ".md" {
		return d
	}
	return d.WithEdits(n.File, splice()...)
}

// WithValue attaches the fix that gives n another value.
func (d *Finding) WithValue(n *jsondoc.Node, value any) *Finding {
	return d.WithSplice(n, func() Edits { return Edits{n.Replace(value)} })
}

// WithExecuteBit attaches the fix that makes the file at path executable.
func (d *Finding) WithExecuteBit(path string) *Finding {
	d.Fix = &Fix{File: textfile.Top(path).File, Executable: true}
	return d
}

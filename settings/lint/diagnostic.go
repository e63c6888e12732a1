package lint

import (
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A Diagnostic is one finding.
type Diagnostic struct {
	Rule     *Rule
	Severity Severity
	Pos      textfile.Pos
	End      int // the offset at which the text at fault ends; 0 for a mere point

	Message string // what is wrong, and what the client does about it
	Hint    string // how to repair it; may be empty
	Secret  bool   // its line holds a credential, and must not be shown

	fix *fix
}

// A fix is the one right repair of a finding. It changes a single file.
type fix struct {
	file       *textfile.File
	edits      []textfile.Edit
	executable bool // the file gains its execute bits
	asUTF8     bool // the file is saved as plain UTF-8
}

type edits = []textfile.Edit

// A place is a position that does not depend on which reading of the file it is from.
type place struct {
	path   string
	offset int
}

func placeOf(pos textfile.Pos) place { return place{pos.Path(), pos.Offset} }

// Fixable reports whether [Repair] mends the finding.
func (d *Diagnostic) Fixable() bool { return d.fix != nil }

// Text returns the message followed by the hint.
func (d *Diagnostic) Text() string {
	if d.Hint == "" {
		return d.Message
	}
	return d.Message + "; " + d.Hint
}

// as gives one finding a lower severity than its rule's.
func (d *Diagnostic) as(severity Severity) *Diagnostic {
	d.Severity = min(d.Severity, severity)
	return d
}

func (d *Diagnostic) withHint(hint string) *Diagnostic {
	d.Hint = hint
	return d
}

// withEdits attaches a fix, unless there are no edits.
func (d *Diagnostic) withEdits(file *textfile.File, edits ...textfile.Edit) *Diagnostic {
	if len(edits) > 0 {
		d.fix = &fix{file: file, edits: edits}
	}
	return d
}

// withSplice attaches the edits around n that splice returns. Frontmatter gets
// none, since YAML cannot be spliced as JSON can.
func (d *Diagnostic) withSplice(n *jsondoc.Node, splice func() edits) *Diagnostic {
	if filepath.Ext(n.File.Path) == ".md" {
		return d
	}
	return d.withEdits(n.File, splice()...)
}

// withValue attaches the fix that gives n another value.
func (d *Diagnostic) withValue(n *jsondoc.Node, value any) *Diagnostic {
	return d.withSplice(n, func() edits { return edits{n.Replace(value)} })
}

// withExecuteBit attaches the fix that makes the file at path executable.
func (d *Diagnostic) withExecuteBit(path string) *Diagnostic {
	d.fix = &fix{file: textfile.Top(path).File, executable: true}
	return d
}

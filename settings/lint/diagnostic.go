package lint

import "github.com/hookpkg/hookpkg/internal/textfile"

// A Diagnostic is one finding.
type Diagnostic struct {
	Rule     *Rule
	Severity Severity
	Pos      textfile.Pos
	End      int // the offset at which the text at fault ends; 0 for a mere point

	Message string // what is wrong, and what the client does about it
	Hint    string // how to repair it; may be empty

	fix *fix
}

// A fix is the one right repair of a finding. It changes a single file.
type fix struct {
	file       *textfile.File
	edits      []textfile.Edit
	executable bool // the file gains its execute bits
}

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

// withExecuteBit attaches the fix that makes the file at path executable.
func (d *Diagnostic) withExecuteBit(path string) *Diagnostic {
	d.fix = &fix{file: textfile.Top(path).File, executable: true}
	return d
}

package lint

import (
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// A Diagnostic is one finding.
type Diagnostic struct {
	Rule     *Rule
	Severity Severity
	Pos      schema.Pos
	End      int // the offset at which the offending text ends; 0 if there is only a position

	Message string // what is wrong, and what Claude Code does about it
	Hint    string // how to fix it; may be empty
	Secret  bool   // its line contains a credential, and must not be shown

	// Harm ranks findings of one severity. It is higher where more is at stake.
	Harm int

	fix *check.Fix
}

// newDiagnostic returns a finding without the methods that rules build it with.
func newDiagnostic(f *check.Finding, harm int) *Diagnostic {
	return &Diagnostic{
		Rule: f.Rule, Severity: f.Severity, Pos: f.Pos, End: f.End,
		Message: f.Message, Hint: f.Hint, Secret: f.Secret, Harm: harm, fix: f.Fix,
	}
}

// Fixable reports whether [Repair] fixes the finding.
func (d *Diagnostic) Fixable() bool { return d.fix != nil }

// Edits returns the changes to one file's text that fix the finding. There are none
// if it has no fix, or if that changes only the file's mode or encoding.
func (d *Diagnostic) Edits() (*schema.Text, []schema.Edit) {
	if d.fix == nil {
		return nil, nil
	}
	return d.fix.File, d.fix.Edits
}

// Text returns the message followed by the hint.
func (d *Diagnostic) Text() string {
	if d.Hint == "" {
		return d.Message
	}
	return d.Message + "; " + d.Hint
}

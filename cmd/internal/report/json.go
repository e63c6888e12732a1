// Package report renders lint's findings: as text for people, and as JSON,
// SARIF and GitHub annotations for programs.
package report

import "github.com/hookpkg/hookpkg/settings/lint"

// A Finding is a diagnostic as `lint --json` shows it.
type Finding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Message  string `json:"message"`
	Fixable  bool   `json:"fixable"`
}

// Findings returns the diagnostics in their JSON form. It is never nil.
func Findings(diagnostics []*lint.Diagnostic) []Finding {
	findings := make([]Finding, len(diagnostics))
	for i, d := range diagnostics {
		findings[i] = Finding{
			Rule:     d.Rule.Name,
			Severity: d.Severity.String(),
			File:     d.Pos.Path(),
			Line:     d.Pos.Line(),
			Column:   d.Pos.Column(),
			Message:  d.Text(),
			Fixable:  d.Fixable(),
		}
	}
	return findings
}

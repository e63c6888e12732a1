package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/lint"
)

// habitFrom is the number of like findings in one file from which only the first is shown in full.
const habitFrom = 3

// A habit is a finding, and those after it that are like it.
type habit []*lint.Diagnostic

// fold gathers like findings and puts the gravest first, so that a habit cannot
// bury an error. Errors are alike only if they say the same: each of five
// missing scripts needs its own repair.
func fold(diagnostics []*lint.Diagnostic, showAll bool) []habit {
	type likeness struct {
		rule          *lint.Rule
		severity      lint.Severity
		file, message string
	}
	likenessOf := func(d *lint.Diagnostic) likeness {
		like := likeness{rule: d.Rule, severity: d.Severity, file: d.Pos.Path()}
		if d.Severity == lint.Error {
			like.message, _, _ = strings.Cut(d.Message, "; ") // what it costs may differ
		}
		return like
	}
	alike := map[likeness]habit{}
	for _, d := range diagnostics {
		alike[likenessOf(d)] = append(alike[likenessOf(d)], d)
	}
	var habits []habit
	for _, d := range diagnostics {
		switch like := alike[likenessOf(d)]; {
		case showAll || len(like) < habitFrom:
			habits = append(habits, habit{d})
		case like[0] == d:
			habits = append(habits, like)
		}
	}
	slices.SortStableFunc(habits, func(a, b habit) int { return cmp.Compare(b[0].Severity, a[0].Severity) })
	return habits
}

package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/lint"
)

// minGroup is the number of similar findings in one file from which only one is shown in full.
const minGroup = 3

// A group is the most harmful of some similar findings, and then the others.
type group []*lint.Diagnostic

// fold groups similar findings and puts the most severe and most harmful first, so that a repeated warning cannot
// bury an error. Errors are similar only if their messages are equal: each of five
// missing scripts needs its own fix.
func fold(diagnostics []*lint.Diagnostic, showAll bool) []group {
	type groupKey struct {
		rule          *lint.Rule
		severity      lint.Severity
		file, message string
	}
	keyOf := func(d *lint.Diagnostic) groupKey {
		like := groupKey{rule: d.Rule, severity: d.Severity, file: d.Pos.Path()}
		if d.Severity == lint.Error {
			like.message, _, _ = strings.Cut(d.Message, "; ") // the consequence may differ
		}
		return like
	}
	alike := map[groupKey]group{}
	for _, d := range diagnostics {
		alike[keyOf(d)] = append(alike[keyOf(d)], d)
	}
	var groups []group
	for _, d := range diagnostics {
		switch like := alike[keyOf(d)]; {
		case showAll || len(like) < minGroup:
			groups = append(groups, group{d})
		case like[0] == d:
			worst := slices.MaxFunc(like, func(a, b *lint.Diagnostic) int { return cmp.Compare(a.Harm, b.Harm) })
			others := slices.DeleteFunc(slices.Clone(like), func(other *lint.Diagnostic) bool { return other == worst })
			groups = append(groups, append(group{worst}, others...))
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(b[0].Severity, a[0].Severity), cmp.Compare(b[0].Harm, a[0].Harm))
	})
	return groups
}

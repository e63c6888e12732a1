package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxRounds bounds the search for a fixed point. A round fixes one rule's
// findings in each file, so real files need fewer than ten.
const maxRounds = 100

// A Plan is what it takes to fix every fixable finding.
type Plan struct {
	Found   *Report       // the findings before any fix
	Changes []*Change     // sorted by path
	Fixed   []*Diagnostic // with positions in the file as the earlier fixes left it
	Left    *Report       // the findings once the plan is applied; none is fixable

	request *Request // nil unless Repair made the plan
}

// A Change is all that a plan does to one file.
type Change struct {
	Path       string
	Old, New   []byte // as saved; nil if only the mode changes
	Executable bool   // the file gains its execute bits
}

// Repair works out the fixes without writing. One fix may uncover the next,
// so it checks the fixed files again until nothing is left to fix.
func Repair(ctx context.Context, req Request) (*Plan, error) {
	plan, pending := &Plan{request: &req}, pendingFixes{req.Load.FS, map[string]*Change{}}
	for round := 0; ; round++ {
		fixedSoFar := req // req itself is kept for Apply
		fixedSoFar.Load.FS, fixedSoFar.Load.Read = pending.view(), pending.before(req.Load.Read)
		var err error
		if plan.Left, err = Run(ctx, fixedSoFar); err != nil {
			return nil, err
		}
		plan.Found = cmp.Or(plan.Found, plan.Left)
		fixed, err := pending.fixRound(plan.Left.Diagnostics)
		switch {
		case err != nil:
			return nil, err
		case len(fixed) == 0:
			plan.Changes = slices.SortedFunc(maps.Values(pending.changes), func(a, b *Change) int { return strings.Compare(a.Path, b.Path) })
			return plan, nil
		case round == maxRounds:
			return nil, fmt.Errorf("%s: %s is still found after %d rounds of fixes; nothing was changed", fixed[0].Pos, fixed[0].Rule.Name, maxRounds)
		}
		sortByPlace(fixed)
		plan.Fixed = append(plan.Fixed, fixed...)
	}
}

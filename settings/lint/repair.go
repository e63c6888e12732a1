package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/safefile"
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
	plan, pending := &Plan{}, pendingFixes{req.Load.FS, map[string]*Change{}}
	for round := 0; ; round++ {
		req.Load.FS = pending.view()
		var err error
		if plan.Left, err = Run(ctx, req); err != nil {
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

// Apply writes the changes. Each file is replaced in one step, and only if it
// still is what the plan was made from.
func (p *Plan) Apply(ctx context.Context) error {
	for _, change := range p.Changes {
		if err := change.apply(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) apply(ctx context.Context) error {
	unlock, err := safefile.Lock(ctx, c.Path)
	if err != nil {
		return err
	}
	defer unlock()
	if c.New != nil {
		if err := safefile.Replace(c.Path, c.Old, c.New); err != nil {
			return err
		}
	}
	if !c.Executable {
		return nil
	}
	info, err := os.Stat(c.Path)
	if err != nil {
		return err
	}
	// Whoever may read the file may run it.
	return os.Chmod(c.Path, info.Mode()|info.Mode()&0o444>>2)
}

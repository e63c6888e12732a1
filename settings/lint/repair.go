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

// maxRounds bounds the search for a fixed point. A round mends one rule's
// findings in each file, so real files need fewer than ten.
const maxRounds = 100

// A Plan is what it takes to mend every fixable finding.
type Plan struct {
	Found   *Report       // the findings as things stand
	Changes []*Change     // sorted by path
	Fixed   []*Diagnostic // each placed in its file as the fixes before it had left that
	Left    *Report       // the findings once the plan is applied; none is fixable
}

// A Change is all that a plan does to one file.
type Change struct {
	Path       string
	Old, New   []byte // as saved; nil if only the mode changes
	Executable bool   // the file gains its execute bits
}

// Repair works out the fixes without writing. One fix may uncover the next,
// so it checks the mended files again until nothing is left to fix.
func Repair(ctx context.Context, req Request) (*Plan, error) {
	plan, files := &Plan{}, pendingFixes{}
	for round := 0; ; round++ {
		var err error
		if plan.Left, err = run(ctx, req, files); err != nil {
			return nil, err
		}
		plan.Found = cmp.Or(plan.Found, plan.Left)
		mended, err := files.fixRound(plan.Left.Diagnostics)
		switch {
		case err != nil:
			return nil, err
		case len(mended) == 0:
			plan.Changes = slices.SortedFunc(maps.Values(files), func(a, b *Change) int { return strings.Compare(a.Path, b.Path) })
			return plan, nil
		case round == maxRounds:
			return nil, fmt.Errorf("%s: %s is still found after %d rounds of fixes; nothing was changed", mended[0].Pos, mended[0].Rule.Name, maxRounds)
		}
		sortByPlace(mended)
		plan.Fixed = append(plan.Fixed, mended...)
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

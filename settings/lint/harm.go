package lint

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// The degrees of harm, which rank findings of one severity.
const (
	harmsNothingElse = iota
	losesACheck      // the hook's event can be blocked
	losesAGuard      // it decides about tool calls
	blocksWork       // the hook fails closed
	losesAll         // none of the file's hooks is loaded
)

// latentRules report hooks that usually work, and fail only on some machines or in rare cases.
var latentRules = []string{"unquoted-placeholder", "relative-script-path", "timeout-in-milliseconds", "fails-on-macos"}

// eventLists are the lists of groups in a pass's files, each with its event.
type eventLists map[*jsondoc.Node]*schema.Event

func eventListsOf(p *check.Pass) eventLists {
	lists := eventLists{}
	for _, h := range p.Hooks {
		if h.EventInfo != nil && h.Group != nil && h.Group.Parent != nil {
			lists[h.Group.Parent] = h.EventInfo
		}
	}
	return lists
}

// harmOf ranks a latent mistake below every one that has an effect now.
func (lists eventLists) harmOf(f *check.Finding) int {
	if slices.Contains(latentRules, f.Rule.Name) {
		return lists.stakeOf(f)
	}
	return losesAll + 1 + lists.stakeOf(f)
}

// stakeOf judges a finding by its consequence, or else by the event that it stands under.
func (lists eventLists) stakeOf(f *check.Finding) int {
	if f.LosesAll {
		return losesAll
	}
	if strings.Contains(f.Message, "the hook fails open") && !strings.Contains(f.Message, "does nothing") {
		return losesAGuard
	}
	if strings.Contains(f.Message, check.FailsClosedPhrase) {
		return blocksWork
	}
	harm := harmsNothingElse
	for list, event := range lists {
		switch {
		case list.File != f.Pos.File || f.Pos.Offset < list.Start || f.Pos.Offset >= list.End:
		case event.Guard:
			return losesAGuard
		case event.Block != "":
			harm = losesACheck
		}
	}
	return harm
}

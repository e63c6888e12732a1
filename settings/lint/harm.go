package lint

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// The degrees of harm, which rank findings of one rule.
const (
	harmsNothingElse = iota
	losesACheck      // the hook's event can be blocked
	losesAGuard      // it decides about tool calls
	blocksWork       // the hook fails closed
)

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

// harmOf judges a finding by its consequence, or else by the event that it stands under.
func (lists eventLists) harmOf(f *check.Finding) int {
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

package plugin

import (
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// Identity returns a text that is equal for handlers that do the same. It holds
// when Claude Code saves the file, which sorts a handler's keys and deletes unknown ones.
func (s Store) Identity(h *schema.Handler) string {
	same := *h
	same.Node, same.Group, same.Dropped, same.Timeout = nil, nil, nil, 0
	launch, _ := s.Launch(h.Command)
	if launch.Plain {
		same.Command = ""
	}
	// As text, since JSON cannot write the infinity that 1e999 is read as.
	fields := []any{same, launch, fmt.Sprint(h.Timeout), h.Node.Get("statusMessage").Str()}
	if h.Type == schema.Command {
		fields = append(fields, h.Node.Get("rewakeMessage").Str(), h.Node.Get("rewakeSummary").Str())
	}
	return jsondoc.Compact(fields)
}

// Claim returns the name of the bundle that owns each of a settings file's
// handlers, for those that have an owner.
//
// A command is a bundle's if it starts that bundle's launcher, whether or not
// there is a lock. Of other handlers a bundle owns as many equal copies as its
// lock records.
func (s Store) Claim(handlers []*schema.Handler, locks []*Lock) map[*schema.Handler]string {
	owners := map[*schema.Handler]string{}
	for _, h := range handlers {
		if launch, ok := s.Launch(h.Command); ok {
			owners[h] = launch.Bundle
		}
	}
	for _, lock := range locks {
		var wanted []string
		for _, locked := range lock.Handlers {
			if h := locked.Parse(); h.Type != schema.Command {
				wanted = append(wanted, s.Identity(h))
			}
		}
		if len(wanted) > 0 {
			s.claimCopies(handlers, owners, lock.Name, wanted)
		}
	}
	return owners
}

// claimCopies picks among equal handlers as installing would have left them:
// in a group with no unrelated handlers, and after the user's own.
func (s Store) claimCopies(handlers []*schema.Handler, owners map[*schema.Handler]string, name string, wanted []string) {
	identities := map[*schema.Handler]string{}
	score := map[*schema.Node]int{} // of each group
	for _, h := range handlers {
		if h.Type != schema.Command {
			identities[h] = s.Identity(h)
		}
		switch {
		case owners[h] == name:
			score[h.Group] = 1
		case !slices.Contains(wanted, identities[h]) && score[h.Group] == 0:
			score[h.Group] = -1
		}
	}
	for _, identity := range wanted {
		var best *schema.Handler
		for _, h := range handlers {
			if owners[h] == "" && identities[h] == identity && (best == nil || score[h.Group] >= score[best.Group]) {
				best = h
			}
		}
		if best != nil {
			owners[best] = name
		}
	}
}

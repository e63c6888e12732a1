package settings

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/hookpkg/hookpkg/schema"
)

// Listing returns the hooks in the order of Claude Code's own listing
// (layer-listing-order): by event, with unknown ones last; then, where the
// event has matchers, by the best source that uses the matcher, and by matcher.
func (c *Config) Listing() []*Hook {
	type group struct{ event, matcher string }
	ranks := map[Source]int{Local: -4, Project: -3, User: -2, Flag: -1, Managed: -1}
	best := map[group]int{}
	for _, h := range c.Hooks {
		if key := (group{h.Event, h.Matcher}); h.Status != Dropped {
			best[key] = min(best[key], ranks[h.Source])
		}
	}
	places := map[string]int{} // negative, so that unknown events follow
	for i, event := range schema.Events {
		places[event.Name] = i - len(schema.Events)
	}
	hooks := slices.Clone(c.Hooks)
	slices.SortStableFunc(hooks, func(a, b *Hook) int {
		if a.Event != b.Event {
			return cmp.Or(places[a.Event]-places[b.Event], strings.Compare(a.Event, b.Event))
		}
		event := schema.LookupEvent(a.Event)
		if a.Matcher == b.Matcher || event == nil || event.MatchField == "" || event.Watches {
			return a.listingRank() - b.listingRank()
		}
		return cmp.Or(best[group{a.Event, a.Matcher}]-best[group{b.Event, b.Matcher}], collate(a.Matcher, b.Matcher))
	})
	return hooks
}

// listingRank orders the hooks of one matcher; within a rank they stay as loaded.
func (h *Hook) listingRank() int {
	switch {
	case h.Source == Managed:
		return 3
	case h.Plugin != nil && h.Plugin.Managed:
		return 1
	case h.Layer == nil:
		return 2
	}
	return 0
}

// collate is JavaScript's localeCompare, for ASCII.
func collate(a, b string) int {
	const punctuation = "\t _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
	weigh := func(r rune) rune {
		if i := strings.IndexRune(punctuation, r); i >= 0 {
			return rune(i)
		}
		return unicode.ToLower(r)
	}
	return cmp.Or(strings.Compare(strings.Map(weigh, a), strings.Map(weigh, b)), strings.Compare(b, a))
}

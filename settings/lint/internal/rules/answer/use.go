package answer

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// A use is source that has been analysed, as one handler on a known event runs it.
type use struct {
	hook check.CommandHook
	*command.Source
	event *schema.Event
	// events are all those on which handlers run the same file. A script that
	// serves several is in the right if what it does suits any of them.
	events []*schema.Event
}

func collectUses(p *check.Pass) (uses []use) {
	events := map[*command.File][]*schema.Event{}
	for _, c := range p.CommandHooks() {
		for _, source := range c.Sources {
			if source.Script == nil || c.EventInfo == nil {
				continue
			}
			uses = append(uses, use{c, source, c.EventInfo, []*schema.Event{c.EventInfo}})
			if source.File != nil && !slices.Contains(events[source.File], c.EventInfo) {
				events[source.File] = append(events[source.File], c.EventInfo)
			}
		}
	}
	for i, u := range uses {
		if u.File != nil {
			uses[i].events = events[u.File]
		}
	}
	return uses
}

// suits reports whether something is right on any event that the source may be written for.
func (u use) suits(right func(*schema.Event) bool) bool {
	return slices.ContainsFunc(u.events, right) || slices.ContainsFunc(schema.Events, func(e *schema.Event) bool {
		return right(e) && u.Mentions("hook_event_name") && u.Mentions(e.Name)
	})
}

// refusal returns the first exit 2 that is a verdict, and not a way of failing.
func (u use) refusal() (script.Exit, bool) {
	i := slices.IndexFunc(u.Exits, func(e script.Exit) bool { return e.Code == script.Blocks && isVerdict(e) })
	if i < 0 {
		return script.Exit{}, false
	}
	return u.Exits[i], true
}

// refusingAnswer returns the first answer that blocks, or is meant to.
func (u use) refusingAnswer() *script.Answer {
	for _, a := range u.Answers {
		if a.Stream == shell.Stdout && u.Stdout == shell.Stdout && refuses(a) {
			return a
		}
	}
	return nil
}

func refuses(a *script.Answer) bool {
	output := a.Object(outputKey)
	return a.Says("decision", "block") || output.Says("permissionDecision", "deny") || output.Says("permissionDecision", "ask") ||
		output.Object("decision").Says("behavior", "deny")
}

// The words by which the message of an exit tells a verdict from a fault. They are compared in lower case.
const (
	outrightWords = "blocked|refused|denied|not allowed"
	refusalWords  = outrightWords + "|blocking|block:|refus|deny|n't allowed|not permitted|forbid|prohibit|reject|disallow|off limits|" +
		"is protected|protected file|protected branch|dangerous|must not|may not|do not|don't|never |before stopping|before finishing|before you |" +
		"you cannot|you can't|cannot edit|cannot modify|cannot commit|cannot push"
	faultWords = "not found|not installed|is required|missing|invalid|malformed|failed to|unable to|could not|couldn't|cannot find|" +
		"usage|pars|no input|unknown|unexpected|exception|install|requires|not set|no such"
	harmlessWords = "non-blocking|nonblocking|not block|n't block|permission denied|hook error|hook failed|error in "
)

func holdsAny(message, words string) bool {
	message = strings.ToLower(message)
	for word := range strings.SplitSeq(words, "|") {
		if strings.Contains(message, word) {
			return true
		}
	}
	return false
}

// saysNo reports whether an exit's message is worded as a refusal.
func saysNo(e script.Exit) bool {
	outright := holdsAny(e.Message, outrightWords)
	return holdsAny(e.Message, refusalWords) && !holdsAny(e.Message, harmlessWords) && (outright || !isFault(e) && !holdsAny(e.Message, "warning"))
}

// claimsRefusal reports whether a message says outright that something has been refused.
func claimsRefusal(e script.Exit) bool {
	return holdsAny(e.Message, outrightWords) && !isFault(e) && !holdsAny(e.Message, harmlessWords+"|warning|would")
}

func isFault(e script.Exit) bool { return e.Recovery || holdsAny(e.Message, faultWords) }

func isVerdict(e script.Exit) bool { return saysNo(e) || !isFault(e) }

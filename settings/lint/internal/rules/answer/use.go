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
	// serves several is correct if what it does is valid on any of them.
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

// validOnAny reports whether something is valid on any event that the source may be written for.
func (u use) validOnAny(right func(*schema.Event) bool) bool {
	return slices.ContainsFunc(u.events, right) || slices.ContainsFunc(schema.Events, func(e *schema.Event) bool {
		return right(e) && u.Mentions("hook_event_name") && u.Mentions(e.Name)
	})
}

// refusal returns the first exit 2 that is a decision, not an error.
func (u use) refusal() (script.Exit, bool) {
	i := slices.IndexFunc(u.Exits, func(e script.Exit) bool { return e.Code == script.Blocks && isDecision(e) })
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

// The words that tell whether an exit's message is a decision or an error report. They are compared in lower case.
const (
	explicitWords = "blocked|refused|denied|not allowed"
	refusalWords  = explicitWords + "|blocking|block:|refus|deny|n't allowed|not permitted|forbid|prohibit|reject|disallow|off limits|" +
		"is protected|protected file|protected branch|dangerous|must not|may not|do not|don't|never |before stopping|before finishing|before you |" +
		"you cannot|you can't|cannot edit|cannot modify|cannot commit|cannot push"
	errorWords = "not found|not installed|is required|missing|invalid|malformed|failed to|unable to|could not|couldn't|cannot find|" +
		"usage|pars|no input|unknown|unexpected|exception|install|requires|not set|no such"
	harmlessWords = "non-blocking|nonblocking|not block|n't block|permission denied|hook error|hook failed|error in "
)

func containsAny(message, words string) bool {
	message = strings.ToLower(message)
	for word := range strings.SplitSeq(words, "|") {
		if strings.Contains(message, word) {
			return true
		}
	}
	return false
}

// soundsLikeRefusal reports whether an exit's message is worded as a refusal.
func soundsLikeRefusal(e script.Exit) bool {
	explicit := containsAny(e.Message, explicitWords)
	return containsAny(e.Message, refusalWords) && !containsAny(e.Message, harmlessWords) && (explicit || !isErrorExit(e) && !containsAny(e.Message, "warning"))
}

// claimsRefusal reports whether a message says explicitly that something has been refused.
func claimsRefusal(e script.Exit) bool {
	return containsAny(e.Message, explicitWords) && !isErrorExit(e) && !containsAny(e.Message, harmlessWords+"|warning|would")
}

func isErrorExit(e script.Exit) bool { return e.Recovery || containsAny(e.Message, errorWords) }

func isDecision(e script.Exit) bool { return soundsLikeRefusal(e) || !isErrorExit(e) }

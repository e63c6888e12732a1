package templates

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// An action is a function of a scaffolded script that answers Claude Code, or has another effect.
type action struct {
	Name  string
	Param string // "" if it takes none
	Does  string // a sentence

	Answer jsondoc.Ordered // what it prints; nil if each language's template spells the action out
}

// A parameter stands for the action's argument in its answer.
type parameter string

// actionsFor returns the ways to answer on an event, and the example's own action.
func actionsFor(event *schema.Event, shown example) []action {
	actions := decisionsFor(event)
	if event.Context && !event.Stops { // On a stop, context acts as a block.
		actions = append(actions, contextAction(event))
	}
	for _, effect := range effects {
		if effect.Name == shown.Action {
			actions = append(actions, effect)
		}
	}
	return actions
}

func contextAction(event *schema.Event) action {
	return action{"add_context", "text", "Adds text for Claude to read.", specific(event, "additionalContext", parameter("text"))}
}

var effects = []action{
	{"ring", "", "Rings the bell of an interactive terminal.", object("terminalSequence", "\a")},
	{"log", "line", "Appends a line to this hook's log.", nil},
	{"trace", "line", "Writes a line that `hookpkg run` shows, and Claude never sees.", nil},
}

func decisionsFor(event *schema.Event) []action {
	const reason = parameter("reason")
	switch {
	case slices.Contains(event.Output, "permissionDecision"):
		decide := func(name, does string) action {
			return action{name, "reason", does, specific(event, "permissionDecision", name, "permissionDecisionReason", reason)}
		}
		return []action{
			decide("deny", "Refuses the call, and tells Claude why."),
			decide("ask", "Leaves the decision to the user."),
			decide("allow", "Approves without asking the user."),
		}
	case slices.Contains(event.Output, "decision"):
		return []action{
			{"deny", "reason", "Refuses the call, and tells Claude why.", specific(event, "decision", object("behavior", "deny", "message", reason))},
			{"allow", "", "Approves the call on the user's behalf.", specific(event, "decision", object("behavior", "allow"))},
		}
	case event.Block == "" || slices.Contains(event.Output, "worktreePath"):
		return nil
	case event.BlockByExit:
		return []action{{"block", "reason", "Blocking " + event.Block + ". This event needs exit code 2.", nil}}
	default:
		return []action{{"block", "reason", "Blocking " + event.Block + ".", object("decision", "block", "reason", reason)}}
	}
}

func specific(event *schema.Event, pairs ...any) jsondoc.Ordered {
	return object("hookSpecificOutput", append(object("hookEventName", event.Name), object(pairs...)...))
}

// object returns the JSON object of alternating keys and values.
func object(pairs ...any) jsondoc.Ordered {
	var members jsondoc.Ordered
	for pair := range slices.Chunk(pairs, 2) {
		members = append(members, jsondoc.Member{Key: pair[0].(string), Value: pair[1]})
	}
	return members
}

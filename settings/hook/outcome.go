package hook

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/schema"
)

// A Decision is what hooks decide about an occurrence.
type Decision string

// The decisions.
const (
	None  Decision = "none"
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Defer Decision = "defer"
	Deny  Decision = "deny"  // a tool call or a permission is refused
	Block Decision = "block" // any other event is blocked, or gets blocking feedback
	Stop  Decision = "stop"  // the turn ends, and there is no other decision
)

// rank orders decisions: across hooks, the highest wins (pre-several-*).
func (d Decision) rank() int {
	return slices.Index([]Decision{None, Allow, Ask, Defer, Block, Deny}, d)
}

// An Effect is what one handler asks for, or the combined effect of all.
type Effect struct {
	Decision      Decision
	Reason        string
	Stop          bool     // the turn ends
	StopReason    string   // for the user
	Context       []string // added text that reaches Claude
	SystemMessage string   // for the user
	UpdatedInput  map[string]any
	UpdatedOutput any
}

func (e *Effect) blocks() bool { return e.Decision == Deny || e.Decision == Block }

// A Result is what happened to one handler.
type Result struct {
	Choice
	Effect

	Ran            bool // false if it does not fire, or needs a verdict and got none
	Exit           *int // of a command that exited by itself
	Status         int  // of an HTTP response
	Stdout, Stderr string
	Duration       time.Duration
	Sent           string // what a model or an MCP server would get

	Failure string   // how it crashed, if it did
	Notes   []string // what Claude Code ignores of its answer, and why

	timedOut bool
	finished time.Time
}

// An Outcome is what Claude Code would do after the hooks of one occurrence.
type Outcome struct {
	Effect
	Summary string    // the decision's consequence, as a phrase
	Told    bool      // Claude gets Reason
	Results []*Result // of every handler on the event, in the order of loading
}

// combine merges the handlers' effects.
func combine(o *Occurrence, results []*Result) *Outcome {
	out := &Outcome{Effect: Effect{Decision: None}, Results: results}
	for _, r := range results {
		out.Context = append(out.Context, r.Context...)
		out.SystemMessage = joinLines(out.SystemMessage, r.SystemMessage)
	}
	byFinish := slices.SortedStableFunc(slices.Values(results), func(a, b *Result) int { return a.finished.Compare(b.finished) })
	for _, r := range byFinish {
		out.add(o.Event, r)
	}
	if out.Decision == Deny {
		out.UpdatedInput = nil
	}
	if problem := o.inputProblem(out.UpdatedInput); problem != "" {
		out.Decision, out.Reason = Deny, "updatedInput replaces the whole input, and "+problem
	}
	out.conclude(o)
	for _, r := range results {
		if loss := out.overridden(o.Event, r); loss != "" {
			r.Notes = append(r.Notes, loss)
		}
	}
	return out
}

// overridden says which part of a handler's answer is overridden by another's, or returns "".
func (out *Outcome) overridden(event *schema.Event, r *Result) string {
	switch lost := r.Decision != None && r.Decision != out.Decision; {
	case lost && event.Races:
		return fmt.Sprintf("%s is ignored: the first decision to arrive wins", r.Decision)
	case lost:
		return fmt.Sprintf("%s is ignored: another hook's %s takes precedence", r.Decision, out.Decision)
	case r.blocks() && !strings.Contains(out.Reason, r.Reason):
		return "Claude gets another hook's reason instead of this one"
	case r.UpdatedInput != nil && out.UpdatedInput != nil && !reflect.DeepEqual(r.UpdatedInput, out.UpdatedInput):
		return "updatedInput is ignored: the one from the last hook to finish wins"
	}
	return ""
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

// add merges the effect of the next handler to finish.
func (out *Outcome) add(event *schema.Event, r *Result) {
	if event.Races && out.Decision != None {
		return
	}
	switch {
	case r.Decision == None:
	case r.Decision == out.Decision && !event.Guard: // else the last to finish gives the reason
		out.Reason = joinLines(out.Reason, r.Reason)
	case r.Decision.rank() >= out.Decision.rank():
		out.Decision, out.Reason = r.Decision, r.Reason
	}
	if r.Stop {
		out.Stop, out.StopReason = true, cmp.Or(r.StopReason, out.StopReason)
	}
	if r.UpdatedInput != nil {
		out.UpdatedInput = r.UpdatedInput
	}
	if r.UpdatedOutput != nil {
		out.UpdatedOutput = r.UpdatedOutput
	}
}

// inputProblem says why the tool would refuse an input (pre-updated-input-partial), or returns "".
func (o *Occurrence) inputProblem(input map[string]any) string {
	if tool := o.tool(); tool != nil && input != nil {
		for _, field := range tool.Input[:tool.Required] {
			if _, ok := input[field].(string); !ok {
				return fmt.Sprintf("%s needs the string field %s", tool.Name, field)
			}
		}
	}
	return ""
}

// conclude applies the rules that span handlers, and words the consequence.
func (out *Outcome) conclude(o *Occurrence) {
	event := o.Event
	if out.Stop && event.Stops { // it overrules a block: stop-continue-false
		out.Decision, out.Reason, out.Context = None, "", nil
	}
	if out.Decision == Block && event.Text { // the prompt is dropped, with all that was to go with it
		out.Context = nil
	}
	switch out.Decision {
	case Deny:
		out.Summary = "the call is refused"
	case Block:
		out.Summary = "the hook " + event.Block
	case Defer:
		out.Summary = "the call is postponed, if the session has no terminal"
	case Ask:
		out.Summary = "the user is asked, whatever the allow rules say"
	case Allow:
		out.Summary = "the user is not asked"
		if event.Guard && !event.Races {
			out.Summary += ", unless an ask or deny rule matches"
		}
	default:
		out.Summary = out.undecided(o)
	}
	out.Stop = out.Stop || out.Decision == Defer || out.Decision == Block && event.BlockHalts
	out.Told = out.blocks() && !event.BlockUntold && !out.Stop
	if out.Stop && out.Decision == None {
		out.Decision, out.Reason = Stop, out.StopReason
	}
}

func (out *Outcome) undecided(o *Occurrence) string {
	switch event := o.Event; {
	case out.Stop && event.Guard:
		return "the call still runs, and then the turn ends"
	case out.Stop:
		return "the turn ends"
	case event.Stops && len(out.Context) > 0:
		return "the added context " + event.Block
	case event.Races:
		return "the user is asked"
	case event.Guard:
		return "the permission rules decide whether the call runs"
	}
	return "Claude Code continues"
}

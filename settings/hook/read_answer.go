package hook

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// answer reads a valid JSON answer.
func (r reading) answer(answer *jsondoc.Node, exit int) {
	output := answer.Get(specific)
	if named := output.Get("hookEventName").Str(); output != nil && named != r.o.Event.Name {
		if answer.Get("decision").Str() == "block" { // it survives: pre-event-name-wrong-block
			r.decision(answer)
		}
		r.fail(fmt.Sprintf("its answer is ignored because hookEventName is %s, not %s", named, r.o.Event.Name))
		return
	}
	r.Notes = append(r.Notes, ignoredFields(answer, r.o.Event)...)
	r.decision(answer)
	r.specific(output, answer.Get("reason").Str())
	r.SystemMessage = answer.Get("systemMessage").Str()
	if answer.Get("continue").False() {
		r.halt(answer.Get("stopReason").Str())
	}
	if exit != 0 && exit != blockingExit && r.Hook.FailsShut && !r.o.Event.FailsOpen && !r.blocks() {
		r.Effect = Effect{Decision: None}
		r.fail(fmt.Sprintf("it exited %d", exit))
	}
}

func (r reading) halt(reason string) {
	if !r.o.Event.Halts {
		r.note(`"continue": false is ignored on %s`, r.o.Event.Name)
		return
	}
	r.Stop, r.StopReason = true, reason
}

// decision reads the decision at the top of an answer.
func (r reading) decision(answer *jsondoc.Node) {
	event, reason := r.o.Event, answer.Get("reason").Str()
	switch word := answer.Get("decision").Str(); {
	case word == "block" && event.BlockByExit:
		r.note("decision is ignored: only exit 2 blocks %s", event.Name)
	case word == "block":
		r.block(cmp.Or(reason, defaultReason))
	case word == "approve" && event.Guard && r.o.canBlock():
		r.Decision, r.Reason = Allow, reason
	}
}

// specific reads hookSpecificOutput, which may be nil.
func (r reading) specific(output *jsondoc.Node, topReason string) {
	field := func(name string) *jsondoc.Node {
		if !slices.Contains(r.o.Event.Output, name) {
			return nil
		}
		return output.Get(name)
	}
	if context := field("additionalContext").Str(); r.o.Event.Context {
		r.addContext(context)
	} else if context != "" {
		r.note("additionalContext does not reach Claude on %s", r.o.Event.Name)
	}
	r.updateInput(field("updatedInput"))
	r.permission(Decision(field("permissionDecision").Str()), cmp.Or(field("permissionDecisionReason").Str(), topReason))
	if request := field("decision"); request != nil {
		r.Decision, r.Reason = Decision(request.Get("behavior").Str()), request.Get("message").Str()
		if r.Stop = r.Decision == Deny && request.Get("interrupt").True(); r.Decision == Allow {
			r.updateInput(request.Get("updatedInput"))
		}
	}
	if action := field("action").Str(); action == "accept" {
		r.Decision = Allow
	} else if action != "" {
		r.block("the request is answered with " + action)
	}
	if replaced := cmp.Or(field("updatedToolOutput"), field("updatedMCPToolOutput")); replaced != nil {
		r.updateOutput(replaced)
	}
}

func (r reading) permission(decision Decision, reason string) {
	switch {
	case decision == "":
	case decision == Deny:
		r.block(cmp.Or(reason, defaultReason))
	case r.blocks():
		r.note(`permissionDecision is ignored: "decision": "block" takes precedence`)
	default:
		r.Decision, r.Reason = decision, reason
	}
}

func (r reading) updateInput(input *jsondoc.Node) {
	if input != nil {
		r.UpdatedInput, _ = input.Value().(map[string]any)
	}
}

// updateOutput takes a tool's new result, which must have the shape of its own (post-updated-output).
func (r reading) updateOutput(output *jsondoc.Node) {
	if r.o.tool() != nil && !output.Is(jsondoc.Object) {
		r.note("%s is ignored: it is %s, and this tool's result is an object", output.Key, output.Kind)
		return
	}
	r.UpdatedOutput = output.Value()
}

// verdict reads a model's answer to a prompt or agent handler.
func (r reading) verdict() {
	event := r.o.Event
	verdict, err := parseJSON(trim(r.Stdout))
	switch {
	case err != nil || !verdict.Get("ok").Is(jsondoc.Bool):
		r.fail(`the verdict is not {"ok": true} or {"ok": false, "reason": "..."}`)
	case verdict.Get("ok").True():
	case event.Stops && verdict.Get("impossible").True():
		r.note("the block is ignored: the verdict calls the condition impossible")
	case r.Hook.Type == schema.Agent:
		r.block("Agent hook condition was not met: " + verdict.Get("reason").Str())
	default:
		r.block(r.quoted(verdict.Get("reason").Str()))
		if r.blocks() && event.Tool && event.Halts && !r.Hook.ContinueOnBlock {
			r.Stop, r.StopReason = true, verdict.Get("reason").Str()
			r.note("without continueOnBlock, its refusal also ends the turn")
		}
	}
}

package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

const (
	blockingExit  = 2
	defaultReason = "Blocked by hook"

	longContext    = 10_000 // characters; of longer text the model gets a preview
	contextPreview = 2_000
)

// A reading turns what one handler did into its [Effect], with a note for
// each part of that which the client ignores.
type reading struct {
	*Result
	o *Occurrence
}

func (r reading) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// output reads an exit code and standard output, or what stands for them.
func (r reading) output(exit int) {
	answer, invalid := parseAnswer(r.Stdout)
	switch {
	case r.Hook.Async || r.Hook.Type == schema.Command && goesToBackground(r.Stdout):
		r.background(exit, answer)
	case exit == blockingExit:
		r.exit2(answer, invalid)
	case invalid != nil:
		r.fail("its answer is void, since " + invalid.Error())
	case answer != nil:
		r.answer(answer, exit)
	case exit != 0:
		r.fail(fmt.Sprintf("it exited %d", exit))
		if exit == 1 && r.Decision == None && r.o.canBlock() {
			r.note("only exit 2 blocks")
		}
	default:
		r.text()
	}
}

// fail notes a failure, which blocks only where the handler or the event asks for that.
func (r reading) fail(why string) {
	r.Failure = why
	switch {
	case r.Decision != None || r.Hook.Async:
	case r.o.wantsPath():
		r.block(r.quoted(why))
	case r.Hook.FailsShut && r.o.Event.FailsOpen:
		r.note("onFailure is ignored on %s", r.o.Event.Name)
	case r.Hook.FailsShut:
		r.failShut(why)
	}
}

func (r reading) failShut(why string) {
	verb := "failed"
	if r.timedOut {
		verb = "timed out"
	}
	reason := r.quoted(verb + `; blocking because onFailure is "block"` + "\n" + cmp.Or(trim(r.Stderr), why))
	if r.o.Event.Guard {
		r.Decision, r.Reason = Deny, reason // even on PermissionRequest, where exit 2 does nothing
	} else {
		r.block(reason)
	}
}

// quoted puts the handler in front of a message, as the client does (pre-exit-2-quotes-command).
func (r reading) quoted(message string) string { return "[" + r.Hook.Text() + "]: " + message }

func (r reading) block(reason string) {
	switch {
	case !r.o.canBlock():
		r.note("the block is ignored: %s cannot be blocked that way", r.o.Event.Name)
	case r.o.Event.Guard:
		r.Decision, r.Reason = Deny, reason
	default:
		r.Decision, r.Reason = Block, reason
	}
}

func (r reading) exit2(answer *jsondoc.Node, invalid error) {
	stderr := strings.ToLower(r.Stderr)
	if r.o.Event.Excuses && trim(r.Stdout) == "" && (strings.Contains(stderr, "no such file") || strings.Contains(stderr, "can't open")) {
		r.fail("it exited 2, but its message looks like a missing file, which does not block " + r.o.Event.Name)
		return
	}
	switch {
	case invalid != nil:
		r.note("its answer is void, since %v", invalid)
	case answer != nil:
		r.answer(answer, blockingExit)
	case trim(r.Stdout) != "":
		r.note("standard output is ignored: with exit 2, the message is standard error")
	}
	if !r.blocks() {
		if r.Decision != None && r.o.canBlock() {
			r.note("%s is ignored: exit 2 always blocks", r.Decision)
		}
		r.block(r.quoted(cmp.Or(strings.TrimRight(r.Stderr, "\r\n"), "No stderr output")))
	}
	if isAccident(r.Stderr) {
		r.Failure = "it seems to have exited 2 by accident, before it could run"
	}
}

// isAccident recognises what interpreters print when they exit 2 on a script
// that is missing or malformed (script-missing).
func isAccident(stderr string) bool {
	program, message, _ := strings.Cut(stderr, ": ")
	interpreter := strings.HasSuffix(program, "sh") || strings.Contains(program, "python")
	message, _, _ = strings.Cut(message, "\n")
	return interpreter && slices.ContainsFunc([]string{
		"can't open file", "0: cannot open", "0: Can't open", ": Syntax error: ", "syntax error near", ": Bad substitution",
		": Illegal option", "unexpected EOF while", "unexpected end of file",
	}, func(sign string) bool { return strings.Contains(message, sign) })
}

func (r reading) text() {
	text, event := trim(r.Stdout), r.o.Event
	if looksLikeAnswer(text) {
		r.note("the JSON is read as plain text: standard output must be one object and nothing else")
	}
	if looksLikeAnswer(r.Stderr) {
		r.note("the JSON is ignored: an answer goes to standard output, not standard error")
	}
	switch {
	case r.o.wantsPath() && text == "":
		r.fail("it printed no path")
	case text == "" || r.o.wantsPath():
	case r.Hook.Type == schema.Command && (event.Text || event.TextAt != "" && event.TextAt == r.o.matchValue()):
		r.addContext(text)
	case r.Hook.Type == schema.HTTP, r.Hook.Type == schema.MCPTool && r.Hook.FailsShut:
		r.fail("its answer is not a JSON object")
	case r.Notes == nil:
		r.note("the model does not see plain output on %s", event.Name)
	}
}

func (r reading) addContext(text string) {
	if runes := []rune(text); len(runes) > longContext {
		r.note("of its %d characters the model gets only a preview: the limit is %d", len(runes), longContext)
		text = string(runes[:contextPreview])
	}
	if text != "" {
		r.Context = append(r.Context, text)
	}
}

// background reads a handler that the client does not wait for (pre-async).
func (r reading) background(exit int, answer *jsondoc.Node) {
	r.note("it runs in the background: it decides nothing, and what it adds arrives later")
	r.addContext(answer.Find(specific, "additionalContext").Str())
	r.addContext(answer.Get("systemMessage").Str())
	switch {
	case exit == blockingExit && r.Hook.AsyncRewake:
		r.addContext(trim(r.Stderr))
	case exit != 0 && exit != blockingExit && answer == nil:
		r.Failure = fmt.Sprintf("it exited %d", exit)
	}
}

func (r reading) answer(answer *jsondoc.Node, exit int) {
	output := answer.Get(specific)
	if named := output.Get("hookEventName").Str(); output != nil && named != r.o.Event.Name {
		if answer.Get("decision").Str() == "block" { // it survives: pre-event-name-wrong-block
			r.decision(answer)
		}
		r.fail(fmt.Sprintf("its answer is dropped, since hookEventName is %s, not %s", named, r.o.Event.Name))
		return
	}
	r.Notes = append(r.Notes, strayFields(answer, r.o.Event)...)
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
		r.note("continue: false is ignored on %s", r.o.Event.Name)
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
		r.note("additionalContext reaches no model on %s", r.o.Event.Name)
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
		r.note("permissionDecision is ignored: decision: block beats it")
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

// verdict reads the model's answer to a prompt or agent handler.
func (r reading) verdict() {
	event := r.o.Event
	verdict, err := parseJSON(trim(r.Stdout))
	switch {
	case err != nil || !verdict.Get("ok").Is(jsondoc.Bool):
		r.fail(`the verdict is not {"ok": true} or {"ok": false, "reason": "..."}`)
	case verdict.Get("ok").True():
	case event.Stops && verdict.Get("impossible").True():
		r.note("the block is ignored: the model found the condition impossible")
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

// canBlock reports whether exit 2 does anything here.
func (o *Occurrence) canBlock() bool {
	return o.Event.Block != "" && (o.Event.Unblockable == "" || o.Event.Unblockable != o.matchValue())
}

// wantsPath reports whether the hook does the client's work, and must answer with a path.
func (o *Occurrence) wantsPath() bool { return slices.Contains(o.Event.Output, "worktreePath") }

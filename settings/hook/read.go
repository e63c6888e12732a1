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

	longContext    = 10_000 // characters; of longer text Claude gets a preview
	contextPreview = 2_000
)

// A reading turns what one handler did into its [Effect], with a note for
// each part of that which Claude Code ignores.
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
		r.fail("its answer is ignored because " + invalid.Error())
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
		r.failClosed(why)
	}
}

func (r reading) failClosed(why string) {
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

// quoted puts the handler in front of a message, as Claude Code does (pre-exit-2-quotes-command).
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
		r.fail("it exited 2, but a message about a missing file does not block " + r.o.Event.Name)
		return
	}
	switch {
	case invalid != nil:
		r.note("its answer is ignored because %v", invalid)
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
	if isInterpreterError(r.Stderr) {
		r.Failure = "it seems to have exited 2 by accident: its script could not be run"
	}
}

// isInterpreterError recognises what interpreters print when they exit 2 on a script
// that is missing or malformed (script-missing).
func isInterpreterError(stderr string) bool {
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
	case (r.Hook.Type == schema.Command || r.Hook.Type == schema.MCPTool && !r.Hook.FailsShut) && (event.Text || event.TextAt != "" && event.TextAt == r.o.matchValue()):
		r.addContext(text)
	case r.Hook.Type == schema.HTTP, r.Hook.Type == schema.MCPTool && r.Hook.FailsShut:
		r.fail("its answer is not a JSON object")
	case r.Notes == nil:
		r.note("Claude does not see plain output on %s", event.Name)
	}
}

func (r reading) addContext(text string) {
	if runes := []rune(text); len(runes) > longContext {
		r.note("Claude gets only a preview of its %d characters: the limit is %d", len(runes), longContext)
		text = string(runes[:contextPreview])
	}
	if text != "" {
		r.Context = append(r.Context, text)
	}
}

// background reads a handler that Claude Code does not wait for (pre-async).
func (r reading) background(exit int, answer *jsondoc.Node) {
	r.note("it runs in the background, so it cannot decide anything, and its context arrives later")
	r.addContext(answer.Find(specific, "additionalContext").Str())
	r.addContext(answer.Get("systemMessage").Str())
	switch {
	case exit == blockingExit:
		r.addContext(trim(r.Stderr))
	case exit != 0 && exit != blockingExit && answer == nil:
		r.Failure = fmt.Sprintf("it exited %d", exit)
	}
}

// canBlock reports whether exit 2 does anything here.
func (o *Occurrence) canBlock() bool {
	return o.Event.Block != "" && (o.Event.Unblockable == "" || o.Event.Unblockable != o.matchValue())
}

// wantsPath reports whether the hook does Claude Code's work, and must answer with a path.
func (o *Occurrence) wantsPath() bool { return slices.Contains(o.Event.Output, "worktreePath") }
